"""Finding a trained model and reading its settings, without loading it."""

from comealps_datasets.languages.record import shipped
from comealps_datasets.models.config import FORMAT_VERSION, ModelConfig
from comealps_datasets.models.files import WEIGHTS, ModelFiles, loading
from comealps_datasets.records.errors import ModelError, unknown

LARGE, FAST = "headword-en-large", "headword-fast"
SHIPPED = ("headword-en", LARGE, FAST, "headword-multi")
ENSEMBLED_WITH = {LARGE: "headword-en"}  # their errors are little correlated
ANALYSER = "analyser"


def default_model(lang: str) -> str:
    return shipped(lang).models.resolver


def find_model(name: str) -> ModelFiles:
    """A shipped model, a folder or a Hub id."""
    return ModelFiles(str(WEIGHTS / name) if name in (*SHIPPED, ANALYSER, "aligner") else name)


def read_config(files: ModelFiles) -> ModelConfig:
    stored = files.json("config.json")
    if not isinstance(stored, dict) or "format_version" not in stored:
        raise ModelError(f"{files.name!r} is not a headword model: its config.json has no format_version")
    if stored["format_version"] not in range(1, FORMAT_VERSION + 1):
        raise ModelError(
            f"the model {files.name!r} has format version {stored['format_version']}, and this release "
            f"reads up to {FORMAT_VERSION}; upgrade COME-ALPs"
        )
    with loading(files.name):
        return ModelConfig.model_validate(stored)


def choose_scheme(config: ModelConfig, scheme: str | None, lang: str | None = None) -> str:
    """The scheme that was asked for, else the model's first for the language, else its first."""
    if scheme is None:
        # The span schemes of a model of format 3 know no chains.
        with_chains = (name for name in config.schemes if not name.startswith("phrases-"))
        native = (name for name in with_chains if config.schemes[name].lang == lang)
        return next(native, next(iter(config.schemes)))
    for name in config.schemes:
        if name.casefold() == scheme.casefold():
            return name
    raise unknown("scheme", scheme, config.schemes)
