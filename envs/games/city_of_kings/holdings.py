"""Which skills and items came into a game, for `worth`."""

from collections.abc import Iterator

from meeplegym.envs.games.city_of_kings.events import Event
from meeplegym.envs.games.city_of_kings.tables import content, terms
from meeplegym.envs.games.city_of_kings.tables.figures import item_names, skills_of
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.kit import Announced, Holding, pack_of


def holdings(events: Announced, tables: Tables) -> Iterator[Holding]:
    """A passive skill is used as soon as it is learnt."""
    pack = pack_of(tables)
    keys = {(row.hero, row.name): key for key, row in pack[content.SKILLS].items()}
    for kind, seat, number, *_ in events(Event.LEARN, Event.SKILL):
        row = skills_of(tables, seat)[number % terms.SKILLS]
        yield Holding(content.SKILLS.name, keys[row.hero, row.name], seat, used=kind == Event.SKILL or not row.spaces)
    yield from (Holding(content.ITEMS.name, item_names(pack)[item], seat) for _, seat, item, *_ in events(Event.BUY))
