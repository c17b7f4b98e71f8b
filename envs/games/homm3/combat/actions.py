"""A fight's actions. Spaces and slots are numbered from the mover's side, so both seats see the same game."""

from meeplegym.envs.games.homm3.combat.state import ATTACKER, SPACE_NAMES, SPACES
from meeplegym.envs.games.homm3.tables.units import SIDE_SIZE
from meeplegym.envs.kit import Actions, rule

_SLOTS = range(1, SIDE_SIZE + 1)


def combat_actions() -> Actions:
    """A new action space, to which a game may add its own."""
    actions = Actions()
    actions.add("deploy", "Place the next unit of your army.", SPACE_NAMES, about="board")
    actions.add(
        "move",
        "Move the active unit, take it back after a strike, or move your pushed unit.",
        SPACE_NAMES,
        about="board",
    )
    actions.add("attack", "Attack this enemy from where the active unit stands.", _SLOTS, about="enemies")
    actions.add("splash", "Aim a compulsory second attack at this enemy.", _SLOTS, about="enemies")
    actions.add("splash_ally", "Aim a compulsory second attack at this unit of yours.", _SLOTS, about="allies")
    actions.add("activate", "Of your units with equal Initiative, this one acts first.", _SLOTS, about="allies")
    actions.add("offer", "Of a guard's equally good targets, it goes for this unit of yours.", _SLOTS, about="allies")
    actions.add("heal", "The active unit heals this ally.", _SLOTS, about="allies")
    actions.add(
        "boost", "The active unit spends its activation to give this ally an Attack token.", _SLOTS, about="allies"
    )
    actions.add("defend", "Take a Defense token and end the activation.")
    actions.add("pass", "End the activation, keep the roll, decline a rescue, or leave a unit out of the fight.")
    actions.add("reroll", "Roll the Attack die again.")
    actions.add("rescue", "Cancel the attack that would bring your unit to 0 HP.")
    return actions


ACTIONS = combat_actions()
DEPLOY, MOVE, ATTACK, SPLASH, SPLASH_ALLY, ACTIVATE, OFFER, HEAL, BOOST, DEFEND, PASS, REROLL, RESCUE = (
    block.start for block in ACTIONS.values()
)


@rule
def seen_by(side: int, space: int) -> int:
    """The defender sits across the table. Turning the board twice gives it back, so this converts both ways."""
    return space if side == ATTACKER else SPACES - 1 - space
