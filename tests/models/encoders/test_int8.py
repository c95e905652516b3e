"""int8 differs between CPUs and may turn a close decision, so it is held to fp32 over many."""

from dataclasses import replace

import pytest

from comealps_datasets import Settings
from comealps_datasets.corpus.downloads.registry import find_corpus
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Side

pytestmark = pytest.mark.model


def decisions(document, preset, precision):
    settings = Settings(preset=preset, device="cpu", precision=precision)
    result = Pipeline(settings, "en", "de").annotate(document)
    return {
        "antecedents": {(m.mention_id, m.antecedent_id): m.confidence for m in result.source_mentions},
        "places": {(m.mention_id, m.span): m.confidence for m in result.target_mentions},
    }


@pytest.mark.parametrize("preset", ["default", "fast"])
def test_int8_makes_nearly_all_the_decisions_of_fp32(data_dir, preset):
    talk = next(find_corpus("iwslt17-en-de").documents("validation", subsets=["tst2012"], data_dir=data_dir))
    source, target = (Side(side.lang, side.segments[:60]) for side in (talk.source, talk.target))
    opening = replace(talk, source=source, target=target)
    exact, rounded = (decisions(opening, preset, precision) for precision in ("fp32", "int8"))
    for kind, made in exact.items():
        assert len(made) > 100 and made != rounded[kind]  # the confidences show that int8 ran
        assert len(made.keys() & rounded[kind].keys()) > 0.9 * max(len(made), len(rounded[kind])), kind
