"""The order of the steps, the cache, and running in threads or on Ray."""
