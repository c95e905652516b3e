"""The encoder and the network together: words in, candidates and their antecedents out."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain, islice

import torch
from torch import Tensor

from comealps_datasets.models.config import ModelConfig
from comealps_datasets.models.encoders.runtime import Runtime
from comealps_datasets.models.headword.decoding import decode, decode_together
from comealps_datasets.models.headword.network import Network
from comealps_datasets.models.headword.predictions import NetworkOutput, Prediction
from comealps_datasets.models.model import Model
from comealps_datasets.models.windows import EncoderWindow, WordFeatures
from comealps_datasets.records.document import Sentences
from comealps_datasets.records.treebank import Entity, NodeMention
from comealps_datasets.system.batching import map_by_length

SUBDOCUMENT_WINDOWS = 8
_SHORT_WORDS, _TOGETHER_WORDS = 100, 160  # the scorer takes all pairs of the texts that it reads together

Vectors = Mapping[Sentences, Sequence[Tensor]]  # of a text's words, window by window


class HeadwordModel(Model):
    def __init__(self, config: ModelConfig, runtime: Runtime, dropout: float = 0.0) -> None:
        super().__init__(config, runtime, dropout)
        self.network = Network(config, self.encoder.width, dropout)

    def scheme_index(self, scheme: str) -> int:
        return list(self.config.schemes).index(scheme)

    def subdocuments(
        self, texts: Sequence[Sentences], known: Vectors | None = None
    ) -> Iterator[Iterator[tuple[Tensor, WordFeatures]]]:
        """For each text, the vectors of its sub-documents. A text's must be used up before the next's."""
        cuts, known = [self.cut(text) for text in texts], known or {}
        missing = (windows for text, (_, windows) in zip(texts, cuts, strict=True) if text not in known)
        stream = self.word_vectors(chain.from_iterable(missing))
        for text, (words, windows) in zip(texts, cuts, strict=True):
            vectors = iter(known[text]) if text in known else stream
            yield ((torch.cat(list(islice(vectors, len(b)))), words.in_windows(b)) for b in blocks(windows))

    def run_network(
        self, texts: Sequence[Sentences], scheme: str, known: Vectors | None = None
    ) -> list[NetworkOutput]:
        """In time and memory that grow linearly with a text. `known` has the analyser's vectors."""
        index, bias = self.scheme_index(scheme), self.config.schemes[scheme].link_bias
        found, short = {}, {}
        with torch.inference_mode(), self.runtime.autocast():
            for number, (parts, text) in enumerate(zip(self.subdocuments(texts, known), texts, strict=True)):
                first = list(islice(parts, 2))
                if len(first) == 1 and len(first[0][1]) <= _SHORT_WORDS:
                    short[number] = (*first[0], text)
                else:
                    found[number] = decode(self.network, chain(first, parts), index, text, bias)
            together = partial(decode_together, self.network, scheme=index, link_bias=bias)
            rest = map_by_length(together, short.values(), lambda each: len(each[1]), _TOGETHER_WORDS)
            found.update(zip(short, rest, strict=True))
        return [found[number] for number in range(len(texts))]


def blocks(windows: Sequence[EncoderWindow]) -> Iterator[Sequence[EncoderWindow]]:
    """The windows of each sub-document."""
    return (windows[n : n + SUBDOCUMENT_WINDOWS] for n in range(0, len(windows), SUBDOCUMENT_WINDOWS))


def as_entities(chains: Iterable[Iterable[Prediction]]) -> tuple[Entity, ...]:
    return tuple(
        tuple(NodeMention(tuple(range(m.start, m.end + 1)), m.head) for m in chain) for chain in chains
    )
