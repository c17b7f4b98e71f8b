"""How the LoreBattle heuristic contests the sections."""

from typing import Annotated

from meeplegym.envs.games.battlelore.rules.superiority import Census, sections_won, take_census
from meeplegym.envs.games.battlelore.rules.units import side_of, zone_of
from meeplegym.envs.games.battlelore.state import State
from meeplegym.envs.games.battlelore.tables.board import Zone
from meeplegym.envs.games.battlelore.tables.records import Tables
from meeplegym.envs.kit import Array, Record, rule, scratch


class Pulls(Record):
    """What a unit is worth in each zone, from the active side's left."""

    towards: Annotated[Array[float], Zone]


@rule
def weigh_zones(state: State, tables: Tables, slot: int, stake: float, pulls: Pulls) -> None:
    """By the superiorities that its side would have, less the enemy's, at so many banners for a lore in each turn."""
    census, unit, side = scratch(Census), state.units[slot], side_of(slot)
    take_census(state, tables, census)
    lines = census.lines[tables.kinds[unit.kind].branch]
    own, enemy = lines[side], lines[1 - side]
    own[zone_of(tables, state.active, unit.hex)] -= 1
    for zone in range(len(own)):
        own[zone] += 1
        lead = sections_won(tables, own, enemy) - sections_won(tables, enemy, own)
        pulls.towards[zone] = stake * tables.economy.superiority_lore * lead
        own[zone] -= 1


@rule
def pull_of(state: State, tables: Tables, pulls: Pulls, spot: int) -> float:
    return pulls.towards[zone_of(tables, state.active, spot)]
