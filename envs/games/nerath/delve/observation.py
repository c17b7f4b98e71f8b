"""What the player of a campaign sees."""

from typing import Annotated

from meeplegym.envs.games.nerath.combat.estimates import Strength, add_troops, entry_odds
from meeplegym.envs.games.nerath.combat.observation import (
    Battle,
    SideFeatures,
    Totals,
    observe_battle,
    observe_side,
    observe_totals,
)
from meeplegym.envs.games.nerath.combat.state import Phase, figures, first_strikers
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, FACE_DOWN, Threat, TroopFeatures
from meeplegym.envs.games.nerath.delve.estimates import party_odds, sum_threats
from meeplegym.envs.games.nerath.delve.state import Stage, State
from meeplegym.envs.games.nerath.delve.tables import TREASURES_SEEN, UNSEEN, Tables
from meeplegym.envs.games.nerath.tables.figures import ARMORS, DUNGEONS, MOST_GUARDS, Piece
from meeplegym.envs.games.nerath.tables.troops import FRESH, HERO_TROOPS, highest_rogue, unwounded_of
from meeplegym.envs.kit import Array, Float32, Record, members, part, ratio, rule, scratch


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
    held: Annotated[Array[Float32], TREASURES_SEEN]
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
def _observe_company(state: State, tables: Tables, ready: Strength, seen: Observation) -> None:
    """The heroes outside the party. Fills in the strength of those who are ready."""
    troops, spent = figures(state.combat, tables.combat, ATTACKER).troops, scratch(Strength)
    first = first_strikers(state.combat, tables.combat, ATTACKER)
    for number in members(state.ready.present | state.spent.present):
        row, troop = seen.roster[number - FRESH], troops[number]
        rested, back = state.ready.counts[number], state.spent.counts[number]
        add_troops(ready, troop, rested, first >> number & 1)
        add_troops(spent, troop, back, first >> number & 1)
        row.ready, row.spent = tables.combat.count_features[rested], tables.combat.count_features[back]
        row.health, row.fire, row.worth = troop.features.health, troop.features.fire, troop.features.worth
    observe_totals(ready, seen.company.ready)
    if state.spent.present != 0:
        observe_totals(spent, seen.company.spent)
    seen.company.ready_fighters = ratio(unwounded_of(state.ready, Piece.FIGHTER), 8)
    seen.company.ready_rogues = ratio(unwounded_of(state.ready, Piece.ROGUE), 8)
    seen.company.ready_priests = ratio(unwounded_of(state.ready, Piece.PRIEST), 8)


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
def _observe_guardians(dungeon: Array[int], threat: Threat, row: DungeonFeatures) -> None:
    face_down = 0
    for kind in dungeon:
        face_down += kind == FACE_DOWN
    for armor in range(ARMORS):
        row.dice[armor] = ratio(threat.dice[armor], 16)
    row.monsters, row.face_down = threat.monsters / MOST_GUARDS, face_down / MOST_GUARDS
    row.fire, row.first_fire, row.gold = ratio(threat.fire, 4), ratio(threat.first_fire, 4), ratio(threat.gold, 8)


@rule
def _same_guardians(one: Array[int], other: Array[int]) -> bool:
    differences = 0
    for slot, kind in enumerate(one):
        differences |= kind ^ other[slot]
    return differences == 0


@rule
def _observe_dungeons(state: State, tables: Tables, ready: Strength, seen: Observation) -> None:
    """Neighbours often hold the same face-down guardians, and then share the costly estimate."""
    threat, odds, estimated, best = scratch(Threat), 0.0, False, 0.0
    chosen = state.dungeon if Stage.PARTY <= state.stage <= Stage.FIGHT else DUNGEONS
    for number in range(tables.dungeons):
        dungeon, row, is_open = state.dungeons[number], seen.dungeons[number], not state.visited[number]
        if number == 0 or not _same_guardians(dungeon, state.dungeons[number - 1]):
            sum_threats(threat, dungeon, tables)
            estimated = ready.pieces == 0
        _observe_guardians(dungeon, threat, row)
        row.open, row.chosen = is_open, number == chosen
        if is_open | ((number == chosen) & (state.stage == Stage.PARTY)):
            if not estimated:
                odds, estimated = entry_odds(ready, threat, state.combat, tables.combat), True
            row.odds, best = odds, max(best, odds * is_open)
    seen.campaign.best_other_odds = best


@rule
def observe(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    combat, campaign = state.combat, seen.campaign
    party, ready = scratch(Strength), scratch(Strength)
    has_party = combat.armies[ATTACKER].present != 0 or combat.phase != Phase.READY
    observe_battle(combat, party_odds(state, tables, party) if has_party else 0.0, seen.battle)
    if has_party:
        observe_side(combat, tables.combat, ATTACKER, party, seen.party, seen.own)
        campaign.party_rogue = highest_rogue(combat.armies[ATTACKER]) / 4
    _observe_company(state, tables, ready, seen)
    _observe_dungeons(state, tables, ready, seen)
    if combat.phase != Phase.READY:
        _observe_guards(state, tables, seen)
    campaign.may_swap, campaign.in_camp = state.stage == Stage.SWAP, Stage.SWAP <= state.stage <= Stage.CAMP
    campaign.choosing_party, campaign.single_fight = state.stage == Stage.PARTY, tables.single_fight
    rounds, needed = tables.rounds - state.round + 1, tables.target - state.points
    campaign.rounds_left, campaign.points_needed = rounds / (rounds + 4), max(needed, 0) / (abs(needed) + 8)
    campaign.points_per_round = ratio(needed / rounds, 8)
    campaign.gold, campaign.income = state.gold / (state.gold + 8), ratio(tables.income + state.extra_income, 16)
    for kind, count in enumerate(part(state.treasures, 0, tables.treasure_kinds)):
        if count > 0 and tables.treasures[kind].place != UNSEEN:
            seen.treasures.held[tables.treasures[kind].place] = count / tables.treasures[kind].copies
    seen.treasures.wands = ratio(combat.boons.wands, 4)
    seen.treasures.wards_left = ratio(combat.boons.wards - combat.wards_used, 4)
