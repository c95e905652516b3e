"""A built dataset in the formats of other tools."""
