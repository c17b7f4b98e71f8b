"""The words for the numbers that states and events hold."""

from collections.abc import Mapping, Sequence

from meeplegym.envs.games.battlelore.state import HEX_NAMES, SIDE_NAMES, UNIT_NAMES, Hand, State
from meeplegym.envs.games.battlelore.tables.content import TACTICAL_CARDS, TERRAIN, UNITS, commands
from meeplegym.envs.games.battlelore.tables.records import Tables
from meeplegym.envs.kit import Array, Pack, pack_of, per_pack


@per_pack
def _names_in(pack: Pack) -> Mapping[str, Sequence[str]]:
    rows = {"kind": pack[UNITS], "terrain": pack[TERRAIN], "command": commands(pack), "tactic": pack[TACTICAL_CARDS]}
    return {"hex": HEX_NAMES, "unit": UNIT_NAMES, "side": SIDE_NAMES} | {kind: tuple(one) for kind, one in rows.items()}


def names(tables: Tables, kind: str) -> Sequence[str]:
    return _names_in(pack_of(tables))[kind]


def hand_names(tables: Tables, hand: Hand, kind: str) -> list[str]:
    return [names(tables, kind)[hand.cards[place]] for place in range(hand.size)]


def _pile_names(tables: Tables, copies: Array[int], kind: str) -> list[str]:
    return [name for name, count in zip(names(tables, kind), copies, strict=False) for _ in range(count)]


def face_up(state: State, tables: Tables) -> dict[str, list[str]]:
    return {
        "command_discards": _pile_names(tables, state.commands.discards, "command"),
        "tactic_discards": _pile_names(tables, state.tactics.discards, "tactic"),
        "removed": _pile_names(tables, state.removed, "tactic"),
    }


def card_title(name: str) -> str:
    """A card's id as it is printed on the card."""
    return (name[:1].upper() + name[1:]).replace("_", " ")
