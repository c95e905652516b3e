from dataclasses import replace
from functools import cache

import pytest

from comealps_datasets import InputError, Settings
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Document, Side


@cache
def pipeline(**settings):
    return Pipeline(Settings(**settings), "en", "fr")


def story(french):
    english = Side("en", ("Ida bought a lamp.", "It was very old."))
    return Document(doc_id="d", source=english, target=Side("fr", ("Ida a acheté une lampe.", french)))


@pytest.mark.model
def test_a_translation_that_disagrees_lowers_the_rating_and_leaves_the_chain():
    agreeing, other = (
        pipeline().annotate(story(french)).source_mentions
        for french in ("Elle était très vieille.", "Ils étaient très vieux.")
    )
    assert agreeing[0].reliability is None
    assert 1 > agreeing[1].reliability > other[1].reliability > 0
    assert [replace(m, reliability=None) for m in agreeing] == [replace(m, reliability=None) for m in other]


@pytest.mark.model
@pytest.mark.parametrize("preset", ["default", "accurate", "fast", "precise"])
def test_the_shipped_weights_and_rules_are_those_that_were_fitted(preset):
    assert "reliability" in pipeline(preset=preset).fingerprints()["fitted"]


@pytest.mark.model
@pytest.mark.parametrize("resolvers", [("headword:#gum",), ("headword", "headword:#gum")])
def test_other_resolvers_get_no_rating(resolvers):
    mentions = pipeline(coreference=resolvers, method="merge").annotate(story("")).source_mentions
    assert mentions and all(mention.reliability is None for mention in mentions)


def test_the_large_resolver_is_for_english():
    with pytest.raises(InputError, match="reads English and not 'de'"):
        Pipeline(Settings(coreference="headword:headword-en-large"), "de", "fr")


@pytest.mark.model
def test_the_accurate_preset_resolves_and_rates():
    lamp, it = (
        Pipeline(Settings(preset="accurate", method="coref"), "en", "fr").annotate(story("")).source_mentions
    )
    assert (lamp.text, it.text, it.resolvers) == ("a lamp", "It", ("headword:headword-en-large",))
    assert it.reliability > 0.7
