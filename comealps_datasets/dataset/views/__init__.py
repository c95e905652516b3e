"""A loaded dataset in other shapes: rows of mentions, of segments and of tokens."""
