"""A campaign as data, and its actions' names."""

from collections.abc import Sequence

from meeplegym.envs.games.nerath.combat import view as combat_view
from meeplegym.envs.games.nerath.combat.actions import STRIKE
from meeplegym.envs.games.nerath.combat.estimates import Strength, measure
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, FACE_DOWN, NO_GUARDIAN
from meeplegym.envs.games.nerath.combat.text import troop_traits
from meeplegym.envs.games.nerath.combat.view import army_data, battle_data, rolls_in_hand, side_data, troop_data
from meeplegym.envs.games.nerath.delve.actions import ACTIONS
from meeplegym.envs.games.nerath.delve.estimates import dungeon_odds, party_odds
from meeplegym.envs.games.nerath.delve.state import Stage, State
from meeplegym.envs.games.nerath.delve.tables import Tables
from meeplegym.envs.games.nerath.delve.text import effect_text, guardian_traits, guardians_text
from meeplegym.envs.games.nerath.tables.content import TREASURES
from meeplegym.envs.games.nerath.tables.figures import DIE_SIDES, TO_HIT
from meeplegym.envs.games.nerath.tables.troops import FRESH, hero
from meeplegym.envs.kit import Action, Data, pack_of, spoken

_PROMPTS = {
    Stage.SWAP: "Swap heroes now if you wish. Then recruit, choose a dungeon, or rest.",
    Stage.CAMP: "Recruit (before the round's first delve), choose a dungeon, or rest.",
    Stage.PARTY: "Choose the party for dungeon {dungeon}, and enter.",
}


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
    ready = Strength()
    measure(ready, state.ready, state.combat, tables.combat, ATTACKER)
    odds = round(dungeon_odds(state, tables, ready, number), 2) if guardians else None
    return Data(number=number + 1, visited=state.visited[number], guardians=guardians, odds=odds)


def guard_data(state: State, tables: Tables, names: Sequence[str], slot: int) -> Data:
    guard = state.combat.guards[slot]
    return Data(number=slot + 1, **guardian_data(tables, names, guard.kind, guard.dice))


def campaign_data(state: State, tables: Tables, names: Sequence[str]) -> Data:
    combat = state.combat
    data, chosen = battle_data(combat), state.dungeon + 1 if Stage.PARTY <= state.stage <= Stage.SEARCH else None
    if state.stage in _PROMPTS:
        data.update(decision=Stage(state.stage).name.lower(), prompt=_PROMPTS[state.stage].format(dungeon=chosen))
    treasures = [
        Data(name=row.name, count=count, points=row.points, effect=effect_text(row))
        for row, count in zip(pack_of(tables)[TREASURES].values(), state.treasures, strict=False)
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
        ready=army_data(state.ready, combat, tables.combat),
        spent=army_data(state.spent, combat, tables.combat),
        dungeons=[dungeon_data(state, tables, names, number) for number in range(tables.dungeons)],
        dungeon=chosen,
        party=side_data(combat, tables.combat, ATTACKER),
        odds=round(party_odds(state, tables, Strength()), 2) if chosen else None,
        guards=[guard_data(state, tables, names, slot) for slot, guard in enumerate(combat.guards) if guard.kind],
        rolls=rolls_in_hand(combat),
        wands=combat.boons.wands,
        wards=combat.boons.wards - combat.wards_used,
        treasures=treasures,
        result=("won" if state.points >= tables.target else "lost") if state.stage == Stage.DONE else None,
    )
    return data


def _detail(state: State, tables: Tables, kind: str, index: int, facts: Data) -> str:
    if kind == "strike":
        guard, roll = facts.target, min(roll for roll in rolls_in_hand(state.combat) if roll >= facts.target.armor)
        return f"spends a {roll}+ and {'takes a die from' if guard.dice > 1 else 'slays'} it: {guardian_traits(guard)}"
    if kind == "delve":
        return f"{guardians_text(facts.dungeon)}; odds {facts.dungeon.odds:.0%} with all who are ready"
    if kind in ("send", "recruit"):
        return f"{facts.troop.worth} gold: " * (kind == "recruit") + troop_traits(facts.troop)
    if kind == "swap":
        return "free, and keeps the level"
    if kind == "rest":
        income = f"all heroes are ready again, and you gain {tables.income + state.extra_income} gold"
        return "ends the campaign, which you lose" if state.round == tables.rounds else f"ends the round: {income}"
    party = Strength()
    if kind == "send_all":
        measure(party, state.ready, state.combat, tables.combat, ATTACKER)
    joining = "every ready hero joins and " * (kind == "send_all")
    return f"{joining}the party enters, with odds of {party_odds(state, tables, party):.0%}"


def describe_action(state: State, tables: Tables, names: Sequence[str], action: int) -> Action:
    if action < STRIKE:
        retreat = "ends in a loss" if tables.single_fight else "the survivors return, with the gold of the slain"
        return combat_view.describe_action(state.combat, tables.combat, action, retreat)
    kind, index = ACTIONS.split(action)
    name, facts = f"{kind} {ACTIONS[kind].labels[index]}" if ACTIONS[kind].labels else spoken(kind), Data()
    if kind == "strike":
        facts["target"] = guard_data(state, tables, names, index)
        name += f" {spoken(facts.target.name)}"
    elif kind == "delve":
        facts["dungeon"] = dungeon_data(state, tables, names, index)
    elif kind in ("send", "recruit"):
        troop = FRESH + index if kind == "send" else hero(index, 1)
        facts["troop"] = troop_data(state.combat, tables.combat, ATTACKER, troop, 1)
    return Action(action, kind, name, **facts, detail=_detail(state, tables, kind, index, facts))
