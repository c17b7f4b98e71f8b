"""Rules of thumb for the battles of both Nerath games."""

from meeplegym.envs.games.nerath.combat.actions import DROWN, HEAL, HIT, MEND, STRIKE
from meeplegym.envs.games.nerath.combat.rules.casualties import wounds_of
from meeplegym.envs.games.nerath.combat.rules.dice import healing_dice
from meeplegym.envs.games.nerath.combat.state import Combat, Phase, Volley, figures, first_strikers
from meeplegym.envs.games.nerath.combat.tables import CombatTables, Ground
from meeplegym.envs.games.nerath.tables.troops import (
    BERTHS,
    FRESH,
    HEROES,
    LEVELS,
    PRIESTS,
    WARSHIP,
    WOUNDED_FIGHTERS,
    spare_berths,
)
from meeplegym.envs.kit import Values, members, rule

# About what each is worth, in hits a round. A patient is a fighter whom a priest can heal.
_HERO_ABOARD, _HIT_POINT, _PATIENT = 0.6, 0.4, 0.2
HEALS_PER_LEVEL = 3 / 8


@rule
def _rate_losses(combat: Combat, tables: CombatTables, values: Values, thrift: float) -> None:
    """Wounds first, then whoever rolls worst. A laden warship takes its heroes down with it."""
    side, army = combat.side, combat.armies[combat.side]
    troops, first = figures(combat, tables, side).troops, first_strikers(combat, tables, side)
    wounds = wounds_of(combat, tables, side) if army.present & PRIESTS else 0
    for number in members(army.present & HEROES if combat.phase == Phase.DROWN else army.present):
        troop = troops[number]
        loss = troop.fire[0] + thrift * troop.worth
        if PRIESTS >> number & 1:
            loss += max(min(HEALS_PER_LEVEL * troop.level, wounds / 2) - troop.fire[0], 0.0)
        elif WOUNDED_FIGHTERS >> number & 1 and army.present & PRIESTS:
            loss += _PATIENT
        if first >> number & 1:
            loss += -0.1 if combat.volley == Volley.FIRST_STRIKE else 0.1  # it has just rolled, or rolls next
        if combat.phase == Phase.DROWN:
            values[DROWN + number] = -loss - _HIT_POINT * troop.health
        elif troop.health > 1:
            values[HIT + number] = troop.health
        elif number == WARSHIP and combat.ground == Ground.SEA:
            values[HIT + number] = -loss - _HERO_ABOARD * min(max(BERTHS - spare_berths(army), 0), BERTHS)
        else:
            values[HIT + number] = -loss


@rule
def rate_fight(combat: Combat, tables: CombatTables, values: Values, thrift: float) -> None:
    """All but the choice to retreat. `thrift` is what a gold's worth of troops matters after the battle."""
    if combat.phase == Phase.CASUALTIES or combat.phase == Phase.DROWN:
        _rate_losses(combat, tables, values, thrift)
    elif combat.phase == Phase.STRIKE:
        # High rolls are scarce, so they go to thick armor. Then the most dangerous dice go first.
        for slot, guard in enumerate(combat.guards):
            guardian = tables.guardians[guard.kind]
            values[STRIKE + slot] = guardian.armor + guardian.hit_chance + 0.1 * guardian.first_strike
            values[STRIKE + slot] -= 0.01 * guard.dice
    elif combat.phase == Phase.DECLARE:
        # A wound healed is as good as a hit dealt, and a priest has more dice for healing.
        unmet = wounds_of(combat, tables, combat.side) - 0.5 * healing_dice(combat, combat.side)
        for index in range(LEVELS):
            values[HEAL + index] = index + 1 if unmet >= 1 and (index > 0 or thrift > 0) else -1
    elif combat.phase == Phase.MEND:
        troops = figures(combat, tables, combat.side).troops
        for number in range(FRESH):
            values[MEND + number] = 0.1 * troops[number].level - troops[number].health
