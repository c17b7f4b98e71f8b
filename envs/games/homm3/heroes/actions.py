"""The actions for a hero's cards. A game adds them after its own, so their ids count from a first one."""

from meeplegym.envs.games.homm3.heroes.state import HAND_SLOTS
from meeplegym.envs.games.homm3.tables.units import SIDE_SIZE
from meeplegym.envs.kit import Actions


def add_card_actions(actions: Actions) -> int:
    """Returns the first id."""
    hand, units = range(1, HAND_SLOTS + 1), range(1, SIDE_SIZE + 1)
    first = actions.add(
        "play", "Play this card in its first way, or give it up when asked for one.", hand, about="hand"
    )
    actions.add("play_second", "Play it as an expert, for its other option, or a Spell as Power.", hand, about="hand")
    actions.add("aim_ally", "Aim the card at this unit of yours.", units, about="allies")
    actions.add("aim_enemy", "Aim the card at this enemy.", units, about="enemies")
    actions.add("morale_draw", "Spend morale to draw a card.")
    actions.add("morale_exchange", "Spend morale to discard cards and draw as many.")
    actions.add("sacrifice", "Discard for an ability: Halberdiers void a die, or Crag Hack VI adds Attack.")
    return first


CARD_ACTIONS = Actions()
add_card_actions(CARD_ACTIONS)
PLAY, PLAY_SECOND, AIM_ALLY, AIM_ENEMY, MORALE_DRAW, MORALE_EXCHANGE, SACRIFICE = (
    block.start for block in CARD_ACTIONS.values()
)
