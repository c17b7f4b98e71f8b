"""A campaign as data and as text."""

from collections.abc import Sequence

from meeplegym.envs.games.nerath.combat import words as battle
from meeplegym.envs.games.nerath.combat.state import ATTACKER, FACE_DOWN, NO_GUARDIAN
from meeplegym.envs.games.nerath.combat.words import counted
from meeplegym.envs.games.nerath.delve.rules import NerathDelveRules
from meeplegym.envs.games.nerath.delve.state import Event, Stage, State, Tables
from meeplegym.envs.games.nerath.figures import (
    DIE_SIDES,
    TO_HIT,
    Piece,
    TreasureRow,
    guardian_rows,
    spoken,
    treasure_rows,
)
from meeplegym.envs.kit import Data

_SIDES = ("the party", "the dungeon")
_PROMPTS = {
    Stage.SWAP: "Swap heroes now if you wish. Then recruit, choose a dungeon, or rest.",
    Stage.CAMP: "Recruit (before the round's first delve), choose a dungeon, or rest.",
    Stage.PARTY: "Choose the party for dungeon {dungeon}, and enter.",
}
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


def guardian_data(tables: Tables, names: Sequence[str], kind: int, dice: int | None = None) -> Data:
    if kind == FACE_DOWN:
        return Data(name=names[kind], face_down=True)
    one = tables.combat.guardians[kind]
    return Data(
        name=names[kind],
        face_down=False,
        dice=one.dice if dice is None else dice,
        full_dice=one.dice,
        die=DIE_SIDES[one.die],
        armor=TO_HIT + one.armor,
        first_strike=one.first_strike,
        gold=one.gold,
    )


def dungeon_data(state: State, tables: Tables, names: Sequence[str], number: int) -> Data:
    guardians = [guardian_data(tables, names, kind) for kind in state.dungeons[number] if kind != NO_GUARDIAN]
    return Data(number=number + 1, visited=state.visited[number], guardians=guardians)


def guard_data(state: State, tables: Tables, names: Sequence[str], slot: int) -> Data:
    guard = state.combat.guards[slot]
    return Data(number=slot + 1, **guardian_data(tables, names, guard.kind, guard.dice))


def campaign_data(state: State, tables: Tables, names: Sequence[str]) -> Data:
    combat = state.combat
    data, chosen = battle.battle_data(combat), state.dungeon + 1 if Stage.PARTY <= state.stage <= Stage.SEARCH else None
    if state.stage in _PROMPTS:
        data.update(decision=Stage(state.stage).name.lower(), prompt=_PROMPTS[state.stage].format(dungeon=chosen))
    treasures = [
        Data(name=row.name, count=count, points=row.points, effect=effect_text(row))
        for row, count in zip(treasure_rows(), state.treasures, strict=True)
        if count
    ]
    data.update(
        single_fight=tables.single_fight,
        round=state.round,
        rounds=tables.rounds,
        points=state.points,
        target=tables.target,
        gold=state.gold,
        income=tables.income + state.extra_income,
        ready=battle.army_data(state.ready, combat, tables.combat),
        spent=battle.army_data(state.spent, combat, tables.combat),
        dungeons=[dungeon_data(state, tables, names, number) for number in range(tables.dungeons)],
        dungeon=chosen,
        party=battle.side_data(combat, tables.combat, ATTACKER),
        guards=[guard_data(state, tables, names, slot) for slot, guard in enumerate(combat.guards) if guard.kind],
        rolls=[TO_HIT + armor for armor, count in enumerate(combat.rolls) for _ in range(count)],
        wands=combat.boons.wands,
        wards=combat.boons.wards - combat.wards_used,
        treasures=treasures,
        result=("won" if state.points >= tables.target else "lost") if state.stage == Stage.DONE else None,
    )
    return data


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
        lines += battle.troop_lines("Ready heroes", data.ready)
    if data.spent:
        lines += battle.troop_lines("Heroes back from a delve", data.spent)
    if data.dungeon:
        lines += battle.side_lines("The party", data.party)
    if data.guards:
        lines += ["Guardians:", *(f"  {one.number}: {_guardian_text(one)}" for one in data.guards)]
    if data.wards and data.guards:
        lines.append(f"Unused wards: {data.wards}.")
    prompt = f"{spoken(data.volley).capitalize()} volley. {data.prompt}" if data.volley else data.prompt
    return "\n".join([*lines, f"You have {data.result}." if data.result else prompt])


def describe_event(kind: int, values: Sequence[int], names: Sequence[str]) -> Data:
    if kind < Event.SWAP:
        return battle.describe_event(kind, values, _SIDES, names)
    event, (a, b, c, *_) = Event(kind), values

    def told(text: str, **details: object) -> Data:
        return Data(kind=event.name.lower(), text=text, **details)

    if event == Event.REVEAL:
        return told(f"Dungeon {a + 1} reveals: {spoken(names[b])}.", dungeon=a + 1, guardian=names[b])
    if event == Event.GOLD:
        return told(f"The slain yield {a} gold.", gold=a)
    if event == Event.SEARCH:
        return told(f"The rogue searches with {a}d6 and finds {'a' if b else 'no'} second treasure.", found=bool(b))
    if event == Event.ROUND:
        return told(f"Round {a} begins, with {b} more gold.", round=a, income=b)
    if event == Event.TREASURE:
        row = treasure_rows()[a]
        text = f"Treasure: {spoken(row.name)}, {counted(row.points, 'point')}; {effect_text(row)}."
        return told(text, treasure=row.name, points=row.points)
    piece = spoken(Piece(a).name)
    if event == Event.LEVEL:
        return told(f"Level {b} is reached by {counted(c, piece)}.", piece=piece, level=b, count=c)
    if event == Event.SWAP:
        return told(f"A {piece} is swapped for a {spoken(Piece(b).name)}.", piece=piece)
    return told(f"A {piece} is recruited.", piece=piece)


def rules_text(given: NerathDelveRules) -> str:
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
    parts = [" ".join(sentence for applies, sentence in sentences if applies), battle.rules_text(rules)]
    parts.append(
        "The guardians: " + "; ".join(f"{row[1]} x {row[0]} ({row[2]})" for row in guardian_summary()[1]) + "."
    )
    treasures = (f"{row[1]} x {row[0]} (worth {row[2]}: {row[3]})" for row in treasure_summary()[1])
    return "\n\n".join(parts + [f"The treasures: {'; '.join(treasures)}."] * campaign)


def guardian_summary() -> tuple[Sequence[str], list[Sequence[object]]]:
    return ("Guardian", "Tokens", "Figures"), [
        (spoken(row.name), row.copies, guardian_traits(Data(row.model_dump()))) for row in guardian_rows()
    ]


def treasure_summary() -> tuple[Sequence[str], list[Sequence[object]]]:
    return ("Treasure", "Cards", "Points", "Effect"), [
        (spoken(row.name), row.copies, row.points, effect_text(row)) for row in treasure_rows()
    ]
