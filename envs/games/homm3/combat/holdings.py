"""Which units and hero cards came into a game, for `worth`."""

from collections.abc import Iterator

from meeplegym.envs.games.homm3.combat.events import Event
from meeplegym.envs.games.homm3.combat.state import UNITS
from meeplegym.envs.games.homm3.heroes.events import HeroEvent
from meeplegym.envs.games.homm3.heroes.tables.cards import card_names
from meeplegym.envs.games.homm3.heroes.tables.rows import HERO_CARDS
from meeplegym.envs.games.homm3.tables.units import SIDE_SIZE, UNIT_CARDS, card_rows
from meeplegym.envs.kit import Announced, Holding, Pack


def hero_card_holdings(events: Announced, pack: Pack) -> Iterator[Holding]:
    for kind, seat, card, *_ in events(HeroEvent.DRAW, HeroEvent.PLAY):
        yield Holding(HERO_CARDS.name, card_names(pack)[card], seat, used=kind == HeroEvent.PLAY)


def fight_holdings(events: Announced, pack: Pack) -> Iterator[Holding]:
    """Of a single fight, where a seat's number is its side's."""
    yield from hero_card_holdings(events, pack)
    rows = card_rows(pack)
    for kind, unit, *_ in events(Event.DEPLOY, Event.LEAVE_OUT):
        yield Holding(UNIT_CARDS.name, rows[unit // UNITS].id, unit % UNITS // SIDE_SIZE, used=kind == Event.DEPLOY)
