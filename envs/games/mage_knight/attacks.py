"""Rolling for close and ranged attacks, captures and healing."""

from typing import Annotated

from meeplegym.envs.games.mage_knight.figures import Ability
from meeplegym.envs.games.mage_knight.state import NOBODY, WARRIORS, Event, Special, State, Tables
from meeplegym.envs.games.mage_knight.targeting import (
    ARMOR_DEFENSE,
    CRITICAL_HIT,
    CRITICAL_MISS,
    at_rear,
    defense_of,
    is_close,
    roll_needed,
)
from meeplegym.envs.games.mage_knight.warriors import army, around, attack_of, dial, friends_touching, has, seat_of
from meeplegym.envs.games.mage_knight.wounds import HEALING, harm, heal, take_captive, take_clicks
from meeplegym.envs.kit import Array, Chance, Int8, Record, announce, happens, lowest_bit, pick, rule, scratch, weighted

REGENERATION_LOSS = 2


class Damage(Record):
    to: Annotated[Array[Int8], WARRIORS]


@rule
def _two_dice(tables: Tables, chance: Chance) -> int:
    return weighted(chance, tables.two_dice) + CRITICAL_MISS


@rule
def _succeeds(roll: int, needed: int) -> bool:
    return roll == CRITICAL_HIT or (roll != CRITICAL_MISS and roll >= needed)


@rule
def _is_enhanced(state: State, tables: Tables, who: int, target: int) -> bool:
    if has(state, tables, who, Ability.MAGIC_IMMUNITY) or has(state, tables, target, Ability.MAGIC_IMMUNITY):
        return False
    friends = friends_touching(state, tables, who)
    while friends:
        if has(state, tables, lowest_bit(friends), Ability.MAGIC_ENHANCEMENT):
            return True
        friends &= friends - 1
    return False


@rule
def _damage(state: State, tables: Tables, who: int, target: int, special: int, chance: Chance) -> int:
    damage = dial(state, tables, who).damage
    if special in (Special.WEAPON_MASTER, Special.MAGIC_BLAST):
        damage = pick(chance, 6) + 1
    elif special in (Special.FLAME, Special.TWO_TARGETS):
        damage = 1
    if not is_close(state, tables, who, target):
        return damage + (1 if _is_enhanced(state, tables, who, target) else 0)
    return (
        2 * damage if has(state, tables, who, Ability.SNEAK_ATTACK) and at_rear(state, tables, who, target) else damage
    )


@rule
def _splash_roll_needed(state: State, tables: Tables, who: int, target: int) -> int:
    """No line of fire is drawn to those beside a Flame's target, so they have no cover."""
    armor = ARMOR_DEFENSE if has(state, tables, target, Ability.BATTLE_ARMOR) else 0
    return defense_of(state, tables, target) + armor - attack_of(state, tables, who)


@rule
def _splashed(state: State, tables: Tables, who: int, target: int) -> int:
    found, rest = 0, around(state, tables, state.warriors[target].hex) & ~army(seat_of(who))
    while rest:
        other = lowest_bit(rest)
        rest &= rest - 1
        if not state.warriors[other].protected and state.index.captive[other] == NOBODY:
            found |= 1 << other
    return found


@rule
def attack(state: State, tables: Tables, targets: int, special: int, chance: Chance) -> None:
    """One roll for all targets. Every hit is settled before any dial turns, so their order changes nothing."""
    who, roll = state.pending.warrior, _two_dice(tables, chance)
    close = is_close(state, tables, who, lowest_bit(targets))
    splashed = _splashed(state, tables, who, lowest_bit(targets)) if special == Special.FLAME else 0
    damage, struck, rest = scratch(Damage), 0, targets | splashed
    while rest:
        target = lowest_bit(rest)
        rest &= rest - 1
        if (splashed >> target) & 1:
            needed = _splash_roll_needed(state, tables, who, target)
        else:
            needed = roll_needed(state, tables, who, target, special)
        announce(chance, Event.ROLL, who, target, roll, needed, 1 if _succeeds(roll, needed) else 0)
        if not _succeeds(roll, needed):
            continue
        if has(state, tables, target, Ability.DODGE) and happens(chance, 3, 6):
            announce(chance, Event.DODGE, target)
        elif special == Special.CAPTURE:
            take_captive(state, who, target, chance)
        else:
            struck |= 1 << target
            damage.to[target] = _damage(state, tables, who, target, special, chance) + (
                1 if roll == CRITICAL_HIT else 0
            )
    dealt = 0
    while struck:
        target = lowest_bit(struck)
        struck &= struck - 1
        dealt += harm(state, tables, who, target, damage.to[target], close, chance)
    if dealt > 0 and close and has(state, tables, who, Ability.VAMPIRISM):
        heal(state, tables, who, 1, chance)
    if roll == CRITICAL_MISS:
        take_clicks(state, tables, who, 1, NOBODY, chance)


@rule
def healing_roll_needed(state: State, tables: Tables, who: int, friend: int) -> int:
    return dial(state, tables, friend).defense - dial(state, tables, who).attack


@rule
def tend(state: State, tables: Tables, friend: int, chance: Chance) -> None:
    who, roll = state.pending.warrior, _two_dice(tables, chance)
    needed = healing_roll_needed(state, tables, who, friend)
    announce(chance, Event.ROLL, who, friend, roll, needed, 1 if _succeeds(roll, needed) else 0)
    if _succeeds(roll, needed):
        heal(state, tables, friend, HEALING + (1 if roll == CRITICAL_HIT else 0), chance)
    elif roll == CRITICAL_MISS:
        take_clicks(state, tables, who, 1, NOBODY, chance)


@rule
def regenerate(state: State, tables: Tables, chance: Chance) -> None:
    heal(state, tables, state.pending.warrior, pick(chance, 6) + 1 - REGENERATION_LOSS, chance)
