"""The model that training starts from: a new one, a trained one, or a trained network on a new encoder."""

from collections.abc import Iterable
from concurrent.futures import Executor
from itertools import accumulate
from pathlib import Path

import torch
from torch import Tensor

from comealps_datasets.languages.codes import language_code
from comealps_datasets.models.catalogue import choose_scheme, read_config
from comealps_datasets.models.config import FORMAT_VERSION, Architecture, ModelConfig, Scheme
from comealps_datasets.models.encoders.runtime import Runtime
from comealps_datasets.models.files import ModelFiles
from comealps_datasets.models.headword.model import HeadwordModel
from comealps_datasets.models.model import Model
from comealps_datasets.models.weight_files import read_parameters, set_parameters, trained_parameters
from comealps_datasets.records.errors import InputError
from comealps_datasets.training.data.examples import Batch, Example, batch_words, encode
from comealps_datasets.training.pinned import pinned_model
from comealps_datasets.training.recipe import Recipe

_SCHEME_WEIGHTS = "network.scheme.weight"
_ENCODER_KEYS = ("encoder", "layers", "adapted_layers", "lora_rank", "update")
_BRIDGE_WORDS = 24_000
_RIDGE = 0.05  # of the mean variance of a channel


def starting_model(recipe: Recipe, runtime: Runtime) -> Model:
    schemes = {c.scheme: Scheme(lang=language_code(c.lang), singletons=c.singletons) for c in recipe.corpus}
    if recipe.start_from is None:
        assert recipe.model is not None
        model = _untrained(_config(recipe.model, schemes), recipe, runtime)
    else:
        model = _trained_model(recipe, recipe.start_from, schemes, runtime)
    if recipe.treebank and not model.config.architecture.parser_width:
        raise InputError(
            f"{recipe.start_from} has no parser to learn from a [[treebank]]; start from analyser"
        )
    model.prepare()
    return model


def _untrained(config: ModelConfig, recipe: Recipe, runtime: Runtime) -> Model:
    return (HeadwordModel if config.schemes else Model)(config, runtime, recipe.training.dropout)


def changes_encoder(recipe: Recipe) -> bool:
    """Whether the start's network moves to another encoder, and so needs a bridge."""
    if recipe.model is None or recipe.start_from is None:
        return False
    earlier = read_config(pinned_model(recipe.start_from)).architecture
    return any(getattr(earlier, key) != getattr(recipe.model, key) for key in _ENCODER_KEYS)


def _config(architecture: Architecture, schemes: dict[str, Scheme], width: int | None = None) -> ModelConfig:
    encoder = architecture.encoder
    revision = None if Path(encoder).is_dir() else ModelFiles(encoder).identity["revision"]
    return ModelConfig(
        architecture=architecture, encoder_revision=revision, network_width=width, schemes=schemes
    )


def _trained_model(recipe: Recipe, name: str, schemes: dict[str, Scheme], runtime: Runtime) -> Model:
    """It keeps the schemes that it knows, after the recipe's. A new one starts as its language's."""
    files = pinned_model(name)
    earlier, parameters = read_config(files), read_parameters(files)
    if schemes and not earlier.schemes:
        raise InputError(f"{name} is no resolver, so it cannot learn from a [[corpus]]")
    kept = (key for key in earlier.schemes if key not in schemes and key not in recipe.forget)
    schemes = schemes | {key: earlier.schemes[key] for key in kept}
    nearest = [
        key if key in earlier.schemes else choose_scheme(earlier, None, s.lang) for key, s in schemes.items()
    ]
    if _SCHEME_WEIGHTS in parameters:
        rows = torch.tensor([list(earlier.schemes).index(key) for key in nearest])
        parameters[_SCHEME_WEIGHTS] = parameters[_SCHEME_WEIGHTS][rows]
    config = earlier.model_copy(update={"schemes": schemes, "format_version": FORMAT_VERSION})
    new = [part for part in ("parser.", "network.link.") if not any(k.startswith(part) for k in parameters)]
    if recipe.model and changes_encoder(recipe):
        width = len(parameters["network.norm.weight"]) if schemes else None
        config = _config(recipe.model, schemes, width)
        new = ["encoder.", "parser.", "network.bridge.", "network.link."]
    elif recipe.model:
        config = config.model_copy(update={"architecture": recipe.model})
    model = _untrained(config, recipe, runtime)
    if recipe.model:
        parameters |= {k: value for k, value in trained_parameters(model).items() if k.startswith(tuple(new))}
    set_parameters(model, parameters, name)
    return model


def fit_bridge(model: HeadwordModel, name: str, batches: Iterable[Batch], pool: Executor) -> None:
    """Map the new encoder's word vectors to those that the network of `name` knows, by least squares.

    The network then works from the first step, which saves the epochs that would train it again.
    """
    earlier = HeadwordModel.load(pinned_model(name), model.runtime)

    def both(batch: Batch) -> tuple[Tensor, Tensor]:
        with torch.no_grad(), model.runtime.autocast():
            ours = encode(model, [(example, window) for example, block in batch for window in block])
            theirs = [known(example)[block[0].own.start : block[-1].own.stop] for example, block in batch]
            return torch.cat(ours).double(), earlier.network.bridge(torch.cat(theirs)).double()

    def known(example: Example) -> Tensor:
        return torch.cat([vectors for vectors, _ in next(earlier.subdocuments([example.sentences]))])

    model.eval()
    batches = list(batches)
    before = accumulate(map(batch_words, batches), initial=0)
    sample = [batch for batch, words in zip(batches, before, strict=False) if words < _BRIDGE_WORDS]
    inputs, outputs = map(torch.cat, zip(*pool.map(both, sample), strict=True))
    centred = inputs - inputs.mean(0)
    gram = centred.T @ centred
    gram.diagonal().add_(_RIDGE * gram.diagonal().mean() + 1e-6)
    weight = torch.linalg.solve(gram, centred.T @ outputs).T
    model.network.bridge.load_state_dict(
        {"weight": weight, "bias": outputs.mean(0) - weight @ inputs.mean(0)}
    )
