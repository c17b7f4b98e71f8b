"""`NerathBattle` without one of its mechanics."""

from meeplegym.envs.games.nerath.battle.actions import BUY
from meeplegym.envs.games.nerath.battle.state import State
from meeplegym.envs.games.nerath.battle.tables import Tables
from meeplegym.envs.games.nerath.combat.mechanics import withhold_in_battle
from meeplegym.envs.games.nerath.tables.figures import HERO_TYPES
from meeplegym.envs.games.nerath.tables.troops import FRESH, LEVELS, hero
from meeplegym.envs.kit import Mask, clear, part, rule


@rule
def withhold(state: State, tables: Tables, mechanic: int, mask: Mask) -> None:
    if mechanic < HERO_TYPES:
        clear(part(mask, BUY + hero(mechanic, 1) - FRESH, LEVELS))
    else:
        withhold_in_battle(mechanic, mask)
