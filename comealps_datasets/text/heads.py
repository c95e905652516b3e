"""The head of a mention as Universal Dependencies has it: from a tree, or by rule from the words."""

from collections.abc import Sequence

from comealps_datasets.languages.record import Language, shipped
from comealps_datasets.records.treebank import Node
from comealps_datasets.text.head_rules import after_openers, capitalised_noun, last_noun, word_order
from comealps_datasets.text.head_rules.forms import is_word

_RULES = {
    "after_openers": after_openers.head,
    "capitalised_noun": capitalised_noun.head,
    "last_noun": last_noun.head,
    "word_order": word_order.head,
}


def find_head(forms: Sequence[str], language: Language) -> int:
    """The index of the head among a mention's words, by rule."""
    if len(forms) == 1 or not any(map(is_word, forms)):
        return 0
    return _RULES[language.heads.rule](forms, language.heads)


def tree_head(mention: Sequence[int], nodes: Sequence[Node]) -> int | None:
    """The node of `mention` that depends on none of the others; None if it has no tree.

    Of several, the one above the rest is taken, and failing that the first, as in CorefUD.
    """
    if len(mention) == 1:
        return mention[0]
    inside = set(mention)
    words = [index for index in mention if not nodes[index].empty]
    if all(nodes[index].parent is None for index in words) and words:
        return None
    tops = [index for index in words or mention if nodes[index].parent not in inside]
    if len(tops) > 1:
        above_all = set.intersection(*(_lineage(top, nodes) for top in tops))
        tops = [top for top in tops if top in above_all] or tops
    return tops[0] if tops else mention[0]


def mention_head(mention: Sequence[int], nodes: Sequence[Node], lang: str) -> int:
    """The head by the tree where there is one, and else by rule. Any `lang` will do, even an empty one."""
    head = tree_head(mention, nodes)
    if head is not None:
        return head
    words = [index for index in mention if not nodes[index].empty]
    return words[find_head([nodes[index].form for index in words], shipped(lang))]


def _lineage(node: int | None, nodes: Sequence[Node]) -> set[int]:
    """A node and its ancestors, even in a faulty tree with a cycle."""
    lineage = set()
    while node is not None and node not in lineage:
        lineage.add(node)
        node = nodes[node].parent
    return lineage
