import sys
from itertools import product

import pytest

from comealps_datasets.records.document import Alignment, Link
from comealps_datasets.records.errors import InputError, ModelError
from comealps_datasets.tools.aligners.eflomal import Eflomal
from comealps_datasets.tools.aligners.fast_align import FastAlign

NOUNS = {"cat": "chat", "dog": "chien", "bird": "oiseau", "horse": "cheval", "fish": "poisson"}
COLOURS = {"black": "noir", "white": "blanc", "red": "rouge", "green": "vert"}
VERBS = {"sleeps": "dort", "eats": "mange", "runs": "court"}
CORPUS = [
    ([colour, noun, verb], [NOUNS[noun], COLOURS[colour], VERBS[verb]])
    for colour, noun, verb in product(COLOURS, NOUNS, VERBS)
]

# Keeps to fast_align's command line and formats. It links equal words; going forward, also 0-1.
STAND_IN = f"""#!{sys.executable}
import sys
for line in open(sys.argv[sys.argv.index("-i") + 1]):
    source, target = (side.split() for side in line.split("|||"))
    if not source or not target or len(source) == 13:
        sys.exit("Error in line")
    links = [f"{{i}}-{{target.index(word)}}" for i, word in enumerate(source) if word in target]
    print(*links, *([] if "-r" in sys.argv else ["0-1"]))
"""


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    (tmp_path / "fast_align").write_text(STAND_IN)
    (tmp_path / "fast_align").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    return FastAlign()


def fit_and_align(aligner, pairs):
    aligner.fit(iter(pairs))
    return aligner.align(pairs)


@pytest.mark.parametrize("tool", [Eflomal, FastAlign])
def test_word_order_is_learnt_from_the_corpus(tool):
    if step := tool.missing():
        pytest.skip(f"{tool.tool}: {step}")
    *alignments, empty = fit_and_align(tool(), [*CORPUS, (["cat"], [])])
    right = sum(each.links == (Link(0, 1), Link(1, 0), Link(2, 2)) for each in alignments)
    assert right >= 0.9 * len(CORPUS)
    assert empty == Alignment(())


def test_links_of_one_direction_are_weak_and_words_stay_words(stand_in):
    pairs = [([], ["a"]), (["Ida", "|||", "a b\n"], ["IDA", "a b\n", "|||"])]
    assert fit_and_align(stand_in, pairs) == [
        Alignment(()),
        Alignment((Link(0, 0), Link(1, 2), Link(2, 1)), weak=(Link(0, 1, 0.5),)),
    ]


def test_the_end_of_a_long_segment_is_aligned(stand_in):
    words = ["very"] * 1200 + ["Ida"]
    assert Link(1200, 1200) in fit_and_align(stand_in, [(words, words)])[0].links


def test_the_fingerprint_covers_the_corpus_in_any_order(stand_in):
    def fingerprint(pairs):
        stand_in.fit(pairs)
        return stand_in.fingerprint()

    assert fingerprint(CORPUS) == fingerprint(CORPUS[::-1]) != fingerprint(CORPUS[1:])


def test_a_pair_outside_the_corpus_is_refused(stand_in):
    stand_in.fit(CORPUS[1:])
    with pytest.raises(InputError, match=r"given to fit\(\)"):
        stand_in.align(CORPUS)


def test_a_failure_of_the_program_is_reported(stand_in):
    with pytest.raises(ModelError, match="status 1: Error in line"):
        fit_and_align(stand_in, [(["a"] * 13, ["a"])])


def test_an_absent_program_names_the_way_out(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ModelError, match=r"fast_align is not installed: .* or use eflomal"):
        fit_and_align(FastAlign(), CORPUS)


def test_a_model_is_refused():
    with pytest.raises(InputError, match="takes no model"):
        Eflomal("bert")
