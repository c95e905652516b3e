"""The network's output for a document, and the chains decoded from it. Word indices are the document's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from comealps_datasets.records.parse import Token


@dataclass(frozen=True, slots=True)
class Prediction:
    """A mention, by word indices; `end` is inclusive."""

    start: int
    end: int
    head: int
    upos: str
    confidence: float
    margin: float | None = None  # the log-odds of its chain against the next best choice


class AntecedentProbabilities(NamedTuple):
    """A candidate's distribution over its antecedents."""

    antecedents: dict[int, float]  # the probability of each earlier candidate
    unlinked: float  # and of having none


@dataclass(frozen=True)
class NetworkOutput:
    sentences: Sequence[Sequence[str]]
    tags: list[str]  # each word's part of speech
    candidates: list[Prediction]  # in text order; `confidence` is that of being a mention
    distributions: list[AntecedentProbabilities]  # one for each
    parse: Sequence[Token] = ()  # the analyser's, where its tags are better than the network's

    @cached_property
    def forms(self) -> list[str]:
        return [form for sentence in self.sentences for form in sentence]

    @cached_property
    def sentence_of(self) -> list[int]:
        return [number for number, sentence in enumerate(self.sentences) for _ in sentence]

    def with_parse(self, parse: Sequence[Token]) -> "NetworkOutput":
        candidates = [replace(mention, upos=parse[mention.head].upos) for mention in self.candidates]
        return replace(self, tags=[token.upos for token in parse], candidates=candidates, parse=parse)

    def words_of(self, mention: Prediction) -> list[str]:
        return self.forms[mention.start : mention.end + 1]


@dataclass(frozen=True)
class Decoded:
    chains: list[list[Prediction]]
    phrases: list[Prediction]  # every likely mention, whether or not it is in a chain
    tags: list[str]
