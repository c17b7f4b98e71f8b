"""Random values for a field, from its schema."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


def one_of(choices: Sequence[T], rng: np.random.Generator) -> T:
    return choices[int(rng.integers(len(choices)))]


def random_value(schema: Mapping[str, Any], rng: np.random.Generator) -> Any:
    """None for a field whose schema does not say what it takes."""
    if "anyOf" in schema:
        return random_value(one_of(schema["anyOf"], rng), rng)
    choices = schema.get("enum") or ([True, False] if schema.get("type") == "boolean" else [])
    if choices:
        return one_of(choices, rng)
    if "minimum" not in schema or "maximum" not in schema:
        return None
    low, high = schema["minimum"], schema["maximum"]
    value = (low, high, rng.uniform(low, high), low + (high - low) * rng.random() ** 4)[rng.integers(4)]
    return round(value) if schema["type"] == "integer" else float(value)
