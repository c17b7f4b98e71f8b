"""A fight as a position file: each side's units, without what the parameters fix."""

from collections.abc import Mapping, Sequence
from typing import Any

from meeplegym.envs.games.homm3.combat.state import SPACE_NAMES, Combat, Standing, Unit
from meeplegym.envs.games.homm3.heroes.tables.cards import card_names
from meeplegym.envs.games.homm3.tables.units import SIDE_SIZE, card_numbers
from meeplegym.envs.kit import BadInput, Names, Record, find_name, positions

SIDES = ("attackers", "defenders")
_FROM_PARAMETERS = ("board", "guarded", "at_bank")


def fight_names(kind: str) -> Sequence[str]:
    if kind == "hero card":
        return card_names()
    return SPACE_NAMES if kind == "space" else ["none", *card_numbers()]


def write_fight(state: Record, names: Names) -> dict[str, Any]:
    written = positions.write(state, names)
    combat = {name: value for name, value in written.pop("combat", {}).items() if name not in _FROM_PARAMETERS}
    units = combat.pop("units", [])
    for unit in units:
        if "standing" in unit:
            del unit["space"]
    sides = [units[:SIDE_SIZE], units[SIDE_SIZE:]]
    for side in sides:
        while side and not side[-1]:
            side.pop()
    return written | {"phase": combat.pop("phase", "ready")} | dict(zip(SIDES, sides, strict=True)) | combat


def _army(listed: object, side: str, names: Names) -> list[Any]:
    if not isinstance(listed, list) or len(listed) > SIDE_SIZE:
        raise BadInput(f"{side} must be a list of at most {SIDE_SIZE} units")
    for index, unit in enumerate(listed):
        fighting = positions.read(Unit, unit, names, f"{side}[{index}]").standing == Standing.FIGHTING
        if unit and fighting != bool(find_name("space", unit)):
            raise BadInput(f'{side}[{index}] needs a "space", or else a "standing" of "waiting" or "reserve"')
    return listed + [{}] * (SIDE_SIZE - len(listed))


def nested(written: Mapping[str, Any], state_type: type[Record], names: Names, board: str) -> dict[str, Any]:
    """The position in the shape of the state's record."""
    inner = [name for name in Combat._shapes_ if name not in (*_FROM_PARAMETERS, "units")]
    outer = [name for name in state_type._shapes_ if name != "combat"]
    given = positions.keyed(written, [*outer, *SIDES, *inner], "state")
    units = [unit for side in SIDES for unit in _army(given.get(side, []), side, names)]
    stated = {name: given[name] for name in inner if name in given}
    positions.read(Combat, stated, names)  # so that a message names the key as the file has it
    combat = {"phase": "next", "units": units, "board": board} | stated
    if isinstance(given.get("heroes"), list):
        combat.setdefault("cards", {"heroes": len(given["heroes"]), "opened": True})
    return {name: given[name] for name in outer if name in given} | {"combat": combat}
