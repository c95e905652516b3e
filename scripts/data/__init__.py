"""The corpora that the other scripts read, and the lexicons."""
