"""Translations scored on coreference; docs/evaluation.md describes the method."""
