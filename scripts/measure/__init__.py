"""The manual's figures of quality."""
