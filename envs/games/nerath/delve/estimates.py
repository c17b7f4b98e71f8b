"""Estimates: a dungeon's danger, and the chance of reaching the target."""

from meeplegym.envs.games.nerath.combat.estimates import Strength, attacker_odds, entry_odds, measure, squash
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, NO_GUARDIAN, Threat
from meeplegym.envs.games.nerath.delve.state import Stage, State
from meeplegym.envs.games.nerath.delve.tables import Tables
from meeplegym.envs.games.nerath.tables.figures import ARMORS, MOST_GUARDS
from meeplegym.envs.kit import Array, copy_into, part, rule, scratch

# Rough figures, which put the estimate near the heuristic's results.
_TREASURE_POINTS = 1.7  # for a win, with the chance of a second treasure
_POINTS_PER_WORTH = 0.232  # in a round, against guardians whose danger is 1
_GROWTH = 0.2  # of that rate, for each round ahead
_LEVEL_WORTH = 0.6  # what a hero may expect to gain from a win
_GOLD_WORTH = 0.8  # gold counts for less than the hero it will buy
_ESCAPING = 0.4  # the share of a beaten party that retreats in time


@rule
def sum_threats(threat: Threat, dungeon: Array[int], tables: Tables) -> None:
    """Overwrite `threat` with that of a dungeon's guardians."""
    copy_into(threat, tables.combat.guardians[dungeon[0]].threat)
    for kind in part(dungeon, 1, MOST_GUARDS - 1):
        if kind != NO_GUARDIAN:
            one = tables.combat.guardians[kind].threat
            for armor in range(ARMORS):
                threat.dice[armor] += one.dice[armor]
            threat.fire += one.fire
            threat.first_fire += one.first_fire
            threat.gold += one.gold
            threat.monsters += 1


@rule
def dungeon_odds(state: State, tables: Tables, party: Strength, number: int) -> float:
    threat = scratch(Threat)
    sum_threats(threat, state.dungeons[number], tables)
    return entry_odds(party, threat, state.combat, tables.combat)


@rule
def party_odds(state: State, tables: Tables, party: Strength) -> float:
    """The party's chance in the chosen dungeon. Fills in its strength."""
    if state.stage == Stage.FIGHT or state.stage == Stage.SEARCH:
        return attacker_odds(state.combat, tables.combat, party, scratch(Strength))
    measure(party, state.combat.armies[ATTACKER], state.combat, tables.combat, ATTACKER)
    return dungeon_odds(state, tables, party, state.dungeon) if party.pieces > 0 else 0.0


@rule
def score(state: State, tables: Tables, seat: int) -> float:
    """From the points that the heroes, at their present worth, should earn in the time left."""
    party, ready, spent = scratch(Strength), scratch(Strength), scratch(Strength)
    # Until the party enters, all who are ready may yet join it.
    measure(party if state.stage == Stage.PARTY else ready, state.ready, state.combat, tables.combat, ATTACKER)
    odds = party_odds(state, tables, party)
    if tables.single_fight:
        return 2 * odds - 1
    measure(spent, state.spent, state.combat, tables.combat, ATTACKER)
    later = tables.rounds - state.round
    doomed = min(state.combat.hits[ATTACKER] / party.health, 1.0) if party.health > 0 else 0.0
    returning = (odds + _ESCAPING * (1 - odds)) * party.worth + odds * _LEVEL_WORTH * party.pieces
    worth = ready.worth + spent.worth + returning * (1 - doomed / 2)
    worth += _GOLD_WORTH * (state.gold + (tables.income + state.extra_income) * later / 2)
    coming = (odds + state.treasures_due) * _TREASURE_POINTS
    coming += _POINTS_PER_WORTH / tables.danger * (ready.worth + worth * later * (1 + _GROWTH * later))
    return squash((state.points + coming - tables.target + 0.5) / (0.5 + 0.3 * coming))
