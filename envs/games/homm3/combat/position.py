"""A fight as a position file: each side's units, without what the parameters fix."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any

from meeplegym.envs.games.homm3.combat.parameters import read_card
from meeplegym.envs.games.homm3.combat.rules.units import initiative_of, max_hp, side_of
from meeplegym.envs.games.homm3.combat.state import ATTACKER, SPACE_NAMES, Board, Combat, Phase, Standing, Unit
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.combat.text import label
from meeplegym.envs.games.homm3.heroes.tables.cards import card_names
from meeplegym.envs.games.homm3.tables.units import NO_CARD, SIDE_SIZE, card_numbers, card_rows
from meeplegym.envs.kit import BadInput, Names, Pack, Record, find_name, pack_of, positions

SIDES = ("attackers", "defenders")
_FROM_PARAMETERS = ("board", "guarded", "at_bank")


def fight_names(kind: str, pack: Pack) -> Sequence[str]:
    if kind == "hero card":
        return card_names(pack)
    return SPACE_NAMES if kind == "space" else ["none", *card_numbers(pack)]


def write_fight(state: Record, names: Names) -> dict[str, Any]:
    written = positions.write(state, names)
    whole = written.pop("combat", {})
    combat = {name: value for name, value in whole.items() if name not in _FROM_PARAMETERS}
    combat |= {"grappled": True} if whole.get("board") == "grappled" else {}
    units = combat.pop("units", [])
    for unit in units:
        if "standing" in unit:
            del unit["space"]
    sides = [units[:SIDE_SIZE], units[SIDE_SIZE:]]
    for side in sides:
        while side and not side[-1]:
            side.pop()
    return written | {"phase": combat.pop("phase", "ready")} | dict(zip(SIDES, sides, strict=True)) | combat


def _with_card_id(unit: dict[str, Any], pack: Pack, bank: object, path: str) -> dict[str, Any]:
    card = unit.pop("card", "none")
    if not find_name(card, ["none"]):
        with positions.noting(f"{path}.card"):
            side, number = read_card(str(card), pack, bank)
            return ({"stack": "undrawn"} if side == "stacked" else {}) | unit | {"card": card_rows(pack)[number].id}
    return unit


def _unit(given: object, tables: CombatTables, bank: object, path: str) -> tuple[Unit, Collection[str]]:
    """The unit, and the keys that it states."""
    pack = pack_of(tables)
    stated = _with_card_id(positions.keyed(given, [*Unit._shapes_, "hp"], path), pack, bank, path)
    hp, unit = stated.pop("hp", None), positions.read(Unit, stated, partial(fight_names, pack=pack), path)
    if given and (unit.standing == Standing.FIGHTING) != ("space" in stated):
        positions.mistake(f'{path} needs a "space", or else a "standing" of "waiting" or "reserve"')
    if hp is not None and unit.card != NO_CARD:
        if "damage" in stated:
            positions.mistake(f'{path} has both "hp" and "damage": give one')
        unit.damage = max_hp(tables, unit) - positions.whole(hp, f"{path}.hp", 1, max_hp(tables, unit))
    return unit, stated


def _activate(combat: Combat, active: object, keys: Mapping[int, Collection[str]], tables: CombatTables) -> int:
    """What follows from a unit's being about to act. Faster units have had their turn, unless they say otherwise."""
    placed = [slot for slot in keys if "space" in keys[slot]]
    if not placed:
        raise BadInput('"active" names one of the units, and none has a "space"')
    slot = placed[positions.named(active, [label(slot) for slot in placed], "state.active")]
    initiative = initiative_of(tables, combat.units[slot])
    for other in (other for other in placed if "activated" not in keys[other]):
        combat.units[other].activated = other == slot or initiative_of(tables, combat.units[other]) > initiative
    combat.turn.unit, combat.turn.origin = slot, combat.units[slot].space
    combat.defender_next_at = initiative * (side_of(slot) == ATTACKER)
    return slot


def nested(written: Mapping[str, Any], state_type: type[Record], tables: CombatTables, bank: object) -> dict[str, Any]:
    """The position with its `combat` read. `bank` is the parameters' own, if they name one."""
    inner = [name for name in Combat._shapes_ if name not in (*_FROM_PARAMETERS, "units")]
    outer = [name for name in state_type._shapes_ if name != "combat"]
    given = positions.keyed(written, [*outer, *SIDES, "active", "grappled", *inner], "state")
    combat, keys = Combat(phase=Phase.NEXT), {}
    for first, side, own in zip((0, SIDE_SIZE), SIDES, (None, given.get("bank", bank)), strict=True):
        army = positions.listed(given.get(side, []), f"state.{side}", SIDE_SIZE)
        for slot, (path, unit) in enumerate(army.items(), first):
            combat.units[slot], keys[slot] = _unit(unit, tables, own, path)
    stated = {name: given[name] for name in inner if name in given}
    if "active" in given:
        if stated.keys() & {"phase", "turn"}:
            positions.mistake('"active" stands for "phase" and "turn": give it, or give those')
        defending = side_of(_activate(combat, given["active"], keys, tables)) != ATTACKER
        combat.phase = Phase.GUARD if defending and "bank" in outer else Phase.ACT
    if positions.switch(given.get("grappled", False), "state.grappled"):
        combat.board = Board.GRAPPLED
    if isinstance(given.get("heroes"), list) and "cards" not in stated:
        combat.cards.heroes, combat.cards.opened = min(len(given["heroes"]), len(SIDES)), True
    positions.overlay(combat, stated, partial(fight_names, pack=pack_of(tables)), "state")
    return {name: given[name] for name in outer if name in given} | {"combat": combat}
