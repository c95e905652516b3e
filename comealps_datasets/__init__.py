"""Coreference chains on both sides of any parallel corpus. The names in `__all__` are the public API."""

import lazy_loader

# __init__.pyi lists them. Each is imported on first use, so that `comealps --help` loads no library.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
