"""War councils, as users spell them: "commander:2, infantry:3, cavalry:1"."""

import re
from collections.abc import Mapping
from itertools import product

from meeplegym.envs.games.battlelore.state import MOST_LEVEL, Leader
from meeplegym.envs.kit import BadInput, match_name, whole_number

LEADERS = ("commander", "infantry", "cavalry", "artillery")
Levels = tuple[int, ...]
"""In the order of `Leader`."""


def read_council(given: object) -> Levels:
    if isinstance(given, str):
        entries = [re.fullmatch(r"\s*(\D+?)[\s:=]*(\d{1,6})\s*", one) for one in re.split("[,;]", given) if one.strip()]
        pairs = [(entry[1], int(entry[2])) for entry in entries if entry]
        if len(pairs) == len(entries):
            return _levels(pairs)
    elif isinstance(given, Mapping):
        return _levels(list(given.items()))
    raise BadInput(f'a council reads like "commander:2, infantry:3, cavalry:1", not {given!r}')


def _levels(pairs: list[tuple[str, int]]) -> Levels:
    levels: dict[str, int] = {}
    for word, level in pairs:
        name = match_name(word, LEADERS, "leader")
        if name in levels:
            raise BadInput(f"the council names the {name} twice")
        levels[name] = whole_number(level, f"the {name} level", int(name == "commander"), MOST_LEVEL)
    if "commander" not in levels:
        raise BadInput('a council needs a commander, as in "commander:1"')
    return tuple(levels.get(leader.name.lower(), 0) for leader in Leader)


def spelled_council(given: object) -> str | None:
    """One spelling for each council, so that equal rules compare equal."""
    if given is None:
        return None
    levels = read_council(given)
    return ", ".join(f"{name}:{levels[Leader[name.upper()]]}" for name in LEADERS if levels[Leader[name.upper()]])


def councils_of(total: int) -> list[Levels]:
    """Every council that spends exactly this many levels."""
    every = product(range(MOST_LEVEL + 1), repeat=len(Leader))
    return [levels for levels in every if sum(levels) == total and levels[Leader.COMMANDER] > 0]
