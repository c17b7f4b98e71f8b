"""The action space."""

from meeplegym.envs.games.city_of_kings.tables.grid import TILE_NAMES
from meeplegym.envs.games.city_of_kings.tables.terms import CREATURES, ITEMS, SKILLS, Charge, Stat
from meeplegym.envs.kit import Actions

ACTIONS = Actions()
_add = ACTIONS.add
MOVE = _add("move", "Step your hero: a Move's first or next step, or flight from a howl.", TILE_NAMES, about="map")
WORKER = _add("worker", "Step your worker.", TILE_NAMES, about="map")
CHELON = _add("chelon", "Step Chelon.", TILE_NAMES, about="map")
PLACE = _add("place", "Deep Learnin's: put a weak token on this tile.", TILE_NAMES, about="map")
ABSORB = _add("absorb", "Remove this tile's token to pay for an Absorb skill.", TILE_NAMES, about="map")
ATTACK = _add("attack", "Attack this creature, or aim a skill at it.", range(1, CREATURES + 1), about="creatures")
HEAL = _add("heal", "Heal this hero, or aim a skill at them.", ("self", "ally"), about="heroes")
USE = _add("use", "Pay for this skill and use it.", range(SKILLS), about="skills")
LEARN = _add("learn", "Put a Skill token on this skill.", range(SKILLS), about="skills")
RESET = _add("reset", "Put a Skill token on the Skill Reset box, and take back the others.")
RAISE = _add("raise", "Raise this stat by one box.", [stat.name.lower() for stat in Stat])
SPEND = _add("spend", "Spend one token from Chelon's Charge slots.", [charge.name.lower() for charge in Charge])
BUY = _add("buy", "Interact in the City: pay for this item from the Old Barn.", range(ITEMS))
MEET = _add("meet", "Interact with this NPC, and pay what its quest asks.", "AB")
EXPLORE = _add("explore", "Turn up the tile under your hero, or with a Work action your worker.", ("hero", "worker"))
GATHER = _add("gather", "Work: roll for the resource of your worker's tile.")
TOWER = _add("tower", "Work: pick the tower up, or set it down.")
PASS = _add("pass", "End the turn, stop placing tokens, or take the damage.")
