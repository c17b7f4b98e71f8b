"""A battle and its rules in words."""

from collections.abc import Sequence

from meeplegym.envs.games.nerath.parameters.house_rules import HouseRules
from meeplegym.envs.games.nerath.tables.figures import DIE_SIDES, Piece, PieceRow
from meeplegym.envs.games.nerath.tables.pieces import piece_rows
from meeplegym.envs.games.nerath.tables.troops import LEVELS
from meeplegym.envs.kit import Data


def dice_text(dice: Sequence[int]) -> str:
    return " + ".join(f"{dice.count(sides)}d{sides}" for sides in dict.fromkeys(dice))


def troop_traits(troop: Data) -> str:
    dice = f"{dice_text(troop.dice)} ({troop.expected_hits:.2f} hits a round)"
    return f"{dice}, {troop.hp} HP{', First Strike' * troop.first_strike}"


def troop_lines(title: str, troops: Sequence[Data]) -> list[str]:
    lines = [f"  {one.count} x {one.name}: {troop_traits(one)}, worth {one.worth}" for one in troops]
    return [f"{title}:" if lines else f"{title}: none.", *lines]


def prompt_line(data: Data) -> str:
    volley = {"traps": "Traps. ", "first_strike": "First Strike volley. ", "main": "Main volley. "}
    return volley.get(data.volley, "") + str(data.prompt)


def side_lines(title: str, side: Data) -> list[str]:
    lines = troop_lines(title, side.troops)
    if side.healers:
        lines.append(f"  Healing this round: {', '.join(f'priest L{level}' for level in side.healers)}.")
    lines += [f"  Wounds to heal: {side.mends}."] * (side.mends > 0)
    return lines + [f"  Hits to take: {side.hits}."] * (side.hits > 0)


def piece_traits(row: PieceRow) -> list[str]:
    traits = {"First Strike": row.first_strike, "two hit points": row.durable}
    traits |= {"two dice when attacking": row.attacking_dice > 1, "two dice at sea": row.sea_dice > 1}
    return [trait for trait, has in traits.items() if has]


def _hero_text(row: PieceRow) -> str:
    return f"A {row.piece} ({row.cost} gold) is a hero who rolls a d{row.die}{' in First Strike' * row.first_strike}."


def rules_text(given: HouseRules, sturdy_fighters: str) -> str:
    """`sturdy_fighters` says where this game's fighters have a hit point for each level."""
    rules, rows = given.in_force(), piece_rows(given.content)
    rogue_dice = [f"d{sides}" for sides in DIE_SIDES if sides >= rows[Piece.ROGUE].die]
    *lower, highest = (rogue_dice + rogue_dice[-1:] * LEVELS)[:LEVELS]
    base = (
        'A troop is any one piece, and "3 x" counts equal ones. 2d8 is two dice of 8 sides. Every die hits on 6 or '
        'more. "Rolls 2d8, 1 at 6+" says that one of them did, and "hits a round" is a troop\'s average. Each round of '
        "a battle has two volleys: First Strike troops roll and their hits land; then, in the main volley, all others "
        'do. Both sides roll before either takes its hits, and each chooses its own casualties: to "hit" a troop of '
        "yours is to have it take one. A hit takes one hit point (HP), and a troop has one unless stated. It fights at "
        "full strength until it is killed, at 0 HP. Then the attacker presses on or retreats; the defender cannot. If "
        "both sides fall, the attacker has lost. A troop's worth is its value in gold, which does nothing in a battle, "
        "and odds are a rough estimate of winning by fighting to the end.\n\n"
        f"{_hero_text(rows[Piece.FIGHTER])} {_hero_text(rows[Piece.WIZARD])}"
    )
    sentences = [
        (True, base),
        (rules.rogues, _hero_text(rows[Piece.ROGUE])),
        (rules.priests, _hero_text(rows[Piece.PRIEST])),
        (rules.levels, "These heroes have levels from 1 to 4. Fighter L3 W1 is at level 3 and has one wound."),
        (
            rules.levels and rules.fighter_health,
            f"{sturdy_fighters} a fighter has a hit point for each level. Wounds last until the battle ends.",
        ),
        (rules.levels and rules.wizard_dice, "A wizard adds a d6 for each level above the first."),
        (
            rules.levels and rules.rogues and rules.rogue_dice,
            f"A rogue's die is a {', '.join(lower)} or {highest}, by level.",
        ),
        (
            rules.levels and rules.priests and rules.fighter_health and rules.priest_healing,
            "If a fighter is wounded as a round begins, a priest may heal instead of attacking: it rolls a d8 for "
            "each of its levels, and each 6 or more is a success, which mends a fighter's wound before any First "
            "Strike hits land.",
        ),
        (not rules.levels, "Every hero stays at level 1, written L1."),
        (True, f"You may have {rules.most_heroes} fighters{' and rogues together' * rules.rogues}, and as many"),
        (True, f"wizards{' and priests' * rules.priests}."),
    ]
    return " ".join(sentence for applies, sentence in sentences if applies)
