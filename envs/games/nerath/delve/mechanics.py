"""`NerathDelve` without one of its mechanics."""

from meeplegym.envs.games.nerath.combat.mechanics import withhold_in_battle
from meeplegym.envs.games.nerath.delve.actions import RECRUIT, SWAP
from meeplegym.envs.games.nerath.delve.rules.flow import SWAPPED
from meeplegym.envs.games.nerath.delve.state import State
from meeplegym.envs.games.nerath.delve.tables import Tables
from meeplegym.envs.games.nerath.tables.figures import HERO_TYPES
from meeplegym.envs.kit import Mask, clear, rule


@rule
def withhold(state: State, tables: Tables, mechanic: int, mask: Mask) -> None:
    """A type of hero is never recruited or swapped in, and must be swapped out. One from a treasure still serves."""
    if mechanic >= HERO_TYPES:
        withhold_in_battle(mechanic, mask)
        return
    mask[RECRUIT + mechanic] = False
    if mechanic >= SWAPPED:
        mask[SWAP + mechanic - SWAPPED] = False
    elif mask[SWAP + mechanic]:
        clear(mask)
        mask[SWAP + mechanic] = True
