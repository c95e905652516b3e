"""Scores a response against a key as the CorefUD shared task does: match the mentions, then measure."""

import logging
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from comealps_datasets.corpus.gold.treebanks import read_treebank
from comealps_datasets.evaluation.assignment import best_pairs
from comealps_datasets.evaluation.metrics import Scores, score_clusters
from comealps_datasets.languages.codes import language_code
from comealps_datasets.records.errors import InputError, unknown
from comealps_datasets.records.treebank import NodeMention, TreebankDocument
from comealps_datasets.text.heads import mention_head

logger = logging.getLogger(__name__)

MATCHES = ("head", "exact", "partial")

# A word's index among the words, and 0; for an empty node, that of the word before it, and 1, 2...
# Key and response have the same words, but need not have the same empty nodes.
_Place = tuple[int, int]
_Span = tuple[_Place, ...]


class _Mention(NamedTuple):
    span: _Span
    head: _Place


def score(
    key_path: str | Path,
    response_path: str | Path,
    *,
    match: str = "head",
    keep_singletons: bool = False,
    lang: str | None = None,
    encoding: str | None = None,
) -> Scores:
    """Score coreference against a key, as the CorefUD shared task does.

    Args:
        key_path: The gold annotation: a CoNLL-U or CoNLL-2012 file, or a folder of them.
        response_path: The same documents as a system annotated them.
        match: When two mentions match: `head`, `exact` or `partial`.
        keep_singletons: Also score the entities of one mention.
        lang: The language, to find heads in files that have neither heads nor trees.
        encoding: Of the files, if it is not UTF-8.

    Returns:
        Recall, precision and F1 of MUC, B³, CEAF-e, CEAF-m and LEA, and the CoNLL score, from 0 to 1.

    Example:
        >>> scores = score("gold.conllu", "predicted.conllu", match="exact")
        >>> scores.conll, scores.muc.recall
    """
    key, response = (read_treebank(path, encoding=encoding) for path in (key_path, response_path))
    scores = score_documents(key, response, match=match, keep_singletons=keep_singletons, lang=lang)
    for path, documents in {key_path: key, response_path: response}.items():
        if shared := list(_shared_mentions(documents, match, keep_singletons)):
            logger.warning(
                "%s: %d mention(s) stand in several entities, first %s; as in the official scorer, each "
                "belongs to the entity that starts last, so even the key itself scores under 100; "
                "keep each mention in one entity",
                *(path, len(shared), shared[0]),
            )
    return scores


def _shared_mentions(
    documents: Iterable[TreebankDocument], match: str, keep_singletons: bool
) -> Iterator[str]:
    for document in documents:
        entities = (
            dict.fromkeys((mention.nodes, mention.head if match == "head" else None) for mention in entity)
            for entity in document.entities
        )
        counts = Counter(mention for e in entities if keep_singletons or len(e) > 1 for mention in e)
        for (nodes, _), count in counts.items():
            if count > 1:
                words = " ".join(document.nodes[node].form for node in nodes)
                yield f"{words!r} in document {document.doc_id!r}"


def score_documents(
    key: Sequence[TreebankDocument],
    response: Sequence[TreebankDocument],
    *,
    match: str = "head",
    keep_singletons: bool = False,
    lang: str | None = None,
) -> Scores:
    """Score the same documents, annotated twice. `lang` picks the rules for mentions without a head."""
    if match not in MATCHES:
        raise unknown("match", match, MATCHES)
    lang = language_code(lang) if lang else None
    documents = []
    for key_document, response_document in _paired(key, response):
        _check_words(key_document, response_document)
        gold = _mentions(key_document, lang, known_heads={})
        # A response that names no heads is not wrong about them where its span is right.
        found = _mentions(response_document, lang, known_heads=dict(m for entity in gold for m in entity))
        gold, found = (_scored(entities, match, keep_singletons) for entities in (gold, found))
        partners = _partners((m for e in gold for m in e), (m for e in found for m in e), match)
        documents.append((gold, [[partners.get(m, (m,)) for m in entity] for entity in found]))
    return score_clusters(documents)


def _paired(
    key: Sequence[TreebankDocument], response: Sequence[TreebankDocument]
) -> Iterable[tuple[TreebankDocument, TreebankDocument]]:
    """Pairs by id where both sides have the same ids, and else by position."""
    by_id = {document.doc_id: document for document in response}
    key_ids = [document.doc_id for document in key]
    if len(by_id) == len(response) == len(key) and by_id.keys() == set(key_ids):
        return [(document, by_id[document.doc_id]) for document in key]
    if len(key) != len(response):
        alone = sorted(by_id.keys() ^ set(key_ids))
        hint = f"; only one of them has {alone[0]!r}" if alone else ""
        raise InputError(f"the key has {len(key)} documents but the response has {len(response)}{hint}")
    return zip(key, response, strict=True)


def _check_words(key: TreebankDocument, response: TreebankDocument) -> None:
    expected, actual = (
        [
            (unicodedata.normalize("NFC", form), f"sentence {number}, word {position}")
            for number, sentence in enumerate(document.sentences, 1)
            for position, form in enumerate((node.form for node in sentence if not node.empty), 1)
        ]
        for document in (key, response)
    )
    for (ours, place), (theirs, other_place) in zip_longest(expected, actual, fillvalue=(None, "")):
        if ours != theirs:
            has, gives = ("no more words" if form is None else repr(form) for form in (ours, theirs))
            raise InputError(
                f"document {key.doc_id!r}, {place or other_place}: the key has {has} but the response has "
                f"{gives}; both must have the same words"
            )


def _mentions(
    document: TreebankDocument, lang: str | None, known_heads: dict[_Span, _Place]
) -> list[list[_Mention]]:
    places: list[_Place] = []
    word, empty = -1, 0
    for sentence in document.sentences:
        for node in sentence:
            word, empty = (word, empty + 1) if node.empty else (word + 1, 0)
            places.append((word, empty))
        empty = 1000  # so that node 0.1 of the next sentence is not taken for an empty node of this one

    def placed(mention: NodeMention) -> _Mention:
        span = tuple(places[node] for node in mention.nodes)
        if mention.head is None and span in known_heads:
            return _Mention(span, known_heads[span])
        head = (
            mention_head(mention.nodes, document.nodes, lang or "") if mention.head is None else mention.head
        )
        return _Mention(span, places[head])

    return [[placed(mention) for mention in entity] for entity in document.entities]


def _identity(mention: _Mention, match: str) -> _Mention | _Span:
    return mention if match == "head" else mention.span


def _scored(entities: list[list[_Mention]], match: str, keep_singletons: bool) -> list[list[_Mention]]:
    """The entities that count, with one object for all copies of a mention."""
    first: dict[_Mention | _Span, _Mention] = {}
    distinct = ({first.setdefault(_identity(m, match), m): None for m in entity} for entity in entities)
    return [list(entity) for entity in distinct if keep_singletons or len(entity) > 1]


def _partners(key: Iterable[_Mention], response: Iterable[_Mention], match: str) -> dict[_Mention, _Mention]:
    """The key mention that each response mention stands for: its equal, or else the one it covers best."""
    gold, found = ({_identity(m, match): m for m in mentions} for mentions in (key, response))
    partners = {found[same]: gold[same] for same in gold.keys() & found.keys()}
    if match == "exact":
        return partners
    missed, spare = (
        sorted((ours[name] for name in ours.keys() - theirs.keys()), key=_position)
        for ours, theirs in ((gold, found), (found, gold))
    )
    by_head = defaultdict(list)
    for row, mention in enumerate(missed):
        by_head[mention.head].append(row)
    coverage = {}
    for column, mention in enumerate(spare):
        # Head match asks for the key's head; partial match for a span that holds it and no outside word.
        for place in [mention.head] if match == "head" else mention.span:
            for row in by_head.get(place, ()):
                shared = len(set(mention.span).intersection(missed[row].span))
                if match == "head" or shared == len(mention.span):
                    coverage[row, column] = shared / len(missed[row].span)
    return partners | {spare[column]: missed[row] for row, column in best_pairs(coverage)}


def _position(mention: _Mention) -> tuple[_Place, _Place, int, _Mention]:
    return mention.span[0], mention.span[-1], len(mention.span), mention
