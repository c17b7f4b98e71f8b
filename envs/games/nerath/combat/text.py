"""A battle and its rules in words."""

from collections.abc import Sequence

from meeplegym.envs.games.nerath.parameters.house_rules import HouseRules
from meeplegym.envs.kit import Data


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def dice_text(dice: Sequence[int]) -> str:
    return " + ".join(f"{dice.count(sides)}d{sides}" for sides in dict.fromkeys(dice))


def troop_lines(title: str, troops: Sequence[Data]) -> list[str]:
    lines = [
        f"  {one.count} x {one.name}: {dice_text(one.dice)}, {one.hp} HP" + ", First Strike" * one.first_strike
        for one in troops
    ]
    return [f"{title}:" if lines else f"{title}: none.", *lines]


def side_lines(title: str, side: Data) -> list[str]:
    lines = troop_lines(title, side.troops)
    if side.healers:
        lines.append(f"  Healing this round: {', '.join(f'priest L{level}' for level in side.healers)}.")
    return lines + [f"  Hits to take: {side.hits}."] * (side.hits > 0)


def rules_text(given: HouseRules) -> str:
    rules = given.in_force()
    base = (
        "Every die hits on 6 or more. In each round of a battle, First Strike troops roll and their hits land; then "
        "all others do. Both sides roll before either takes its hits, and each chooses its own casualties. Then the "
        "attacker presses on or retreats. If both sides fall, the attacker has lost. A fighter (2 gold) rolls a d10, "
        "and a wizard (3 gold) a d10 in First Strike."
    )
    sentences = [
        (True, base),
        (rules.rogues, "A rogue (2 gold) rolls a d8."),
        (rules.priests, "A priest (3 gold) rolls a d8."),
        (rules.levels, "These heroes have levels from 1 to 4. Fighter L3 W1 is at level 3 and has one wound."),
        (
            rules.levels and rules.fighter_health,
            "In dungeons and at sea a fighter has a hit point for each level. Wounds last until the battle ends.",
        ),
        (rules.levels and rules.wizard_dice, "A wizard adds a d6 for each level above the first."),
        (rules.levels and rules.rogues and rules.rogue_dice, "A rogue's die is a d8, d10, d12 or d20, by level."),
        (
            rules.levels and rules.priests and rules.fighter_health and rules.priest_healing,
            "If a fighter is wounded as a round begins, a priest may heal instead of attacking: it rolls a d8 for "
            "each of its levels, and each 6 or more removes a wound before any First Strike hits land.",
        ),
        (True, f"You may have {rules.most_heroes} fighters and rogues, and as many wizards and priests."),
    ]
    return " ".join(sentence for applies, sentence in sentences if applies)
