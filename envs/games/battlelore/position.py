"""A battle as a position that people can read and write: by side, with cards by name and nothing that follows."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from meeplegym.envs.games.battlelore.rules.piles import add_card, fill_decks
from meeplegym.envs.games.battlelore.rules.units import deploy
from meeplegym.envs.games.battlelore.state import (
    ARMY_SIZE,
    HAND_SIZE,
    MOST_CARDS,
    MOST_COPIES,
    SCOUTED,
    SIDE_NAMES,
    Phase,
    State,
    Unit,
)
from meeplegym.envs.games.battlelore.tables.names import face_up, hand_names, names
from meeplegym.envs.games.battlelore.tables.records import Tables
from meeplegym.envs.kit import bytes_of, find_name, positions

_STORED = ("phase", "active", "turns", "command", "turn", "strike")
_KEYS = (*_STORED, *SIDE_NAMES, "scouted", "command_discards", "tactic_discards", "removed")
_SIDE_STORED = ("council", "lore", "banners", "played", "in_force", "to_remove")
_SIDE_KEYS = (*_SIDE_STORED, "commands", "tactics", "units")
_MOST_LISTED = MOST_CARDS * MOST_COPIES


def write_position(state: State, tables: Tables) -> dict[str, Any]:
    words = partial(names, tables)
    written = {key: value for key, value in positions.write(state, words).items() if key in _STORED}
    if state.phase == Phase.MUSTER:
        return written
    for seat, side in enumerate(state.sides):
        units = [state.units[seat * ARMY_SIZE + place] for place in range(side.slots)]
        written[SIDE_NAMES[seat]] = {
            **{key: value for key, value in positions.write(side, words).items() if key in _SIDE_STORED},
            "commands": hand_names(tables, side.commands, "command"),
            "tactics": hand_names(tables, side.tactics, "tactic"),
            "units": [positions.write(unit, words) for unit in units],
        }
    piles = {"scouted": hand_names(tables, state.scouted, "command"), **face_up(state, tables)}
    return written | {key: cards for key, cards in piles.items() if cards}


def _take(
    given: Mapping[str, Any], key: str, path: str, most: int, state: State, tables: Tables, kind: str
) -> Iterator[int]:
    """The cards that a list names, which leave their deck."""
    deck = (state.commands if kind == "command" else state.tactics).deck
    for place, name in positions.listed(given.get(key, []), f"{path}.{key}", most).items():
        card = positions.named(name, names(tables, kind), place)
        if find_name(name, names(tables, kind)):
            if deck[card] == 0:
                positions.mistake(f"{place}: the position has more copies of {names(tables, kind)[card]} than the game")
            deck[card] = max(deck[card] - 1, 0)
            yield card


def _read_unit(given: object, tables: Tables, path: str) -> Unit:
    """A unit is at full strength unless its figures are given. A destroyed one is {}."""
    fields = positions.keyed(given, Unit._shapes_, path)
    if fields and not {"kind", "hex"} <= fields.keys():
        positions.mistake(f'{path} needs a "kind" and a "hex"')
    unit = positions.read(Unit, fields, partial(names, tables), path)
    if fields and "figures" not in fields:
        unit.figures = tables.kinds[unit.kind].figures
    return unit


def _read_side(state: State, tables: Tables, seat: int, given: object) -> None:
    path = f"state.{SIDE_NAMES[seat]}"
    fields = positions.keyed(given, _SIDE_KEYS, path)
    stored = {key: value for key, value in fields.items() if key in _SIDE_STORED}
    side = positions.overlay(state.sides[seat], stored, partial(names, tables), path)
    for card in _take(fields, "commands", path, HAND_SIZE, state, tables, "command"):
        add_card(side.commands, card)
    for card in _take(fields, "tactics", path, HAND_SIZE, state, tables, "tactic"):
        add_card(side.tactics, card)
    units = positions.listed(fields.get("units", []), f"{path}.units", ARMY_SIZE)
    for slot, (place, written) in enumerate(units.items(), seat * ARMY_SIZE):
        deploy(state, slot, _read_unit(written, tables, place))


def read_position(written: Mapping[str, Any], tables: Tables) -> State:
    """Every card that the position does not place is in its deck."""
    given = positions.keyed(written, _KEYS, "state")
    state = positions.read(
        State, {key: value for key, value in given.items() if key in _STORED}, partial(names, tables)
    )
    if state.phase == Phase.MUSTER:
        if not any(bytes_of(state)) and given.keys() <= set(_STORED):
            return state
        if "phase" not in given or find_name(given["phase"], ["muster"]):
            positions.mistake('the position needs a "phase", such as "command"')
    fill_decks(state, tables)
    for seat, name in enumerate(SIDE_NAMES):
        if not given.get(name):
            positions.mistake(f'the position needs a "{name}" with its council, commands and units')
        _read_side(state, tables, seat, given.get(name) or {})
    for card in _take(given, "scouted", "state", SCOUTED, state, tables, "command"):
        add_card(state.scouted, card)
    for card in _take(given, "command_discards", "state", _MOST_LISTED, state, tables, "command"):
        state.commands.discards[card] += 1
    for card in _take(given, "tactic_discards", "state", _MOST_LISTED, state, tables, "tactic"):
        state.tactics.discards[card] += 1
    for card in _take(given, "removed", "state", _MOST_LISTED, state, tables, "tactic"):
        state.removed[card] += 1
    return state
