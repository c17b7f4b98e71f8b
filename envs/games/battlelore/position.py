"""A battle as a position that people can read and write: by side, with cards by name and nothing that follows."""

from collections.abc import Mapping
from typing import Any

from meeplegym.envs.games.battlelore.rules.piles import add_card, fill_decks
from meeplegym.envs.games.battlelore.rules.units import deploy
from meeplegym.envs.games.battlelore.state import ARMY_SIZE, HAND_SIZE, SIDE_NAMES, UNIT_NAMES, Phase, Side, State, Unit
from meeplegym.envs.games.battlelore.tables.names import face_up, hand_names, names
from meeplegym.envs.games.battlelore.tables.records import Tables
from meeplegym.envs.kit import BadInput, bytes_of, match_name, positions

_STORED = ("phase", "active", "turns", "command", "turn", "strike")
_KEYS = (*_STORED, *SIDE_NAMES, "scouted", "command_discards", "tactic_discards", "removed")
_SIDE_STORED = ("council", "lore", "banners", "played", "in_force", "to_remove")
_SIDE_KEYS = (*_SIDE_STORED, "commands", "tactics", "units")
_MOST_CARDS = 60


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
    piles = {"scouted": hand_names(state.scouted, "command"), **face_up(state)}
    return written | {key: cards for key, cards in piles.items() if cards}


def _listed(given: Mapping[str, Any], key: str, most: int) -> list[Any]:
    items = given.get(key, [])
    if not isinstance(items, list) or len(items) > most:
        raise BadInput(f"{key} must be a list of at most {most} items")
    return items


def _take(given: Mapping[str, Any], key: str, most: int, state: State, kind: str) -> list[int]:
    """The cards that a list names, which leave their deck."""
    cards = [names(kind).index(match_name(name, names(kind), f"{kind} card")) for name in _listed(given, key, most)]
    deck = (state.commands if kind == "command" else state.tactics).deck
    for card in cards:
        if deck[card] == 0:
            raise BadInput(f"the position has more copies of {names(kind)[card]} than the game")
        deck[card] -= 1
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
    for card in _take(fields, "commands", HAND_SIZE, state, "command"):
        add_card(side.commands, card)
    for card in _take(fields, "tactics", HAND_SIZE, state, "tactic"):
        add_card(side.tactics, card)
    for slot, written in enumerate(_listed(fields, "units", ARMY_SIZE), seat * ARMY_SIZE):
        deploy(state, slot, _read_unit(written, tables, UNIT_NAMES[slot]))


def read_position(written: Mapping[str, Any], tables: Tables) -> State:
    """Every card that the position does not place is in its deck."""
    given = positions.keyed(written, _KEYS, "state")
    state = positions.read(State, {key: value for key, value in given.items() if key in _STORED}, names)
    if state.phase == Phase.MUSTER:
        if any(bytes_of(state)) or given.keys() - set(_STORED):
            raise BadInput('the position needs a "phase", such as "command"')
        return state
    fill_decks(state, tables)
    for seat, name in enumerate(SIDE_NAMES):
        if not given.get(name):
            raise BadInput(f'the position needs a "{name}" with its council, commands and units')
        _read_side(state, tables, seat, given[name])
    for card in _take(given, "scouted", 2, state, "command"):
        add_card(state.scouted, card)
    for card in _take(given, "command_discards", _MOST_CARDS, state, "command"):
        state.commands.discards[card] += 1
    for card in _take(given, "tactic_discards", _MOST_CARDS, state, "tactic"):
        state.tactics.discards[card] += 1
    for card in _take(given, "removed", _MOST_CARDS, state, "tactic"):
        state.removed[card] += 1
    return state
