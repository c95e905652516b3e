"""The weights of the steps' small models. Each file in weights/ is written by the script that it names."""

import json
from collections.abc import Mapping
from functools import cache
from hashlib import sha256
from itertools import repeat
from math import exp
from operator import mul
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).with_name("weights")

Features = Mapping[str, float]


@cache
def fitted(name: str) -> dict[str, Any]:
    return dict(json.loads((FOLDER / f"{name}.json").read_bytes()))


def digest(values: object) -> str:
    """For the fingerprint."""
    return sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


def score(weights: Features, features: Features) -> float:
    """A feature that the fit never saw counts for nothing."""
    return sum(map(mul, map(weights.get, features, repeat(0.0)), features.values()))


def probability(weights: Features, features: Features) -> float:
    return 1 / (1 + exp(-max(score(weights, features), -30)))
