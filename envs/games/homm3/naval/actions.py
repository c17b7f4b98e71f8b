"""A fight's actions, then the cards'."""

from meeplegym.envs.games.homm3.combat.actions import combat_actions
from meeplegym.envs.games.homm3.heroes.actions import add_card_actions

ACTIONS = combat_actions()
CARDS = add_card_actions(ACTIONS)
