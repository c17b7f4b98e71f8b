"""A campaign and its rules in words."""

from meeplegym.envs.games.nerath.combat import text as combat_text
from meeplegym.envs.games.nerath.combat.text import side_lines, troop_lines
from meeplegym.envs.games.nerath.delve.parameters import Parameters
from meeplegym.envs.games.nerath.tables.figures import TreasureRow, guardian_rows, spoken, treasure_rows
from meeplegym.envs.kit import Data

_EFFECTS = {
    "gold": "{amount} gold at once",
    "income": "{amount} more gold each round",
    "wand": "{amount}d8 more in each First Strike",
    "ward": "stops {amount} hit in each battle",
    "first_strike": "{hero}s have First Strike",
    "hero": "a free {hero}, if there is room",
    "scouting": "all guardians lie face up",
}


def effect_text(row: TreasureRow) -> str:
    return _EFFECTS[row.effect].format(**row.model_dump())


def guardian_traits(one: Data) -> str:
    traits = [f"{one.dice}d{one.die}", f"hit on {one.armor}+", "First Strike" * one.first_strike]
    return ", ".join(filter(None, [*traits, f"{one.gold} gold" * (one.gold > 0)]))


def _guardian_text(one: Data) -> str:
    return one.name if one.face_down else f"{spoken(one.name)} ({guardian_traits(one) if one.dice else 'slain'})"


def campaign_text(data: Data) -> str:
    lines = ["A single fight."]
    if not data.single_fight:
        lines = [
            "Round {round} of {rounds}. Points: {points} of {target}. Gold: {gold}, income {income}.".format(**data)
        ]
        for dungeon in data.dungeons:
            inside = ", ".join(map(_guardian_text, dungeon.guardians)) or "your party is inside"
            lines.append(f"Dungeon {dungeon.number}{' (visited)' * dungeon.visited}: {inside}.")
        lines += [f"Treasure: {one.count} x {spoken(one.name)}, {one.effect}." for one in data.treasures]
        lines += troop_lines("Ready heroes", data.ready)
    if data.spent:
        lines += troop_lines("Heroes back from a delve", data.spent)
    if data.dungeon:
        lines += side_lines("The party", data.party)
    if data.guards:
        lines += ["Guardians:", *(f"  {one.number}: {_guardian_text(one)}" for one in data.guards)]
    if data.wards and data.guards:
        lines.append(f"Unused wards: {data.wards}.")
    prompt = f"{spoken(data.volley).capitalize()} volley. {data.prompt}" if data.volley else data.prompt
    return "\n".join([*lines, f"You have {data.result}." if data.result else prompt])


def rules_text(given: Parameters) -> str:
    rules, campaign = given.in_force(), given.party is None
    cancelled = "a trap's hit" if rules.disarm_cancels == "hits" else "a trap before it is rolled"
    sentences = [
        (not campaign, "Your party attacks one dungeon, and you win by slaying all its guardians."),
        (
            campaign,
            f"Gather {rules.target} points of treasure in {rules.rounds} rounds. In each round, recruit heroes, "
            "then send parties into dungeons: each hero and each dungeon once at most. Resting ends the round and "
            f"pays {rules.income} gold.",
        ),
        (campaign and rules.swaps, "Before all else you may swap fighters for rogues, and wizards for priests."),
        (True, "Guardians turn face up when you enter, and their dice are their hit points."),
        (True, "Some are hit only on 7+ or 8+. You share your hits among them."),
        (rules.traps, "First, a d8 is rolled for each guardian, and each 6 or more is a trap's hit."),
        (
            rules.traps and rules.rogues and rules.disarm_traps,
            f"Your highest rogue rolls a d10 for each level, and each 6 or more cancels {cancelled}.",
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
            "After a win, each survivor gains a level if the guardians plus their gold come to more than its level.",
        ),
    ]
    parts = [" ".join(sentence for applies, sentence in sentences if applies), combat_text.rules_text(rules)]
    guardians = (f"{row.copies} x {_guardian_text(Data(row, face_down=False))}" for row in guardian_rows())
    treasures = (
        f"{row.copies} x {spoken(row.name)} (worth {row.points}: {effect_text(row)})" for row in treasure_rows()
    )
    parts.append(f"The guardians: {'; '.join(guardians)}.")
    return "\n\n".join(parts + [f"The treasures: {'; '.join(treasures)}."] * campaign)
