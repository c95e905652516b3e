from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.records.document import Candidate, Side
from comealps_datasets.records.window import Window
from comealps_datasets.text.segmentation import segment
from comealps_datasets.tools.resolvers.windows import resolve_in_windows, windows


def side(*segments):
    return segment(Side("en", segments), tokenized=True)


def resolve_by_name(text, clusters_in, limit):
    """Resolves with a tool that links the words named by `clusters_in(forms)`; gives word indices."""
    index_at = {text.offsets(range(i, i + 1))[0]: i for i in range(len(text.words))}

    def resolve(words):
        return [
            tuple(Candidate(*text.offsets(range(i, i + 1))) for i in words if text.forms[i] in names)
            for names in clusters_in(text.forms[words.start : words.stop])
        ]

    return [[index_at[m.start] for m in chain] for chain in resolve_in_windows(text, resolve, limit=limit)]


@given(st.lists(st.lists(st.integers(0, 6), max_size=25), max_size=8), st.integers(9, 40))
def test_windows_fit_and_each_word_has_one_owner(sentences, limit):
    text = side(*("a " * len(sentence) for sentence in sentences))
    sizes = [size for sentence in sentences for size in sentence]
    cut = list(windows(text, sizes, limit))
    assert [word for window in cut for word in window.own] == list(range(len(sizes)))
    assert all(sum(sizes[word] for word in window.words) <= limit for window in cut)
    assert len(cut) == 1 or not 0 < sum(sizes) <= limit


def test_windows_start_and_end_with_sentences():
    cut = windows(side(*["a b c d"] * 5), [1] * 20, 14)
    assert list(cut) == [Window(range(12), range(12)), Window(range(8, 20), range(12, 20))]


def test_a_chain_runs_through_every_window():
    chains = resolve_by_name(side(*["Ida saw Ben"] * 40), lambda forms: [{"Ida"}, {"Ben"}], limit=9)
    assert chains == [list(range(0, 120, 3)), list(range(2, 120, 3))]


def test_windows_that_disagree_on_a_pronoun_do_not_join_two_people():
    text = side("Tom came in .", "It was late .", "Raj said he won", "and him too .")

    def clusters_in(forms):
        return [{"Tom", "he"}] if "Tom" in forms else [{"Raj", "he", "him"}]

    assert [[text.forms[i] for i in c] for c in resolve_by_name(text, clusters_in, 12)] == [
        ["Tom", "he", "him"]
    ]
