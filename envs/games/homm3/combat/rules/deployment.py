"""Placing units, and dealing Stack tokens."""

from typing import Annotated

from meeplegym.envs.games.homm3.combat.events import Event
from meeplegym.envs.games.homm3.combat.rules.board import (
    ATTACKER_ZONE,
    BANK_ZONE,
    CORNERS,
    DEFENDER_ZONE,
    NAVAL_BANK_ZONE,
)
from meeplegym.envs.games.homm3.combat.rules.units import (
    army,
    empty_spaces,
    fighting,
    held_by,
    side_of,
    unit_id,
)
from meeplegym.envs.games.homm3.combat.state import (
    ATTACKER,
    DEFENDER,
    NOBODY,
    UNITS,
    Board,
    Combat,
    Phase,
    Stack,
    Standing,
    Unit,
)
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.tables.units import NO_CARD, SIDE_SIZE
from meeplegym.envs.kit import (
    Array,
    Chance,
    Int8,
    Record,
    announce,
    copy_into,
    pick,
    rule,
    scratch,
    weighted,
)


class _Pool(Record):
    tokens: Annotated[Array[Int8], Stack]


class _Guards(Record):
    odds: Annotated[Array[Int8], SIDE_SIZE]


@rule
def next_to_deploy(combat: Combat) -> int:
    """The attacker places everything, then the defender does."""
    for slot in range(SIDE_SIZE if combat.guarded else UNITS):
        if (combat.units[slot].standing == Standing.WAITING) & (combat.units[slot].card != NO_CARD):
            return slot
    return NOBODY


@rule
def deploying_side(combat: Combat) -> int:
    return ATTACKER if combat.guarded else side_of(next_to_deploy(combat))


@rule
def begin_deployment(combat: Combat) -> None:
    combat.phase = Phase.READY if next_to_deploy(combat) == NOBODY else Phase.DEPLOY


@rule
def free_zone(combat: Combat, side: int) -> int:
    zone = ATTACKER_ZONE if side == ATTACKER else DEFENDER_ZONE
    if combat.at_bank:
        zone = NAVAL_BANK_ZONE if combat.board == Board.NAVAL else BANK_ZONE
    return zone & empty_spaces(combat)


@rule
def may_hold_back(combat: Combat, slot: int) -> bool:
    """A side fields up to five units, and at least one."""
    waiting = 0
    for unit in army(combat, side_of(slot)):
        waiting += unit.standing == Standing.WAITING
    return waiting > 1 or held_by(combat, side_of(slot)) != 0


@rule
def place(combat: Combat, slot: int, space: int, chance: Chance) -> None:
    combat.units[slot].space = space
    combat.units[slot].standing = Standing.FIGHTING
    announce(chance, Event.DEPLOY, unit_id(combat, slot), space)


@rule
def place_bank_guards(combat: Combat, chance: Chance) -> None:
    """At random, one to a corner. Their slots follow the corners, which settles their ties in Initiative."""
    guards, held = army(combat, DEFENDER), scratch(Unit)
    for index in range(len(CORNERS)):
        drawn = guards[index + pick(chance, len(CORNERS) - index)]
        copy_into(held, drawn)
        copy_into(drawn, guards[index])
        copy_into(guards[index], held)
        place(combat, SIDE_SIZE + index, CORNERS[index], chance)


@rule
def deal_token(combat: Combat, tables: CombatTables, slot: int, chance: Chance) -> None:
    """A token from those left in the pool."""
    pool = scratch(_Pool)
    copy_into(pool.tokens, tables.stack_pool)
    for unit in combat.units:
        pool.tokens[unit.stack] = max(pool.tokens[unit.stack] - 1, 0)
    combat.units[slot].stack = Stack(weighted(chance, pool.tokens))
    announce(chance, Event.STACK, unit_id(combat, slot), combat.units[slot].stack)


@rule
def awaiting_token(combat: Combat) -> int:
    for slot in range(UNITS):
        if combat.units[slot].stack == Stack.UNDRAWN and fighting(combat.units[slot]):
            return slot
    return NOBODY


@rule
def stack_a_guard(combat: Combat, tables: CombatTables, chance: Chance) -> None:
    """Give a token to a random guard that has none."""
    bare = scratch(_Guards)
    for index, unit in enumerate(army(combat, DEFENDER)):
        bare.odds[index] = fighting(unit) & (unit.stack == Stack.NONE)
    deal_token(combat, tables, SIDE_SIZE + weighted(chance, bare.odds), chance)
