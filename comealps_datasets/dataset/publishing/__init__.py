"""Annotations to and from others: the Hub, and the release in the package."""
