import pytest
from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.models.headword.analysis import Choice, Evidence, Prediction
from comealps_datasets.models.headword.chains import Chains
from comealps_datasets.models.headword.ensemble import averaged


def test_a_pronoun_between_two_names_joins_one_and_they_stay_apart():
    chains = Chains()
    chains.choose(1, Choice({0: 0.1}, 0.9))  # Tom, Raj
    chains.choose(2, Choice({0: 0.45, 1: 0.5}, 0.05))  # he
    assert list(map(chains.chain_of, range(3))) == [0, 1, 1]
    assert chains.links[2].margin == pytest.approx(0.105, abs=0.001)


def test_they_cannot_join_the_chain_of_he():
    chains = Chains({1: {"pronoun": "he"}, 3: {"pronoun": "they"}})
    chains.choose(1, Choice({0: 0.9}, 0.1))  # the neighbour, he
    chains.choose(3, Choice({0: 0.5, 1: 0.3, 2: 0.15}, 0.05))  # his sons, they
    assert list(map(chains.chain_of, range(4))) == [0, 0, 2, 2]
    assert chains.links[3].confidence == pytest.approx(0.75)


@given(st.lists(st.tuples(st.sampled_from([None, "I", "you"]), st.lists(st.floats(0.01, 1), max_size=8))))
def test_no_chain_has_two_values_of_a_trait(candidates):
    chains = Chains({n: {"speaker": trait} for n, (trait, _) in enumerate(candidates) if trait})
    for number, (_, chances) in enumerate(candidates):
        chains.choose(number, Choice(dict(enumerate(chances[:number])), 0.02))
    held = {(chains.chain_of(number), trait) for number, (trait, _) in enumerate(candidates) if trait}
    assert len(held) == len(dict(held))
    assert all(0 < link.confidence <= 1 for link in chains.links.values())


def test_two_models_opinions_are_averaged_by_head():
    def evidence(heads, choices):
        return Evidence(
            [], ["NOUN"] * 9, [Prediction(head, head, head, "NOUN", 1.0) for head in heads], choices
        )

    none = Choice({}, 1.0)
    first = evidence([0, 2, 5], [none, Choice({0: 0.4}, 0.6), Choice({0: 0.6, 1: 0.4}, 0.0)])
    second = evidence([1, 0, 5], [none, none, Choice({0: 0.5, 1: 0.2}, 0.3)])
    _, only_first, both = averaged(first, second).choices
    assert only_first == Choice({0: 0.2}, 0.8) and both == Choice({0: 0.4, 1: 0.2}, 0.15)
