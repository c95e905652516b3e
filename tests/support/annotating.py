"""The real models on a few sentences, with mentions written as `[the lamp]a`: the letter names the chain."""

import re
from functools import cache

from comealps_datasets import Settings
from comealps_datasets.dataset.schema.features import to_row
from comealps_datasets.dataset.store.validation import row_problems
from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.records.document import Candidate, Document, Side

_MARKS = re.compile(r"\[|\][a-z]")


@cache
def pipeline(target_lang, source_lang="en", **settings):
    return Pipeline(Settings(**settings), source_lang, target_lang)


def document(source, target, target_lang, source_lang="en"):
    """A line is a segment."""
    sides = Side(source_lang, tuple(source.split("\n"))), Side(target_lang, tuple(target.split("\n")))
    return Document(doc_id="d", source=sides[0], target=sides[1])


def unmarked(marked):
    """The plain text, and its chains."""
    chains, starts = {}, []
    for mark in _MARKS.finditer(marked):
        offset = len(_MARKS.sub("", marked[: mark.start()]))
        if mark[0] == "[":
            starts.append(offset)
        else:
            chains.setdefault(mark[0], []).append(Candidate(starts.pop(), offset))
    return _MARKS.sub("", marked), list(map(tuple, chains.values()))


def annotated(source, target, target_lang, source_lang="en", **settings):
    """If the source has marks, they take the resolver's place."""
    text, chains = unmarked(source)
    tools = pipeline(target_lang, source_lang, **settings)
    result = tools.annotate(document(text, target, target_lang, source_lang), chains or None)
    assert row_problems(to_row(result)) == []
    return result


def texts(mentions):
    return [mention.text for mention in mentions]


def chains(result):
    found = {}
    for mention in result.source_mentions:
        found.setdefault(mention.cluster_id, []).append(mention.text)
    return list(found.values())
