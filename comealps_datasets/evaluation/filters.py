"""Which of a split's pronouns are judged."""

from collections.abc import Iterable
from dataclasses import dataclass

from comealps_datasets.dataset.schema.manifest import ConfigInfo
from comealps_datasets.dataset.views.links import is_kept
from comealps_datasets.evaluation.agreement import required_classes
from comealps_datasets.languages.record import shipped
from comealps_datasets.records.document import SourceMention
from comealps_datasets.records.errors import InputError, unknown


@dataclass(frozen=True)
class Filters:
    pronouns: frozenset[str]  # all, if empty
    min_distance: int
    min_reliability: float

    @classmethod
    def of(cls, pronouns: str | Iterable[str] | None, min_distance: int, min_reliability: float) -> "Filters":
        listed = pronouns if isinstance(pronouns, str) else " ".join(pronouns or ())
        forms = listed.casefold().replace(",", " ").split()
        for form in forms:
            if not required_classes(form):
                known = (each for words in shipped("en").agreement.pronouns.values() for each in words.forms)
                raise unknown("third-person pronoun of English", form, sorted(known))
        if min_distance < 0:
            raise InputError(f"the minimum distance is a number of sentences, and cannot be {min_distance}")
        return cls(frozenset(forms), min_distance, min_reliability)

    def keeps(self, pronoun: SourceMention, distance: int | None) -> bool:
        return (
            (not self.pronouns or pronoun.text.casefold() in self.pronouns)
            and (distance or 0) >= self.min_distance
            and is_kept(pronoun.reliability, self.min_reliability)
        )

    def given(self) -> dict[str, str]:
        """Those that leave something out, for the signature."""
        values = {
            "pronoun": ",".join(sorted(self.pronouns)),
            "min_distance": self.min_distance,
            "min_reliability": float(self.min_reliability),
        }
        return {name: str(value) for name, value in values.items() if value}


def check_english(info: ConfigInfo) -> None:
    if info.source_lang != "en":
        raise InputError(
            f"{info.name} has the source language {info.source_lang!r}, but the pronouns that are judged are "
            "English; annotate the corpus with English as its source, and for systems that translate into "
            "English give `evaluate` --reverse"
        )
