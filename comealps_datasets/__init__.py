"""Coreference chains on both sides of any parallel corpus. The names in `__all__` are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from comealps_datasets.api.alignment import align
    from comealps_datasets.api.building import annotate_files, build
    from comealps_datasets.api.demo import build_demo
    from comealps_datasets.api.in_memory import annotate
    from comealps_datasets.api.resolution import resolve
    from comealps_datasets.dataset.folder import gather
    from comealps_datasets.dataset.hub import publish
    from comealps_datasets.dataset.release import get
    from comealps_datasets.dataset.validation import validate
    from comealps_datasets.dataset.views import context_view, mention_view
    from comealps_datasets.evaluation.attention import score_attention
    from comealps_datasets.evaluation.coreference import score
    from comealps_datasets.evaluation.translation import evaluate
    from comealps_datasets.export import export_config
    from comealps_datasets.records.errors import ComealpsError, InputError, ModelError
    from comealps_datasets.records.settings import Settings
    from comealps_datasets.training.trainer import train
    from comealps_datasets.viewer.page import show, write_page

__all__ = [
    "ComealpsError",
    "InputError",
    "ModelError",
    "Settings",
    "align",
    "annotate",
    "annotate_files",
    "build",
    "build_demo",
    "context_view",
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
    "train",
    "validate",
    "write_page",
]

# A name's module is imported when it is first used, so that `comealps --help` loads no library.
_MODULES = {
    "api.alignment": ("align",),
    "api.building": ("annotate_files", "build"),
    "records.settings": ("Settings",),
    "dataset.folder": ("gather",),
    "dataset.hub": ("publish",),
    "dataset.release": ("get",),
    "dataset.validation": ("validate",),
    "dataset.views": ("context_view", "mention_view"),
    "api.demo": ("build_demo",),
    "records.errors": ("ComealpsError", "InputError", "ModelError"),
    "evaluation.coreference": ("score",),
    "evaluation.attention": ("score_attention",),
    "evaluation.translation": ("evaluate",),
    "export": ("export_config",),
    "api.in_memory": ("annotate",),
    "api.resolution": ("resolve",),
    "training.trainer": ("train",),
    "viewer.page": ("show", "write_page"),
}


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
