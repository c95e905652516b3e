"""The signature: all that a score depends on, besides the translation."""

import json
from collections.abc import Mapping, Sequence
from hashlib import sha256
from importlib.metadata import version

from comealps_datasets.evaluation.translation.questions import Questions
from comealps_datasets.evaluation.translation.verdicts import RULES_VERSION
from comealps_datasets.text.grammars.base import Grammar


def signature(
    test_set: Mapping[str, str | None],
    documents: Sequence[Questions],
    grammar: Grammar | None,
    word_lists: Sequence[str] | None,
    aligner: str,
    fingerprint: Mapping[str, str],
    sampling: Mapping[str, int],
) -> str:
    fields = {
        **test_set,
        "data": digest([_asked(document) for document in documents]),
        "rules": f"agreement-{RULES_VERSION}.{grammar.digest}" if grammar else f"reference-{RULES_VERSION}",
        "word_lists": word_lists and digest(word_lists),
        # What follows a colon may be a local path; the digest stands for the model.
        "aligner": f"{aligner.partition(':')[0]}.{digest(fingerprint)}",
        "precision": fingerprint.get("precision"),
        **sampling,
    }
    return joined(fields)


def joined(fields: Mapping[str, object]) -> str:
    given = {**fields, "version": version("comealps-datasets")}
    return "|".join(f"{name}:{value}" for name, value in given.items() if value is not None)


def _asked(document: Questions) -> object:
    pronouns = [
        (
            p.mention.span,
            p.is_doubtful,
            p.antecedent and (p.antecedent.span, p.antecedent.head, p.antecedent.type),
        )
        for p in document.pronouns
    ]
    names = [[mention.head for mention in name] for name in document.names]
    return document.source.segments, len(document.source.words), document.reference, pronouns, names


def digest(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:8]
