"""A pretrained encoder with its trained layers and, if it has one, its parser."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Self, cast

import torch
from torch import Tensor, nn

from comealps_datasets.models.analyser.parser import Parser
from comealps_datasets.models.catalogue import find_model, read_config
from comealps_datasets.models.config import ModelConfig
from comealps_datasets.models.encoders.loading import load_encoder
from comealps_datasets.models.encoders.runtime import Runtime
from comealps_datasets.models.encoders.subwords import Subwords
from comealps_datasets.models.encoders.update import apply_update
from comealps_datasets.models.files import ModelFiles
from comealps_datasets.models.weight_files import read_parameters, set_parameters
from comealps_datasets.models.windows import EncoderWindow, WordFeatures, cut, word_vectors
from comealps_datasets.system.batching import map_by_length

# Subwords. A resolver's windows are long and overlap; its parses and links are as good without that work.
_PARSE_WINDOW = 80


class Model(nn.Module):
    def __init__(self, config: ModelConfig, runtime: Runtime, dropout: float = 0.0) -> None:
        """An untrained model; `prepare` must follow once its parameters are set."""
        super().__init__()
        self.config, self.runtime = config, runtime
        architecture = config.architecture
        files = ModelFiles(architecture.encoder, config.encoder_revision)
        self.encoder = load_encoder(files, architecture.layers)
        if architecture.update:
            apply_update(find_model(architecture.update), self.encoder)
        self.encoder.adapt(architecture.adapted_layers, architecture.lora_rank, dropout / 3)
        self.subwords = Subwords(files)
        if architecture.parser_width:
            self.parser = Parser(self.encoder.width, architecture.parser_width, dropout)

    @classmethod
    def load(cls, files: ModelFiles, runtime: Runtime) -> Self:
        with torch.random.fork_rng(devices=[]):  # loading leaves the caller's random numbers alone
            model = cls(read_config(files), runtime)
        set_parameters(model, read_parameters(files), files.name)
        model.encoder.merge()
        model.prepare()
        return model.eval().requires_grad_(False)

    @property
    def link(self) -> nn.Linear:
        """The projection of word vectors that alignment compares, in a resolver that aligns too."""
        return cast(nn.Linear, self.get_submodule("network.link"))

    def prepare(self) -> None:
        self.encoder.prepare(self.runtime, self.subwords.calibration())
        self.to(self.runtime.device)

    def cut(
        self, sentences: Sequence[Sequence[str]], *, for_chains: bool = True
    ) -> tuple[WordFeatures, list[EncoderWindow]]:
        architecture = self.config.architecture
        if for_chains or not self.config.schemes:
            return cut(sentences, self.subwords, architecture.window, architecture.context)
        return cut(sentences, self.subwords, architecture.window, 0, min(_PARSE_WINDOW, architecture.window))

    def word_vectors(self, windows: Iterable[EncoderWindow]) -> Iterator[Tensor]:
        """[own words, width] for each window."""

        def encode(batch: Sequence[EncoderWindow]) -> Sequence[Tensor]:
            with torch.inference_mode(), self.runtime.autocast():
                frozen = self.encoder.frozen(torch.cat([w.ids for w in batch]), [len(w.ids) for w in batch])
                return word_vectors(self.encoder, frozen, batch).split([len(window.own) for window in batch])

        return map_by_length(encode, windows, lambda window: len(window.ids), self.runtime.batch)
