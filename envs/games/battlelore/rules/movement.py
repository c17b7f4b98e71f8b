"""How far a unit can go, and whether it may fight on arriving."""

from typing import Annotated

from meeplegym.envs.games.battlelore.rules.units import bonus, is_free, relocate, side_of, style_of
from meeplegym.envs.games.battlelore.state import HEXES, SETTING_UP, Effect, Phase, State
from meeplegym.envs.games.battlelore.tables.records import Entering, Style, Tables
from meeplegym.envs.kit import Array, Chance, Int8, Record, rule, scratch

ONSLAUGHT_MOVE = 2


class Reach(Record):
    """The hexes that a unit can go to. The first listed is its own."""

    count: int
    fighting_steps: int
    hexes: Annotated[Array[Int8], 2 * HEXES]  # a rampart is listed again if a way along the wall turns up
    steps: Annotated[Array[Int8], HEXES]
    climbed: Annotated[Array[bool], HEXES]


@rule
def _allowance(state: State, tables: Tables, slot: int, reach: Reach) -> int:
    unit = state.units[slot]
    kind, style = tables.kinds[unit.kind], style_of(state, tables, unit)
    change = bonus(state, slot, Effect.MOVE) - state.sides[1 - side_of(slot)].in_force[Effect.DELAY]
    least = ONSLAUGHT_MOVE if style == Style.ONSLAUGHT else 0
    steps, move = max(kind.march, least) + change, max(kind.move, least)
    reach.fighting_steps = steps if bonus(state, slot, Effect.MOBILE) else move + change if move > 0 else 0
    return 0 if style == Style.VOLLEY else steps


@rule
def explore(state: State, tables: Tables, slot: int, reach: Reach) -> None:
    """Fill a cleared `Reach`, a step at a time."""
    surefooted, first = bonus(state, slot, Effect.SUREFOOTED) > 0, 0
    reach.hexes[0] = state.units[slot].hex
    reach.count = 1
    for step in range(_allowance(state, tables, slot, reach)):
        last = reach.count
        for index in range(first, last):
            spot = reach.hexes[index]
            left = tables.ground[spot].entering
            if (
                reach.climbed[spot]
                or reach.steps[spot] != step
                or (step > 0 and left == Entering.STOP and not surefooted)
            ):
                continue
            for near in tables.geometry.sites[spot].neighbours:
                if reach.steps[near] == 0 or (reach.climbed[near] and left == Entering.CLIMB):
                    if not is_free(state, tables, near):
                        continue
                    climbs = tables.ground[near].entering == Entering.CLIMB and left != Entering.CLIMB
                    reach.climbed[near] = climbs and not surefooted
                    reach.steps[near] = step + 1
                    reach.hexes[reach.count] = near
                    reach.count += 1
        first = last


@rule
def may_fight_from(reach: Reach, spot: int) -> bool:
    return reach.steps[spot] <= max(reach.fighting_steps, 0) and not reach.climbed[spot]


@rule
def offers_hexes(phase: int) -> bool:
    return phase in (Phase.MOVE, Phase.RETREAT, Phase.GAIN_GROUND, Phase.PURSUE)


@rule
def moving_unit(state: State) -> int:
    return state.strike.target if state.phase == Phase.RETREAT else state.turn.unit


@rule
def destinations(state: State, tables: Tables, reach: Reach) -> None:
    """List the hexes on offer in a move, a retreat, a gain of ground or a pursuit."""
    slot = moving_unit(state)
    if state.phase == Phase.MOVE:
        explore(state, tables, slot, reach)
        return
    here, ground = state.units[slot].hex, tables.ground
    behind = tables.geometry.sites[here].outlooks[side_of(slot)].behind
    reach.hexes[0] = here
    reach.count = 1
    for near in tables.geometry.sites[here].neighbours:
        if state.phase == Phase.RETREAT:
            offered = near == behind[0] or near == behind[1]
        else:
            offered = state.phase == Phase.PURSUE or near == state.strike.hex
        if offered and is_free(state, tables, near):
            reach.climbed[near] = ground[near].entering == Entering.CLIMB and ground[here].entering != Entering.CLIMB
            reach.hexes[reach.count] = near
            reach.count += 1


@rule
def move(state: State, tables: Tables, spot: int, chance: Chance) -> None:
    slot, reach = state.turn.unit, scratch(Reach)
    unit = state.units[slot]
    explore(state, tables, slot, reach)
    relocate(state, slot, spot, chance)
    unit.moved = True
    unit.barred = not may_fight_from(reach, spot)
    if tables.kinds[unit.kind].sets_up and not bonus(state, slot, Effect.MOBILE):
        unit.setting_up = SETTING_UP


@rule
def follow_up(state: State, tables: Tables, spot: int, chance: Chance) -> bool:
    """Take one step after a melee, and say whether the terrain allows another."""
    slot = state.turn.unit
    entering, left = tables.ground[spot].entering, tables.ground[state.units[slot].hex].entering
    relocate(state, slot, spot, chance)
    if entering == Entering.FREE or entering == left == Entering.CLIMB or bonus(state, slot, Effect.SUREFOOTED):
        return True
    state.units[slot].barred = entering == Entering.CLIMB
    return False
