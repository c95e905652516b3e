"""A translation model scored on a contrastive test set; docs/contrast.md describes the method."""
