"""What can happen to a hero's cards and morale."""

from collections.abc import Sequence
from enum import IntEnum, auto

from meeplegym.envs.games.homm3.heroes.tables.cards import card_names, way_rows
from meeplegym.envs.kit import Data


class HeroEvent(IntEnum):
    PLAY = 20
    DRAW = auto()
    DISCARD = auto()
    MORALE = auto()


def describe_hero_event(kind: int, values: Sequence[int]) -> Data:
    seat, second, manner = values[:3]
    if kind == HeroEvent.MORALE:
        return Data(kind="morale", text=f"Seat {seat}'s morale is now {second:+}.", seat=seat, morale=second)
    card, verb = card_names()[second], HeroEvent(kind).name.lower()
    effect = f": {way_rows()[card][manner].text}" if kind == HeroEvent.PLAY else ""
    return Data(kind=verb, text=f"Seat {seat} {verb}s {card}{effect}.", seat=seat, card=card)
