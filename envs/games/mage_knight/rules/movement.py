"""Moving a hex at a time: terrain, breaking away, columns, and what happens on arrival."""

from meeplegym.envs.games.mage_knight.events import Event
from meeplegym.envs.games.mage_knight.rules.chests import touch_chests
from meeplegym.envs.games.mage_knight.rules.dials import dial, has, speed_of, those_with
from meeplegym.envs.games.mage_knight.rules.settlements import is_open, lift, stand
from meeplegym.envs.games.mage_knight.rules.warriors import (
    army,
    around,
    enemies_touching,
    faces,
    followers,
    is_close,
    seat_of,
)
from meeplegym.envs.games.mage_knight.rules.wounds import harm
from meeplegym.envs.games.mage_knight.state import NOBODY, State
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import NOWHERE, SIDES, Terrain, bearing, beside, distance
from meeplegym.envs.games.mage_knight.tables.figures import Ability, in_hexes
from meeplegym.envs.kit import Chance, announce, holds, members, pick, rule

BREAK_AWAY, FLYING_BREAK_AWAY = 4, 2
_CHANGE_LANDINGS = 1 << Ability.FLIGHT | 1 << Ability.AQUATIC | 1 << Ability.DEMORALIZED


@rule
def going(state: State, tables: Tables, who: int, place: int) -> int:
    """The terrain as this warrior feels it underfoot."""
    terrain, flies = state.terrain[place], has(state, tables, who, Ability.FLIGHT)
    water = Terrain.CLEAR if has(state, tables, who, Ability.AQUATIC) else Terrain.HINDERING
    felt = water if terrain in (Terrain.SHALLOW_WATER, Terrain.DEEP_WATER) else terrain
    return Terrain.CLEAR if flies else felt


@rule
def must_stop(state: State, tables: Tables, who: int, start: int, end: int) -> bool:
    before, after = going(state, tables, who, start), going(state, tables, who, end)
    return before != after and (after != Terrain.CLEAR or before == Terrain.ELEVATED)


@rule
def _pace(state: State, tables: Tables, who: int, speed: int) -> int:
    if state.index.captive[who] != NOBODY:
        speed = min(speed, speed_of(state, tables, state.index.captive[who]))
    hindered = going(state, tables, who, state.warriors[who].hex) == Terrain.HINDERING
    return in_hexes((speed + 1) // 2 if hindered else speed)


@rule
def allowance(state: State, tables: Tables, who: int) -> int:
    """The hexes that it may move with any followers: at the slowest speed, unless one of them has Forced March."""
    column, speed = followers(state) | 1 << who, speed_of(state, tables, who)
    if state.pending.followers[0] == NOBODY:
        return _pace(state, tables, who, speed)
    for follower in members(followers(state)):
        speed = min(speed, speed_of(state, tables, follower))
    for marcher in members(those_with(state, tables, column, Ability.FORCED_MARCH)):
        speed = max(speed, speed_of(state, tables, marcher))
    steps = _pace(state, tables, who, speed)
    for follower in members(followers(state)):
        steps = min(steps, _pace(state, tables, follower, speed))
    return steps


@rule
def _can_march(state: State, tables: Tables, who: int) -> bool:
    if has(state, tables, who, Ability.FLIGHT) or has(state, tables, who, Ability.QUICKNESS):
        return False
    return enemies_touching(state, tables, who) == 0


@rule
def column_can_set_off(state: State, tables: Tables) -> bool:
    ahead = state.pending.warrior
    for follower in state.pending.followers:
        if follower != NOBODY:
            touching = is_close(state, tables, ahead, follower)
            if not (touching and _can_march(state, tables, ahead) and _can_march(state, tables, follower)):
                return False
            ahead = follower
    return True


@rule
def _dares(state: State, tables: Tables, who: int, place: int) -> bool:
    return not has(state, tables, who, Ability.DEMORALIZED) or around(state, tables, place) & ~army(seat_of(who)) == 0


@rule
def landing(state: State, tables: Tables, who: int, direction: int, steps: int) -> int:
    """Where a step ends, or nowhere. A flier carries straight on over what it cannot land on."""
    place = state.warriors[who].hex
    for _ in range(steps):
        place = beside(tables.board, place, direction)
        swims = state.terrain[place] == Terrain.DEEP_WATER and has(state, tables, who, Ability.AQUATIC)
        if is_open(state, place) or (swims and state.index.occupant[place] == NOBODY):
            return place if _dares(state, tables, who, place) else NOWHERE
        if not has(state, tables, who, Ability.FLIGHT):
            break
    return NOWHERE


@rule
def open_directions(state: State, tables: Tables, who: int, steps: int) -> int:
    """A bit for each direction in which it has a landing. Most warriors need only an open hex."""
    found = 0
    if dial(state, tables, who).abilities & _CHANGE_LANDINGS:
        for direction in range(SIDES):
            found |= int(landing(state, tables, who, direction, steps) != NOWHERE) << direction
    else:
        for direction in range(SIDES):
            found |= int(is_open(state, beside(tables.board, state.warriors[who].hex, direction))) << direction
    return found


@rule
def column_can_follow(state: State, tables: Tables) -> bool:
    ahead = state.pending.warrior
    for follower in state.pending.followers:
        if follower != NOBODY:
            if not _dares(state, tables, follower, state.warriors[ahead].hex):
                return False
            ahead = follower
    return True


@rule
def break_away_roll(state: State, tables: Tables, who: int) -> int:
    return FLYING_BREAK_AWAY if has(state, tables, who, Ability.FLIGHT) else BREAK_AWAY


@rule
def breaks_away(state: State, tables: Tables, who: int, chance: Chance) -> bool:
    if enemies_touching(state, tables, who) == 0:
        return True
    die = pick(chance, 6) + 1
    escapes = die >= break_away_roll(state, tables, who)
    announce(chance, Event.BREAK_AWAY if escapes else Event.HELD, who, die)
    return escapes


@rule
def _shift(state: State, tables: Tables, who: int, place: int, chance: Chance) -> int:
    """Returns the hex that it left."""
    start = state.warriors[who].hex
    if must_stop(state, tables, who, start, place):
        state.pending.steps = 0
    lift(state, who)
    state.warriors[who].facing = bearing(tables.board, start, place).direction
    announce(chance, Event.STEP, who, place)
    stand(state, who, place, chance)
    touch_chests(state, tables, who, chance)
    return start


@rule
def take_step(state: State, tables: Tables, direction: int, chance: Chance) -> None:
    """Each follower takes the hex of the one ahead, so a column stays connected."""
    who = state.pending.warrior
    place = landing(state, tables, who, direction, state.pending.steps)
    state.pending.stepped = True
    state.pending.steps -= distance(tables.board, state.warriors[who].hex, place)
    place = _shift(state, tables, who, place, chance)
    for follower in state.pending.followers:
        if follower != NOBODY:
            place = _shift(state, tables, follower, place, chance)


@rule
def newcomer_for(state: State, tables: Tables, enemy: int, movers: int) -> int:
    """A mover that this enemy may turn to face for free, or nobody."""
    for who in members(around(state, tables, state.warriors[enemy].hex) & movers):
        if not faces(state, tables, enemy, who) and not has(state, tables, who, Ability.SNEAK_ATTACK):
            return who
    return NOBODY


@rule
def next_spinner(state: State, tables: Tables, movers: int) -> int:
    enemies = 0
    for who in members(movers):
        enemies |= enemies_touching(state, tables, who)
    for enemy in members(enemies):
        if enemy > state.pending.spinner and newcomer_for(state, tables, enemy, movers) != NOBODY:
            return enemy
    return NOBODY


@rule
def arrive(state: State, tables: Tables, who: int, chance: Chance) -> None:
    """A Pole Arm strikes first and ends the action; only otherwise does a Ram land."""
    enemies, stopped = enemies_touching(state, tables, who), False
    for enemy in members(those_with(state, tables, enemies, Ability.POLE_ARM)):
        if holds(state.index.free, who) and faces(state, tables, enemy, who):
            stopped = True
            harm(state, tables, enemy, who, 1, False, chance)
    if not stopped and has(state, tables, who, Ability.RAM):
        for enemy in members(enemies):
            if faces(state, tables, who, enemy):
                harm(state, tables, who, enemy, 1, False, chance)
