"""Who can be attacked, healed or joined."""

from enum import IntEnum

from meeplegym.envs.games.mage_knight.rules.dials import can_fight, figure_of, has
from meeplegym.envs.games.mage_knight.rules.warriors import (
    army,
    around,
    enemies_touching,
    faces,
    is_close,
    is_ready,
    last_in_line,
    party,
    seat_of,
)
from meeplegym.envs.games.mage_knight.state import MOST_FOLLOWERS, NOBODY, Special, State
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import SIDES, Terrain, bearing, beside, distance
from meeplegym.envs.games.mage_knight.tables.figures import MAGE_SPAWN, Ability
from meeplegym.envs.kit import count_bits, holds, members, rule

MOST_CLOSE_FOLLOWERS = 2


class Sight(IntEnum):
    CLEAR = 0
    HINDERED = 1
    BLOCKED = 2


@rule
def _obstacle(state: State, place: int, from_above: bool) -> int:
    terrain = state.terrain[place]
    if state.index.occupant[place] != NOBODY or terrain == Terrain.BLOCKING:
        return Sight.BLOCKED
    if terrain == Terrain.ELEVATED and not from_above:
        return Sight.BLOCKED
    return Sight.HINDERED if terrain == Terrain.HINDERING else Sight.CLEAR


@rule
def sight(state: State, tables: Tables, start: int, end: int) -> int:
    """A line along the edge between two hexes takes the clearer one."""
    board = tables.board
    way, origin = bearing(board, start, end), board.spots[start].grid
    raised = state.terrain[start] == Terrain.ELEVATED or state.terrain[end] == Terrain.ELEVATED
    worst: int = Sight.HINDERED if state.terrain[end] == Terrain.HINDERING else Sight.CLEAR
    for index in range(way.crossings):
        left, right = board.grid[origin + way.line[index].left], board.grid[origin + way.line[index].right]
        worst = max(worst, min(_obstacle(state, left, raised), _obstacle(state, right, raised)))
    return worst


@rule
def _in_field_of_fire(state: State, tables: Tables, who: int, target: int) -> bool:
    warrior, figure = state.warriors[who], figure_of(state, tables, who)
    way = bearing(tables.board, warrior.hex, state.warriors[target].hex)
    return (way.distance <= figure.range) & holds(way.wide_arc if figure.wide_arc else way.arc, warrior.facing)


@rule
def can_be_shot(state: State, who: int) -> bool:
    return not state.warriors[who].protected and state.index.captive[who] == NOBODY


@rule
def _free_to_shoot(state: State, tables: Tables, who: int) -> bool:
    if figure_of(state, tables, who).range == 0 or state.warriors[who].protected or state.night > 0:
        return False
    return not has(state, tables, who, Ability.BERSERK) and enemies_touching(state, tables, who) == 0


@rule
def _has_shot(state: State, tables: Tables, who: int, target: int, blast: bool) -> bool:
    place = state.warriors[target].hex
    if not _in_field_of_fire(state, tables, who, target) or not can_be_shot(state, target):
        return False
    if around(state, tables, place) & army(seat_of(who)):
        return False
    if blast:
        return not has(state, tables, target, Ability.MAGIC_IMMUNITY)
    view = sight(state, tables, state.warriors[who].hex, place)
    return view == Sight.CLEAR or (view == Sight.HINDERED and not has(state, tables, target, Ability.STEALTH))


@rule
def shots(state: State, tables: Tables, who: int, blast: bool) -> int:
    found = 0
    for target in members(state.index.free & ~army(seat_of(who)) if _free_to_shoot(state, tables, who) else 0):
        if _has_shot(state, tables, who, target, blast):
            found |= 1 << target
    return found


@rule
def in_reach(state: State, tables: Tables, who: int) -> int:
    """The enemies that its front arc touches."""
    warrior, found = state.warriors[who], 0
    for turn in range(SIDES - 1, SIDES + 2):
        found |= 1 << state.index.occupant[beside(tables.board, warrior.hex, (warrior.facing + turn) % SIDES)]
    return found & ~army(seat_of(who)) & ~(1 << NOBODY)


@rule
def plain_targets(state: State, tables: Tables, who: int) -> int:
    """Those that it and all its followers can attack."""
    if not can_fight(state, tables, who):
        return 0
    close, ranged, ahead = in_reach(state, tables, who), shots(state, tables, who, False), who
    for index, follower in enumerate(state.pending.followers):
        if follower == NOBODY:
            break
        if not can_fight(state, tables, follower):
            return 0
        close &= in_reach(state, tables, follower) if index < MOST_CLOSE_FOLLOWERS else 0
        ranged &= shots(state, tables, follower, False) if is_close(state, tables, ahead, follower) else 0
        ahead = follower
    return close | ranged


@rule
def _is_furious(state: State, tables: Tables, who: int) -> bool:
    return has(state, tables, who, Ability.BATTLE_FURY) or has(state, tables, who, Ability.BERSERK)


@rule
def capturable(state: State, tables: Tables, who: int, close: int) -> int:
    found = 0
    for target in members(0 if _is_furious(state, tables, who) else close):
        immune = _is_furious(state, tables, target) or has(state, tables, target, Ability.COMMAND)
        if not immune and state.index.captive[target] == NOBODY:
            found |= 1 << target
    return found


@rule
def _can_heal(state: State, tables: Tables, who: int, friend: int) -> bool:
    if state.warriors[friend].wounds == 0 or enemies_touching(state, tables, friend):
        return False
    if has(state, tables, who, Ability.HEALING):
        return faces(state, tables, who, friend) and enemies_touching(state, tables, who) == 0
    if not _free_to_shoot(state, tables, who) or not _in_field_of_fire(state, tables, who, friend):
        return False
    view = sight(state, tables, state.warriors[who].hex, state.warriors[friend].hex)
    return view != Sight.BLOCKED and not has(state, tables, friend, Ability.MAGIC_IMMUNITY)


@rule
def patients(state: State, tables: Tables, who: int) -> int:
    if not has(state, tables, who, Ability.HEALING) and not has(state, tables, who, Ability.MAGIC_HEALING):
        return 0
    found = 0
    for friend in members(state.index.free & army(seat_of(who)) & ~(1 << who)):
        if _can_heal(state, tables, who, friend):
            found |= 1 << friend
    return found


@rule
def special_targets(state: State, tables: Tables, who: int, special: int, plain: int) -> int:
    """Whom a fighting warrior could use this on, given its plain targets. A formation has close specials only."""
    close = plain & around(state, tables, state.warriors[who].hex) if plain else 0
    if special == Special.CAPTURE:
        return capturable(state, tables, who, close)
    if special == Special.WEAPON_MASTER:
        return close if has(state, tables, who, Ability.WEAPON_MASTER) else 0
    if state.pending.followers[0] != NOBODY:
        return 0
    if special == Special.MAGIC_BLAST:
        return shots(state, tables, who, True) if has(state, tables, who, Ability.MAGIC_BLAST) else 0
    if special == Special.FLAME:
        return plain & ~close if has(state, tables, who, Ability.FLAME) else 0
    if special == Special.TWO_TARGETS:
        return plain if close == 0 and count_bits(plain) > 1 and figure_of(state, tables, who).targets > 1 else 0
    if special == Special.HEAL:
        return patients(state, tables, who)
    if special == Special.SWEEP:
        return close if count_bits(close) > 1 and has(state, tables, who, Ability.SWEEP) else 0
    return 1 << who if state.warriors[who].wounds > 0 and has(state, tables, who, Ability.REGENERATION) else 0


@rule
def joiners(state: State, tables: Tables) -> int:
    """Ready friends of the leader's faction that touch the last member, or share an enemy with the leader."""
    who = state.pending.warrior
    faction = figure_of(state, tables, who).faction
    if faction == MAGE_SPAWN or state.actions == 0 or state.pending.followers[MOST_FOLLOWERS - 1] != NOBODY:
        return 0
    found, last, enemies = 0, last_in_line(state), in_reach(state, tables, who)
    for friend in members(state.index.free & army(state.turn) & ~party(state)):
        gap = distance(tables.board, state.warriors[last].hex, state.warriors[friend].hex)
        shares = enemies != 0 and gap == 2 and enemies & in_reach(state, tables, friend) != 0
        willing = (figure_of(state, tables, friend).faction == faction) & is_ready(state, friend)
        found |= int(willing & ((gap == 1) | shares)) << friend
    return found
