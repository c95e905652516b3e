"""The encoder and the network together: words in, candidates and their antecedents out."""

import threading
from collections.abc import Iterable, Iterator, Sequence

import torch
from torch import Tensor, nn

from comealps_datasets.models.catalogue import read_config
from comealps_datasets.models.config import ModelConfig
from comealps_datasets.models.encoders.kinds import load_encoder
from comealps_datasets.models.encoders.runtime import Runtime
from comealps_datasets.models.encoders.subwords import Subwords
from comealps_datasets.models.files import ModelFiles
from comealps_datasets.models.headword.analysis import Evidence, Prediction
from comealps_datasets.models.headword.decoding import decode
from comealps_datasets.models.headword.network import Network
from comealps_datasets.models.weight_files import read_parameters, set_parameters
from comealps_datasets.models.windows import EncoderWindow, Words, cut, word_vectors
from comealps_datasets.records.treebank import Entity, NodeMention

SUBDOCUMENT_WINDOWS = 8
SHORT_WINDOW = 160  # subwords


class HeadwordModel(nn.Module):
    def __init__(self, config: ModelConfig, runtime: Runtime, dropout: float = 0.0) -> None:
        """An untrained model; `prepare` must follow once its parameters are set."""
        super().__init__()
        self.config, self.runtime = config, runtime
        architecture = config.architecture
        files = ModelFiles(architecture.encoder, config.encoder_revision)
        self.encoder = load_encoder(files, architecture.layers)
        self.encoder.adapt(architecture.adapted_layers, architecture.lora_rank, dropout / 3)
        self.subwords = Subwords(files)
        self.network = Network(config, self.encoder.width, dropout)
        self._recent = threading.local()

    @classmethod
    def load(cls, files: ModelFiles, runtime: Runtime) -> "HeadwordModel":
        with torch.random.fork_rng(devices=[]):  # loading leaves the caller's random numbers alone
            model = cls(read_config(files), runtime)
        set_parameters(model, read_parameters(files), files.name)
        model.encoder.merge()
        model.prepare()
        return model.eval().requires_grad_(False)

    def prepare(self) -> None:
        self.encoder.prepare(self.runtime, self.subwords.calibration())
        self.network.to(self.runtime.device)

    def cut(self, sentences: Sequence[Sequence[str]]) -> tuple[Words, list[EncoderWindow]]:
        architecture = self.config.architecture
        return cut(sentences, self.subwords, architecture.window, architecture.context)

    def subdocuments(
        self, sentences: Sequence[Sequence[str]], window: int | None = None
    ) -> Iterable[tuple[Tensor, Words]]:
        """A shorter `window`, which repeats no context, is quicker for what a sentence alone decides."""
        if not self.config.architecture.link_width:
            return self._subdocuments(sentences, window)
        # The aligner reads the same two sides as the resolver and the span model, so they are kept.
        recent, text = vars(self._recent), tuple(map(tuple, sentences))
        kind = str(window)
        if kind not in recent or recent[kind][0] != text:
            recent.pop(kind, None)
            recent[kind] = text, list(self._subdocuments(sentences, window))
        return recent[kind][1]

    def _subdocuments(
        self, sentences: Sequence[Sequence[str]], window: int | None
    ) -> Iterator[tuple[Tensor, Words]]:
        words, windows = cut(sentences, self.subwords, window, 0) if window else self.cut(sentences)
        size = max(self.runtime.batch // (window or self.config.architecture.window), 1)
        for block in blocks(windows):
            batches = [block[first : first + size] for first in range(0, len(block), size)]
            hidden = self.encoder.read(([w.ids for w in batch] for batch in batches), self.runtime)
            yield torch.cat(list(map(word_vectors, hidden, batches))), words.under(block)

    def link_vectors(self, sentences: Sequence[Sequence[str]], window: int | None = None) -> Tensor:
        """[words, link_width], on the CPU."""
        with torch.inference_mode():
            parts = self.subdocuments(sentences, window)
            return torch.cat([self.network.link(vectors).cpu() for vectors, _ in parts])

    def scheme_index(self, scheme: str) -> int:
        return list(self.config.schemes).index(scheme)

    def evidence(self, sentences: Sequence[Sequence[str]], scheme: str) -> Evidence:
        """In time and memory that grow linearly with the document."""
        index, bias = self.scheme_index(scheme), self.config.schemes[scheme].link_bias
        with torch.inference_mode(), self.runtime.autocast():
            return decode(self.network, self.subdocuments(sentences), index, sentences, bias)


def blocks(windows: Sequence[EncoderWindow]) -> Iterator[Sequence[EncoderWindow]]:
    """The windows of each sub-document."""
    return (windows[n : n + SUBDOCUMENT_WINDOWS] for n in range(0, len(windows), SUBDOCUMENT_WINDOWS))


def as_entities(chains: Iterable[Iterable[Prediction]]) -> tuple[Entity, ...]:
    return tuple(
        tuple(NodeMention(tuple(range(m.start, m.end + 1)), m.head) for m in chain) for chain in chains
    )
