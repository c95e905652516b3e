"""Transformer encoders, cut at the layer that is needed and run at the best precision at hand."""
