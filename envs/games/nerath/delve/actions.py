"""The action space of `NerathDelve`."""

from meeplegym.envs.games.nerath.combat.actions import combat_actions
from meeplegym.envs.games.nerath.tables.figures import DUNGEONS, HERO_TYPES, MOST_GUARDS, Piece
from meeplegym.envs.games.nerath.tables.troops import FRESH, HERO_TROOPS, TROOP_NAMES

ACTIONS = combat_actions(HERO_TROOPS, "party")
ACTIONS.add("strike", "One of your hits takes a die from this guardian.", range(1, MOST_GUARDS + 1), about="guardians")
SWAP = ACTIONS.add("swap", "At set-up, exchange a hero one for one.", ("fighter for rogue", "wizard for priest"))
RECRUIT = ACTIONS.add("recruit", "Buy a level 1 hero.", [piece.name.lower() for piece in Piece][:HERO_TYPES])
DELVE = ACTIONS.add("delve", "Choose this dungeon, and then its party.", range(1, DUNGEONS + 1), about="dungeons")
SEND = ACTIONS.add("send", "Add this hero to the party.", TROOP_NAMES[FRESH:HERO_TROOPS], about="roster")
SEND_ALL = ACTIONS.add("send_all", "Add every ready hero, and enter.")
ENTER = ACTIONS.add("enter", "Enter the dungeon with the party chosen.")
REST = ACTIONS.add("rest", "End the round and collect income.")
