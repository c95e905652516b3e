"""A `transformers` model that translates, as `contrast` and `attention` run it."""
