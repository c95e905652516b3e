"""Scripts that run in other tools' environments: Python 3.7 or later, and none of our package."""
