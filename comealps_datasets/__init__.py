"""Coreference chains on both sides of any parallel corpus. The names in `__all__` are the public API."""

import lazy_loader

__all__ = [
    "ComealpsError",
    "CoreferenceCollator",
    "InputError",
    "ModelError",
    "Settings",
    "align",
    "amend",
    "annotate",
    "annotate_files",
    "build",
    "build_demo",
    "context_view",
    "contrast",
    "evaluate",
    "export_config",
    "gather",
    "get",
    "mention_view",
    "publish",
    "resolve",
    "score",
    "score_attention",
    "show",
    "token_view",
    "train",
    "validate",
    "write_page",
]

# __init__.pyi says where each is. It is imported on first use, so that `comealps --help` loads no library.
__getattr__, __dir__, _ = lazy_loader.attach_stub(__name__, __file__)
