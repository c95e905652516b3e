"""The tokenizers of users' translation models."""
