"""A battle as data, and its actions' names."""

from meeplegym.envs.games.nerath.combat.actions import ATTACK, HEAL, HIT, MEND
from meeplegym.envs.games.nerath.combat.state import Combat, Phase, Volley, figures, first_strikers
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, CombatTables
from meeplegym.envs.games.nerath.tables.figures import DIE_SIDES, TO_HIT, Piece
from meeplegym.envs.games.nerath.tables.troops import ALL_TROOPS, Army, hero, listed
from meeplegym.envs.kit import Action, Data

_PROMPTS = {
    Phase.DECLARE: "Have a priest heal this round, or let the rest attack.",
    Phase.MEND: "Choose a fighter to heal. Successes left: {mends}.",
    Phase.STRIKE: "Choose a guardian to hit. Rolls left: {rolls}.",
    Phase.CASUALTIES: "Choose who takes a hit. Hits left: {hits}.",
    Phase.DROWN: "Too few warships are left: choose a hero who drowns.",
    Phase.PRESS: "Press on for another round, or retreat.",
}


def troop_data(combat: Combat, tables: CombatTables, side: int, number: int, count: int) -> Data:
    troop, figure = ALL_TROOPS[number], figures(combat, tables, side).troops[number]
    dice = [DIE_SIDES[figure.die]] * figure.dice + [6] * figure.extra_d6
    return Data(
        name=troop.name,
        piece=troop.piece.name.lower(),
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
    pending = {"hits": combat.hits[combat.side], "mends": combat.mends[combat.side]}
    prompt = _PROMPTS.get(combat.phase, "").format(
        rolls=", ".join(f"{roll}+" for roll in rolls_in_hand(combat)), **pending
    )
    volley = Volley(combat.volley).name.lower() if Phase.READY < combat.phase < Phase.PRESS else None
    return Data(decision=Phase(combat.phase).name.lower() if prompt else None, prompt=prompt, volley=volley)


def troop_action(combat: Combat, tables: CombatTables, action: int, kind: str, number: int) -> Action:
    count = combat.armies[combat.side].counts[number]
    target = troop_data(combat, tables, combat.side, number, count)
    return Action(action, kind, f"{kind} {target.name}", target=target)


def describe_action(combat: Combat, tables: CombatTables, action: int) -> Action:
    """One of the actions that both games have."""
    if action <= ATTACK:
        kind = ("press", "retreat", "attack")[action]
        return Action(action, kind, kind)
    if action < MEND:
        priest = troop_action(combat, tables, action, "heal", hero(Piece.PRIEST, action - HEAL + 1)).target
        return Action(action, "heal", f"heal with {priest.name}", priest=priest)
    kind, first = ("mend", MEND) if action < HIT else ("hit", HIT)
    return troop_action(combat, tables, action, kind, action - first)
