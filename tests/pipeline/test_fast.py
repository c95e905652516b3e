"""`--preset fast`: one encoder does all that the default's two do."""

from collections import defaultdict
from pathlib import Path

import pytest

from comealps_datasets import Settings
from comealps_datasets.dataset.store.reading import read_documents
from comealps_datasets.models.encoders.bert import BertEncoder
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Document, Side

FAST = Settings(preset="fast", no_cache=True)


def annotated(source, target, langs=("en", "fr")):
    sides = (Side(lang, tuple(lines)) for lang, lines in zip(langs, (source, target), strict=True))
    document = Document(doc_id="d", **dict(zip(("source", "target"), sides, strict=True)))
    return Pipeline(FAST, *langs).annotate(document)


@pytest.mark.model
def test_one_encoder_reads_both_sides_at_once_and_every_column_is_filled(monkeypatch):
    passes, frozen = [], BertEncoder.frozen
    monkeypatch.setattr(BertEncoder, "frozen", lambda *given: passes.append(given[0]) or frozen(*given))
    document = annotated(
        ["Ida likes the lamp she bought.", "It is very old."],
        ["Ida aime la lampe qu'elle a achetée.", "Elle est très vieille."],
    )
    assert len(passes) == 1
    it = document.source_mentions[-1]
    assert (it.text, it.pronoun_type) == ("It", "personal") and 0.3 < it.reliability < 1
    assert document.target_mentions[-1].text == "Elle"
    assert [(m.text, m.cluster_id) for m in document.target_only_mentions] == [("qu'", it.cluster_id)]


@pytest.mark.model
def test_the_demos_story_comes_out_right(cli):
    cli("demo", "--preset", "fast")
    for lang in ("fr", "de", "zh"):
        (story,) = read_documents("comealps", f"demo-en-{lang}")
        chains = defaultdict(list)
        for mention in story.source_mentions:
            chains[mention.cluster_id].append(mention.text)
        assert [", ".join(chain) for chain in chains.values()] == [
            "Nora, she, She, her, Nora, her",
            "an old lamp, It, it, the lamp, it, the lamp",
            "her neighbour, who, The neighbour, his",
            "his two sons, they, them",
        ]
        assert len(story.target_mentions) == len(story.source_mentions)


@pytest.mark.model
def test_a_dropped_pronoun_gets_its_place():
    document = annotated(
        ["Ben was tired.", "He came home, and then he went to bed."],
        ["本很累。", "他回到家，然后就上床睡觉了。"],
        ("en", "zh"),
    )
    assert [(zero.segment, zero.position) for zero in document.target_zeros] == [(1, 7)]


@pytest.mark.parametrize("preset", ["fast", "accurate"])
def test_another_source_gets_the_multilingual_resolver(preset):
    (resolver,) = Pipeline(Settings(preset=preset), "de", "en").resolvers.values()
    assert resolver.name == "headword-multi"


@pytest.mark.model
def test_align_takes_the_presets_aligner_unless_one_is_named(cli):
    Path("pairs").write_text("the red house ||| la maison rouge\n", "utf-8")
    assert cli("align", "pairs", "--preset", "fast") == "0-0 1-2 2-1\n"
    assert "nowhere" in cli("align", "pairs", "--preset", "fast", "--alignment-method", "nowhere", fails=True)
