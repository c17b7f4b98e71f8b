"""What the dice must show in an attack, a capture or healing, and rolling them."""

from meeplegym.envs.games.mage_knight.events import Event
from meeplegym.envs.games.mage_knight.rules.dials import attack_of, defense_of, dial, has, those_with
from meeplegym.envs.games.mage_knight.rules.targeting import Sight, can_be_shot, sight
from meeplegym.envs.games.mage_knight.rules.warriors import army, around, followers, friends_touching, is_close, seat_of
from meeplegym.envs.games.mage_knight.rules.wounds import HEALING, harm, heal, take_captive, take_clicks
from meeplegym.envs.games.mage_knight.state import NOBODY, WARRIORS, Special, State
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import SIDES, Terrain, beside
from meeplegym.envs.games.mage_knight.tables.figures import Ability
from meeplegym.envs.kit import (
    Chance,
    announce,
    counts_by,
    happens,
    holds,
    lowest_bit,
    members,
    pick,
    rule,
    scratch,
    weighted,
)

CAPTURE_DEFENSE, ARMOR_DEFENSE, RANGED_FOLLOWER = 2, 2, 2
CRITICAL_MISS, CRITICAL_HIT = 2, 12
REGENERATION_LOSS = 2
ROLLS_DAMAGE = (Special.WEAPON_MASTER, Special.MAGIC_BLAST)
_Damage = counts_by(WARRIORS)


@rule
def _at_rear(state: State, tables: Tables, who: int, target: int) -> bool:
    victim = state.warriors[target]
    return beside(tables.board, victim.hex, (victim.facing + SIDES // 2) % SIDES) == state.warriors[who].hex


@rule
def _cover(state: State, tables: Tables, start: int, end: int, close: bool) -> int:
    cover = 1 if state.terrain[end] == Terrain.ELEVATED and state.terrain[start] != Terrain.ELEVATED else 0
    if state.index.site[end] > 0:
        cover += state.settlements[state.index.site[end] - 1].walls + (0 if close else 1)
    return cover + (1 if not close and sight(state, tables, start, end) == Sight.HINDERED else 0)


@rule
def roll_needed(state: State, tables: Tables, who: int, target: int, special: int) -> int:
    """The total of two dice that hits, criticals aside."""
    close = is_close(state, tables, who, target)
    needed = defense_of(state, tables, target) - attack_of(state, tables, who)
    if special != Special.MAGIC_BLAST:
        needed += _cover(state, tables, state.warriors[who].hex, state.warriors[target].hex, close)
    if special == Special.CAPTURE:
        needed += CAPTURE_DEFENSE
    if not close and has(state, tables, target, Ability.BATTLE_ARMOR):
        needed += ARMOR_DEFENSE
    from_rear = _at_rear(state, tables, who, target)
    for follower in members(followers(state)):
        needed -= 1 if close else RANGED_FOLLOWER
        from_rear = from_rear or _at_rear(state, tables, follower, target)
    return needed - (1 if from_rear else 0)


@rule
def odds(tables: Tables, needed: int) -> float:
    return tables.at_least[min(max(needed, CRITICAL_MISS + 1), CRITICAL_HIT) - CRITICAL_MISS]


@rule
def _succeeds(chance: Chance, who: int, target: int, roll: int, needed: int) -> bool:
    success = roll == CRITICAL_HIT or (roll != CRITICAL_MISS and roll >= needed)
    announce(chance, Event.ROLL, who, target, roll, needed, success)
    return success


@rule
def _two_dice(tables: Tables, chance: Chance) -> int:
    return weighted(chance, tables.two_dice) + CRITICAL_MISS


@rule
def _is_enhanced(state: State, tables: Tables, who: int, target: int) -> bool:
    if has(state, tables, who, Ability.MAGIC_IMMUNITY) or has(state, tables, target, Ability.MAGIC_IMMUNITY):
        return False
    return those_with(state, tables, friends_touching(state, tables, who), Ability.MAGIC_ENHANCEMENT) != 0


@rule
def fixed_damage(state: State, tables: Tables, who: int, special: int) -> int:
    return 1 if special in (Special.FLAME, Special.TWO_TARGETS) else dial(state, tables, who).damage


@rule
def boosted(state: State, tables: Tables, who: int, target: int, damage: int) -> int:
    """Damage after Magic Enhancement or Sneak Attack."""
    if not is_close(state, tables, who, target):
        return damage + (1 if _is_enhanced(state, tables, who, target) else 0)
    sneaks = has(state, tables, who, Ability.SNEAK_ATTACK) and _at_rear(state, tables, who, target)
    return 2 * damage if sneaks else damage


@rule
def _splash_roll_needed(state: State, tables: Tables, who: int, target: int) -> int:
    """No line of fire is drawn to those beside a Flame's target, so they have no cover."""
    armor = ARMOR_DEFENSE if has(state, tables, target, Ability.BATTLE_ARMOR) else 0
    return defense_of(state, tables, target) + armor - attack_of(state, tables, who)


@rule
def _splashed(state: State, tables: Tables, who: int, target: int) -> int:
    found = 0
    for other in members(around(state, tables, state.warriors[target].hex) & ~army(seat_of(who))):
        if can_be_shot(state, other):
            found |= 1 << other
    return found


@rule
def attack(state: State, tables: Tables, targets: int, special: int, chance: Chance) -> None:
    """One roll for all targets. Every hit is settled before any dial turns, so their order changes nothing."""
    who, roll = state.pending.warrior, _two_dice(tables, chance)
    close, extra = is_close(state, tables, who, lowest_bit(targets)), 1 if roll == CRITICAL_HIT else 0
    splashed = _splashed(state, tables, who, lowest_bit(targets)) if special == Special.FLAME else 0
    damage, struck, dealt = scratch(_Damage).counts, 0, 0
    for target in members(targets | splashed):
        if holds(splashed, target):
            needed = _splash_roll_needed(state, tables, who, target)
        else:
            needed = roll_needed(state, tables, who, target, special)
        if not _succeeds(chance, who, target, roll, needed):
            continue
        if has(state, tables, target, Ability.DODGE) and happens(chance, 3, 6):
            announce(chance, Event.DODGE, target)
        elif special == Special.CAPTURE:
            take_captive(state, who, target, chance)
        else:
            struck |= 1 << target
            plain = pick(chance, 6) + 1 if special in ROLLS_DAMAGE else fixed_damage(state, tables, who, special)
            damage[target] = boosted(state, tables, who, target, plain) + extra
    for target in members(struck):
        dealt += harm(state, tables, who, target, damage[target], close, chance)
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
    if _succeeds(chance, who, friend, roll, healing_roll_needed(state, tables, who, friend)):
        heal(state, tables, friend, HEALING + (1 if roll == CRITICAL_HIT else 0), chance)
    elif roll == CRITICAL_MISS:
        take_clicks(state, tables, who, 1, NOBODY, chance)


@rule
def regenerate(state: State, tables: Tables, chance: Chance) -> None:
    heal(state, tables, state.pending.warrior, pick(chance, 6) + 1 - REGENERATION_LOSS, chance)
