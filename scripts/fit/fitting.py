"""Fitting the steps' linear models, and storing them where the package reads them."""

import json
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from comealps_datasets.steps.fitted import FOLDER, Features


class Choice(NamedTuple):
    options: Sequence[Features]
    right: Collection[int]
    weight: float = 1.0


def yes_or_no(features: Features, is_right: bool, weight: float = 1.0) -> Choice:
    return Choice([{}, features], [int(is_right)], weight)


def fit(
    choices: Sequence[Choice], penalty: float, prior: Features | None = None, noise: float = 0.0
) -> dict[str, float]:
    """The weights under which a softmax over each choice's options makes its right ones likeliest.

    The L2 `penalty` pulls them towards the `prior`. `noise` is the chance that a label is arbitrary.
    """
    options = [option for choice in choices for option in choice.options]
    names = {name: n for n, name in enumerate(sorted(set(prior or ()).union(*options)))}
    mean = np.array([(prior or {}).get(name, 0.0) for name in names])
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
        likelihood = right / every + noise
        slope = (
            (worth * right / every / likelihood)[owner] * odds * (1 / every[owner] - is_right / right[owner])
        )
        total = -worth @ np.log(likelihood) + penalty * (weights - mean) @ (weights - mean) / 2
        return total, matrix.T @ slope + penalty * (weights - mean)

    best = minimize(loss, mean, jac=True, method="L-BFGS-B").x
    return {name: round(float(w), 2) for name, w in zip(names, best, strict=True) if abs(w) >= 0.02}


def store(name: str, values: dict[str, Any]) -> None:
    content = json.dumps({"script": f"scripts/fit/{name}.py", **values}, indent=1, ensure_ascii=False)
    (FOLDER / f"{name}.json").write_text(content + "\n", encoding="utf-8")
