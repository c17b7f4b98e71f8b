"""A campaign and its rules in words."""

from meeplegym.envs.games.nerath.combat import text as combat_text
from meeplegym.envs.games.nerath.combat.text import prompt_line, side_lines, troop_lines
from meeplegym.envs.games.nerath.delve.parameters import Parameters
from meeplegym.envs.games.nerath.delve.tables import REALM_GOLD
from meeplegym.envs.games.nerath.parameters.notation import army_text
from meeplegym.envs.games.nerath.tables.content import GUARDIANS, TREASURES
from meeplegym.envs.games.nerath.tables.figures import TreasureRow
from meeplegym.envs.games.nerath.tables.troops import listed
from meeplegym.envs.kit import Data, counted, spoken

_EFFECTS = {
    "gold": "{amount} gold at once",
    "income": "{amount} more gold each round",
    "wand": "{amount}d8 more in each First Strike",
    "ward": "a ward that stops {hits} in each battle",
    "first_strike": "{hero}s have First Strike",
    "hero": "{heroes}, if there is room",
    "scouting": "all guardians lie face up",
}
_TREASURES = (
    "A treasure is drawn at random from those that you do not hold, and played at once. A lasting effect is for the "
    "whole game, and a ward stops the first hits unasked. The treasures:"
)


def effect_text(row: TreasureRow) -> str:
    heroes = f"a free {row.hero}" if row.amount == 1 else f"{row.amount} free {row.hero}s"
    return _EFFECTS[row.effect].format(hits=counted(row.amount, "hit"), heroes=heroes, **row.model_dump())


def guardian_traits(one: Data) -> str:
    traits = [f"{one.dice}d{one.die}", f"hit on {one.armor}+", "First Strike" * one.first_strike]
    return ", ".join(filter(None, [*traits, f"{one.gold} gold" * (one.gold > 0)]))


def _guardian_text(one: Data) -> str:
    return one.name if one.face_down else f"{spoken(one.name)} ({guardian_traits(one) if one.dice else 'slain'})"


def guardians_text(dungeon: Data) -> str:
    return ", ".join(map(_guardian_text, dungeon.guardians))


def _camp_lines(data: Data) -> list[str]:
    lines = ["Round {round} of {rounds}. Points: {points} of {target}. Gold: {gold}, income {income}.".format(**data)]
    for dungeon in data.dungeons:
        inside = guardians_text(dungeon) or "your party is inside"
        odds = f" Odds for those who are ready: {dungeon.odds:.0%}." if data.ready and not dungeon.visited else ""
        lines.append(
            f"Dungeon {dungeon.number}{' (already attacked in this round)' * dungeon.visited}: {inside}.{odds}"
        )
    for one in data.treasures:
        lines.append(f"Treasure: {one.count} x {spoken(one.name)} ({counted(one.points, 'point')}; {one.effect}).")
    lines += troop_lines("Ready heroes", data.ready)
    return lines + troop_lines("Heroes back from a delve", data.spent) * bool(data.spent)


def campaign_text(data: Data) -> str:
    lines = ["A single fight."] if data.single_fight else _camp_lines(data)
    if data.single_fight and data.spent:
        lines += troop_lines("Survivors", data.spent)
    if data.dungeon:
        lines += side_lines("The party", data.party)
        lines += [f"  Wands add {data.wands}d8 to First Strike."] * (data.wands > 0)
        lines += [f"  Unused wards: {data.wards}."] * (data.wards > 0)
        lines += [f"  Its odds: {data.odds:.0%}."] * bool(data.party.troops)
    if data.guards:
        lines += ["Guardians:", *(f"  {one.number}: {_guardian_text(one)}" for one in data.guards)]
    return "\n".join([*lines, f"You have {data.result}." if data.result else prompt_line(data)])


def rules_text(given: Parameters) -> str:
    rules, campaign = given.in_force(), given.party is None
    cancelled = "a trap's hit" if rules.disarm_cancels == "hits" else "a trap before it is rolled"
    gold = f"{min(REALM_GOLD)} to {max(REALM_GOLD)}" if rules.gold is None else rules.gold
    swaps = ["fighters for rogues"] * rules.rogues + ["wizards for priests"] * rules.priests
    sentences = [
        (not campaign, "Your party attacks one dungeon. You win by slaying all its guardians, and a retreat loses."),
        (
            campaign,
            f"Gather {rules.target} points of treasure in a campaign of {counted(rules.rounds, 'round')}. You win at "
            "once on reaching them, and lose if the last round ends first. You start with "
            f"{army_text(listed(rules.starting_heroes()), rules.content) or 'no heroes'} and {gold} gold. In each "
            f"round, recruit level 1 heroes, and then delve: attack one of {counted(rules.dungeons, 'dungeon')} with "
            "a party of ready heroes, and repeat as you wish, with each hero and each dungeon once at most. "
            "You choose the dungeon, send heroes to the party one by one or all together, and enter as the attacker. "
            "A hero that is back from a delve, or comes with a treasure, is ready again in the next round. "
            f"Resting ends the round and pays your income of {rules.income} gold; you rest unasked when nothing "
            "else is left to do. Each dungeon starts with one face-down guardian, a random token that is not face up "
            "elsewhere. Rumours turn "
            f"{min(rules.rumours, rules.dungeons)} of them face up at the start.",
        ),
        (campaign and rules.swaps and bool(swaps), f"Before all else you may swap {', and '.join(swaps)}."),
        (True, "Guardians turn face up when you enter, and their dice are their hit points: each hit takes one."),
        (
            True,
            'They roll the dice that they have left, and hit on 6 or more. "Hit on 7+" means that it takes a roll '
            'of 7 or more to hit that guardian. You share your rolls among those that they can hit: to "strike" a '
            'guardian spends the lowest roll left that can. "Rolls left" gives each as the highest such figure that it '
            "reaches, of those that matter here. Strikes that leave no real choice are made for you.",
        ),
        (rules.traps, "First, a d8 is rolled for each guardian, and each 6 or more is a trap's hit."),
        (
            rules.traps and rules.rogues and rules.disarm_traps,
            f"Your highest rogue rolls a d10 for each level, and each 6 or more disarms {cancelled}.",
        ),
        (
            campaign,
            "The slain pay their gold if a hero survives. After a retreat or defeat they stay dead, and the others "
            "regain their dice. A win gives a treasure, and two face-down guardians move in.",
        ),
        (
            campaign and rules.rogues and rules.open_locks,
            "Your highest surviving rogue then rolls a d6 for each level, and any 6 finds a second treasure.",
        ),
        (
            campaign and rules.levels,
            "After a win, each survivor gains a level if the number of guardians slain in that delve, plus their gold, "
            "is above its level.",
        ),
    ]
    parts = [
        " ".join(sentence for applies, sentence in sentences if applies),
        combat_text.rules_text(rules, "In a dungeon"),
    ]
    guardians = (
        f"{row.copies} x {_guardian_text(Data(row, face_down=False))}"
        for row in rules.content[GUARDIANS].values()
        if row.copies
    )
    treasures = (
        f"{row.copies} x {spoken(row.name)} ({counted(row.points, 'point')}; {effect_text(row)})"
        for row in rules.content[TREASURES].values()
        if row.copies
    )
    parts.append(f"The guardians: {'; '.join(guardians)}.")
    return "\n\n".join(parts + [f"{_TREASURES} {'; '.join(treasures)}."] * campaign)
