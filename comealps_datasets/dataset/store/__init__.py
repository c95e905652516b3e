"""The dataset folder: writing it safely, reading it and checking it."""
