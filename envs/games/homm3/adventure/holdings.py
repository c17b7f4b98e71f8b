"""Which units and hero cards came into a scenario, for `worth`."""

from collections.abc import Iterator

from meeplegym.envs.games.homm3.adventure.events import AdventureEvent
from meeplegym.envs.games.homm3.adventure.state.terms import Foe
from meeplegym.envs.games.homm3.combat.events import Event
from meeplegym.envs.games.homm3.combat.holdings import hero_card_holdings
from meeplegym.envs.games.homm3.combat.state import UNITS
from meeplegym.envs.games.homm3.heroes.tables.cards import card_names
from meeplegym.envs.games.homm3.heroes.tables.rows import HERO_CARDS
from meeplegym.envs.games.homm3.tables.units import SIDE_SIZE, UNIT_CARDS, card_rows
from meeplegym.envs.kit import Announced, Holding, Pack


def holdings(events: Announced, pack: Pack) -> Iterator[Holding]:
    """A unit is used once it has fought."""
    yield from hero_card_holdings(events, pack)
    for _, seat, card, *_ in events(AdventureEvent.GAIN):
        yield Holding(HERO_CARDS.name, card_names(pack)[card], seat, used=False)
    rows = card_rows(pack)
    for _, seat, card, *_ in events(AdventureEvent.RECRUIT, AdventureEvent.UNIT):
        yield Holding(UNIT_CARDS.name, rows[card].id, seat, used=False)
    seats: tuple[int | None, int | None] = None, None
    for kind, first, second, *_ in events(AdventureEvent.ENGAGE, Event.DEPLOY):
        if kind == AdventureEvent.ENGAGE:
            seats = first, 1 - first if second >= Foe.TOWN else None
        else:
            yield Holding(UNIT_CARDS.name, rows[first // UNITS].id, seats[first % UNITS // SIDE_SIZE])
