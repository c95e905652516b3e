"""Real models on small texts. Where the chains are given, a test is about projection alone."""

import gc
import subprocess
import sys
import weakref
from functools import cache

import pytest

from comealps_datasets import Settings
from comealps_datasets.corpus.downloads.registry import find_corpus
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Candidate, Document, Side


@cache
def pipeline(lang):
    return Pipeline(Settings(no_cache=True), "en", lang)


def document(source, target, lang):
    sides = Side("en", tuple(source.split("\n"))), Side(lang, tuple(target.split("\n")))
    return Document(doc_id="d", source=sides[0], target=sides[1])


def project(source, target, lang, *chain):
    tools = pipeline(lang)
    candidates = tuple(Candidate(source.index(text), source.index(text) + len(text)) for text in chain)
    return tools.project(tools.with_chains(tools.segmented(document(source, target, lang)), [candidates]))


def chains(annotated):
    found = {}
    for mention in annotated.source_mentions:
        found.setdefault(mention.cluster_id, []).append(mention.text)
    return list(found.values())


@pytest.mark.model
def test_a_chinese_pronoun_is_found_without_spaces():
    mention = project("Ida saw him.", "艾达看见了他。", "zh", "Ida", "him").target_mentions[-1]
    assert (mention.text, mention.start, mention.end) == ("他", 5, 6)


@pytest.mark.model
def test_a_dropped_pronoun_stays_in_the_source():
    result = project("Ida came. She sat.", "艾达来了。坐下了。", "zh", "Ida", "She")
    assert [m.text for m in result.target_mentions] == ["艾达"]
    assert result.source_mentions[1].projection != "projected"


@pytest.mark.model
@pytest.mark.parametrize("mark", "'’")
def test_french_articles_and_clitics_come_out_whole(mark):
    french = "J'ai vu l'homme. Je l'aime.".replace("'", mark)
    result = project("I saw the man. I like him.", french, "fr", "the man", "him")
    assert [m.text for m in result.target_mentions] == [f"l{mark}homme", f"l{mark}"]


@pytest.mark.model
def test_offsets_count_code_points():
    result = project("😀 𠮷 Ida left. She ran.", "😀 𠮷 Ida ging. Sie lief.", "de", "Ida", "She")
    assert [(m.text, m.start) for m in result.target_mentions][1] == ("Sie", 14)


@pytest.mark.model
def test_an_empty_translation_leaves_its_mentions_unaligned():
    result = project(
        "Ida left.\nShe ran.\nHer dog barked.", "Ida ging.\n\nIhr Hund bellte.", "de", "Ida", "She", "Her"
    )
    assert [m.projection for m in result.source_mentions] == ["projected", "unaligned", "projected"]


@pytest.mark.model
@pytest.mark.parametrize(
    ("lang", "target", "expected"),
    [
        ("ar", "وصل الطبيب. هو متعب.", ["الطبيب", "هو"]),
        ("ja", "医者が来た。彼は疲れている。", ["医者", "彼"]),
        ("th", "หมอมาแล้ว เขาเหนื่อย", ["หมอ", "เขา"]),
    ],
)
def test_other_scripts(lang, target, expected):
    result = project("The doctor came. He is tired.", target, lang, "The doctor", "He")
    assert [m.text for m in result.target_mentions] == expected


@pytest.mark.model
def test_a_coordination_and_its_first_name_are_in_different_chains():
    result = pipeline("de").annotate(
        document("Ida and Ben came. They sat. Ida smiled, and she waved.", "", "de")
    )
    assert ["Ida and Ben", "They"] in chains(result)
    assert ["Ida", "Ida", "she"] in chains(result)


@pytest.mark.model
def test_pronominal_chains_leave_out_and_count_the_others():
    text = document("Ida flew to Oslo. She likes Oslo.", "", "de")
    assert chains(pipeline("de").annotate(text)) == [["Ida", "She"], ["Oslo", "Oslo"]]
    result = Pipeline(Settings(preset="precise", method="coref"), "en", "de").annotate(text)
    assert chains(result) == [["Ida", "She"]]
    assert result.adjustments == {"chain_without_pronoun": 1}


@pytest.mark.model
def test_a_pronoun_that_became_a_noun_gets_the_phrase_and_not_its_article():
    source = "I went to the bank.\nIt has closed many branches."
    result = project(
        source, "Ich ging zur Bank.\nDie Bank hat viele Filialen geschlossen.", "de", "the bank", "It"
    )
    assert result.target_mentions[-1].text == "Die Bank"


@pytest.mark.model
def test_a_shifted_translation_is_flagged_from_where_it_shifts(data_dir):
    whole = next(find_corpus("ntrex-en-de").documents("test", data_dir=data_dir))
    source, target = whole.source.segments[:12], whole.target.segments[:6] + whole.target.segments[7:13]
    exact = pipeline("de")
    shifted = exact.segmented(document("\n".join(source), "\n".join(target), "de"))
    assert list(exact.project(shifted).segment_flags) == [6, 7, 8, 9, 10]  # 11 says much the same as 12


@pytest.mark.model
def test_english_is_resolved_once_for_all_targets_and_a_new_projection_runs_no_model(monkeypatch):
    english = "Ben bought a kite. He flew it."
    french = document(english, "Ben a acheté un cerf-volant. Il l'a fait voler.", "fr")
    first = Pipeline(Settings(), "en", "fr").annotate(french)

    def unloadable(*_):
        raise AssertionError("a model was loaded")

    monkeypatch.setattr("comealps_datasets.models.store.ModelStore.headword", unloadable)
    assert chains(
        Pipeline(Settings(), "en", "ru").annotate(document(english, "Бен купил змея. Он его запустил.", "ru"))
    ) == chains(first)
    monkeypatch.setattr("comealps_datasets.models.store.ModelStore.encoder", unloadable)
    assert Pipeline(Settings(), "en", "fr").annotate(french) == first
    assert Pipeline(Settings(projection="paper"), "en", "fr").annotate(french).target_mentions


@pytest.mark.model
def test_two_resolvers_are_merged_and_named():
    settings = Settings(coreference=["headword", "headword-multi"], method="merge", merge="agreement")
    result = Pipeline(settings, "en", "de").annotate(document("Ben came home. He was tired.", "", "de"))
    assert [(m.text, m.resolvers, m.projection) for m in result.source_mentions] == [
        (text, ("headword", "headword:headword-multi"), None) for text in ("Ben", "He")
    ]


@pytest.mark.model
@pytest.mark.own_models
def test_a_model_that_two_tools_need_is_loaded_once_and_ends_with_its_pipeline():
    sides = (
        Side("fr", ("Le professeur est arrivé tard. Il était fatigué.",)),
        Side("de", ("Der Lehrer kam spät. Er war müde.",)),
    )
    tools = Pipeline(Settings(no_cache=True), "fr", "de")
    result = tools.annotate(Document(doc_id="d", source=sides[0], target=sides[1]))
    assert [m.text for m in result.target_mentions] == ["Der Lehrer", "Er"]
    model = weakref.ref(tools.span_model.model())
    assert tools.resolvers["headword"].model() is model()
    gc.disable()  # a cycle would keep it until some later collection
    try:
        del tools
        assert model() is None
    finally:
        gc.enable()


def test_another_source_language_gets_the_multilingual_model_and_choosing_it_imports_no_torch():
    script = """
import sys
from comealps_datasets import Settings
from comealps_datasets.pipeline.annotation import Pipeline
print(Pipeline(Settings(), "de", "fr").resolvers["headword"].files.identity["model"], "torch" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "headword-multi False\n"
