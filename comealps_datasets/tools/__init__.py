"""Resolvers and aligners behind protocols, a file each, and their registry."""
