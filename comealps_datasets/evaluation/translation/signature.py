"""The signature: all that a score depends on, besides the translation."""

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from importlib.metadata import version
from typing import Any

from comealps_datasets.evaluation.agreement import Grammar, is_unreliable
from comealps_datasets.evaluation.translation.instances import Instances
from comealps_datasets.evaluation.translation.verdicts import RULES_VERSION
from comealps_datasets.languages.record import digest_of


def signature(
    test_set: Mapping[str, str | None],
    documents: Sequence[Instances],
    grammar: Grammar,
    aligner: str,
    tools: Mapping[str, Any],
    sampling: Mapping[str, int],
) -> str:
    rules = digest([digest_of([grammar.record]), grammar.lexicon and grammar.lexicon.digest])[:6]
    fields = {
        **test_set,
        "data": digest([_test_data(document) for document in documents]),
        "rules": f"agreement-{RULES_VERSION}.{rules}" if grammar.has_rules else f"reference-{RULES_VERSION}",
        "word_lists": grammar.language.digest[:8] or None,
        # What follows a colon may be a local path; the digest stands for it and for the analyser.
        "aligner": f"{aligner.partition(':')[0]}.{digest(tools)}",
        "precision": tools["analyser"]["precision"],
        **sampling,
    }
    return joined(fields)


def joined(fields: Mapping[str, object]) -> str:
    given = {**fields, "version": version("comealps-datasets")}
    return "|".join(f"{name}:{value}" for name, value in given.items() if value is not None)


def _test_data(asked: Instances) -> object:
    nouns = [p.antecedent for p in asked.pronouns if p.antecedent]
    return (
        asked.given.segments,
        asked.reference.segments,
        [(p.mention.span, is_unreliable(p.mention), p.hard, p.distance) for p in asked.pronouns],
        [(noun.span, noun.head, noun.type, noun.number) for noun in nouns],
        [[mention.head for mention in name] for name in asked.names],
    )


def digest(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]
