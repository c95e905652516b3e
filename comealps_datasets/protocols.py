"""What a plugin implements, under the name that plugins import it by."""

from comealps_datasets.tools.protocols import Aligner, Resolver, Tool, WordPair

__all__ = ["Aligner", "Resolver", "Tool", "WordPair"]
