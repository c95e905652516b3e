"""Fitting the steps' linear models, and storing them where the package reads them."""

import json
from collections.abc import Collection, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from comealps_datasets.pipeline.annotation import Pipeline
from comealps_datasets.pipeline.cache import cached_readings
from comealps_datasets.steps.fitted import FOLDER, Features
from comealps_datasets.steps.projection.bitext import ReadSpans


class Choice(NamedTuple):
    options: Sequence[Features]
    right: Collection[int]
    weight: float = 1.0


def yes_or_no(features: Features, is_right: bool, weight: float = 1.0) -> Choice:
    return Choice([{}, features], [int(is_right)], weight)


def fit(choices: Sequence[Choice], penalty: float) -> dict[str, float]:
    """The weights under which a softmax over each choice's options makes its right ones likeliest."""
    options = [option for choice in choices for option in choice.options]
    names = {name: n for n, name in enumerate(sorted({name for option in options for name in option}))}
    cells = [(float(v), row, names[name]) for row, option in enumerate(options) for name, v in option.items()]
    values, *places = zip(*cells, strict=True)
    matrix = csr_array((values, tuple(places)), shape=(len(options), len(names)))
    sizes, worth = [len(choice.options) for choice in choices], np.array([c.weight for c in choices])
    starts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(choices)), sizes)
    is_right = np.array([n in choice.right for choice in choices for n in range(len(choice.options))])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = matrix @ weights
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owner]) + 1e-30
        every, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * is_right, starts)
        slope = worth[owner] * odds * (1 / every[owner] - is_right / right[owner])
        total = worth @ np.log(every / right) + penalty * weights @ weights / 2
        return total, matrix.T @ slope + penalty * weights

    best = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B").x
    return {name: round(float(w), 2) for name, w in zip(names, best, strict=True) if abs(w) >= 0.02}


def span_reader(pipeline: Pipeline) -> ReadSpans:
    assert pipeline.span_model
    return partial(cached_readings, pipeline.span_model, cache=pipeline.cache)


def store(name: str, values: dict[str, Any]) -> None:
    content = json.dumps({"script": f"scripts/fit/{name}.py", **values}, indent=1, ensure_ascii=False)
    (FOLDER / f"{name}.json").write_text(content + "\n", encoding="utf-8")
