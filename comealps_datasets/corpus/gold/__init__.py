"""Corpora with gold coreference, for training and scoring."""
