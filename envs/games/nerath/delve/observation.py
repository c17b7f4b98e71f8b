"""What the player of a campaign sees."""

from typing import Annotated

from meeplegym.envs.games.nerath.combat.estimates import Strength, entry_odds, measure
from meeplegym.envs.games.nerath.combat.observation import (
    Battle,
    SideFeatures,
    Totals,
    observe_battle,
    observe_side,
    observe_totals,
)
from meeplegym.envs.games.nerath.combat.state import figures
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, FACE_DOWN, Threat, TroopFeatures
from meeplegym.envs.games.nerath.delve.estimates import add_threats, party_odds
from meeplegym.envs.games.nerath.delve.parameters import DUNGEONS
from meeplegym.envs.games.nerath.delve.state import Stage, State
from meeplegym.envs.games.nerath.delve.tables import Tables
from meeplegym.envs.games.nerath.tables.figures import ARMORS, MOST_GUARDS, TREASURE_KINDS
from meeplegym.envs.games.nerath.tables.troops import (
    FIGHTERS,
    FRESH,
    HERO_TROOPS,
    PRIESTS,
    ROGUES,
    count_of,
    highest_rogue,
)
from meeplegym.envs.kit import Array, Float32, Record, members, ratio, rule, scratch


class RosterFeatures(Record):
    ready: Float32
    spent: Float32
    health: Float32
    fire: Float32
    worth: Float32


class GuardFeatures(Record):
    dice: Float32
    hit_chance: Float32
    armor: Float32
    first_strike: Float32
    gold: Float32
    slain: Float32


class DungeonFeatures(Record):
    open: Float32
    chosen: Float32
    monsters: Float32
    face_down: Float32
    dice: Annotated[Array[Float32], ARMORS]
    fire: Float32
    first_fire: Float32
    gold: Float32
    odds: Float32


class CampaignFeatures(Record):
    may_swap: Float32
    in_camp: Float32
    choosing_party: Float32
    single_fight: Float32
    rounds_left: Float32
    points_needed: Float32
    points_per_round: Float32
    gold: Float32
    income: Float32
    best_other_odds: Float32
    party_rogue: Float32
    rolls: Annotated[Array[Float32], ARMORS]


class CompanyFeatures(Record):
    ready: Totals
    spent: Totals
    ready_fighters: Float32
    ready_rogues: Float32
    ready_priests: Float32


class TreasureFeatures(Record):
    held: Annotated[Array[Float32], TREASURE_KINDS]
    wands: Float32
    wards_left: Float32


class Observation(Record):
    party: Annotated[Array[TroopFeatures], HERO_TROOPS, "The party: a row for each troop, zero if it has none."]
    roster: Annotated[Array[RosterFeatures], HERO_TROOPS - FRESH, "The other heroes, by type and level."]
    guardians: Annotated[Array[GuardFeatures], MOST_GUARDS, "The guardians in the battle."]
    dungeons: Annotated[
        Array[DungeonFeatures], DUNGEONS, "Their guardians (face down, an average one), and all ready heroes' odds."
    ]
    own: Annotated[SideFeatures, "The party's totals, the hits to take, and its healing."]
    battle: Battle
    campaign: Annotated[CampaignFeatures, "The stage, time, points and gold, and your hits by the armor they pierce."]
    company: Annotated[CompanyFeatures, "Totals of the heroes outside the party."]
    treasures: Annotated[TreasureFeatures, "The share of each treasure's copies that you hold."]


@rule
def _observe_roster(state: State, tables: Tables, seen: Observation) -> None:
    troops = figures(state.combat, tables.combat, ATTACKER).troops
    for troop in members(state.ready.present | state.spent.present):
        row, features = seen.roster[troop - FRESH], troops[troop].features
        row.ready = state.ready.counts[troop] / (state.ready.counts[troop] + 3)
        row.spent = state.spent.counts[troop] / (state.spent.counts[troop] + 3)
        row.health, row.fire, row.worth = features.health, features.fire, features.worth
    seen.company.ready_fighters = ratio(count_of(state.ready, FIGHTERS), 8)
    seen.company.ready_rogues = ratio(count_of(state.ready, ROGUES), 8)
    seen.company.ready_priests = ratio(count_of(state.ready, PRIESTS), 8)


@rule
def _observe_guards(state: State, tables: Tables, seen: Observation) -> None:
    for slot, guard in enumerate(state.combat.guards):
        guardian, row = tables.combat.guardians[guard.kind], seen.guardians[slot]
        row.gold, row.slain = ratio(guardian.gold, 8), guardian.dice > 0 and guard.dice == 0
        if guard.dice > 0:
            row.dice, row.hit_chance = ratio(guard.dice, 12), guardian.hit_chance
            row.armor, row.first_strike = guardian.armor / 2, guardian.first_strike
    for armor, count in enumerate(state.combat.rolls):
        seen.campaign.rolls[armor] = ratio(count, 8)


@rule
def _observe_dungeon(state: State, tables: Tables, number: int, ready: Strength, row: DungeonFeatures) -> None:
    threat = scratch(Threat)
    add_threats(threat, state.dungeons[number], tables)
    row.open = not state.visited[number]
    row.chosen = number == state.dungeon and Stage.PARTY <= state.stage <= Stage.FIGHT
    for kind in state.dungeons[number]:
        row.face_down += (kind == FACE_DOWN) / MOST_GUARDS
    for armor in range(ARMORS):
        row.dice[armor] = ratio(threat.dice[armor], 16)
    row.monsters, row.gold = threat.monsters / MOST_GUARDS, ratio(threat.gold, 8)
    row.fire, row.first_fire = ratio(threat.fire, 4), ratio(threat.first_fire, 4)
    if row.open > 0 or (row.chosen > 0 and state.stage == Stage.PARTY):
        row.odds = entry_odds(ready, threat, state.combat, tables.combat)


@rule
def observe(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    combat, campaign = state.combat, seen.campaign
    party, ready, spent = scratch(Strength), scratch(Strength), scratch(Strength)
    observe_battle(combat, party_odds(state, tables, party), seen.battle)
    observe_side(combat, tables.combat, ATTACKER, party, seen.party, seen.own)
    measure(ready, state.ready, combat, tables.combat, ATTACKER)
    measure(spent, state.spent, combat, tables.combat, ATTACKER)
    observe_totals(ready, seen.company.ready)
    observe_totals(spent, seen.company.spent)
    _observe_roster(state, tables, seen)
    _observe_guards(state, tables, seen)
    for number in range(tables.dungeons):
        row = seen.dungeons[number]
        _observe_dungeon(state, tables, number, ready, row)
        campaign.best_other_odds = max(campaign.best_other_odds, row.odds * row.open)
    campaign.may_swap, campaign.in_camp = state.stage == Stage.SWAP, Stage.SWAP <= state.stage <= Stage.CAMP
    campaign.choosing_party, campaign.single_fight = state.stage == Stage.PARTY, tables.single_fight
    rounds, needed = tables.rounds - state.round + 1, tables.target - state.points
    campaign.rounds_left, campaign.points_needed = rounds / (rounds + 4), max(needed, 0) / (abs(needed) + 8)
    campaign.points_per_round = ratio(needed / rounds, 8)
    campaign.gold, campaign.income = state.gold / (state.gold + 8), ratio(tables.income + state.extra_income, 16)
    campaign.party_rogue = highest_rogue(combat.armies[ATTACKER]) / 4
    for kind, count in enumerate(state.treasures):
        if count > 0:
            seen.treasures.held[kind] = count / tables.treasures[kind].copies
    seen.treasures.wands = ratio(combat.boons.wands, 4)
    seen.treasures.wards_left = ratio(combat.boons.wards - combat.wards_used, 4)
