"""Settings as people give them: typed after --set, laid over others, and compared with those of an earlier run."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from meeplegym.envs.io.errors import BadInput, find_name


def parse_settings(settings: Sequence[str] | None, flag: str = "--set") -> dict[str, Any]:
    """`--set name=value` flags. Values stay text for the rules to read, except null and JSON lists or objects."""
    rules: dict[str, Any] = {}
    for setting in settings or ():
        name, equals, value = (part.strip() for part in setting.partition("="))
        if not equals or not name:
            raise BadInput(f"{flag} takes name=value, not {setting!r}")
        if find_name(name, rules):
            raise BadInput(f"{flag} gives {name!r} twice")
        try:
            rules[name] = json.loads(value) if value == "null" or value.startswith(("[", "{")) else value
        except ValueError as error:
            raise BadInput(f"{flag} {name} is not valid JSON: {error}") from None
    return rules


def overlaid(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with each change in place of the key that it spells."""
    return {name: value for name, value in base.items() if find_name(name, changes) is None} | dict(changes)


def first_difference(was: Any, now: Any, path: str = "") -> str | None:
    if was == now:
        return None
    if isinstance(was, list) and isinstance(now, list):
        if len(was) != len(now):
            return f"{len(was)} {path}, not {len(now)}"
        was, now = dict(enumerate(was)), dict(enumerate(now))
    if not (isinstance(was, dict) and isinstance(now, dict)):
        return f"{path}={was!r}, not {now!r}"
    inner = (first_difference(was.get(key), now.get(key), f"{path}.{key}".lstrip(".")) for key in was | now)
    return next(filter(None, inner), None)
