"""A translation model scored on a contrastive test set; docs/evaluation.md describes the method."""
