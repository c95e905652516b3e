"""The model that training starts from: a new one, or a trained one to fine-tune."""

from pathlib import Path

import torch

from comealps_datasets.languages.codes import language_code
from comealps_datasets.models.encoders.runtime import Runtime
from comealps_datasets.models.files import ModelFiles
from comealps_datasets.models.headword.catalogue import choose_scheme, find_model, read_config
from comealps_datasets.models.headword.config import ModelConfig, Scheme
from comealps_datasets.models.headword.model import HeadwordModel
from comealps_datasets.models.headword.weights import read_parameters, set_parameters
from comealps_datasets.training.recipe import Recipe

_SCHEME_WEIGHTS = "network.scheme.weight"


def starting_model(recipe: Recipe, runtime: Runtime) -> HeadwordModel:
    schemes = {c.scheme: Scheme(lang=language_code(c.lang), singletons=c.singletons) for c in recipe.corpus}
    if recipe.model is None:
        model = _trained_model(str(recipe.start_from), schemes, runtime, recipe.training.dropout)
    else:
        encoder = recipe.model.encoder
        revision = None if Path(encoder).is_dir() else ModelFiles(encoder).identity["revision"]
        config = ModelConfig(architecture=recipe.model, encoder_revision=revision, schemes=schemes)
        model = HeadwordModel(config, runtime, recipe.training.dropout)
    model.prepare()
    return model


def _trained_model(name: str, schemes: dict[str, Scheme], runtime: Runtime, dropout: float) -> HeadwordModel:
    """It keeps the schemes that it knows, after the recipe's. A new one starts as its language's."""
    files = find_model(name)
    earlier, parameters = read_config(files), read_parameters(files)
    schemes = schemes | {key: scheme for key, scheme in earlier.schemes.items() if key not in schemes}
    nearest = [
        key if key in earlier.schemes else choose_scheme(earlier, None, s.lang) for key, s in schemes.items()
    ]
    if _SCHEME_WEIGHTS in parameters:
        rows = torch.tensor([list(earlier.schemes).index(key) for key in nearest])
        parameters[_SCHEME_WEIGHTS] = parameters[_SCHEME_WEIGHTS][rows]
    model = HeadwordModel(earlier.model_copy(update={"schemes": schemes}), runtime, dropout)
    set_parameters(model, parameters, name)
    return model
