"""Real models on small texts. Where the chains are given, a test is about projection alone."""

import gc
import subprocess
import sys
import weakref

import pytest

from comealps_datasets import Settings
from comealps_datasets.corpus.downloads.registry import find_corpus
from comealps_datasets.models.store import ModelStore
from comealps_datasets.pipeline.annotation import Pipeline
from tests.support.annotating import annotated, chains, document, pipeline, texts


@pytest.mark.model
def test_offsets_count_code_points():
    result = annotated("😀 𠮷 [Ida]a left. [She]a ran.", "😀 𠮷 Ida ging. Sie lief.", "de")
    assert [(m.text, m.start) for m in result.target_mentions][1] == ("Sie", 14)


@pytest.mark.model
def test_an_empty_translation_leaves_its_mentions_unaligned():
    result = annotated("[Ida]a left.\n[She]a ran.\n[Her]a dog barked.", "Ida ging.\n\nIhr Hund bellte.", "de")
    assert [m.projection for m in result.source_mentions] == ["projected", "unaligned", "projected"]


@pytest.mark.model
def test_a_dummy_pronoun_is_in_no_chain_and_has_its_translation():
    result = annotated(
        "Ben stayed at home because it's raining. He'll read.",
        "Ben est resté chez lui car il pleut. Il va lire.",
        "fr",
    )
    assert [(pronoun.text, pronoun.target_text) for pronoun in result.unlinked_pronouns] == [("it", "il")]


@pytest.mark.model
@pytest.mark.parametrize("preset", ["default", "fast"])
def test_a_documents_result_does_not_depend_on_its_batch(preset):
    tools = pipeline("fr", preset=preset, no_cache=True)
    stories = [
        document("Ben bought a kite. He flew it.", "Ben a acheté un cerf-volant. Il l'a fait voler.", "fr"),
        document("", "", "fr"),
        document("Ida came home late.\nShe was tired.", "Ida est rentrée tard.\nElle était fatiguée.", "fr"),
    ]
    jobs = tools.run_models(list(map(tools.steps.segmented, stories)))
    for job, story in zip(jobs, stories, strict=True):
        together, alone = tools.steps.finish(job), tools.annotate(story)
        assert (chains(together), texts(together.target_mentions)) == (
            chains(alone),
            texts(alone.target_mentions),
        )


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
def test_a_shifted_translation_is_flagged_from_where_it_shifts(data_dir):
    whole = next(find_corpus("ntrex-en-de").documents("test", data_dir=data_dir))
    source, target = whole.source.segments[:12], whole.target.segments[:6] + whole.target.segments[7:13]
    flagged = set(
        pipeline("de").annotate(document("\n".join(source), "\n".join(target), "de"), []).segment_flags
    )
    # The headline is translated freely, and 11 says much the same as 12.
    assert set(range(6, 11)) <= flagged <= {0, *range(6, 12)}


@pytest.mark.model
@pytest.mark.parametrize(
    ("preset", "source", "target"),
    [
        (
            "default",
            "[Ida]a bought a lamp.\n[She]a loves it.\n[Her]a dog barked at night.",
            "Der Zug hat Verspätung.\nMorgen wird es regnen.\nWir essen gern Suppe.",
        ),
        (  # its small encoder needs more words
            "fast",
            "[Ida]a bought an old brass lamp at the market on Saturday.\n[Her]a dog barked at it all night.",
            "Wegen Bauarbeiten fallen morgen viele Züge aus.\n"
            "Die Regierung will die Steuern im nächsten Jahr senken.",
        ),
    ],
)
def test_unrelated_pairs_are_flagged_and_nothing_is_projected_onto_them(preset, source, target):
    result = annotated(source, target, "de", preset=preset)
    assert (len(result.segment_flags), result.target_mentions) == (len(result.source.segments), ())


@pytest.mark.model
@pytest.mark.parametrize("preset", ["default", "fast"])
def test_short_unrelated_english_is_flagged_among_true_pairs(preset):
    pairs = [
        ("Nora came home.", "The council met today."),
        ("Her cat slept.", "Ihre Katze schlief."),
        ("She loves it.", "The river is very wide."),
        ("Thank you.", "Danke."),
        ("Ben came late.", "It will rain tomorrow."),
    ]
    result = annotated(*map("\n".join, zip(*pairs, strict=True)), "de", preset=preset)
    assert list(result.segment_flags) == [0, 2, 4]


@pytest.mark.model
def test_english_is_resolved_once_for_all_targets_and_a_new_projection_runs_no_model(monkeypatch):
    english = "Ben bought a kite. He flew it."
    french = document(english, "Ben a acheté un cerf-volant. Il l'a fait voler.", "fr")
    first = Pipeline(Settings(), "en", "fr").annotate(french)

    def unloadable(*_):
        raise AssertionError("a model was loaded")

    def only_the_analyser(store, files, load=ModelStore.model):
        return load(store, files) if files.identity["model"] == "analyser" else unloadable()

    monkeypatch.setattr(ModelStore, "model", only_the_analyser)
    assert chains(
        Pipeline(Settings(), "en", "ru").annotate(document(english, "Бен купил змея. Он его запустил.", "ru"))
    ) == chains(first)
    monkeypatch.setattr(ModelStore, "model", unloadable)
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
    tools = Pipeline(Settings(preset="fast", no_cache=True), "en", "de")
    result = tools.annotate(document("The teacher came. He was tired.", "Der Lehrer kam. Er war müde.", "de"))
    assert texts(result.target_mentions) == ["Der Lehrer", "Er"]
    model = weakref.ref(tools.analyser.model())
    assert tools.resolvers["headword:headword-fast"].model() is model()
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
from comealps_datasets.models.store import ModelStore
from comealps_datasets.pipeline.annotation import Pipeline
print(Pipeline(Settings(), "de", "fr").resolvers["headword"].files.identity["model"], "torch" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "headword-multi False\n"
