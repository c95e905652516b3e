import pickle
import re
import subprocess
import sys
import tomllib
from importlib.metadata import EntryPoint
from itertools import count, islice
from pathlib import Path

import pytest

from comealps_datasets import CoreferenceResolver, InputError, resolve

STORY = "Ida bought a lamp. She loves it."
CHAINS = [["Ida", "She"], ["a lamp", "it"]]
FAST = {"preset": "fast", "precision": "fp32"}


def words(result):
    return [[mention.text for mention in chain] for chain in result.chains]


@pytest.fixture
def resolver():
    return CoreferenceResolver(lang="en", **FAST)


@pytest.fixture
def nlp():
    spacy = pytest.importorskip("spacy")
    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text("utf-8"))["project"]
    EntryPoint("comealps", project["entry-points"]["spacy_factories"]["comealps"], "").load()
    pipeline = spacy.blank("en")
    pipeline.add_pipe("comealps", config=FAST)
    return pipeline


@pytest.mark.model
def test_a_mention_has_its_place_its_head_and_its_type(resolver):
    _, (lamp, it) = resolver(STORY).chains
    assert (lamp.text, lamp.start, lamp.end, lamp.type) == ("a lamp", 11, 17, "nominal")
    assert (lamp.head, lamp.head_start, lamp.head_end) == ("lamp", 13, 17)
    assert (it.start, it.type, it.pronoun_type, it.number) == (29, "pronoun", "personal", "singular")
    assert lamp.reliability is None and 0.5 < it.reliability <= 1


@pytest.mark.model
def test_offsets_are_into_the_string_as_it_was_given(resolver):
    text = "\ufeff  Zoe\u0308 bought a\r\n  lamp. 👍\r\n\r\n\tShe loves it.\n"
    result = resolver(text)
    assert words(result) == [["Zoe\u0308", "She"], ["a\r\n  lamp", "it"]]
    assert all(text[m.start : m.end] == m.text for chain in result.chains for m in chain)


@pytest.mark.model
@pytest.mark.parametrize("workers", [1, 2])
def test_pipe_gives_in_order_what_single_calls_give(resolver, workers, monkeypatch):
    monkeypatch.setattr("comealps_datasets.pipeline.batches.BATCH_CHARACTERS", 60)
    texts = [STORY, "", "Ben lost his key.", " \n", "...", "She loves it.", STORY]
    results = list(resolver.pipe(iter(texts), workers=workers))
    assert [result.text for result in results] == texts
    assert list(map(words, results)) == [CHAINS, [], [["Ben", "his"]], [], [], [], CHAINS]
    assert [words(resolver(text)) for text in texts] == list(map(words, results))


@pytest.mark.model
def test_pipe_is_lazy(resolver, monkeypatch):
    monkeypatch.setattr("comealps_datasets.pipeline.batches.BATCH_CHARACTERS", 60)
    endless = (f"Ben lost his {number} keys." for number in count(2))
    assert list(map(words, islice(resolver.pipe(endless, workers=1), 2))) == [[["Ben", "his"]]] * 2


@pytest.mark.model
def test_another_language_and_another_scheme():
    german = CoreferenceResolver("de-DE", **FAST)
    assert words(german("Der Lehrer kam zu spät, und er war müde.")) == [["Der Lehrer", "er"]]
    text = "Ida is a painter."  # OntoNotes leaves a predicate out, and GUM links it
    found = [words(CoreferenceResolver(scheme=scheme, **FAST)(text)) for scheme in ("ontonotes", "gum")]
    assert found == [[], [["Ida", "a painter"]]]


@pytest.mark.model
def test_it_is_pickled_without_its_models(resolver):
    resolver(STORY)
    stored = pickle.dumps(resolver)
    assert len(stored) < 10_000 and words(pickle.loads(stored)(STORY)) == CHAINS


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"preset": "quick"}, "unknown preset 'quick'.*fast"),
        ({"lang": "English language"}, "unknown language"),
        ({"scheme": "muc"}, "ontonotes, gum, litbank"),
    ],
)
def test_a_wrong_argument_is_named_at_once(options, message):
    with pytest.raises(InputError, match=message):
        CoreferenceResolver(**options)


def test_pipe_does_not_take_a_string_for_its_letters(resolver):
    with pytest.raises(InputError, match="call the resolver itself"):
        resolver.pipe(STORY)


@pytest.mark.parametrize("text", ["Anna bought a lamp.", "Anna left", f"{STORY}\n" * 500], ids=len)
def test_resolve_sends_a_string_to_the_resolver(text):
    with pytest.raises(InputError, match=r"^there is no file '.{,60}'; .*CoreferenceResolver"):
        resolve(text)


def test_it_needs_no_spacy_and_loads_no_model_until_it_is_called():
    program = (
        "import sys; from comealps_datasets import CoreferenceResolver; CoreferenceResolver();"
        "sys.exit(bool({'spacy', 'torch', 'datasets'} & set(sys.modules)))"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.model
def test_the_manual(nlp, capsys):
    page = (Path(__file__).parents[2] / "docs/resolving.md").read_text("utf-8")
    examples = re.findall(r"```python\n(.*?)```\s*```\n(.*?)```", page, re.DOTALL)
    assert len(examples) == 2
    for program, output in examples:
        exec(program, {})
        assert capsys.readouterr().out == output


@pytest.mark.model
def test_the_spacy_component_fills_span_groups(nlp):
    doc = nlp(STORY)
    assert {name: [span.text for span in group] for name, group in doc.spans.items()} == {
        "coref_clusters_1": CHAINS[0],
        "coref_clusters_2": CHAINS[1],
    }
    assert [span.label_ for span in doc.spans["coref_clusters_1"]] == ["name", "pronoun"]
    again = type(doc)(doc.vocab).from_bytes(doc.to_bytes())
    assert again.spans["coref_clusters_1"].attrs["reliability"][1] > 0.5


@pytest.mark.model
def test_the_spacy_component_in_batches_and_from_disk(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    loaded = sys.modules["spacy"].load(tmp_path)
    stale = loaded.make_doc("It rains.")
    stale.spans["coref_clusters_1"] = [stale[:1]]
    assert [len(doc.spans) for doc in loaded.pipe([STORY, "", stale, "Ben lost his key."])] == [2, 0, 0, 1]
