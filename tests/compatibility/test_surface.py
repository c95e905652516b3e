"""The names that the manual of 47ae232 shows. tests/test_manual.py runs the examples."""

from importlib import import_module

import pytest

from comealps_datasets import Settings

NAMES = {
    "comealps_datasets": "ComealpsError CoreferenceCollator InputError ModelError Settings align amend "
    "annotate annotate_files build build_demo context_view contrast evaluate export_config gather get "
    "mention_view publish resolve score score_attention show token_view train validate write_page",
    "comealps_datasets.protocols": "Aligner Concurrent Installable Learner Resolver Tool WordPair",
    "comealps_datasets.corpus.mmax2": "read_parcorfull",
    "comealps_builders": "CorpusBuilder CorpusConfig Download Iwslt17 Member Ntrex Subset Wmt24",
}


@pytest.mark.parametrize("name", NAMES)
def test_a_module_has_the_names_that_it_had(name):
    module = import_module(name)
    for public in NAMES[name].split():
        assert getattr(module, public) and public in getattr(module, "__all__", [public])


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
