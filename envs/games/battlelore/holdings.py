"""Which units and cards came into a game, for `worth`."""

from collections.abc import Iterator

from meeplegym.envs.games.battlelore.events import Event
from meeplegym.envs.games.battlelore.state import ARMY_SIZE, Deck
from meeplegym.envs.games.battlelore.tables.content import COMMAND_CARDS, TACTICAL_CARDS, UNITS
from meeplegym.envs.games.battlelore.tables.names import names
from meeplegym.envs.games.battlelore.tables.records import Tables
from meeplegym.envs.kit import Announced, Holding


def holdings(events: Announced, tables: Tables) -> Iterator[Holding]:
    kinds, commands, tactics = (names(tables, kind) for kind in ("kind", "command", "tactic"))
    for slot, unit in enumerate(tables.armies):
        if unit.figures > 0:
            yield Holding(UNITS.name, kinds[unit.kind], slot // ARMY_SIZE)
    for _, side, deck, card, *_ in events(Event.DRAW):
        table, cards = (COMMAND_CARDS, commands) if deck == Deck.COMMAND else (TACTICAL_CARDS, tactics)
        yield Holding(table.name, cards[card], side, used=False)
    yield from (Holding(COMMAND_CARDS.name, commands[card], side) for _, side, card, *_ in events(Event.COMMAND))
    yield from (Holding(TACTICAL_CARDS.name, tactics[card], side) for _, side, card, *_ in events(Event.TACTIC))
