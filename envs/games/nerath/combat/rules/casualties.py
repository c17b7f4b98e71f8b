"""Hits, healing and drowning. Each `settle_` rule does what leaves no choice, and tells whether a choice remains."""

from meeplegym.envs.games.nerath.combat.events import Event, Statistic
from meeplegym.envs.games.nerath.combat.state import Combat, figures
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, CombatTables, Ground
from meeplegym.envs.games.nerath.tables.figures import ARMORS
from meeplegym.envs.games.nerath.tables.troops import (
    CASTLE,
    GONE,
    HEROES,
    PRIESTS,
    WARSHIP,
    WOUNDED,
    WOUNDED_FIGHTERS,
    add,
    count_of,
    spare_berths,
)
from meeplegym.envs.kit import Chance, announce, clear, count_bits, counts_by, lowest_bit, members, rule, scratch, tally

_Needs = counts_by(ARMORS, int)


@rule
def _lose(combat: Combat, tables: CombatTables, troop: int, chance: Chance) -> None:
    side = combat.side
    add(combat.armies[side], troop, -1)
    tally(chance, Statistic.PIECES_LOST, side, int(troop != CASTLE))  # a castle is only silenced
    if PRIESTS >> troop & 1:
        # Of two equal priests, the one who has already healed has no roll left to lose.
        index = figures(combat, tables, side).troops[troop].level - 1
        combat.healing[side][index] = max(combat.healing[side][index] - 1, 0)


@rule
def take_hit(combat: Combat, tables: CombatTables, troop: int, chance: Chance) -> None:
    side = combat.side
    after = figures(combat, tables, side).troops[troop].when_hit
    combat.hits[side] -= 1
    tally(chance, Statistic.HITS_TAKEN, side)
    announce(chance, Event.HIT, side, troop, int(after == GONE))
    if after == GONE:
        _lose(combat, tables, troop, chance)
    else:
        add(combat.armies[side], troop, -1)
        add(combat.armies[side], after, 1)


@rule
def health_of(combat: Combat, tables: CombatTables, side: int) -> int:
    army, health = combat.armies[side], 0
    for troop in members(army.present):
        health += army.counts[troop] * figures(combat, tables, side).troops[troop].health
    return health


@rule
def settle_hits(combat: Combat, tables: CombatTables, chance: Chance) -> bool:
    side = combat.side
    army = combat.armies[side]
    if combat.hits[side] == 0:
        return False
    health = health_of(combat, tables, side)
    if combat.hits[side] >= health:
        tally(chance, Statistic.HITS_TAKEN, side, health)
        tally(chance, Statistic.PIECES_LOST, side, count_of(army, ~(1 << CASTLE)))
        announce(chance, Event.WIPED_OUT, side)
        clear(army)
        clear(combat.healing[side])
        combat.hits[side] = 0
    while combat.hits[side] > 0 and count_bits(army.present) == 1:
        take_hit(combat, tables, lowest_bit(army.present), chance)
    return combat.hits[side] > 0


@rule
def drown(combat: Combat, tables: CombatTables, troop: int, chance: Chance) -> None:
    announce(chance, Event.DROWN, combat.side, troop)
    _lose(combat, tables, troop, chance)


@rule
def settle_drowning(combat: Combat, tables: CombatTables, chance: Chance) -> bool:
    army = combat.armies[combat.side]
    while combat.ground == Ground.SEA and spare_berths(army) < 0:
        if army.counts[WARSHIP] > 0 and count_bits(army.present & HEROES) > 1:
            return True
        drown(combat, tables, lowest_bit(army.present & HEROES), chance)
    return False


@rule
def mend(combat: Combat, tables: CombatTables, troop: int, chance: Chance) -> None:
    side = combat.side
    combat.mends[side] -= 1
    add(combat.armies[side], troop, -1)
    add(combat.armies[side], figures(combat, tables, side).troops[troop].when_mended, 1)
    tally(chance, Statistic.WOUNDS_HEALED, side)
    announce(chance, Event.MEND, side, troop)


@rule
def wounds_of(combat: Combat, tables: CombatTables, side: int) -> int:
    """The wounds on a side's fighters."""
    army, troops = combat.armies[side], figures(combat, tables, side).troops
    wounds = 0
    for troop in members(army.present & WOUNDED_FIGHTERS):
        wounds += army.counts[troop] * (troops[troop].level - troops[troop].health)
    return wounds


@rule
def settle_mends(combat: Combat, tables: CombatTables, chance: Chance) -> bool:
    side = combat.side
    while combat.mends[side] > 0 and combat.armies[side].present & WOUNDED_FIGHTERS:
        wounded = combat.armies[side].present & WOUNDED_FIGHTERS
        if count_bits(wounded) > 1 and combat.mends[side] < wounds_of(combat, tables, side):
            return True
        mend(combat, tables, lowest_bit(wounded), chance)
    combat.mends[side] = 0
    return False


@rule
def recover(combat: Combat, tables: CombatTables, side: int, chance: Chance) -> None:
    """After a battle, fighters and dragons lose their wounds."""
    army = combat.armies[side]
    if army.present & WOUNDED:
        announce(chance, Event.RECOVER, side)
    for troop in members(army.present & WOUNDED):
        add(army, figures(combat, tables, side).troops[troop].unwounded, army.counts[troop])
        add(army, troop, -army.counts[troop])


@rule
def _weakest_roll(combat: Combat, armor: int) -> int:
    """The lowest roll in hand that pierces this armor, or ARMORS."""
    while armor < ARMORS and combat.rolls[armor] == 0:
        armor += 1
    return armor


@rule
def strikable(combat: Combat, tables: CombatTables) -> int:
    """A bit for each guard that a roll in hand can hit."""
    slots = 0
    for slot, guard in enumerate(combat.guards):
        if guard.dice > 0 and _weakest_roll(combat, tables.guardians[guard.kind].armor) < ARMORS:
            slots |= 1 << slot
    return slots


@rule
def strike(combat: Combat, tables: CombatTables, slot: int, chance: Chance) -> None:
    """A higher roll can do all that a lower one can, so the lowest that serves is spent."""
    guard = combat.guards[slot]
    combat.rolls[_weakest_roll(combat, tables.guardians[guard.kind].armor)] -= 1
    guard.dice -= 1
    announce(chance, Event.STRIKE, guard.kind, guard.dice)


@rule
def _rolls_slay_all(combat: Combat, tables: CombatTables) -> bool:
    needs, spare = scratch(_Needs).counts, 0
    for guard in combat.guards:
        needs[tables.guardians[guard.kind].armor] += guard.dice
    for armor in range(ARMORS - 1, -1, -1):
        spare += combat.rolls[armor] - needs[armor]
        if spare < 0:
            return False
    return True


@rule
def settle_strikes(combat: Combat, tables: CombatTables, chance: Chance) -> bool:
    if combat.ground != Ground.DUNGEON or combat.side != ATTACKER:
        return False
    slots = strikable(combat, tables)
    while slots:
        if count_bits(slots) > 1 and not _rolls_slay_all(combat, tables):
            return True
        strike(combat, tables, lowest_bit(slots), chance)
        slots = strikable(combat, tables)
    clear(combat.rolls)
    return False
