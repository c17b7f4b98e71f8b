"""Who is likely to win."""

from meeplegym.envs.games.battlelore.estimates.harm import best_harm, pending_harm
from meeplegym.envs.games.battlelore.rules import targeting
from meeplegym.envs.games.battlelore.rules.superiority import Census, sections_won, take_census
from meeplegym.envs.games.battlelore.rules.units import side_of
from meeplegym.envs.games.battlelore.rules.victory import banners_of
from meeplegym.envs.games.battlelore.state import NORTH, SOUTH, Duty, State
from meeplegym.envs.games.battlelore.tables.records import KILL_WORTH, Tables
from meeplegym.envs.kit import members, rule, scratch

LORE_WORTH, CARD_WORTH = 0.04, 0.12  # in banners
USEFUL_LORE = 15
A_SUPERIORITY = 0.13  # in banners, for the lore that it will earn, at the start of a battle


@rule
def _progress(state: State, tables: Tables, side: int) -> float:
    """Banners, with parts of one for the enemy's wounds, the attacks still to come in this turn, lore and cards."""
    owner = state.sides[side]
    progress = banners_of(state, tables, side) + LORE_WORTH * min(owner.lore, USEFUL_LORE)
    progress += CARD_WORTH * owner.tactics.size
    for slot in members(state.sides[1 - side].alive):
        unit = state.units[slot]
        full = tables.kinds[unit.kind].figures
        progress += (full - unit.figures) / (full + KILL_WORTH)
    for slot in members(state.sides[side].alive):
        unit = state.units[slot]
        if unit.duty != Duty.IDLE and targeting.attacks_left(state, tables, slot) > 0:
            progress += best_harm(state, tables, slot, unit.hex)
    return progress + (pending_harm(state, tables) if side_of(state.strike.target) != side else 0.0)


@rule
def share_to_go(state: State, tables: Tables) -> float:
    """How much of the battle is left, by the leader's banners."""
    return 1 - max(banners_of(state, tables, SOUTH), banners_of(state, tables, NORTH)) / tables.banners


@rule
def _lead_in_income(state: State, tables: Tables, seat: int) -> float:
    census, lead = scratch(Census), 0
    take_census(state, tables, census)
    for lines in census.lines:
        lead += sections_won(tables, lines[seat], lines[1 - seat]) - sections_won(tables, lines[1 - seat], lines[seat])
    return lead * tables.economy.superiority_lore * A_SUPERIORITY * share_to_go(state, tables)


@rule
def score(state: State, tables: Tables, seat: int) -> float:
    lead = _progress(state, tables, seat) - _progress(state, tables, 1 - seat) + _lead_in_income(state, tables, seat)
    return lead / (0.6 * tables.banners + abs(lead))
