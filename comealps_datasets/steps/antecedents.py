"""The antecedents that a chain implies."""

from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace

from comealps_datasets.records.document import Side, SourceMention
from comealps_datasets.text.morphology import NOUNS
from comealps_datasets.text.speakers import turns


def with_antecedents(mentions: Iterable[SourceMention], poor: Container[str]) -> Iterator[SourceMention]:
    """Of mentions in text order. One with a `poor` id is a nominal antecedent only for want of a better."""
    last: dict[str, str] = {}
    nominal: dict[str, str] = {}
    for mention in mentions:
        chain, name = mention.cluster_id, mention.mention_id
        yield replace(mention, antecedent_id=last.get(chain), nominal_antecedent_id=nominal.get(chain))
        last[chain] = name
        is_worse = name in poor and chain in nominal and nominal[chain] not in poor
        if mention.type in ("name", "nominal") and not is_worse:
            nominal[chain] = name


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


def passed_over(mentions: Sequence[SourceMention]) -> set[str]:
    """The poor antecedents of stored mentions, as far as their own antecedents show them."""
    return {
        m.antecedent_id for m in mentions if m.antecedent_id and m.antecedent_id != m.nominal_antecedent_id
    }
