"""The manual's figures of speed."""
