"""The action space. Units go by their slot in their army, and hexes are as the mover sees the board."""

from meeplegym.envs.games.battlelore.state import ARMY_SIZE, HEXES
from meeplegym.envs.games.battlelore.tables.content import COMMAND_CARDS, CONTENT, TACTICAL_CARDS
from meeplegym.envs.kit import Actions

_ARMY = range(ARMY_SIZE)
# A built-in card has its place under any pack. `rules/places.py` finds one for each other card.
_COMMANDS, _TACTICS = list(CONTENT.built_in[COMMAND_CARDS]), list(CONTENT.built_in[TACTICAL_CARDS])

ACTIONS = Actions()
PASS = ACTIONS.add("pass", "Decline what is offered, stay put, stand firm, or end this part of the turn.")
COMMAND = ACTIONS.add("command", "Play this command card.", _COMMANDS, about="commands")
ORDER = ACTIONS.add("order", "Order this unit.", _ARMY, about="allies")
SELECT = ACTIONS.add("select", "Move, fight with or rally this unit next.", _ARMY, about="allies")
MOVE = ACTIONS.add("move", "Move, retreat, gain ground or pursue to this hex.", range(HEXES), about="board")
ATTACK = ACTIONS.add("attack", "Attack this enemy, or aim a barrage at it.", _ARMY, about="enemies")
PLAY = ACTIONS.add("play", "Pay for and play this tactical card.", _TACTICS)
BUY = ACTIONS.add("buy", "Pay to draw a tactical card.")
DISCARD = ACTIONS.add("discard", "Discard this tactical card, or remove it before the battle.", _TACTICS)
KEEP = ACTIONS.add("keep", "Keep this one of the two command cards scouted.", _COMMANDS, about="commands")
DECLARE = ACTIONS.add("declare", "Count a unit on a shared hex for its wing or for the centre.", ("wing", "centre"))
