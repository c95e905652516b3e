"""Carrying source mentions to the translation. docs/quality.md has the rules and their measurements."""
