"""What can happen to a hero's cards and morale."""

from meeplegym.envs.games.homm3.heroes.tables.cards import card_names, way_rows
from meeplegym.envs.kit import Data, Events, event


def card_name(number: int) -> str:
    return card_names()[number]


def _play(seat: int, card: str, way: int) -> Data:
    return Data(text=f"Seat {seat} plays {card}: {way_rows()[card][way].text}.", seat=seat, card=card)


class HeroEvent(Events):
    PLAY = event(_play, seat=int, card=card_name, way=int)
    DRAW = event("Seat {seat} draws {card}.", seat=int, card=card_name)
    DISCARD = event("Seat {seat} discards {card}.", seat=int, card=card_name)
    MORALE = event("Seat {seat}'s morale is now {morale:+}.", seat=int, morale=int)
    UNSEEN_DRAW = event("Seat {seat} draws a card.", seat=int)
    RESHUFFLE = event("Seat {seat} shuffles its older discards into a new deck.", seat=int)
    TAKE_BACK = event("Seat {seat} takes {card} back into its hand.", seat=int, card=card_name)
