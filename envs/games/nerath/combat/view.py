"""A battle as data, and its actions' names."""

from meeplegym.envs.games.nerath.combat.actions import ATTACK, HEAL, HIT, MEND
from meeplegym.envs.games.nerath.combat.estimates import Strength, attacker_odds
from meeplegym.envs.games.nerath.combat.rules.dice import HEALING_DIE
from meeplegym.envs.games.nerath.combat.state import Combat, Phase, Volley, figures, first_strikers
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, CombatTables
from meeplegym.envs.games.nerath.combat.text import dice_text, troop_traits
from meeplegym.envs.games.nerath.tables.figures import DIE_SIDES, TO_HIT, Piece
from meeplegym.envs.games.nerath.tables.pieces import piece_rows, troop_names
from meeplegym.envs.games.nerath.tables.troops import ALL_TROOPS, BERTHS, WARSHIP, Army, hero, listed, spare_berths
from meeplegym.envs.kit import Action, Data, counted, pack_of


def troop_data(combat: Combat, tables: CombatTables, side: int, number: int, count: int) -> Data:
    troop, figure = ALL_TROOPS[number], figures(combat, tables, side).troops[number]
    dice = [DIE_SIDES[figure.die]] * figure.dice + [6] * figure.extra_d6
    return Data(
        name=troop_names(pack_of(tables))[number],
        piece=piece_rows(pack_of(tables))[troop.piece].piece,
        row=number,
        level=troop.level,
        count=count,
        wounds=troop.wounds,
        hp=figure.health,
        dice=dice,
        expected_hits=round(figure.fire[0], 6),
        first_strike=bool(first_strikers(combat, tables, side) >> number & 1),
        worth=figure.worth,
    )


def army_data(army: Army, combat: Combat, tables: CombatTables, side: int = ATTACKER) -> list[Data]:
    return [troop_data(combat, tables, side, ALL_TROOPS.index(troop), count) for troop, count in listed(army).items()]


def side_data(combat: Combat, tables: CombatTables, side: int) -> Data:
    healers = [index + 1 for index, priests in enumerate(combat.healing[side]) for _ in range(priests)]
    troops = army_data(combat.armies[side], combat, tables, side)
    return Data(troops=troops, hits=combat.hits[side], healers=healers, mends=combat.mends[side])


def rolls_in_hand(combat: Combat) -> list[int]:
    return [TO_HIT + armor for armor, count in enumerate(combat.rolls) for _ in range(count)]


def battle_data(combat: Combat) -> Data:
    phase, rolls = Phase(combat.phase), ", ".join(f"{roll}+" for roll in rolls_in_hand(combat))
    prompt = phase.text.format(rolls=rolls, hits=combat.hits[combat.side], mends=combat.mends[combat.side])
    volley = Volley(combat.volley).name.lower() if Phase.READY < phase < Phase.PRESS else None
    return Data(decision=phase.name.lower() if prompt else None, prompt=prompt, volley=volley)


def _hit_detail(combat: Combat, number: int, troop: Data) -> str:
    if troop.hp > 1:
        return f"is wounded and fights on, with {troop.hp - 1} HP"
    berths = spare_berths(combat.armies[combat.side]) - BERTHS
    drowning = f", which leaves {counted(-berths, 'berth')} too few" * (number == WARSHIP and berths < 0)
    return f"you lose one: {troop_traits(troop)}{drowning}"


def troop_action(combat: Combat, tables: CombatTables, action: int, kind: str, number: int) -> Action:
    """A hit, a drowning or a mend."""
    target = troop_data(combat, tables, combat.side, number, combat.armies[combat.side].counts[number])
    detail = {
        "hit": _hit_detail(combat, number, target),
        "drown": f"you lose one: {troop_traits(target)}",
        "mend": f"spends one success: from {target.hp} HP to {target.hp + 1}",
    }[kind]
    return Action(action, kind, f"{kind} {target.name}", target=target, detail=detail)


def describe_action(combat: Combat, tables: CombatTables, action: int, retreat: str) -> Action:
    """One of the actions that both games have. `retreat` says what a retreat would bring."""
    if action <= ATTACK:
        odds = attacker_odds(combat, tables, Strength(), Strength())
        kind = ("press", "retreat", "attack")[action]
        details = (f"fight another round, with odds of {odds:.0%}", retreat, "no more priests heal this round")
        return Action(action, kind, kind, detail=details[action])
    if action < MEND:
        number = hero(Piece.PRIEST, action - HEAL + 1)
        priest = troop_data(combat, tables, combat.side, number, combat.armies[combat.side].counts[number])
        detail = f"rolls {priest.level}d{HEALING_DIE} to remove wounds, in place of its {dice_text(priest.dice)} attack"
        return Action(action, "heal", f"heal with {priest.name}", priest=priest, detail=detail)
    kind, first = ("mend", MEND) if action < HIT else ("hit", HIT)
    return troop_action(combat, tables, action, kind, action - first)
