"""A short story in four languages, written for this project, and its annotation."""

from pathlib import Path

from comealps_datasets.api.building import Built, write_annotated
from comealps_datasets.api.options import ScaleOptions
from comealps_datasets.corpus.parallel.reading import read_parallel
from comealps_datasets.dataset.schema.manifest import ConfigInfo
from comealps_datasets.records.settings import Settings

SAMPLE = Path(__file__).parent
TARGETS = ("fr", "de", "zh")


def build_demo(
    output: str | Path = "comealps",
    *,
    settings: Settings | None = None,
    progress: bool = True,
    overwrite: bool = False,
) -> list[Built]:
    """Annotate a short story, and write the configs `demo-en-fr`, `demo-en-de` and `demo-en-zh`.

    Args:
        output: The dataset's folder.
        settings: How to annotate.
        progress: Whether to show a progress bar.
        overwrite: Replace a split even if that loses its corrections or its text.

    Returns:
        What was written, for each config.

    Example:
        >>> [built.config for built in build_demo()]
        ['demo-en-fr', 'demo-en-de', 'demo-en-zh']
    """
    built = []
    for lang in TARGETS:
        info = ConfigInfo(
            name=f"demo-en-{lang}",
            corpus="demo",
            source_lang="en",
            target_lang=lang,
            license="apache-2.0",
            command=["comealps", "demo"],
        )
        read = list(read_parallel(SAMPLE / "en.txt", SAMPLE / f"{lang}.txt", target_lang=lang)).__iter__
        built.append(
            write_annotated(
                info, {"test": read}, output, settings, ScaleOptions(), progress=progress, overwrite=overwrite
            )
        )
    return built
