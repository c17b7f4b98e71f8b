"""The names in a position, and what it leaves out: the index, and the mover unless that moves out of turn."""

from collections.abc import Mapping, Sequence
from typing import Any

from meeplegym.envs.games.mage_knight.rules.chests import note_carriers
from meeplegym.envs.games.mage_knight.rules.settlements import note_holder
from meeplegym.envs.games.mage_knight.state import NOBODY, WARRIOR_NAMES, WARRIORS, Special, State, Walls
from meeplegym.envs.games.mage_knight.tables.board import HEX_NAMES, NOWHERE
from meeplegym.envs.games.mage_knight.tables.catalogue import catalogue
from meeplegym.envs.games.mage_knight.tables.figures import FACTIONS, HIRING_FACTIONS
from meeplegym.envs.kit import DIRECTION_NAMES, MOST_SEATS, Names, Pack, clear, per_pack, positions, rule


@per_pack
def all_names(pack: Pack) -> dict[str, Sequence[str]]:
    rows = catalogue(pack)
    return {
        "hex": HEX_NAMES,
        "warrior": WARRIOR_NAMES,
        "direction": DIRECTION_NAMES,
        "figure": ("none", *(row.id for row in rows.figures.values())),
        "figure title": ("none", *(row.name for row in rows.figures.values())),
        "faction": FACTIONS[:HIRING_FACTIONS],
        "token": ("none", *(f"seat {seat}" for seat in range(MOST_SEATS))),
        "treasure": ("unknown", *(str(row.value) for row in rows.treasures.values() if row.value)),
        "card": ("none", *(row.id for row in rows.cards.values())),
        "card title": ("none", *(row.name for row in rows.cards.values())),
        "walls": [walls.name.lower() for walls in Walls],
        "special": [special.name.lower() for special in Special],
    }


@rule
def build_index(state: State) -> None:
    index = state.index
    clear(index)
    for who in range(1, WARRIORS):
        warrior = state.warriors[who]
        if warrior.figure != 0:
            index.present |= 1 << who
            index.captains |= 1 << who if warrior.captain else 0
            if warrior.captor != NOBODY:
                index.captive[warrior.captor] = who
            elif warrior.hex != NOWHERE:
                index.free |= 1 << who
                index.occupant[warrior.hex] = who
    for number, settlement in enumerate(state.settlements):
        if settlement.hex != NOWHERE:
            index.site[settlement.hex] = number + 1
            note_holder(state, number)
    note_carriers(state)


def write(state: State, names: Names) -> dict[str, Any]:
    kept = {name: value for name, value in positions.write(state, names).items() if name not in ("index", "mover")}
    return kept if state.mover == state.turn else kept | {"mover": state.mover}


def read(written: Mapping[str, Any], names: Names) -> State:
    given = positions.keyed(written, State._shapes_, "state")
    if given.pop("index", None) is not None:
        positions.mistake("a HeroCaptains position has no index: it is worked out from the rest")
    state = positions.read(State, given, names)
    if "mover" not in given:
        state.mover = state.turn
    build_index(state)
    return state
