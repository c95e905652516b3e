"""A translation model scored on a contrastive test set; docs/evaluation.md describes the method."""

from comealps_datasets.evaluation.contrast.results import Contrast
from comealps_datasets.evaluation.contrast.scoring import contrast

__all__ = ["Contrast", "contrast"]
