"""The functions of `__all__` that annotate: they read settings, choose tools and call the pipeline."""
