"""Files, cores, memory and batching, for every layer above."""
