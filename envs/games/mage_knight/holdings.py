"""Which figures, cards and treasures came into a game, for `worth`."""

from collections.abc import Iterator

from meeplegym.envs.games.mage_knight.events import Event
from meeplegym.envs.games.mage_knight.state import ARMY_SIZE
from meeplegym.envs.games.mage_knight.tables.content import CARDS, FIGURES, TREASURES
from meeplegym.envs.kit import Announced, Holding, Pack


def holdings(events: Announced, pack: Pack) -> Iterator[Holding]:
    figures, cards = ["", *pack[FIGURES]], ["", *pack[CARDS]]
    treasures = {row.value: key for key, row in pack[TREASURES].items()}
    for _, seat, card, *_ in events(Event.CARD):
        yield Holding(CARDS.name, cards[card], seat)
    for kind, who, number, value, *_ in events(Event.ENTER, Event.CHEST_OPENED, Event.TRAP):
        seat = (who - 1) // ARMY_SIZE
        if kind == Event.ENTER:
            yield Holding(FIGURES.name, figures[number], seat)
        else:
            yield Holding(TREASURES.name, treasures[value if kind == Event.CHEST_OPENED else 0], seat)
