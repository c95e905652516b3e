"""A program written against the first release keeps working: its surface may grow, and never shrinks."""

import json
import runpy
from pathlib import Path

from comealps_datasets import Settings

HERE = Path(__file__).parent
SURFACE = runpy.run_path(str(HERE / "surface.py"))
breaks = SURFACE["breaks"]


def test_nothing_that_was_released_is_gone_or_changed():
    released = json.loads((HERE / "v1/surface.json").read_bytes())
    assert list(breaks(released, SURFACE["installed"]())) == []


def test_tools_models_and_schemes_keep_their_names(cli):
    resolvers = {"headword", "fastcoref", "lingmess", "maverick", "neuralcoref", "file"}
    aligners = {"embedding", "awesome", "simalign", "fast_align", "eflomal"}
    models = {"headword-en", "headword-multi"}
    schemes = {"ontonotes", "gum", "litbank", "democrat", "pcc", "ancora", "rucor"}
    assert resolvers | aligners | models | schemes <= set(cli("list").split())


def test_presets_keep_their_meaning():
    paper = Settings(
        coreference=["neuralcoref", "fastcoref"],
        alignment_method="awesome",
        merge="paper",
        projection="paper",
    )
    assert Settings(preset="paper").published() == paper.published()
    assert (
        Settings(preset="precise").published()
        == Settings(chains="pronominal", min_confidence=0.5).published()
    )
