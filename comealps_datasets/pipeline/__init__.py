"""The order of the steps, the cache, and running in worker processes or on Ray."""
