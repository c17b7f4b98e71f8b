"""The action space. What picking a warrior or a settlement means depends on the phase."""

from meeplegym.envs.games.mage_knight.parameters import MOST_CHESTS
from meeplegym.envs.games.mage_knight.state import ARMY_SIZE, MOST_SETTLEMENTS, Special
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import LINES
from meeplegym.envs.games.mage_knight.tables.figures import RECRUITS
from meeplegym.envs.kit import DIRECTION_NAMES, MOST_SEATS, Actions, rule

ENEMY_ROWS = (MOST_SEATS - 1) * ARMY_SIZE
_CHESTS = range(1, MOST_CHESTS + 1)

ACTIONS = Actions()
DONE = ACTIONS.add("done", "End the turn, stand a warrior down, stop hiring, or decline a card or a free turn.")
ALLY = ACTIONS.add(
    "ally",
    "Pick a warrior of yours: to act, join a formation, be healed, take a chest, or for a card.",
    range(1, ARMY_SIZE + 1),
    about="allies",
)
ENEMY = ACTIONS.add("enemy", "Attack this enemy, or sell this captive.", range(1, ENEMY_ROWS + 1), about="enemies")
STEP = ACTIONS.add("step", "Move one hex, or place a recruit on this side.", DIRECTION_NAMES, about="directions")
FACE = ACTIONS.add("face", "Face this way, which ends a move; or point a chest.", DIRECTION_NAMES, about="directions")
DECLARE = ACTIONS.add(
    "declare",
    "Declare a capture or an ability. Its target, if it needs one, is picked next.",
    [special.name.lower() for special in Special if special],
)
POST = ACTIONS.add("post", "In a settlement, change between on watch and protected.")
TRADE = ACTIONS.add("trade", "Accept Day Trading.")
SETTLEMENT = ACTIONS.add(
    "settlement",
    "Pick a settlement: to start in, hire at, or for a card.",
    range(MOST_SETTLEMENTS),
    about="settlements",
)
RECRUIT = ACTIONS.add(
    "recruit", "Buy a captain or a troop, in the order of the built-in figures.", range(1, RECRUITS + 1)
)
CASH = ACTIONS.add("cash", "Cash in this chest.", _CHESTS, about="chests")
GIVE = ACTIONS.add("give", "Give this chest away. Its new holder is picked next.", _CHESTS, about="chests")
BONUS = ACTIONS.add("bonus", "Decline or resume this chest's bonuses.", _CHESTS, about="chests")
LINE = ACTIONS.add("line", "The row, and then the column, of a new chest.", range(1, LINES + 1))


@rule
def picking(tables: Tables, seat: int, who: int) -> int:
    """The action by which a seat picks a warrior. Its own come first, and then the other armies from the next seat."""
    place = who - 1 - seat * ARMY_SIZE
    return ALLY + (place if place >= 0 else place + tables.players * ARMY_SIZE)


@rule
def warrior_of(tables: Tables, seat: int, action: int) -> int:
    return 1 + (seat * ARMY_SIZE + action - ALLY) % (tables.players * ARMY_SIZE)


@rule
def declaring(special: int) -> int:
    return DECLARE + special - 1
