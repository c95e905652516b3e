"""One HTML page of the wrong and the missing pronouns, and of the omitted sentences."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import jinja2

from comealps_datasets.evaluation.translation.results import Judgement, SystemScore
from comealps_datasets.evaluation.translation.verdicts import OMISSIONS, REASONS

_CLASSES = {"m": "masculine", "f": "feminine", "n": "neuter", "sg": "singular", "pl": "plural"}

Case = Sequence[Judgement]  # one pronoun in each system


class Omitted(NamedTuple):
    first: Judgement  # of the sentence's pronouns
    outputs: dict[str, Judgement]  # of the systems that omit it


def page(systems: Sequence[SystemScore], *, evaluation: object) -> Iterator[str]:
    """The template takes the languages, the notes and the signature from `evaluation`."""
    names = [system.name for system in systems]
    by_reason: dict[str, list[Case]] = {
        name: [] for name, r in REASONS.items() if r.fault and name not in OMISSIONS
    }
    omitted: dict[tuple[str, int, str], Omitted] = {}
    for case in zip(*(system.judgements for system in systems), strict=True):
        reasons = {judgement.reason for judgement in case}
        if reason := next((name for name in by_reason if name in reasons), None):
            by_reason[reason].append(case)
        for name, each in zip(names, case, strict=True):
            if each.reason in OMISSIONS:
                place = each.doc_id, each.segment, each.source.sentence
                omitted.setdefault(place, Omitted(each, {})).outputs.setdefault(name, each)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "assets"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    return environment.get_template("page.html.jinja").generate(
        evaluation=evaluation,
        sections=[(name, REASONS[name].fault, cases) for name, cases in by_reason.items() if cases],
        omitted=list(omitted.values()),
        count=lambda system, *reasons: sum(judgement.reason in reasons for judgement in system.judgements),
        grouped=lambda case: _grouped(names, case),
        explained=_explained,
    )


def _grouped(names: Sequence[str], case: Case) -> list[tuple[list[str], Judgement]]:
    """Systems that wrote the same share a row."""
    rows: dict[Judgement, list[str]] = {}
    for name, judgement in zip(names, case, strict=True):
        rows.setdefault(judgement, []).append(name)
    return [(alike, judgement) for judgement, alike in rows.items()]


def _explained(judgement: Judgement) -> str:
    output = judgement.output
    words: Mapping[str, str] = {
        "pronoun": _quoted(output.verb or output.pronoun, output.pronoun_classes),
        "noun": _quoted(output.antecedent, output.antecedent_classes),
        "reference": _quoted(judgement.reference.pronoun or judgement.reference.verb),
        "english": _quoted(judgement.pronoun),
    }
    return REASONS[judgement.reason].explanation.format_map(words)


def _quoted(word: str | None, classes: Sequence[str] = ()) -> str:
    names = (" ".join(_CLASSES.get(part, part) for part in name.split(".")) for name in classes)
    return f"“{word}” ({' or '.join(names)})" if classes else f"“{word}”"
