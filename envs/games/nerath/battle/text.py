"""`NerathBattle` and its rules in words."""

from meeplegym.envs.games.nerath.battle.parameters import Parameters
from meeplegym.envs.games.nerath.combat import text as combat_text
from meeplegym.envs.games.nerath.combat.text import side_lines
from meeplegym.envs.games.nerath.tables.figures import spoken
from meeplegym.envs.kit import Data

_RETREATS = {
    "orderly": "A retreat is a draw if the attacker still has {percent}% of its hit points, and otherwise a loss.",
    "draw": "A retreat is a draw.",
    "loss": "A retreat is a loss.",
}


def rules_text(rules: Parameters) -> str:
    retreat = _RETREATS[rules.retreat].format(percent=rules.orderly_percent)
    return (
        "Seat 0 attacks one space, on land or at sea, and seat 1 defends it. The last side standing wins. "
        f"{retreat} A side that is not given an army has a budget, of which up to {rules.levy} "
        "gold is spent for it at random. Then, from the defender, the sides take turns to buy a troop until they "
        f"can buy no more. A hero costs {rules.level_cost} more for each level above the first.\n\n"
        f"{combat_text.rules_text(rules)}\n\n"
        "On land only: footsoldier (1 gold, d6), siege engine (2, d8, two when attacking), monster (3, d12) and "
        "one defending castle (4, d20). On land or at sea: storm elemental (3, d8, two at sea) and dragon (5, "
        "d20, two hit points; it cannot defend at sea). At sea only: warship (2, d8). A warship carries two "
        "heroes, and after each volley the heroes left without a berth drown."
    )


def battle_text(data: Data) -> str:
    lines = [f"You are the {data.side}, {'at sea' if data.ground == 'sea' else 'on land'}."]
    for title, side in (("Your army", data.own), ("The enemy", data.enemy)):
        lines += side_lines(title + f" ({side.gold} gold to spend)" * (side.gold > 0), side)
    if data.result:
        lines.append(f"The attacker has {data.result}." + " It is a draw." * data.retreat_draws)
    elif data.decision != "buy":
        health = f"The attacker has {data.attacker_health} of its {data.attacker_starting_health} hit points."
        lines.append(f"{health} A retreat would be a {'draw' if data.retreat_draws else 'loss'} for it.")
    if data.mover == data.side:
        lines.append(f"{spoken(data.volley).capitalize()} volley. {data.prompt}" if data.volley else data.prompt)
    return "\n".join(lines)
