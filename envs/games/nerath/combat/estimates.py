"""A quick estimate of who will win, by Lanchester's square law: strength is firepower times staying power."""

import math
from typing import Annotated

from meeplegym.envs.games.nerath.combat.state import Combat, Phase, Result, figures, first_strikers
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, DEFENDER, CombatTables, Ground, Threat, TroopFigures
from meeplegym.envs.games.nerath.tables.figures import ARMORS
from meeplegym.envs.games.nerath.tables.troops import Army
from meeplegym.envs.kit import Array, Record, members, rule, scratch

FIRST_STRIKE_BONUS = 0.25
_SHARPNESS = 2.2  # gives two fighters against one about their true odds
_TRAP_HITS, _WAND_HITS = 3 / 8, 3 / 8


class Strength(Record):
    fire: Annotated[Array[float], ARMORS]
    first_fire: float
    pieces: float
    health: float
    worth: float


@rule
def squash(value: float) -> float:
    """Into -1 to 1. A square root is exact on every platform, and tanh is not."""
    return value / math.sqrt(1 + value * value)


@rule
def add_troops(strength: Strength, troop: TroopFigures, count: float, strikes_first: int) -> None:
    for armor in range(ARMORS):
        strength.fire[armor] += count * troop.fire[armor]
    strength.first_fire += count * troop.fire[0] * strikes_first
    strength.pieces += count
    strength.health += count * troop.health
    strength.worth += count * troop.worth


@rule
def measure(strength: Strength, army: Army, combat: Combat, tables: CombatTables, side: int) -> None:
    """Add an army to a strength, as it would fight on this side."""
    troops, first = figures(combat, tables, side).troops, first_strikers(combat, tables, side)
    for number in members(army.present):
        add_troops(strength, troops[number], army.counts[number], first >> number & 1)


@rule
def _power(strength: Strength, hits: float, more_fire: float) -> float:
    """After these hits. Spare hit points go first, and cost no dice."""
    health = strength.health - hits
    if health <= 0 or strength.pieces == 0:
        return 0.0
    pieces = min(strength.pieces, health)
    fire = (strength.fire[0] + FIRST_STRIKE_BONUS * strength.first_fire) * pieces / strength.pieces + more_fire
    return fire * (health - pieces + (pieces + 1) / 2)


@rule
def _odds(own: float, other: float, size: float) -> float:
    """The larger a battle, the less a lead leaves to luck."""
    if own == 0 or other == 0:
        return 1.0 if own > 0 else 0.0
    root = math.sqrt(own / other)
    return 0.5 + 0.5 * squash(_SHARPNESS * (root - 1) / (root + 1) * math.sqrt(size))


@rule
def _party_odds(party: Strength, threat: Threat, combat: Combat, hits: float, dealt: int) -> float:
    dice, work = 0.0, 0.0
    if party.pieces == 0:
        return 0.0
    for armor in range(ARMORS):
        if threat.dice[armor] > 0:
            dice += threat.dice[armor]
            work += threat.dice[armor] * party.fire[0] / party.fire[armor]
    power = _power(party, hits - combat.boons.wards + combat.wards_used, _WAND_HITS * combat.boons.wands)
    if dice <= dealt:
        return _odds(power, 0.0, 0.0)
    left = (dice - dealt) / dice if dealt > 0 else 1.0
    fire = (threat.fire + FIRST_STRIKE_BONUS * threat.first_fire) * left
    return _odds(power, fire * work * (left + 1 / dice) / 2, party.health + dice - dealt)


@rule
def entry_odds(party: Strength, threat: Threat, combat: Combat, tables: CombatTables) -> float:
    """A party's chance of clearing a dungeon that it has yet to enter."""
    return _party_odds(party, threat, combat, _TRAP_HITS * threat.monsters * tables.traps, 0)


@rule
def attacker_odds(combat: Combat, tables: CombatTables, attacker: Strength, defender: Strength) -> float:
    """The chance of winning by fighting to the end. Fills in both armies' strengths."""
    measure(attacker, combat.armies[ATTACKER], combat, tables, ATTACKER)
    measure(defender, combat.armies[DEFENDER], combat, tables, DEFENDER)
    if combat.phase == Phase.OVER:
        return 1.0 if combat.result == Result.WON else 0.0
    hits = float(combat.hits[ATTACKER])
    if combat.ground != Ground.DUNGEON:
        size = attacker.health + defender.health
        return _odds(_power(attacker, hits, 0.0), _power(defender, float(combat.hits[DEFENDER]), 0.0), size)
    threat, dealt = scratch(Threat), 0
    for guard in combat.guards:
        guardian = tables.guardians[guard.kind]
        threat.dice[guardian.armor] += guard.dice
        threat.fire += guard.dice * guardian.hit_chance
        threat.first_fire += guard.dice * guardian.hit_chance * guardian.first_strike
        if combat.phase == Phase.START and guard.dice > 0:
            hits += _TRAP_HITS * tables.traps
    for count in combat.rolls:
        dealt += count
    return _party_odds(attacker, threat, combat, hits, dealt)
