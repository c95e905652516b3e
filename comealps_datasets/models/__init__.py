"""Encoders, the headword model, and their weights."""
