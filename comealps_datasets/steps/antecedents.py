"""The antecedents that a chain implies."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from comealps_datasets.records.document import Side, SourceMention
from comealps_datasets.text.morphology import NOUNS
from comealps_datasets.text.speakers import turns

Member = tuple[str, str, str | None]  # a mention's id, chain and type


def antecedents(mentions: Iterable[Member], poor: Container[str] = ()) -> Iterator[dict[str, str | None]]:
    """The two fields of each, in text order. A `poor` mention is the last choice of nominal antecedent."""
    last: dict[str, str] = {}
    nominal: dict[str, str] = {}
    for name, chain, kind in mentions:
        yield {"antecedent_id": last.get(chain), "nominal_antecedent_id": nominal.get(chain)}
        last[chain] = name
        is_worse = name in poor and chain in nominal and nominal[chain] not in poor
        if kind in ("name", "nominal") and not is_worse:
            nominal[chain] = name


def with_antecedents(mentions: Sequence[SourceMention], poor: Container[str]) -> list[SourceMention]:
    found: Iterable[Any] = antecedents(((m.mention_id, m.cluster_id, m.type) for m in mentions), poor)
    return [replace(mention, **fields) for mention, fields in zip(mentions, found, strict=True)]


def poor_antecedents(mentions: Iterable[SourceMention], side: Side) -> set[str]:
    """Speakers' labels, predicates and bare quantifiers: a pronoun does not agree with those."""
    labels, parse = {word for turn in turns(side) for word in turn.label}, side.parse
    heads = ((m, side.words_in(m.head).start) for m in mentions if m.type in ("name", "nominal"))
    return {
        mention.mention_id
        for mention, head in heads
        if head in labels
        or parse[head].upos not in (*NOUNS, "X")
        or (mention.type == "nominal" and (parse[head].relation == "xcomp" or parse.dependents(head, "cop")))
    }


def passed_over(links: Iterable[tuple[str | None, str | None]]) -> set[str]:
    """The poor antecedents of stored mentions, as far as each one's two antecedents show them."""
    return {previous for previous, nominal in links if previous and previous != nominal}
