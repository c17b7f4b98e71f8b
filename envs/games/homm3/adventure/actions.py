"""An adventure's actions: a fight's, then those for cards, then the map's."""

from meeplegym.envs.games.homm3.adventure.state.steps import MOST_OPTIONS
from meeplegym.envs.games.homm3.adventure.state.terms import Building
from meeplegym.envs.games.homm3.adventure.tables.geography import DIRECTION_NAMES
from meeplegym.envs.games.homm3.combat.actions import combat_actions
from meeplegym.envs.games.homm3.heroes.actions import add_card_actions
from meeplegym.envs.games.homm3.tables.units import UNITS_PER_FACTION

ACTIONS = combat_actions()
CARDS = add_card_actions(ACTIONS)
FIGHT_ACTIONS = ACTIONS.size
STEP = ACTIONS.add("step", "Step to a neighbouring field, for 1 movement.", DIRECTION_NAMES, about="neighbours")
DISCOVER = ACTIONS.add("discover", "Reveal the tile on this side, for 1 movement.", DIRECTION_NAMES, about="neighbours")
BUILD = ACTIONS.add("build", "Use the Build token.", [one.name.lower() for one in Building], about="buildings")
RECRUIT = ACTIONS.add(
    "recruit", "Recruit this faction unit, or reinforce its Few.", range(1, UNITS_PER_FACTION + 1), about="recruits"
)
CHOOSE = ACTIONS.add(
    "choose",
    "Answer the question with this option, or attack a Wall, Gate or Tower.",
    range(1, MOST_OPTIONS + 1),
    about="options",
)
VISIT = ACTIONS.add("visit", "Use a Trading Post again, for 1 movement; or land, if flying.")
STUDY = ACTIONS.add("study", "Use the Spell Book token: pay to Search (2) the Spells.")
BARTER = ACTIONS.add("barter", "Exchange a card with an adjacent ally.")
SURRENDER = ACTIONS.add("surrender", "Pay the enemy hero 10 gold and go home with your units.")
END_TURN = ACTIONS.add("end_turn", "End your turn.")
