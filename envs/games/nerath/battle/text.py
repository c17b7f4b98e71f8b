"""`NerathBattle` and its rules in words."""

from meeplegym.envs.games.nerath.battle.parameters import SIDE_TITLES, Parameters
from meeplegym.envs.games.nerath.combat import text as combat_text
from meeplegym.envs.games.nerath.combat.tables import Ground
from meeplegym.envs.games.nerath.combat.text import prompt_line, side_lines
from meeplegym.envs.kit import Data

_RETREATS = {
    "orderly": "A retreat is a draw if the attacker keeps {percent}% of its starting hit points, and otherwise a loss.",
    "draw": "A retreat is a draw.",
    "loss": "A retreat is a loss.",
}


def _armies_text(rules: Parameters) -> str:
    armies, budgets = (rules.attacker, rules.defender), (rules.budget, rules.budget + rules.defender_bonus)
    sentences = [
        f"{title.capitalize()} has {army or f'{budget} gold for its army'}."
        for title, army, budget in zip(SIDE_TITLES, armies, budgets, strict=True)
    ]
    if not all(armies):
        sentences += [f"Up to {rules.levy} gold of each budget is spent at random, as a levy."] * (rules.levy > 0)
        sentences.append("From the defender, the sides take turns to buy a troop until they can buy no more.")
        if rules.in_force().levels:
            sentences.append(f"A hero costs {rules.level_cost} more for each level above the first.")
    return " ".join(sentences)


def rules_text(rules: Parameters) -> str:
    retreat = _RETREATS[rules.retreat].format(percent=rules.orderly_percent)
    ground = {Ground.LAND: "on land", Ground.SEA: "at sea", None: "on land or at sea"}[rules.fixed_ground()]
    return (
        f"Seat 0 attacks one space, {ground}, and seat 1 defends it. The last side standing wins. {retreat} "
        f"{_armies_text(rules)}\n\n{combat_text.rules_text(rules)}\n\n"
        "On land only: footsoldier (1 gold, d6), siege engine (2, d8, two when attacking), monster (3, d12) and "
        "one defending castle (4, d20), which a hit silences. On land or at sea: heroes, storm elemental (3, d8, two "
        "at sea) and dragon (5, d20, two hit points, written dragon W1 after a wound; it cannot defend at sea). At "
        "sea only: warship (2, d8). A warship has two berths. A hero can be bought at sea only for a spare berth, "
        "and after each volley the heroes left without a berth drown."
    )


def battle_text(data: Data) -> str:
    lines = [f"You are the {data.side}, {'at sea' if data.ground == 'sea' else 'on land'}."]
    for title, side in (("Your army", data.own), ("The enemy", data.enemy)):
        lines += side_lines(title + f" ({side.gold} gold to spend)" * (side.gold > 0), side)
        lines += [f"  Spare berths: {side.spare_berths}."] * (data.ground == "sea")
    lines += [f"Your odds with these armies: {data.odds:.0%}."] * (not data.result)
    if data.result:
        lines.append(f"The attacker has {data.result}." + " It is a draw." * data.retreat_draws)
    elif data.decision != "buy":
        health = f"The attacker has {data.attacker_health} of its {data.attacker_starting_health} hit points."
        lines.append(f"{health} A retreat would be a {'draw' if data.retreat_draws else 'loss'} for it.")
    if data.mover == data.side:
        lines.append(prompt_line(data))
    return "\n".join(lines)
