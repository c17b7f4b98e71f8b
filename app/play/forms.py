"""A game's parameters as the fields of the "New game" dialog."""

import json
from typing import Any

from meeplegym import description
from meeplegym.envs.core.data import Data
from meeplegym.envs.games.homm3.bank.parameters import CreatureBankParameters
from meeplegym.envs.runtime.model import Model


def typed(value: object) -> str:
    """As it would follow `--set name=`."""
    return "" if value is None else value if isinstance(value, str) else json.dumps(value)


def _choices(schema: dict[str, Any]) -> list[str]:
    """Every value that it can take, or none if they cannot be listed."""
    if "anyOf" in schema:
        parts = [_choices(part) for part in schema["anyOf"] if part.get("type") != "null"]
        return [choice for part in parts for choice in part] if all(parts) else []
    return [typed(one) for one in ((True, False) if schema.get("type") == "boolean" else schema.get("enum", ()))]


def fields(model: Model) -> list[Data]:
    """A field that is left alone has its preset's value."""
    kind = type(model.rules)
    usual = kind.usual(model.rules.model_dump(mode="json"))
    choices = {name: _choices(schema) for name, schema in kind.model_json_schema()["properties"].items()}
    if issubclass(kind, CreatureBankParameters):  # the banks are rows of a data file, so no type lists them
        choices["bank"] = list(model.loaded.game.names("bank"))
    return [
        Data(one, default=typed(usual[one.name]), choices=choices[one.name]) for one in description.parameters(kind)
    ]
