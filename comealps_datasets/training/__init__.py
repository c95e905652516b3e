"""Training a resolver or an analyser from a recipe."""
