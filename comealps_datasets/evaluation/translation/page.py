"""One HTML page of the pronouns on which systems differ."""

from collections.abc import Iterator, Mapping, Sequence

import jinja2

from comealps_datasets.evaluation.translation.results import Judgement, SystemScore
from comealps_datasets.evaluation.translation.verdicts import REASONS

_CLASSES = {"m": "masculine", "f": "feminine", "n": "neuter", "sg": "singular", "pl": "plural"}

Case = Sequence[Judgement]  # one pronoun in each system


def page(systems: Sequence[SystemScore], *, evaluation: object) -> Iterator[str]:
    """The template takes the languages, the notes and the signature from `evaluation`."""
    cases = list(filter(_differs, zip(*(system.judgements for system in systems), strict=True)))
    with_error = [any(judgement.verdict == "wrong" for judgement in case) for case in cases]
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "assets"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    return environment.get_template("page.html.jinja").generate(
        evaluation=evaluation,
        errors=[case for case, is_error in zip(cases, with_error, strict=True) if is_error],
        others=[case for case, is_error in zip(cases, with_error, strict=True) if not is_error],
        grouped=lambda case: _grouped([system.name for system in systems], case),
        explained=_explained,
    )


def _differs(case: Case) -> bool:
    """A lone system is held against the reference."""
    if len(case) == 1:
        return case[0].verdict == "wrong" or (case[0].reference_decides and case[0].verdict != "correct")
    return len({judgement.verdict for judgement in case}) > 1


def _grouped(names: Sequence[str], case: Case) -> list[tuple[list[str], Judgement]]:
    """Systems that wrote the same share a row."""
    rows: dict[Judgement, list[str]] = {}
    for name, judgement in zip(names, case, strict=True):
        rows.setdefault(judgement, []).append(name)
    return [(alike, judgement) for judgement, alike in rows.items()]


def _explained(judgement: Judgement) -> str:
    output = judgement.output
    words: Mapping[str, str] = {
        "pronoun": _quoted(output.pronoun, output.pronoun_classes),
        "noun": _quoted(output.antecedent, output.antecedent_classes),
        "reference": _quoted(judgement.reference.pronoun),
        "source": _quoted(judgement.source.pronoun),
    }
    return REASONS[judgement.reason].explanation.format_map(words)


def _quoted(word: str | None, classes: Sequence[str] = ()) -> str:
    names = (" ".join(_CLASSES.get(part, part) for part in name.split(".")) for name in classes)
    return f"“{word}” ({' or '.join(names)})" if classes else f"“{word}”"
