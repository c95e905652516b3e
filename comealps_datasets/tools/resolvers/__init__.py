"""Coreference resolvers, one file for each tool."""
