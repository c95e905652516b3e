import pytest

from comealps_datasets.records.document import Side
from comealps_datasets.records.errors import ModelError
from comealps_datasets.text.segmentation import segment
from comealps_datasets.tools.resolvers import neuralcoref
from comealps_datasets.tools.resolvers.neuralcoref import NeuralCoref

pytestmark = [
    pytest.mark.model,
    pytest.mark.skipif(bool(NeuralCoref.missing()), reason=f"NeuralCoref: {NeuralCoref.missing()}"),
]


@pytest.fixture(scope="module")
def resolver():
    return NeuralCoref()


def chains(resolver, *segments):
    joined = "\n".join(segments)
    found = resolver.resolve(segment(Side("en", segments)), "doc")
    return [[joined[mention.start : mention.end] for mention in chain] for chain in found]


def test_chains_cross_segments_after_an_emoji(resolver):
    found = chains(resolver, "", "  Look 🙂", "", "My sister has a dog.", "She loves him.")
    assert found == [["My sister", "She"], ["a dog", "him"]]


@pytest.mark.parametrize("segments", [[""], ["Hello"], ["..."]])
def test_a_text_without_mentions_has_no_chains(resolver, segments):
    assert chains(resolver, *segments) == []


def test_a_long_document_goes_through_windows(resolver, monkeypatch):
    monkeypatch.setattr(neuralcoref, "WINDOW_WORDS", 30)
    assert ["My sister", "she"] * 10 in chains(resolver, *["My sister said that she was tired."] * 10)


def test_the_fingerprint_names_the_versions(resolver):
    assert resolver.fingerprint()["model"].startswith("en_core_web_sm-2.1")


def test_a_spacy_model_that_is_not_there_is_named():
    with pytest.raises(ModelError, match="en_absent"):
        NeuralCoref("en_absent").fingerprint()
