"""Run from the repository's root, as in `python -m scripts.fit.projection`."""
