"""The heuristic for HeroCaptains: garrison towns with cheap troops, and send the rest at the best prize in reach."""

import math

from meeplegym.agents.base import RulesOfThumb
from meeplegym.agents.heuristics.mage_knight.hiring import rate_recruits, wants_to_hire
from meeplegym.agents.heuristics.mage_knight.plans import Plan, make_plan
from meeplegym.agents.heuristics.mage_knight.values import (
    FIRST,
    NEVER,
    Settings,
    best_attack,
    best_blow,
    blow,
    bonus_worth,
    is_better_cashed,
    push_cost,
    worth,
)
from meeplegym.envs.games.mage_knight import actions
from meeplegym.envs.games.mage_knight.rules import targeting
from meeplegym.envs.games.mage_knight.rules.chests import has_room_for_chest, in_town, receivers
from meeplegym.envs.games.mage_knight.rules.dials import can_move, drawn, figure_of, has, life
from meeplegym.envs.games.mage_knight.rules.movement import allowance, landing, must_stop
from meeplegym.envs.games.mage_knight.rules.settlements import holder, is_open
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
from meeplegym.envs.games.mage_knight.tables.deck import Effect, in_gold
from meeplegym.envs.games.mage_knight.tables.figures import Ability
from meeplegym.envs.kit import Mask, Values, holds, members, rule, scratch

_FAR = 99
_MARCH_SHARE = 0.35  # of a plan's value, when a move is weighed against a blow
_STOP_COST = 0.7  # in hexes
_WORTH_AN_ACTION = 1.4
_CHEST_PULL = 1.2  # of its own side on a new chest, against 1 for the enemy's push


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
        values[actions.STEP + direction] = base + 0.02 + 0.01 * gain if gain > 0 else NEVER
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
                values[action] = FIRST if _should_join(state, tables, who) else NEVER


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
    _rate_moves(state, tables, plan, allowance(state, tables, who), march if march > 0 else NEVER, values)
    _rate_targets(state, tables, mask, values)
    plain = targeting.plain_targets(state, tables, who)
    for special in range(Special.CAPTURE, Special.REGENERATE + 1):
        if mask[actions.declaring(special)]:
            value = best_blow(
                state, tables, who, targeting.special_targets(state, tables, who, special, plain), special
            )
            allowed = options.captures or special != Special.CAPTURE
            values[actions.declaring(special)] = value - 0.001 if allowed else NEVER
    values[actions.POST] = FIRST if _should_shelter(state, tables, who) else NEVER


@rule
def _should_shelter(state: State, tables: Tables, who: int) -> bool:
    warrior = state.warriors[who]
    return state.index.site[warrior.hex] > 0 and not warrior.protected and figure_of(state, tables, who).range == 0


@rule
def _urgency(state: State, tables: Tables, who: int, options: Settings) -> float:
    if not can_move(state, tables, who):
        return NEVER
    plan = scratch(Plan)
    make_plan(state, tables, who, options, plan)
    value = max(best_attack(state, tables, who, options), _march_value(state, tables, who, plan))
    value -= push_cost(state, tables, who) + 0.1
    idle = plan.goal == state.warriors[who].hex and value <= 0 and state.warriors[who].fatigue == 0
    return 0.001 if idle and _should_shelter(state, tables, who) else value


@rule
def _rate_commands(state: State, tables: Tables, mask: Mask, values: Values, options: Settings) -> None:
    for action in range(actions.ALLY, actions.ENEMY):
        if mask[action]:
            values[action] = _urgency(state, tables, actions.warrior_of(tables, state.turn, action), options)
    for number in range(tables.settlements):
        if mask[actions.SETTLEMENT + number]:
            place = state.settlements[number].hex
            front = distance(tables.board, place, _nearest_enemy(state, tables, place))
            values[actions.SETTLEMENT + number] = (
                FIRST - front if wants_to_hire(state, tables, number, options) else NEVER
            )
    for number in range(tables.chests):
        chest = state.chests[number]
        values[actions.CASH + number] = FIRST - 1 if is_better_cashed(state, tables, chest.holder, number) else NEVER
        values[actions.BONUS + number] = FIRST if chest.declined else NEVER
        values[actions.GIVE + number] = NEVER
        for friend in members(receivers(state, tables, chest.holder) if mask[actions.GIVE + number] else 0):
            if _keeping(state, tables, friend, number) > _keeping(state, tables, chest.holder, number):
                values[actions.GIVE + number] = FIRST


@rule
def _keeping(state: State, tables: Tables, who: int, chest: int) -> float:
    """What a chest is worth in this warrior's hands: its bonus, or in a town its gold."""
    gold = in_gold(tables.treasures[state.chests[chest].treasure].value)
    return max(bonus_worth(state, tables, who, chest), float(gold) if in_town(state, who) else 0.0)


@rule
def _rate_sites(state: State, tables: Tables, values: Values) -> None:
    """Start where troops are cheap and neighbours near; place a recruit towards an empty town, or else the enemy."""
    home = state.settlements[state.pending.settlement].hex
    towards, least = _nearest_enemy(state, tables, home), _FAR
    for number in range(tables.settlements):
        site = state.settlements[number]
        centrality = -float(distance(tables.board, site.hex, CENTRE))
        values[actions.SETTLEMENT + number] = centrality - 0.5 * tables.towns[site.faction].cheapest
        if holder(state, number) == NO_SEAT and distance(tables.board, home, site.hex) < least:
            towards, least = site.hex, distance(tables.board, home, site.hex)
    for direction in range(SIDES):
        place = beside(tables.board, home, direction)
        delay = _STOP_COST if state.terrain[place] else 0.0
        values[actions.STEP + direction] = -_apart(tables, place, towards) - delay


@rule
def _rate_card(state: State, tables: Tables, mask: Mask, values: Values, options: Settings) -> None:
    busy, effect = 0.0, drawn(state, tables).effect
    for who in members(state.index.free & army(state.turn) if mask[actions.TRADE] else 0):
        busy = max(busy, _urgency(state, tables, who, options))
    values[actions.TRADE] = 2 * _WORTH_AN_ACTION - busy
    for action in range(actions.ALLY, actions.STEP):
        if not mask[action]:
            continue
        who = actions.warrior_of(tables, state.mover, action)
        values[action] = worth(state, tables, who) if options.levels or effect != Effect.LEVEL_UP else NEVER
        if effect == Effect.BATON_PASS:
            giver = state.pending.warrior
            values[action] = 1 / life(state, tables, who)
            if giver != NOBODY:
                values[action] = life(state, tables, who) - life(state, tables, giver) - 0.5
    for number in range(tables.settlements):
        place = state.settlements[number].hex
        danger = 1 / (1 + distance(tables.board, place, _nearest_enemy(state, tables, place)))
        values[actions.SETTLEMENT + number] = danger if effect == Effect.FORTIFY else 2 - danger


@rule
def _rate_chest_sites(state: State, tables: Tables, values: Values) -> None:
    """Near its own warriors and captains, and far from the others, facing its own."""
    own = state.index.free & army(state.turn)
    for place in range(CENTRE, tables.board.size):
        spot = tables.board.spots[place]
        if has_room_for_chest(state, place) and (state.phase == Phase.CHEST_ROW or spot.row == state.pending.row):
            ours = abs(distance(tables.board, place, _nearest(state, tables, place, own)) - 2)
            ours += abs(distance(tables.board, place, _nearest(state, tables, place, own & state.index.captains)) - 2)
            value = FIRST + distance(tables.board, place, _nearest_enemy(state, tables, place)) - _CHEST_PULL * ours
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
        rate_recruits(state, tables, values, options)
    elif phase == Phase.CARD:
        _rate_card(state, tables, mask, values, options)
    elif phase == Phase.TARGET:
        _rate_targets(state, tables, mask, values)
    elif phase == Phase.SPIN:
        place = state.warriors[state.pending.spinner].hex
        _rate_facings(tables, place, state.warriors[state.pending.warrior].hex, 1.0, values)
    elif phase == Phase.GIVE:
        for action in range(actions.ALLY, actions.ENEMY):
            friend = actions.warrior_of(tables, state.turn, action)
            values[action] = _keeping(state, tables, friend, state.pending.chest)
    else:
        _rate_chest_sites(state, tables, values)


HERO_CAPTAINS = RulesOfThumb(rate, {"levels": True, "captures": True, "chests": True}, revision=2)
