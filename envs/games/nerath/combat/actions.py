"""The actions of a battle, with which both games' action spaces begin."""

from meeplegym.envs.games.nerath.tables.troops import FRESH, HERO_TROOPS, LEVELS, TROOP_NAMES, TROOPS
from meeplegym.envs.kit import Actions


def combat_actions(troops: int, block: str) -> Actions:
    """The actions that both games start with. `block` has a row for each of the first `troops` troops."""
    actions = Actions()
    actions.add("press", "Fight another round.")
    actions.add("retreat", "Leave the battle with all survivors.")
    actions.add("attack", "Your priests who have not declared healing will attack this round.")
    priests = [f"with priest L{level + 1}" for level in range(LEVELS)]
    actions.add("heal", "A priest of this level heals this round instead of attacking.", priests)
    actions.add("mend", "Spend one success at healing on this wounded fighter.", TROOP_NAMES[:FRESH])
    actions.add("hit", "This troop of yours takes one of the hits.", TROOP_NAMES[:troops], about=block)
    return actions


PRESS, RETREAT, ATTACK, HEAL, MEND, HIT = (block.start for block in combat_actions(TROOPS, "").values())
# Each game follows `hit` with the one of these that it needs.
STRIKE, DROWN = HIT + HERO_TROOPS, HIT + TROOPS
