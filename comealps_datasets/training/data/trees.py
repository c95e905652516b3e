"""A UD treebank's trees, moved onto the words that the product cuts, since the model is given those."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from comealps_datasets.corpus.gold.conll import Row, Sentence
from comealps_datasets.corpus.gold.conllu import read_conll
from comealps_datasets.corpus.gold.treebanks import conll_files
from comealps_datasets.models.analyser.labels import FEATURES, UNKNOWN, index_of
from comealps_datasets.records.document import Side, Span
from comealps_datasets.records.errors import InputError
from comealps_datasets.records.parse import RELATIONS, UPOS
from comealps_datasets.text.segmentation import segment

_RUN = 100  # sentences, over which a feature's rate is counted
_LEAST_RATE = 0.25  # of its usual rate; under it, that part of the file does not mark the feature
_FUNCTION_WORDS = ("ADP", "CCONJ", "SCONJ", "PART", "PUNCT")
_CLITIC = "[clitic]"


class Tree(NamedTuple):
    forms: tuple[str, ...]
    labels: list[list[int]]  # for each word: distance to the parent, relation, and a class of each tag set


def read_trees(path: Path, lang: str) -> list[Tree]:
    """A feature that a treebank does not mark is unknown, and has no loss."""
    documents = (document for file in conll_files(path) for document in read_conll(file))
    sentences = [s for document in documents for s in document.sentences if _has_tree(s)]
    if not sentences:
        raise InputError(f"{path} has no dependency tree; a treebank needs CoNLL-U's UPOS, HEAD and DEPREL")
    runs = [sentences[first : first + _RUN] for first in range(0, len(sentences), _RUN)]
    trees = (_recut(s, lang, marked) for run, marked in zip(runs, _marked(runs), strict=True) for s in run)
    return [tree for tree in trees if tree.forms]


def _has_tree(sentence: Sentence) -> bool:
    return any(row.deprel == "root" for row in sentence.rows)


def features_of_row(row: Row) -> dict[str, str]:
    return {name: value for name, _, value in (item.partition("=") for item in row.feats.split("|"))}


def _marked(runs: Sequence[Sequence[Sentence]]) -> list[set[str]]:
    """A file may join several treebanks, of which only some mark a feature."""
    rates: dict[str, list[float]] = defaultdict(list)
    for run in runs:
        rows = [row for sentence in run for row in sentence.rows]
        counts = Counter(name for row in rows for name in features_of_row(row))
        for name in FEATURES:
            rates[name].append(counts[name] / len(rows))
    usual = {name: sorted(found)[len(found) * 3 // 4] for name, found in rates.items()}
    return [{n for n in FEATURES if rates[n][run] > _LEAST_RATE * usual[n] > 0} for run in range(len(runs))]


def text_and_places(sentence: Sentence) -> tuple[str, list[tuple[Row, Span]]]:
    """Its text, and each syntactic word's place in it. The parts of a multiword token share one."""
    text, places, covered = "", [], 0
    for row in (row for row in sentence.rows if not row.is_empty):
        if (last := int(row.id.rpartition("-")[2])) > covered:
            covered, span = last, Span(0, len(text), len(text) + len(row.form))
            is_elided = row.form.endswith("'") and row.upos in ("DET", "PRON", "ADP")  # `l'`, often unmarked
            text += row.form + " " * ("SpaceAfter=No" not in row.misc and not is_elided)
        if not row.is_multiword:
            places.append((row, span))
    return text, places


def _apart(text: str, places: Sequence[tuple[Row, Span]]) -> Iterator[tuple[Row, Span]]:
    """The last parts of a multiword token get places of their own if it ends in them: `it's`, `viu-a`."""
    for span, shared in groupby(places, key=lambda place: place[1]):
        rows, own = [row for row, _ in shared], list[tuple[Row, Span]]()
        while len(rows) > 1 and text.endswith(rows[-1].form, span.start + 1, span.end):
            own.insert(0, (rows[-1], span._replace(start=span.end - len(rows.pop().form))))
            span = span._replace(end=own[0][1].start)
        yield from (*((row, span) for row in rows), *own)


def _recut(sentence: Sentence, lang: str, marked: set[str]) -> Tree:
    """A word takes the labels of the highest gold word in it. Further pieces of one `goeswith` the first."""
    text, places = text_and_places(sentence)
    side, home = segment(Side(lang, (text,))), dict[str, int]()
    inside: list[list[Row]] = [[] for _ in side.words]
    for row, span in _apart(text, places):
        # A clitic's token may start with what joins it to its host: `-t-il`.
        for word in side.words_in(span)[:: -1 if row.upos == "PRON" and _is_mark(row.form[0]) else 1]:
            home.setdefault(row.id, word)
            inside[word].append(row)
    labels = []
    for word, overlapping in enumerate(inside):
        rows = [row for row in overlapping if home[row.id] == word] or overlapping
        top = min(rows, key=lambda row: (any(row.head == o.id for o in rows), row.upos in _FUNCTION_WORDS))
        parent, relation = home.get(top.head, word), top.deprel.partition(":")[0]
        if home[top.id] != word:
            parent, relation = home[top.id], "goeswith"
            top = top._replace(upos="PUNCT", feats="") if _is_mark(side.forms[word]) else top
        clitic = next((row for row in reversed(rows) if row.upos == "PRON" and row is not top), None)
        tags = [index_of(UPOS, top.upos), int(word == len(inside) - 1), *_classes(top, clitic, marked)]
        labels.append([parent - word, index_of(RELATIONS, relation), *tags])
    return Tree(side.forms, labels)


def _is_mark(form: str) -> bool:
    return not any(map(str.isalnum, form))


def _classes(row: Row, clitic: Row | None, marked: set[str]) -> Iterator[int]:
    own = features_of_row(row)
    if clitic:
        own |= {name + _CLITIC: value for name, value in ({"Person": "3"} | features_of_row(clitic)).items()}
    for name, values in FEATURES.items():
        is_known = name.removesuffix(_CLITIC) in marked or (name.endswith(_CLITIC) and not clitic)
        yield index_of(values, own.get(name, "")) if is_known else UNKNOWN
