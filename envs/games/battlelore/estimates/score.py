"""Who is likely to win."""

from meeplegym.envs.games.battlelore.estimates.harm import best_harm, pending_harm
from meeplegym.envs.games.battlelore.rules import targeting
from meeplegym.envs.games.battlelore.rules.units import side_of
from meeplegym.envs.games.battlelore.rules.victory import banners_of
from meeplegym.envs.games.battlelore.state import Duty, State
from meeplegym.envs.games.battlelore.tables.records import KILL_WORTH, Tables
from meeplegym.envs.kit import members, rule

LORE_WORTH, CARD_WORTH = 0.025, 0.1  # in banners
USEFUL_LORE = 12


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
def score(state: State, tables: Tables, seat: int) -> float:
    lead = (_progress(state, tables, seat) - _progress(state, tables, 1 - seat)) / tables.banners
    return lead / (0.6 + abs(lead))
