"""The texts that training makes for itself."""

from pathlib import Path

import torch
from hypothesis import given
from hypothesis import strategies as st

from comealps_datasets.records.treebank import Node, NodeMention, TreebankDocument
from comealps_datasets.training.data.genders import with_genders_swapped
from comealps_datasets.training.data.templates import read_templates
from comealps_datasets.training.loss import same_chain


def test_swapping_genders_changes_names_nouns_and_pronouns_by_their_role():
    def document(name, words):
        nodes = [Node(name, "PROPN")]
        nodes += (Node(w.rstrip("*"), deprel="nmod:poss" if "*" in w else None) for w in words.split())
        chain = NodeMention((0,), 0), NodeMention((2,), 2)
        return TreebankDocument(name, (tuple(nodes),), (chain,))

    ida = document("Ida", "said she saw her* son help her herself")
    swapped, _ = with_genders_swapped([ida, document("Ben", "said he he he he")])
    assert " ".join(node.form for node in swapped.nodes) == "Ben said he saw his daughter help him himself"
    assert swapped.entities == ida.entities


def test_every_pattern_gives_a_text_with_a_chain_and_no_markup():
    texts = list(read_templates(Path(__file__).parents[2] / "scripts/recipes/english-texts.toml", "en"))
    assert len(texts) > 2000
    assert all(max(map(len, text.entities)) > 1 for text in texts)
    assert not set("[]{}|") & {node.form for text in texts for node in text.nodes}


@given(st.lists(st.integers(0, 9), min_size=1, max_size=9))
def test_sure_links_put_two_mentions_together_exactly_if_they_share_a_root(choices):
    links, roots = torch.zeros(len(choices), len(choices)), []
    for mention, choice in enumerate(choices):
        links[mention, choice % len(choices)] = choice < mention
        roots.append(roots[choice] if choice < mention else mention)
    assert same_chain(links).tolist() == [[a == b for a in roots] for b in roots]


def test_a_mention_shares_a_chain_through_each_antecedent_that_it_may_have():
    links = torch.tensor([[0, 0, 0], [0.5, 0, 0], [0.2, 0.6, 0]])
    expected = [[1, 0.5, 0.2 + 0.6 * 0.5], [0.5, 1, 0.2 * 0.5 + 0.6], [0.5, 0.7, 1]]
    torch.testing.assert_close(same_chain(links), torch.tensor(expected))
