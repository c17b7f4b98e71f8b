"""Which heroes, guardians and treasures came into a game, for `worth`."""

from collections.abc import Iterator, Sequence

from meeplegym.envs.games.nerath.delve.events import DelveEvent
from meeplegym.envs.games.nerath.delve.parameters import Parameters
from meeplegym.envs.games.nerath.tables.content import GUARDIANS, TREASURES
from meeplegym.envs.games.nerath.tables.pieces import PIECES
from meeplegym.envs.games.nerath.tables.troops import ALL_TROOPS, listed
from meeplegym.envs.kit import Announced, Holding


def holdings(events: Announced, rules: Parameters, guardians: Sequence[str]) -> Iterator[Holding]:
    treasures = list(rules.content[TREASURES])
    heroes = [ALL_TROOPS[troop] for _, troop, *_ in events(DelveEvent.SEND)]
    if rules.party is not None:
        heroes += listed(rules.starting_heroes())
        yield from (Holding(GUARDIANS.name, row.name) for row in rules.given_guardians() if row)
    yield from (Holding(PIECES.name, hero.piece.name.lower(), 0) for hero in heroes)
    yield from (Holding(GUARDIANS.name, guardians[kind]) for _, _, kind, *_ in events(DelveEvent.REVEAL))
    yield from (Holding(TREASURES.name, treasures[kind], 0) for _, kind, *_ in events(DelveEvent.TREASURE))
