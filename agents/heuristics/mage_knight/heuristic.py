"""The heuristic for HeroCaptains: garrison towns with cheap troops, and send the rest at the best prize in reach."""

import math

from pydantic import Field

from meeplegym.agents.base import AgentOptions, RulesOfThumb
from meeplegym.agents.heuristics.mage_knight.plans import (
    Plan,
    Settings,
    best_attack,
    best_blow,
    blow,
    is_garrison,
    make_plan,
    push_cost,
    worth,
)
from meeplegym.envs.games.mage_knight import actions
from meeplegym.envs.games.mage_knight.rules import targeting
from meeplegym.envs.games.mage_knight.rules.chests import has_room_for_chest, in_town, receivers
from meeplegym.envs.games.mage_knight.rules.dials import can_move, figure_of, has, life
from meeplegym.envs.games.mage_knight.rules.movement import allowance, landing, must_stop
from meeplegym.envs.games.mage_knight.rules.settlements import holder, is_open, unheld
from meeplegym.envs.games.mage_knight.rules.warriors import army, enemies_touching
from meeplegym.envs.games.mage_knight.state import NO_SEAT, NOBODY, Phase, Special, State
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import (
    CENTRE,
    NOWHERE,
    SIDES,
    bearing,
    bearing_index,
    beside,
    distance,
)
from meeplegym.envs.games.mage_knight.tables.deck import Card
from meeplegym.envs.games.mage_knight.tables.figures import FIGURES, FIRST_HERO, FIRST_TROOP, TOP_LEVEL, Ability
from meeplegym.envs.kit import Mask, Values, count_bits, holds, members, rule, scratch

_NEVER, _FIRST = -1000.0, 1000.0
_FAR = 99
_SCOUTS = 2  # the spare troops that it keeps while settlements stand empty
_WAR_CHEST = 22  # the gold at which it hires a fighter
_MARCH_SHARE = 0.5  # of a plan's value, when a move is weighed against a blow
_STOP_COST = 0.7  # in hexes
_WORTH_AN_ACTION = 1.0


class Options(AgentOptions):
    levels: bool = Field(True, description="Whether it pays for Level Up.")
    captures: bool = Field(True, description="Whether it takes captives.")
    chests: bool = Field(True, description="Whether it goes out of its way for chests.")


@rule
def _nearest(state: State, tables: Tables, place: int, warriors: int) -> int:
    """The hex of the nearest of these warriors."""
    nearest, least = CENTRE, _FAR
    for who in members(warriors):
        other = state.warriors[who].hex
        if distance(tables.board, place, other) < least:
            nearest, least = other, distance(tables.board, place, other)
    return nearest


@rule
def _nearest_enemy(state: State, tables: Tables, place: int) -> int:
    return _nearest(state, tables, place, state.index.free & ~army(state.mover))


@rule
def _apart(tables: Tables, place: int, other: int) -> float:
    """Nearly the distance, but a step round an obstacle counts as progress."""
    one, two = tables.board.spots[place], tables.board.spots[other]
    east, south = one.east - two.east, one.south - two.south
    return math.sqrt(east * east + south * south)


@rule
def _rate_facings(tables: Tables, place: int, towards: int, base: float, values: Values) -> None:
    way = tables.features.ways[bearing_index(tables.board, towards, place)]
    for direction in range(SIDES):
        values[actions.FACE + direction] = base + 0.01 * way.looking_back[direction]


@rule
def _is_in_position(state: State, tables: Tables, who: int, plan: Plan) -> bool:
    here = state.warriors[who].hex
    if plan.enemy == NOBODY:
        return plan.goal == here
    gap = distance(tables.board, here, plan.goal)
    if gap == 1 or gap > figure_of(state, tables, who).range:
        return gap == 1
    clear = (
        targeting.sight(state, tables, here, plan.goal) == targeting.Sight.CLEAR
        and enemies_touching(state, tables, who) == 0
    )
    return clear and targeting.can_be_shot(state, plan.enemy) and enemies_touching(state, tables, plan.enemy) == 0


@rule
def _gain(state: State, tables: Tables, who: int, direction: int, steps: int, goal: int) -> float:
    here, place = state.warriors[who].hex, landing(state, tables, who, direction, steps)
    if place == NOWHERE:
        return 0.0
    gain = _apart(tables, here, goal) - _apart(tables, place, goal)
    return gain * (1 - _STOP_COST) if steps > 1 and must_stop(state, tables, who, here, place) else gain


@rule
def _march_value(state: State, tables: Tables, who: int, plan: Plan) -> float:
    """What a move towards the plan is worth; 0 if it has nothing to gain."""
    warrior = state.warriors[who]
    if _is_in_position(state, tables, who, plan):
        watch = plan.goal if plan.enemy != NOBODY else _nearest_enemy(state, tables, warrior.hex)
        way = bearing(tables.board, warrior.hex, watch)
        in_range = way.distance <= max(figure_of(state, tables, who).range, 1)
        return _MARCH_SHARE * plan.value if in_range and not holds(way.arc, warrior.facing) else 0.0
    steps = allowance(state, tables, who)
    for direction in range(SIDES):
        if _gain(state, tables, who, direction, steps, plan.goal) > 0:
            return _MARCH_SHARE * plan.value * (0.5 if enemies_touching(state, tables, who) else 1.0)
    return 0.0


@rule
def _rate_moves(state: State, tables: Tables, plan: Plan, steps: int, base: float, values: Values) -> None:
    who = state.pending.warrior
    here, arrived = state.warriors[who].hex, _is_in_position(state, tables, who, plan)
    for direction in range(SIDES):
        gain = 0.0 if arrived else _gain(state, tables, who, direction, steps, plan.goal)
        values[actions.STEP + direction] = base + 0.02 + 0.01 * gain if gain > 0 else _NEVER
    watch = plan.goal if plan.enemy != NOBODY and arrived else _nearest_enemy(state, tables, here)
    _rate_facings(tables, here, watch, base, values)


@rule
def _rate_targets(state: State, tables: Tables, mask: Mask, values: Values) -> None:
    for action in range(actions.ALLY, actions.STEP):
        if mask[action]:
            who = actions.warrior_of(tables, state.turn, action)
            if action >= actions.ENEMY or state.phase == Phase.TARGET:
                values[action] = blow(state, tables, state.pending.warrior, who, state.pending.special)
            else:
                values[action] = _FIRST if _should_join(state, tables, who) else _NEVER


@rule
def _should_join(state: State, tables: Tables, friend: int) -> bool:
    """A rested friend lends its weight when it has the same enemy in front, and no action is left for it."""
    shared = targeting.in_reach(state, tables, friend) & targeting.plain_targets(state, tables, state.pending.warrior)
    willing = state.warriors[friend].fatigue == 0 and not has(state, tables, friend, Ability.DEMORALIZED)
    alone = state.pending.followers[0] == NOBODY
    return shared != 0 and willing and alone and state.actions == 1 and state.index.captive[friend] == NOBODY


@rule
def _rate_orders(state: State, tables: Tables, mask: Mask, values: Values, options: Settings) -> None:
    who, plan = state.pending.warrior, scratch(Plan)
    make_plan(state, tables, who, options, plan)
    march = _march_value(state, tables, who, plan)
    _rate_moves(state, tables, plan, allowance(state, tables, who), march if march > 0 else _NEVER, values)
    _rate_targets(state, tables, mask, values)
    plain = targeting.plain_targets(state, tables, who)
    for special in range(Special.CAPTURE, Special.REGENERATE + 1):
        if mask[actions.declaring(special)]:
            value = best_blow(
                state, tables, who, targeting.special_targets(state, tables, who, special, plain), special
            )
            allowed = options.captures or special != Special.CAPTURE
            values[actions.declaring(special)] = value - 0.001 if allowed else _NEVER
    values[actions.POST] = _FIRST if _should_shelter(state, tables, who) else _NEVER


@rule
def _should_shelter(state: State, tables: Tables, who: int) -> bool:
    warrior = state.warriors[who]
    return state.index.site[warrior.hex] > 0 and not warrior.protected and figure_of(state, tables, who).range == 0


@rule
def _urgency(state: State, tables: Tables, who: int, options: Settings) -> float:
    if not can_move(state, tables, who):
        return _NEVER
    plan = scratch(Plan)
    make_plan(state, tables, who, options, plan)
    value = max(best_attack(state, tables, who, options), _march_value(state, tables, who, plan))
    value -= push_cost(state, tables, who) + 0.1
    idle = plan.goal == state.warriors[who].hex and value <= 0 and state.warriors[who].fatigue == 0
    return 0.001 if idle and _should_shelter(state, tables, who) else value


@rule
def _needs_scouts(state: State, tables: Tables) -> bool:
    spare = 0
    for who in members(state.index.free & army(state.turn)):
        spare += 0 if is_garrison(state, who) or state.warriors[who].captain else 1
    return spare < min(count_bits(unheld(state, tables)), _SCOUTS * tables.captains)


@rule
def _rate_commands(state: State, tables: Tables, mask: Mask, values: Values, options: Settings) -> None:
    for action in range(actions.ALLY, actions.ENEMY):
        if mask[action]:
            values[action] = _urgency(state, tables, actions.warrior_of(tables, state.turn, action), options)
    hires = state.gold[state.turn] >= _WAR_CHEST or _needs_scouts(state, tables)
    for number in range(tables.settlements):
        if mask[actions.SETTLEMENT + number]:
            place = state.settlements[number].hex
            front = distance(tables.board, place, _nearest_enemy(state, tables, place))
            values[actions.SETTLEMENT + number] = _FIRST - front if hires else _NEVER
    for number in range(tables.chests):
        chest = state.chests[number]
        values[actions.CASH + number] = 2 * _FIRST
        values[actions.BONUS + number] = _FIRST if chest.declined else _NEVER
        values[actions.GIVE + number] = _NEVER
        for friend in members(receivers(state, tables, chest.holder) if mask[actions.GIVE + number] else 0):
            if _keeping(state, tables, friend) > _keeping(state, tables, chest.holder):
                values[actions.GIVE + number] = _FIRST


@rule
def _keeping(state: State, tables: Tables, who: int) -> float:
    """A chest goes to whoever can cash it, or else to the better fighter."""
    return worth(state, tables, who) + (_FIRST if in_town(state, who) else 0.0)


@rule
def _rate_recruits(state: State, tables: Tables, values: Values) -> None:
    cheap = state.phase == Phase.HIRE and _needs_scouts(state, tables)
    for kind in range(FIRST_HERO, FIGURES):
        figure, hero = tables.figures[kind], kind < FIRST_TROOP
        click, price = figure.clicks[TOP_LEVEL - 1 if hero else 0], figure.points[1 if hero else 0]
        might = click.attack + click.defense + 2 * click.damage + figure.length + figure.range
        values[actions.RECRUIT + kind - FIRST_HERO] = 100.0 - price if cheap else might - 0.2 * price
    values[actions.DONE] = _FIRST if state.gold[state.turn] < _WAR_CHEST and not cheap else _NEVER


@rule
def _rate_sites(state: State, tables: Tables, values: Values) -> None:
    """Start where troops are cheap and neighbours near; place a recruit towards an empty town, or else the enemy."""
    home = state.settlements[state.pending.settlement].hex
    towards, least = _nearest_enemy(state, tables, home), _FAR
    for number in range(tables.settlements):
        site = state.settlements[number]
        centrality = -float(distance(tables.board, site.hex, CENTRE))
        values[actions.SETTLEMENT + number] = centrality - 0.5 * tables.cheapest[site.faction]
        if holder(state, number) == NO_SEAT and distance(tables.board, home, site.hex) < least:
            towards, least = site.hex, distance(tables.board, home, site.hex)
    for direction in range(SIDES):
        place = beside(tables.board, home, direction)
        delay = _STOP_COST if state.terrain[place] else 0.0
        values[actions.STEP + direction] = -_apart(tables, place, towards) - delay


@rule
def _rate_card(state: State, tables: Tables, mask: Mask, values: Values, options: Settings) -> None:
    busy = 0.0
    for who in members(state.index.free & army(state.turn) if mask[actions.TRADE] else 0):
        busy = max(busy, _urgency(state, tables, who, options))
    values[actions.TRADE] = 2 * _WORTH_AN_ACTION - busy
    for action in range(actions.ALLY, actions.STEP):
        if not mask[action]:
            continue
        who = actions.warrior_of(tables, state.mover, action)
        values[action] = worth(state, tables, who) if options.levels or state.card != Card.LEVEL_UP else _NEVER
        if state.card == Card.BATON_PASS:
            giver = state.pending.warrior
            values[action] = 1 / life(state, tables, who)
            if giver != NOBODY:
                values[action] = life(state, tables, who) - life(state, tables, giver) - 0.5
    for number in range(tables.settlements):
        place = state.settlements[number].hex
        danger = 1 / (1 + distance(tables.board, place, _nearest_enemy(state, tables, place)))
        values[actions.SETTLEMENT + number] = danger if state.card == Card.FORTIFY else 2 - danger


@rule
def _rate_chest_sites(state: State, tables: Tables, values: Values) -> None:
    """Near its own warriors and far from the others, facing its own."""
    own = state.index.free & army(state.turn)
    for place in range(CENTRE, tables.board.size):
        spot = tables.board.spots[place]
        if has_room_for_chest(state, place) and (state.phase == Phase.CHEST_ROW or spot.row == state.pending.row):
            ours = abs(distance(tables.board, place, _nearest(state, tables, place, own)) - 2)
            value = _FIRST + distance(tables.board, place, _nearest_enemy(state, tables, place)) - 2 * ours
            action = actions.LINE + (spot.row if state.phase == Phase.CHEST_ROW else spot.column)
            values[action] = max(values[action], value)
    place = state.chests[state.pending.chest].hex
    _rate_facings(tables, place, _nearest(state, tables, place, own), 0.0, values)
    for direction in range(SIDES):
        values[actions.FACE + direction] += 1.0 if is_open(state, beside(tables.board, place, direction)) else 0.0


@rule
def rate(state: State, tables: Tables, mask: Mask, values: Values, options: Settings) -> None:
    phase = state.phase
    if phase == Phase.MOVE:
        plan = scratch(Plan)
        make_plan(state, tables, state.pending.warrior, options, plan)
        _rate_moves(state, tables, plan, state.pending.steps, 0.0, values)
    elif phase == Phase.ORDER:
        _rate_orders(state, tables, mask, values, options)
    elif phase == Phase.COMMAND:
        _rate_commands(state, tables, mask, values, options)
    elif phase in (Phase.CLAIM, Phase.PLACE):
        _rate_sites(state, tables, values)
    elif phase in (Phase.CAPTAIN, Phase.HIRE):
        _rate_recruits(state, tables, values)
    elif phase == Phase.CARD:
        _rate_card(state, tables, mask, values, options)
    elif phase == Phase.TARGET:
        _rate_targets(state, tables, mask, values)
    elif phase == Phase.SPIN:
        place = state.warriors[state.pending.spinner].hex
        _rate_facings(tables, place, state.warriors[state.pending.warrior].hex, 1.0, values)
    elif phase == Phase.GIVE:
        for action in range(actions.ALLY, actions.ENEMY):
            values[action] = _keeping(state, tables, actions.warrior_of(tables, state.turn, action))
    else:
        _rate_chest_sites(state, tables, values)


HERO_CAPTAINS = RulesOfThumb(rate, Options)
