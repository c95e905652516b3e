"""Stand-ins and drivers, for tests and for scripts."""
