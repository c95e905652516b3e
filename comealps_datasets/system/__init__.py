"""The machine's files and threads, for every layer above."""
