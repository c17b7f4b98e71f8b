"""Where to go: the route that gains the most for its movement."""

from typing import Annotated

from meeplegym.agents.heuristics.homm3.adventure.weights import Settings
from meeplegym.agents.heuristics.homm3.adventure.worth import Forecast, Summary, field_worth, forecast
from meeplegym.envs.games.homm3.adventure import actions
from meeplegym.envs.games.homm3.adventure.rules import movement, tiles
from meeplegym.envs.games.homm3.adventure.rules.players import are_rivals
from meeplegym.envs.games.homm3.adventure.rules.rounds import MOVES
from meeplegym.envs.games.homm3.adventure.state.records import Field, State
from meeplegym.envs.games.homm3.adventure.state.terms import MOST_FIELDS, SPOTS, Location
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.adventure.tables.geography import TileKind
from meeplegym.envs.games.homm3.adventure.tables.maps import Scenario
from meeplegym.envs.kit import Array, Int16, Record, rule, scratch

WORTH_PER_MOVE = 5.0  # in choosing between two ways to one field
OBSTACLE = 8.0


class _Route(Record):
    reached: bool
    settled: bool
    first: Int16  # the action that starts it
    moves: Int16
    gain: float
    length: float  # its movement, with its losses counted in


class _Routes(Record):
    to: Annotated[Array[_Route], MOST_FIELDS]
    frontier: Annotated[Array[Int16], MOST_FIELDS]
    count: int
    best: int
    best_rate: float


@rule
def _consider(routes: _Routes, options: Settings, summary: Summary, first: int, gain: float, moves: int) -> None:
    rate = gain / (moves + options.patience)
    if moves <= summary.moves_left and rate > routes.best_rate:
        routes.best, routes.best_rate = first, rate


@rule
def _is_goal(tables: Tables, field: Field) -> bool:
    return field.location == Location.ENEMY_TOWN or (
        field.location == Location.BANK and tables.scenario == Scenario.ISLAND
    )


@rule
def _extend(
    state: State, tables: Tables, options: Settings, summary: Summary, routes: _Routes, start: int, side: int
) -> None:
    """A fight that needs more movement than would be left waits for the next turn. So does the last fight of all."""
    end, before, seen = tables.map.neighbours[start][side], routes.to[start], scratch(Forecast)
    field, route, now = state.fields[end], routes.to[end], state.players[summary.seat].moves
    other = movement.occupant(state, tables, summary.seat, end)
    crossing = not movement.may_stop(state, tables, summary.seat, end)
    forecast(state, tables, options, summary, field, other if are_rivals(tables) and not crossing else -1, seen)
    left = now - before.moves if before.moves < now else MOVES - (before.moves - now) % MOVES
    waits = left < 1 + seen.rounds + crossing and left < MOVES
    moves = before.moves + 1 + seen.rounds + left * waits - (field.location == Location.STABLES and not crossing)
    worth = 0.0 if crossing else field_worth(state, tables, options, summary, field) + seen.bonus
    if _is_goal(tables, field) and seen.odds < 1.0 and not crossing:
        spare = summary.moves_left - moves - options.margin * (summary.goals_left - 1)
        if summary.goals_left == 1 and seen.odds < 0.9 and spare >= 0:
            waits = summary.paydays > 0 and spare >= MOVES
            seen.odds, seen.loss = 0.1 if spare > 2 * MOVES + options.margin else 1.0, 0.0
        elif spare < MOVES:
            seen.odds, seen.loss = max(seen.odds, 0.5), 0.0
    gain = seen.odds * worth - seen.loss
    length = (
        before.length + moves - before.moves + (max(-gain, 0.0) + 60 * (1 - seen.odds)) / WORTH_PER_MOVE - 0.001 * gain
    )
    if route.reached and route.length <= length:
        return
    if not route.reached:
        routes.frontier[routes.count] = end
        routes.count += 1
    route.reached, route.length, route.moves = True, length, moves
    route.gain = before.gain + gain
    route.first = (
        before.first
        if start != state.players[summary.seat].field
        else actions.END_TURN
        if waits
        else actions.STEP + side
    )
    if worth > 0:
        _consider(routes, options, summary, route.first, route.gain, moves)


@rule
def _discovery_worth(tables: Tables, options: Settings, summary: Summary, tile: int) -> float:
    needed = tables.scenario != Scenario.BREAKOUT or tables.map.sites[tile].kind == TileKind.NEAR
    return options.discovery + 0.5 * summary.goal * needed


@rule
def next_move(state: State, tables: Tables, options: Settings, summary: Summary) -> int:
    """Dijkstra's search over the revealed fields."""
    routes, here = scratch(_Routes), state.players[summary.seat].field
    routes.best, routes.best_rate = actions.END_TURN, 0.01
    routes.to[here].reached = True
    routes.frontier[0] = here
    routes.count = 1
    while routes.count > 0:
        nearest = 0
        for index in range(routes.count):
            if routes.to[routes.frontier[index]].length < routes.to[routes.frontier[nearest]].length:
                nearest = index
        start = routes.frontier[nearest]
        routes.count -= 1
        routes.frontier[nearest] = routes.frontier[routes.count]
        route = routes.to[start]
        route.settled = True
        for side, end in enumerate(tables.map.neighbours[start]):
            if end >= 0 and state.fields[end].location == Location.UNKNOWN and not state.fields[start].sealed:
                gain = route.gain + _discovery_worth(tables, options, summary, end // SPOTS)
                first = actions.DISCOVER + side if start == here else route.first
                _consider(routes, options, summary, first, gain, route.moves + 1)
            elif movement.is_open(state, tables, start, end) and not routes.to[end].settled:
                _extend(state, tables, options, summary, routes, start, side)
            elif end >= 0 and state.fields[end].location == Location.ENEMY_TOWN and start != here:  # wait at its gate
                _consider(routes, options, summary, route.first, route.gain + 0.02 * summary.goal, route.moves)
    return routes.best


class _Walk(Record):
    queue: Annotated[Array[Int16], MOST_FIELDS]
    steps: Annotated[Array[Int16], MOST_FIELDS]  # plus one


@rule
def threatens_home(state: State, tables: Tables, seat: int, steps: float) -> bool:
    """Whether the rival's hero is within this many steps of a home on which the seat's own hero does not stand."""
    walk, count, index = scratch(_Walk), 1, 0
    walk.queue[0] = state.players[1 - seat].field
    walk.steps[walk.queue[0]] = 1
    while index < count and walk.steps[walk.queue[index]] <= steps:
        start = walk.queue[index]
        for end in tables.map.neighbours[start]:
            if movement.is_open(state, tables, start, end) and walk.steps[end] == 0:
                if movement.is_home(state.fields[end], seat) and end != state.players[seat].field:
                    return True
                walk.queue[count], walk.steps[end] = end, walk.steps[start] + 1
                count += 1
        index += 1
    return False


@rule
def rotation_worth(state: State, tables: Tables, options: Settings, summary: Summary, tile: int, turn: int) -> float:
    """Good fields should face the hero and the other tiles, and obstacles the map's edge."""
    total, seen = 0.0, scratch(Forecast)
    for spot in range(1, SPOTS):
        field = tables.map.faces[state.tiles[tile].face].fields[spot]
        forecast(state, tables, options, summary, field, -1, seen)
        appeal = max(
            seen.odds * (field_worth(state, tables, options, summary, field) + seen.bonus) - seen.loss, -OBSTACLE
        )
        if field.location == Location.BLOCKED:
            far = tables.map.sites[tile].kind == TileKind.FAR
            appeal = (OBSTACLE if far else OBSTACLE / 2) if tables.scenario == Scenario.ISLAND else -1.5 * OBSTACLE
        for other in tables.map.neighbours[tile * SPOTS + tiles.turned(spot, turn)]:
            if other >= 0 and other // SPOTS != tile and not state.fields[other].sealed:
                total += min(appeal, 2 * OBSTACLE) * (1.0 if other == state.players[summary.seat].field else 0.25)
    return total
