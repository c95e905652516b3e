"""TSV, CSV, JSON and Parquet."""
