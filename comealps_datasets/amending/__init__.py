"""Corrections, made in an export, back into the dataset. docs/export.md has the rules."""
