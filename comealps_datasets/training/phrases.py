"""The noun phrases that follow from a dependency treebank, as mentions over our own words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from comealps_datasets.corpus.pairs import join_texts
from comealps_datasets.records.document import Side, Span
from comealps_datasets.records.treebank import Node, NodeMention, TreebankDocument
from comealps_datasets.text.segmentation import segment

_SENTENCES = 8  # for each document; a treebank may be one file of unrelated sentences
_NOMINAL = (
    "NOUN",
    "PROPN",
    "PRON",
    "PART",
    "NUM",
    "X",
)  # Chinese suffixes such as 者 are PART, and head nouns
_ARGUMENTS = ("nsubj", "obj", "iobj", "obl", "conj", "appos", "root", "ccomp", "parataxis", "advcl")
_INSIDE = ("det", "clf", "nummod", "amod", "nmod", "compound", "flat", "acl")


def phrase_documents(documents: Iterable[TreebankDocument], lang: str) -> Iterator[TreebankDocument]:
    """Each phrase is an entity of one mention."""
    for document in documents:
        for first in range(0, len(document.sentences), _SENTENCES):
            sentences: list[tuple[Node, ...]] = []
            mentions = []
            for nodes in document.sentence_nodes[first : first + _SENTENCES]:
                offset = sum(map(len, sentences))
                words, places = _recut([document.nodes[node] for node in nodes], lang)
                for phrase, head in _phrases(document.nodes, nodes):
                    start, end = places[phrase[0] - nodes.start][0], places[phrase[-1] - nodes.start][-1]
                    own = tuple(range(offset + start, offset + end + 1))
                    mentions.append(NodeMention(own, offset + places[head - nodes.start][-1]))
                sentences.append(words)
            entities = tuple((mention,) for mention in dict.fromkeys(mentions))
            yield TreebankDocument(f"{document.doc_id}-{first}", tuple(sentences), entities)


def _recut(nodes: Sequence[Node], lang: str) -> tuple[tuple[Node, ...], list[range]]:
    """The sentence in our words, each tagged as its last node, and the words that each node overlaps."""
    texts = list(accumulate((node.form for node in nodes), lambda *parts: join_texts(parts)))
    side = segment(Side(lang, (texts[-1],)))
    places = [side.words_in(Span(0, len(t) - len(n.form), len(t))) for t, n in zip(texts, nodes, strict=True)]
    tags = {word: node.upos for node, words in zip(nodes, places, strict=True) for word in words}
    return tuple(Node(form, tags[word]) for word, form in enumerate(side.forms)), places


def _phrases(nodes: Sequence[Node], sentence: range) -> Iterator[tuple[list[int], int]]:
    """Each argument or possessor with its determiners, classifiers, attributes and relative clauses."""
    children = defaultdict(list)
    for node in sentence:
        children[nodes[node].parent].append(node)

    def relation(node: int) -> str:
        return (nodes[node].deprel or "").partition(":")[0]

    def subtree(node: int) -> list[int]:
        return [node, *(below for child in children[node] for below in subtree(child))]

    for head in sentence:
        is_possessor = relation(head) == "nmod" and any(relation(child) == "case" for child in children[head])
        if nodes[head].upos in _NOMINAL and (relation(head) in _ARGUMENTS or is_possessor):
            inside = (c for c in children[head] if relation(c) in _INSIDE and nodes[c].deprel != "nmod:tmod")
            words = [head, *(word for child in inside for word in subtree(child))]
            yield sorted(word for word in words if nodes[word].upos != "PUNCT" or word == head), head
