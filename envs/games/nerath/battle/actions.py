"""The action space of `NerathBattle`."""

from meeplegym.envs.games.nerath.combat.actions import combat_actions
from meeplegym.envs.games.nerath.tables.troops import FOR_SALE, FRESH, HERO_TROOPS, TROOP_NAMES, TROOPS

ACTIONS = combat_actions(TROOPS, "own_troops")
ACTIONS.add("drown", "This hero is left without a berth on a warship.", TROOP_NAMES[:HERO_TROOPS])
BUY = ACTIONS.add("buy", "Add this troop to your army.", TROOP_NAMES[FRESH : FRESH + FOR_SALE], about="market")
