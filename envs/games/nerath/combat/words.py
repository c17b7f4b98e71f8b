"""A battle as data and as text."""

from collections.abc import Sequence

from meeplegym.envs.games.nerath.combat.state import (
    ATTACK,
    ATTACKER,
    HEAL,
    HIT,
    MEND,
    Combat,
    CombatTables,
    Event,
    Phase,
    Result,
    Volley,
    figures,
    first_strikers,
)
from meeplegym.envs.games.nerath.figures import DIE_SIDES, TO_HIT, Piece, spoken
from meeplegym.envs.games.nerath.house_rules import HouseRules
from meeplegym.envs.games.nerath.troops import ALL_TROOPS, GONE, TROOP_NAMES, Army, hero, listed
from meeplegym.envs.kit import Action, Data

_PROMPTS = {
    Phase.DECLARE: "Have a priest heal this round, or let the rest attack.",
    Phase.MEND: "Choose a fighter to heal. Successes left: {mends}.",
    Phase.STRIKE: "Choose a guardian to hit. Rolls left: {rolls}.",
    Phase.CASUALTIES: "Choose who takes a hit. Hits left: {hits}.",
    Phase.DROWN: "Too few warships are left: choose a hero who drowns.",
    Phase.PRESS: "Press on for another round, or retreat.",
}
_ENDINGS = {Result.WON: "wins the battle", Result.LOST: "is defeated", Result.RETREATED: "retreats"}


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


def battle_data(combat: Combat) -> Data:
    rolls = [TO_HIT + armor for armor, count in enumerate(combat.rolls) for _ in range(count)]
    pending = {"hits": combat.hits[combat.side], "mends": combat.mends[combat.side]}
    prompt = _PROMPTS.get(combat.phase, "").format(rolls=", ".join(f"{roll}+" for roll in rolls), **pending)
    volley = Volley(combat.volley).name.lower() if Phase.READY < combat.phase < Phase.PRESS else None
    return Data(decision=Phase(combat.phase).name.lower() if prompt else None, prompt=prompt, volley=volley)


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


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def describe_event(kind: int, values: Sequence[int], sides: Sequence[str], guardians: Sequence[str] = ()) -> Data:
    event, (a, b, c, d, e) = Event(kind), values

    def told(text: str, **details: object) -> Data:
        return Data(kind=event.name.lower(), text=text[0].upper() + text[1:], **details)

    if event == Event.TRAPS:
        return told(f"{counted(a, 'trap')}, {b} disarmed: {counted(c, 'hit')}.", traps=a, disarmed=b, hits=c)
    if event == Event.PIERCE:
        return told(f"Of those, {a} at {b}+.", hits=a, needed=b)
    if event == Event.WARD:
        return told(f"A ward stops {counted(a, 'hit')}.", hits=a)
    if event == Event.STRIKE:
        fate = f"is down to {b} {'die' if b == 1 else 'dice'}" if b else "is slain"
        return told(f"{spoken(guardians[a])} {fate}.", guardian=guardians[a], dice_left=b)
    if event == Event.END:
        return told(f"{sides[ATTACKER]} {_ENDINGS[Result(a)]}.", result=Result(a).name.lower())
    if event == Event.ROLL:
        volley, side = divmod(a, 2)
        text = "First Strike: " * (volley == Volley.FIRST_STRIKE) + f"{sides[side]} rolls {b}d{c}, {d} at {e}+."
        return told(text, side=side, volley=Volley(volley).name.lower(), count=b, die=c, hits=d, needed=e)
    if event == Event.DECLARE:
        return told(f"{sides[a]}'s priest L{b} will heal.", side=a, level=b)
    if event == Event.HEAL:
        return told(f"{sides[a]} rolls {b}d8 to heal, {c} at 6+.", side=a, count=b, successes=c)
    if event == Event.WIPED_OUT:
        return told(f"{sides[a]} loses everything.", side=a)
    fallen = "is silenced" if ALL_TROOPS[b].piece == Piece.CASTLE else "is killed"
    fate = {Event.MEND: "loses a wound", Event.DROWN: "drowns"}.get(event, fallen if c == GONE else "is wounded")
    return told(f"{sides[a]}'s {TROOP_NAMES[b]} {fate}.", side=a, troop=TROOP_NAMES[b])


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
