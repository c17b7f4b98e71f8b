"""What can happen to a hero's cards and morale."""

from typing import Any

from meeplegym.envs.games.homm3.heroes.tables.cards import way_rows
from meeplegym.envs.kit import Data, Events, Game, Named, event, pack_of

CARD = Named("hero card")


def _play(game: Game[Any, Any, Any], seat: int, card: str, way: int) -> Data:
    text = way_rows(pack_of(game.tables))[card][way].text
    return Data(text=f"Seat {seat} plays {card}: {text}.", seat=seat, card=card)


class HeroEvent(Events):
    PLAY = event(_play, seat=int, card=CARD, way=int)
    DRAW = event("Seat {seat} draws {card}.", seat=int, card=CARD)
    DISCARD = event("Seat {seat} discards {card}.", seat=int, card=CARD)
    MORALE = event("Seat {seat}'s morale is now {morale:+}.", seat=int, morale=int)
    UNSEEN_DRAW = event("Seat {seat} draws a card.", seat=int)
    RESHUFFLE = event("Seat {seat} shuffles its older discards into a new deck.", seat=int)
    TAKE_BACK = event("Seat {seat} takes {card} back into its hand.", seat=int, card=CARD)
