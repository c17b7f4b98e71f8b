"""`NerathBattle` and its rules in words."""

from meeplegym.envs.games.nerath.battle.parameters import GROUNDS, SIDE_TITLES, Parameters
from meeplegym.envs.games.nerath.combat import text as combat_text
from meeplegym.envs.games.nerath.combat.text import piece_traits, prompt_line, side_lines, troop_traits
from meeplegym.envs.games.nerath.tables.figures import Piece, PieceRow
from meeplegym.envs.games.nerath.tables.pieces import piece_rows
from meeplegym.envs.games.nerath.tables.troops import Troop
from meeplegym.envs.kit import Data, spoken

_RETREATS = {
    "orderly": "A retreat is a draw if the attacker keeps {percent}% of its starting hit points, and otherwise a loss.",
    "draw": "A retreat is a draw.",
    "loss": "A retreat is a loss.",
}


def _gold_text(rules: Parameters, side: int) -> str:
    gold = {GROUNDS[ground]: rules.gold_of(side, ground) for ground in rules.grounds()}
    if len(set(gold.values())) == 1:
        return f"{max(gold.values())} gold for its army"
    return " and ".join(f"{amount} gold {place}" for place, amount in gold.items()) + " for its army"


def _market_text(rules: Parameters) -> str:
    if rules.market_percent == 0:
        return "From the defender, the sides take turns to buy a troop until they can buy no more."
    plain = [spoken(row.piece) for row in piece_rows(rules.content).values() if row.always_on_sale]
    return (
        f"Troops worth {rules.market_percent}% of all the gold are drawn into one market. Equal troops form a lot, "
        "which is sold whole and only once. From the attacker, the sides take turns to buy until they can buy no more, "
        "and gold that is left is lost. A side that has no troops and can buy no lot may buy any one piece."
    ) + f" Always on sale, one at a time: {', '.join(plain)}." * bool(plain)


def _armies_text(rules: Parameters) -> str:
    armies = (rules.attacker, rules.defender)
    sentences = [
        f"{SIDE_TITLES[side].capitalize()} has {army or _gold_text(rules, side)}." for side, army in enumerate(armies)
    ]
    if not all(armies):
        sentences += [f"Up to {rules.levy} gold of each budget is spent at random, as a levy."] * (rules.levy > 0)
        sentences.append(_market_text(rules))
        if rules.in_force().levels:
            dearer = f"A hero costs {rules.level_cost} more for each level above the first."
            sentences.append(dearer if rules.level_cost else "A hero's levels add nothing to its price.")
    return " ".join(sentences)


def _whereabouts(row: PieceRow) -> str:
    sides = zip(GROUNDS.values(), (row.on_land, row.at_sea), strict=True)
    places = [place + f" for the {side}" * (side != "both") for place, side in sides if side != "neither"]
    return " and ".join(places) or "nowhere"


def _piece_text(piece: Piece, row: PieceRow) -> str:
    if Troop(piece).is_hero:
        return f"{row.piece} ({_whereabouts(row)})"
    figures = [f"{row.cost} gold", f"d{row.die}", *piece_traits(row)]
    figures += ["one at most, which a hit silences for the rest of the battle"] * (piece == Piece.CASTLE)
    return f"{spoken(row.piece)} ({', '.join(figures)}; {_whereabouts(row)})"


def rules_text(rules: Parameters) -> str:
    retreat = _RETREATS[rules.retreat].format(percent=rules.orderly_percent)
    ground = " or ".join(GROUNDS[one] for one in rules.grounds()) + " at random" * (len(rules.grounds()) > 1)
    present = {
        piece: row for piece, row in piece_rows(rules.content).items() if rules.fielded(Troop(piece)).piece == piece
    }
    return (
        f"Seat 0 attacks one space, {ground}, and seat 1 defends it. The last side standing wins. {retreat} "
        f"{_armies_text(rules)}\n\n{combat_text.rules_text(rules, 'At sea, and not on land,')}\n\n"
        f"The pieces, and where they fight: {', '.join(_piece_text(*one) for one in present.items())}. W1 marks a "
        "wound. A warship has two berths. Each hero at sea needs one, and no other piece does. A hero can be bought "
        "there only for a spare berth, and after each volley the heroes left without a berth drown."
    )


def _market_lines(data: Data) -> list[str]:
    """The rest of the market is among the mover's actions."""
    waiting = data.mover != data.side
    lots = [lot for lot in data.market if waiting or not lot.can_buy]
    lines = [f"  {lot.count} x {lot.name} for {lot.price} gold: {troop_traits(lot)}" for lot in lots]
    return ["For sale:" if waiting else "Also for sale, but not to you now:", *lines] if lines else []


def battle_text(data: Data) -> str:
    lines = [f"You are the {data.side}, {'at sea' if data.ground == 'sea' else 'on land'}."]
    for title, side in (("Your army", data.own), ("The enemy", data.enemy)):
        lines += side_lines(title + f" ({side.gold} gold to spend)" * (side.gold > 0), side)
        lines += [f"  Spare berths: {side.spare_berths}."] * (data.ground == "sea")
    lines += _market_lines(data)
    lines += [f"Your odds with these armies: {data.odds:.0%}."] * (not data.result)
    if data.result:
        lines.append(f"The attacker has {data.result}." + " It is a draw." * data.retreat_draws)
    elif data.decision != "buy":
        health = f"The attacker has {data.attacker_health} of its {data.attacker_starting_health} hit points."
        lines.append(f"{health} A retreat would be a {'draw' if data.retreat_draws else 'loss'} for it.")
    if data.mover == data.side:
        lines.append(prompt_line(data))
    return "\n".join(lines)
