"""The word-level coreference model of Pražák and Konopík (2024), with a span predictor."""
