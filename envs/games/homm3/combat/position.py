"""A fight as a position file: each side's units, without what the parameters fix."""

from collections.abc import Mapping, Sequence
from typing import Any

from meeplegym.envs.games.homm3.combat.parameters import read_card
from meeplegym.envs.games.homm3.combat.rules.units import initiative_of, max_hp, side_of
from meeplegym.envs.games.homm3.combat.state import ATTACKER, SPACE_NAMES, Combat, Standing, Unit
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.combat.text import label
from meeplegym.envs.games.homm3.heroes.tables.cards import card_names
from meeplegym.envs.games.homm3.tables.units import NO_CARD, SIDE_SIZE, card_numbers, card_rows
from meeplegym.envs.kit import BadInput, Names, Record, find_name, match_name, positions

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


def _with_card_id(unit: dict[str, Any], bank: object, path: str) -> dict[str, Any]:
    if find_name(unit.get("card", "none"), ["none"]):
        return unit
    try:
        side, number = read_card(str(unit["card"]), bank)
    except BadInput as error:
        raise BadInput(f"{path}.card: {error}") from None
    return ({"stack": "undrawn"} if side == "stacked" else {}) | unit | {"card": card_rows()[number].id}


def _unit(given: object, tables: CombatTables, bank: object, path: str) -> dict[str, Any]:
    unit = _with_card_id(positions.keyed(given, [*Unit._shapes_, "hp"], path), bank, path)
    hp, record = unit.pop("hp", None), positions.read(Unit, unit, fight_names, path)
    if given and (record.standing == Standing.FIGHTING) != ("space" in unit):
        raise BadInput(f'{path} needs a "space", or else a "standing" of "waiting" or "reserve"')
    if hp is not None and record.card != NO_CARD:
        if "damage" in unit:
            raise BadInput(f'{path} has both "hp" and "damage": give one')
        unit["damage"] = max_hp(tables, record) - positions.whole(hp, f"{path}.hp", 1, max_hp(tables, record))
    return unit


def _army(listed: object, tables: CombatTables, bank: object, side: str) -> list[dict[str, Any]]:
    if not isinstance(listed, list) or len(listed) > SIDE_SIZE:
        raise BadInput(f"{side} must be a list of at most {SIDE_SIZE} units")
    padded = listed + [{}] * (SIDE_SIZE - len(listed))
    return [_unit(unit, tables, bank, f"{side}[{index}]") for index, unit in enumerate(padded)]


def _activation(active: object, units: list[dict[str, Any]], tables: CombatTables, guarded: bool) -> dict[str, Any]:
    """What follows from a unit's being about to act. Faster units have had their turn, unless they say otherwise."""
    placed = {slot: positions.read(Unit, unit, fight_names) for slot, unit in enumerate(units) if "space" in unit}
    slots = {label(slot): slot for slot in placed}
    slot = slots[match_name(active, slots, "active unit")]
    initiative, attacking = initiative_of(tables, placed[slot]), side_of(slot) == ATTACKER
    acted = [other for other in placed if other == slot or initiative_of(tables, placed[other]) > initiative]
    return {
        "phase": "guard" if guarded and not attacking else "act",
        "units": [{"activated": True} | unit if other in acted else unit for other, unit in enumerate(units)],
        "turn": {"unit": slot, "origin": placed[slot].space},
        "defender_next_at": initiative * attacking,
    }


def nested(written: Mapping[str, Any], state_type: type[Record], tables: CombatTables, bank: object) -> dict[str, Any]:
    """The position in the shape of the state's record. `bank` is the parameters' own, if they name one."""
    inner = [name for name in Combat._shapes_ if name not in (*_FROM_PARAMETERS, "units")]
    outer = [name for name in state_type._shapes_ if name != "combat"]
    given = positions.keyed(written, [*outer, *SIDES, "active", *inner], "state")
    banks = (None, given.get("bank", bank))
    units = [
        unit for side, own in zip(SIDES, banks, strict=True) for unit in _army(given.get(side, []), tables, own, side)
    ]
    stated = {name: given[name] for name in inner if name in given}
    positions.read(Combat, stated, fight_names)  # so that a message names the key as the file has it
    combat = {"phase": "next", "units": units}
    if "active" in given:
        if stated.keys() & {"phase", "turn"}:
            raise BadInput('"active" stands for "phase" and "turn": give it, or give those')
        combat = _activation(given["active"], units, tables, guarded="bank" in outer)
    if isinstance(given.get("heroes"), list):
        stated.setdefault("cards", {"heroes": len(given["heroes"]), "opened": True})
    return {name: given[name] for name in outer if name in given} | {"combat": combat | stated}
