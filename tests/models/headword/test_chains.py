import pytest
from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.models.headword.chains import Chains
from comealps_datasets.models.headword.ensemble import averaged
from comealps_datasets.models.headword.predictions import AntecedentProbabilities, NetworkOutput, Prediction


def test_a_pronoun_between_two_names_joins_one_and_they_stay_apart():
    chains = Chains()
    chains.choose(1, AntecedentProbabilities({0: 0.1}, 0.9))  # Tom, Raj
    chains.choose(2, AntecedentProbabilities({0: 0.45, 1: 0.5}, 0.05))  # he
    assert list(map(chains.chain_of, range(3))) == [0, 1, 1]
    assert chains.links[2].margin == pytest.approx(0.105, abs=0.001)


def test_they_cannot_join_the_chain_of_he():
    chains = Chains({1: {"pronoun": "he"}, 3: {"pronoun": "they"}})
    chains.choose(1, AntecedentProbabilities({0: 0.9}, 0.1))  # the neighbour, he
    chains.choose(3, AntecedentProbabilities({0: 0.5, 1: 0.3, 2: 0.15}, 0.05))  # his sons, they
    assert list(map(chains.chain_of, range(4))) == [0, 0, 2, 2]
    assert chains.links[3].confidence == pytest.approx(0.75)


@given(st.lists(st.tuples(st.sampled_from([None, "I", "you"]), st.lists(st.floats(0.01, 1), max_size=8))))
def test_no_chain_has_two_values_of_a_trait(candidates):
    chains = Chains({n: {"speaker": trait} for n, (trait, _) in enumerate(candidates) if trait})
    for number, (_, chances) in enumerate(candidates):
        chains.choose(number, AntecedentProbabilities(dict(enumerate(chances[:number])), 0.02))
    held = {(chains.chain_of(number), trait) for number, (trait, _) in enumerate(candidates) if trait}
    assert len(held) == len(dict(held))
    assert all(0 < link.confidence <= 1 for link in chains.links.values())


def test_two_models_opinions_are_averaged_by_head():
    def output(heads, distributions):
        return NetworkOutput(
            [], ["NOUN"] * 9, [Prediction(head, head, head, "NOUN", 1.0) for head in heads], distributions
        )

    none = AntecedentProbabilities({}, 1.0)
    first = output(
        [0, 2, 5],
        [none, AntecedentProbabilities({0: 0.4}, 0.6), AntecedentProbabilities({0: 0.6, 1: 0.4}, 0.0)],
    )
    second = output([1, 0, 5], [none, none, AntecedentProbabilities({0: 0.5, 1: 0.2}, 0.3)])
    _, only_first, both = averaged(first, second).distributions
    assert only_first == AntecedentProbabilities({0: 0.2}, 0.8) and both == AntecedentProbabilities(
        {0: 0.4, 1: 0.2}, 0.15
    )
