"""What can happen to a hero's cards and morale."""

from meeplegym.envs.games.homm3.heroes.tables.cards import card_names, way_rows
from meeplegym.envs.kit import Data, Events, event


def _card_name(number: int) -> str:
    return card_names()[number]


def _play(seat: int, card: str, way: int) -> Data:
    return Data(text=f"Seat {seat} plays {card}: {way_rows()[card][way].text}.", seat=seat, card=card)


class HeroEvent(Events):
    PLAY = event(_play, seat=int, card=_card_name, way=int)
    DRAW = event("Seat {seat} draws {card}.", seat=int, card=_card_name)
    DISCARD = event("Seat {seat} discards {card}.", seat=int, card=_card_name)
    MORALE = event("Seat {seat}'s morale is now {morale:+}.", seat=int, morale=int)
