"""Pure functions from a document to a fuller one."""
