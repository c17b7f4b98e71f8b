"""The words for the numbers that states and events hold."""

from collections.abc import Sequence
from functools import cache

from meeplegym.envs.games.battlelore.state import HEX_NAMES, SIDE_NAMES, UNIT_NAMES, Hand, State
from meeplegym.envs.games.battlelore.tables.cards import tactics
from meeplegym.envs.games.battlelore.tables.figures import commands, kinds
from meeplegym.envs.kit import Array


@cache
def names(kind: str) -> Sequence[str]:
    fixed = {"hex": HEX_NAMES, "unit": UNIT_NAMES, "side": SIDE_NAMES}
    return fixed.get(kind) or tuple(kinds() if kind == "kind" else commands() if kind == "command" else tactics())


def hand_names(hand: Hand, kind: str) -> list[str]:
    return [names(kind)[hand.cards[place]] for place in range(hand.size)]


def _pile_names(copies: Array[int], kind: str) -> list[str]:
    return [name for name, count in zip(names(kind), copies, strict=False) for _ in range(count)]


def face_up(state: State) -> dict[str, list[str]]:
    return {
        "command_discards": _pile_names(state.commands.discards, "command"),
        "tactic_discards": _pile_names(state.tactics.discards, "tactic"),
        "removed": _pile_names(state.removed, "tactic"),
    }


def card_title(name: str) -> str:
    """A card's id as it is printed on the card."""
    return name.replace("_", " ").capitalize()
