"""How far a unit can go, and whether it may fight on arriving."""

from meeplegym.envs.games.battlelore.events import Event
from meeplegym.envs.games.battlelore.rules import areas
from meeplegym.envs.games.battlelore.rules.areas import Area
from meeplegym.envs.games.battlelore.rules.units import bonus, held_by, relocate, side_of, style_of
from meeplegym.envs.games.battlelore.state import NORTH, SETTING_UP, SOUTH, Effect, Phase, State
from meeplegym.envs.games.battlelore.tables.records import Entering, Style, Tables
from meeplegym.envs.kit import Chance, announce, rule

ONSLAUGHT_MOVE = 2


Reach = tuple[Area, Area]
"""The hexes that a unit can end on, its own included, and those of them from which it may still fight."""


@rule
def allowance(state: State, tables: Tables, slot: int) -> tuple[int, int]:
    """The steps that a unit can take, and those after which it may still fight."""
    unit = state.units[slot]
    kind, style = tables.kinds[unit.kind], style_of(state, tables, unit)
    change = bonus(state, slot, Effect.MOVE) - state.sides[1 - side_of(slot)].in_force[Effect.DELAY]
    least = ONSLAUGHT_MOVE if style == Style.ONSLAUGHT else 0
    steps, move = 0 if style == Style.VOLLEY else max(kind.march, least) + change, max(kind.move, least)
    return steps, steps if bonus(state, slot, Effect.MOBILE) else min(move + change, steps) if move > 0 else 0


@rule
def _vacant(state: State, tables: Tables) -> Area:
    taken = areas.either(held_by(state, SOUTH), held_by(state, NORTH))
    return areas.without(areas.stored(tables.passable), taken)


@rule
def walk(state: State, tables: Tables, slot: int, steps: int) -> Reach:
    """Where so many steps lead, and where they lead without climbing a rampart."""
    hindered, vacant = bonus(state, slot, Effect.SUREFOOTED) == 0, _vacant(state, tables)
    stops = areas.only_if(areas.stored(tables.stops), hindered)
    ramparts = areas.only_if(areas.stored(tables.ramparts), hindered)
    reached = walked = front = areas.just(state.units[slot].hex)
    for _ in range(steps):
        entered = areas.both(areas.around(front), vacant)
        on_ramparts = areas.both(front, ramparts)
        climbed = ramparts if areas.is_empty(on_ramparts) else areas.without(ramparts, areas.around(on_ramparts))
        reached = areas.either(reached, entered)
        entered = areas.without(entered, areas.either(climbed, walked))
        walked = areas.either(walked, entered)
        front = areas.without(entered, stops)
    return reached, walked


@rule
def offers_hexes(phase: int) -> bool:
    return phase in (Phase.MOVE, Phase.RETREAT, Phase.GAIN_GROUND, Phase.PURSUE)


@rule
def moving_unit(state: State) -> int:
    return state.strike.target if state.phase == Phase.RETREAT else state.turn.unit


@rule
def fighting_hexes(state: State, tables: Tables, slot: int) -> Area:
    return walk(state, tables, slot, allowance(state, tables, slot)[1])[1]


@rule
def explore(state: State, tables: Tables, slot: int) -> Reach:
    steps, fighting_steps = allowance(state, tables, slot)
    reached, walked = walk(state, tables, slot, steps)
    return reached, walked if fighting_steps >= steps else fighting_hexes(state, tables, slot)


@rule
def destinations(state: State, tables: Tables) -> Reach:
    """The hexes on offer in a move, a retreat, a gain of ground or a pursuit."""
    slot = moving_unit(state)
    if state.phase == Phase.MOVE:
        return explore(state, tables, slot)
    here = state.units[slot].hex
    offered = areas.within(tables, here, 1)
    if state.phase == Phase.RETREAT:
        behind = tables.geometry.outlooks[side_of(slot)][here].behind
        offered = areas.either(areas.just(behind[0]), areas.just(behind[1]))
    elif state.phase == Phase.GAIN_GROUND:
        offered = areas.just(state.strike.hex)
    reached = areas.either(areas.both(offered, _vacant(state, tables)), areas.just(here))
    on_the_wall = tables.ground[here].entering == Entering.CLIMB
    return reached, reached if on_the_wall else areas.without(reached, areas.stored(tables.ramparts))


@rule
def move(state: State, tables: Tables, spot: int, chance: Chance) -> None:
    slot = state.turn.unit
    unit = state.units[slot]
    unit.barred = not areas.holds(fighting_hexes(state, tables, slot), spot)
    unit.moved = True
    relocate(state, slot, spot, chance)
    if unit.barred:
        announce(chance, Event.BARRED, slot)
    if tables.kinds[unit.kind].sets_up and not bonus(state, slot, Effect.MOBILE):
        unit.setting_up = SETTING_UP
        announce(chance, Event.SETTING_UP, slot)


@rule
def follow_up(state: State, tables: Tables, spot: int, chance: Chance) -> bool:
    """Take one step after a melee, and say whether the terrain allows another."""
    slot = state.turn.unit
    entering, left = tables.ground[spot].entering, tables.ground[state.units[slot].hex].entering
    relocate(state, slot, spot, chance)
    if entering == Entering.FREE or entering == left == Entering.CLIMB or bonus(state, slot, Effect.SUREFOOTED):
        return True
    state.units[slot].barred = entering == Entering.CLIMB
    if entering == Entering.CLIMB:
        announce(chance, Event.BARRED, slot)
    return False
