"""A fight's actions, the choice of loot, and the cards'."""

from meeplegym.envs.games.homm3.combat.actions import combat_actions
from meeplegym.envs.games.homm3.heroes.actions import add_card_actions

ACTIONS = combat_actions()
TAKE = ACTIONS.add("take", "For one Stacked guard, take the bank's first or second extra.", ("first", "second"))
CARDS = add_card_actions(ACTIONS)
