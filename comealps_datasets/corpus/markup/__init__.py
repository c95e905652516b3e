"""Text between tags: IWSLT, WMT, Europarl and TMX."""
