"""A corpus in any format as documents: which reader it takes, and the checks on the whole."""
