"""A battle as a position that people can read and write: by side, with cards by name and nothing that follows."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any

from meeplegym.envs.compiler.records import bytes_of
from meeplegym.envs.core import positions
from meeplegym.envs.games.battlelore.board import HEX_NAMES, SIDE_NAMES, SIDES
from meeplegym.envs.games.battlelore.cards import tactics
from meeplegym.envs.games.battlelore.figures import commands, kinds
from meeplegym.envs.games.battlelore.piles import add_card
from meeplegym.envs.games.battlelore.state import ARMY_SIZE, HAND_SIZE, Hand, Phase, Pile, Side, State, Unit
from meeplegym.envs.games.battlelore.tables import Tables
from meeplegym.envs.io.errors import BadInput, match_name
from meeplegym.envs.kit import fill

UNIT_NAMES = tuple(f"{side[0].upper()}{number + 1}" for side in SIDE_NAMES for number in range(ARMY_SIZE))
_STORED = ("phase", "active", "turns", "command", "turn", "strike")
_KEYS = (*_STORED, *SIDE_NAMES, "scouted", "command_discards", "tactic_discards", "removed")
_SIDE_STORED = ("council", "lore", "banners", "played", "in_force", "to_remove")
_SIDE_KEYS = (*_SIDE_STORED, "commands", "tactics", "units")
_MOST_CARDS = 60


@cache
def names(kind: str) -> Sequence[str]:
    fixed = {"hex": HEX_NAMES, "unit": UNIT_NAMES, "side": SIDE_NAMES}
    return fixed.get(kind) or tuple(kinds() if kind == "kind" else commands() if kind == "command" else tactics())


def hand_names(hand: Hand, kind: str) -> list[str]:
    return [names(kind)[hand.cards[place]] for place in range(hand.size)]


def pile_names(copies: Any, kind: str) -> list[str]:
    return [name for name, count in zip(names(kind), copies, strict=False) for _ in range(count)]


def write_position(state: State) -> dict[str, Any]:
    written = {key: value for key, value in positions.write(state, names).items() if key in _STORED}
    if state.phase == Phase.MUSTER:
        return written
    for seat, side in enumerate(state.sides):
        units = [state.units[seat * ARMY_SIZE + place] for place in range(side.slots)]
        written[SIDE_NAMES[seat]] = {
            **{key: value for key, value in positions.write(side, names).items() if key in _SIDE_STORED},
            "commands": hand_names(side.commands, "command"),
            "tactics": hand_names(side.tactics, "tactic"),
            "units": [positions.write(unit, names) for unit in units],
        }
    piles = {
        "scouted": hand_names(state.scouted, "command"),
        "command_discards": pile_names(state.commands.discards, "command"),
        "tactic_discards": pile_names(state.tactics.discards, "tactic"),
        "removed": pile_names(state.removed, "tactic"),
    }
    return written | {key: cards for key, cards in piles.items() if cards}


def _listed(given: Mapping[str, Any], key: str, most: int) -> list[Any]:
    items = given.get(key, [])
    if not isinstance(items, list) or len(items) > most:
        raise BadInput(f"{key} must be a list of at most {most} items")
    return items


def _take(given: Mapping[str, Any], key: str, most: int, pile: Pile, kind: str) -> list[int]:
    """The cards that a list names, which leave the deck."""
    cards = [names(kind).index(match_name(name, names(kind), f"{kind} card")) for name in _listed(given, key, most)]
    for card in cards:
        if pile.deck[card] == 0:
            raise BadInput(f"the position has more copies of {names(kind)[card]} than the game")
        pile.deck[card] -= 1
    return cards


def _read_unit(given: object, tables: Tables, name: str) -> Unit:
    """A unit is at full strength unless its figures are given. A destroyed one is {}."""
    fields = positions.keyed(given, list(Unit._shapes_), name)
    if fields and not {"kind", "hex"} <= fields.keys():
        raise BadInput(f'{name} needs a "kind" and a "hex"')
    unit = positions.read(Unit, fields, names, name)
    if fields and "figures" not in fields:
        unit.figures = tables.kinds[unit.kind].figures
    return unit


def _read_side(state: State, tables: Tables, seat: int, given: object) -> None:
    fields = positions.keyed(given, _SIDE_KEYS, SIDE_NAMES[seat])
    stored = {key: value for key, value in fields.items() if key in _SIDE_STORED}
    state.sides[seat] = positions.read(Side, stored, names, SIDE_NAMES[seat])
    side = state.sides[seat]
    for card in _take(fields, "commands", HAND_SIZE, state.commands, "command"):
        add_card(side.commands, card)
    for card in _take(fields, "tactics", HAND_SIZE, state.tactics, "tactic"):
        add_card(side.tactics, card)
    for slot, written in enumerate(_listed(fields, "units", ARMY_SIZE), seat * ARMY_SIZE):
        unit = state.units[slot] = _read_unit(written, tables, UNIT_NAMES[slot])
        side.slots += 1
        if unit.figures > 0:
            state.occupants[unit.hex] = slot + 1


def read_position(written: Mapping[str, Any], tables: Tables) -> State:
    """Every card that the position does not place is in its deck."""
    given = positions.keyed(written, _KEYS, "state")
    state = positions.read(State, {key: value for key, value in given.items() if key in _STORED}, names)
    if state.phase == Phase.MUSTER:
        if any(bytes_of(state)) or given.keys() - set(_STORED):
            raise BadInput('the position needs a "phase", such as "command"')
        return state
    fill(state.commands.deck, (command.copies for command in tables.commands))
    fill(state.tactics.deck, (tactic.copies for tactic in tables.tactics))
    for seat in range(SIDES):
        if not given.get(SIDE_NAMES[seat]):
            raise BadInput(f'the position needs a "{SIDE_NAMES[seat]}" with its council, commands and units')
        _read_side(state, tables, seat, given[SIDE_NAMES[seat]])
    for card in _take(given, "scouted", 2, state.commands, "command"):
        add_card(state.scouted, card)
    for card in _take(given, "command_discards", _MOST_CARDS, state.commands, "command"):
        state.commands.discards[card] += 1
    for card in _take(given, "tactic_discards", _MOST_CARDS, state.tactics, "tactic"):
        state.tactics.discards[card] += 1
    for card in _take(given, "removed", _MOST_CARDS, state.tactics, "tactic"):
        state.removed[card] += 1
    return state
