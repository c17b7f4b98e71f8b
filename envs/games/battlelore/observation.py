"""The battle as numbers, from one side of the table."""

from typing import Annotated

from meeplegym.envs.games.battlelore import estimates
from meeplegym.envs.games.battlelore.rules import units
from meeplegym.envs.games.battlelore.rules.movement import (
    Reach,
    destinations,
    may_fight_from,
    moving_unit,
    offers_hexes,
)
from meeplegym.envs.games.battlelore.rules.orders import carried_out, issue, orderable
from meeplegym.envs.games.battlelore.rules.targeting import targets_of
from meeplegym.envs.games.battlelore.rules.timing import effects_of
from meeplegym.envs.games.battlelore.rules.victory import banners_of
from meeplegym.envs.games.battlelore.state import (
    ARMY_SIZE,
    COLUMNS,
    COMMANDS,
    HAND_SIZE,
    MOST_FIGURES,
    MOST_LEVEL,
    ROWS,
    SETTING_UP,
    SIDES,
    TACTICS,
    Blow,
    Branch,
    Declared,
    Duty,
    Effect,
    Leader,
    Orders,
    Phase,
    State,
)
from meeplegym.envs.games.battlelore.tables.board import MOST_RANGE, Section
from meeplegym.envs.games.battlelore.tables.records import KindFeatures, Landscape, Plane, Tables
from meeplegym.envs.kit import Array, Float32, Grid, Record, copy_into, members, ratio, rule, scratch

MUCH_LORE = 30
MANY = 4  # copies of a card, or faces of one kind
MOST_ORDERS = 6
HALF = 0.5
CHOOSING_UNITS = (Phase.COMMAND, Phase.ORDER, Phase.PICK_MOVER, Phase.PICK_FIGHTER, Phase.PICK_FRIEND)


class Planes(Record):
    terrain: Landscape
    figures: Plane  # yours above 0 and the enemy's below
    open: Plane  # 1 where the deciding unit can go, or a half if it could not fight there
    closeness: Plane  # of an open hex to that unit's nearest enemy
    harm: Plane  # that it could do from there
    danger: Plane  # to it there, from the enemies in reach
    support: Plane  # its friends next to that hex, up to the two that make it bold


class UnitFeatures(Record):
    kind: KindFeatures
    figures: Float32
    row: Float32
    column: Float32
    closeness: Float32  # of one of yours to its nearest enemy
    duty: Float32  # in thirds: to move, to fight, done; below 0 if a tactical card gave the order
    hindered: Float32  # a quarter for having moved, a half for not fighting, and more for a gun that is setting up
    inspired: Float32
    role: Float32  # 1 for the unit that is acting or striking, -1 for its target, and halves for wing and centre
    harm: Float32  # that it can expect from the attacking unit
    # The rest is given only where a decision turns on it.
    footing: Float32  # 1 if it is bold, or else -1 if it has nowhere to retreat to
    danger: Float32  # to one of yours where it stands; to the attacker, from a target that may battle back
    opening: Float32  # the best harm that one of yours can still do in this turn


class CommandFeatures(Record):
    held: Float32  # or below 0, scouted
    discarded: Float32
    latest: Float32  # carried out by either side
    orders: Float32  # the units that it would order, while you are choosing a card
    openings: Float32  # of the best of those units, together


class TacticFeatures(Record):
    held: Annotated[Array[Float32], TACTICS]
    gone: Annotated[Array[Float32], TACTICS]  # a quarter for each discarded copy, less three eighths for each removed


class SideFeatures(Record):
    council: Annotated[Array[Float32], Leader]
    lore: Float32
    banners: Float32
    tactics: Float32
    played: Float32
    in_force: Annotated[Array[Float32], Effect]
    units: Annotated[Array[Annotated[Array[Float32], Branch]], Section]  # a unit on a shared hex is half in each


class Sides(Record):
    own: SideFeatures
    enemy: SideFeatures


class Staying(Record):
    """The hex of the deciding unit, as the board's planes give it, since staying there is the action `pass`."""

    closeness: Float32
    harm: Float32
    danger: Float32
    support: Float32


class BattleFeatures(Record):
    phase: Annotated[Array[Float32], Phase]
    own_turn: Float32
    time: Float32
    banners_to_win: Float32
    draw_price: Float32
    quotas: Annotated[Array[Float32], 3]
    free_orders: Float32
    pursued: Float32
    blow: Float32
    melee: Float32
    hits: Float32
    flags: Float32
    lore_faces: Float32
    may_ignore: Float32
    staying: Staying
    opening: Float32  # the best of your units'


class Observation(Record):
    allies: Annotated[Array[UnitFeatures], ARMY_SIZE, "Your units, by slot."]
    enemies: Annotated[Array[UnitFeatures], ARMY_SIZE, "The other side's units, by slot."]
    board: Annotated[Planes, Grid(ROWS, COLUMNS), "The field, with your baseline as row 0 and your left as column 0."]
    commands: Annotated[Array[CommandFeatures], COMMANDS, "Each command card."]
    tactics: Annotated[TacticFeatures, "Each tactical card: your hand, and the copies that are out of the pile."]
    sides: Annotated[Sides, "Councils, lore, cards in force, and units by section (from your left) and branch."]
    battle: Annotated[BattleFeatures, "The pending decision, the orders and the dice."]


@rule
def _describe_army(state: State, tables: Tables, seat: int, side: int, seen: Observation) -> None:
    rows, summary = seen.allies if side == seat else seen.enemies, seen.sides.own if side == seat else seen.sides.enemy
    for slot in members(state.sides[side].alive):
        unit, row = state.units[slot], rows[slot % ARMY_SIZE]
        kind, spot, zone = (
            tables.kinds[unit.kind],
            units.seen_as(tables, seat, unit.hex),
            units.zone_of(tables, seat, unit.hex),
        )
        copy_into(row.kind, kind.features)
        row.figures = unit.figures * (1 / MOST_FIGURES)
        row.row = (spot // COLUMNS) * (1 / (ROWS - 1))
        row.column = (spot % COLUMNS + HALF * (spot // COLUMNS % 2)) * (1 / (COLUMNS - 1))
        seen.board.figures[spot] = row.figures if side == seat else -row.figures
        summary.units[zone // 2][kind.branch] += HALF / ARMY_SIZE
        summary.units[(zone + 1) // 2][kind.branch] += HALF / ARMY_SIZE
        if side == seat:
            row.closeness = 1 / units.nearest_enemy(state, tables, side, unit.hex)
        if unit.duty | unit.setting_up | unit.inspired | unit.declared != 0:
            row.duty = (-unit.duty if unit.detached else unit.duty) / 3
            row.hindered = (
                HALF + HALF * unit.setting_up / SETTING_UP if unit.setting_up else (unit.moved + unit.barred) / 4
            )
            row.inspired = unit.inspired
            row.role = 0.0 if unit.declared == Declared.NOT_YET else HALF if unit.declared == Declared.WING else -HALF
    owner = state.sides[side]
    for leader in range(len(owner.council)):
        summary.council[leader] = owner.council[leader] * (1 / MOST_LEVEL)
    summary.lore = ratio(owner.lore, MUCH_LORE)
    summary.banners = ratio(banners_of(state, tables, side), tables.banners)
    summary.tactics = owner.tactics.size / HAND_SIZE
    if owner.played:
        summary.played = 1
        for effect in range(len(owner.in_force)):
            summary.in_force[effect] = ratio(owner.in_force[effect], MOST_ORDERS)


@rule
def _row_of(seen: Observation, seat: int, slot: int) -> UnitFeatures:
    return (seen.allies if units.side_of(slot) == seat else seen.enemies)[slot % ARMY_SIZE]


@rule
def _describe_hexes(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    board, staying = seen.board, seen.battle.staying
    reach, retreating = scratch(Reach), state.phase == Phase.RETREAT
    slot = moving_unit(state)
    armed = tables.kinds[state.units[slot].kind].range
    destinations(state, tables, reach)
    for index in range(reach.count):
        spot = reach.hexes[index]
        shown, gap = units.seen_as(tables, seat, spot), units.nearest_enemy(state, tables, units.side_of(slot), spot)
        fights = may_fight_from(reach, spot) and not retreating
        board.open[shown] = 1.0 if fights else HALF
        board.closeness[shown] = 1 / gap
        if fights and gap <= (MOST_RANGE if state.units[slot].inspired else armed):
            board.harm[shown] = min(estimates.best_harm(state, tables, slot, spot), 1.0)
        board.danger[shown] = estimates.danger(state, tables, slot, spot)
        board.support[shown] = ratio(units.friends_around(state, tables, slot, spot), units.SUPPORT)
    here = units.seen_as(tables, seat, reach.hexes[0])
    staying.closeness, staying.harm = board.closeness[here], board.harm[here]
    staying.danger, staying.support = board.danger[here], board.support[here]


@rule
def _footing(state: State, tables: Tables, slot: int) -> float:
    return 1.0 if units.boldness(state, tables, slot) > 0 else 0.0 if units.can_fall_back(state, tables, slot) else -1.0


@rule
def _describe_prospects(state: State, tables: Tables, seen: Observation, openings: estimates.Gains) -> None:
    """Of the active side's units that a card, an order or a selection may be about."""
    phase = state.phase
    idle = orderable(state, tables) if phase == Phase.ORDER else 0  # as bits, those that have a part without an order
    if phase in (Phase.COMMAND, Phase.PICK_FRIEND):
        idle = -1
    for slot in members(state.sides[state.active].alive):
        unit, row = state.units[slot], seen.allies[slot % ARMY_SIZE]
        if unit.duty != Duty.IDLE or units.has(idle, slot):
            best = estimates.opening(state, tables, slot, units.nearest_enemy(state, tables, state.active, unit.hex))
            openings.of[slot] = best
            row.footing, row.danger = _footing(state, tables, slot), estimates.danger(state, tables, slot, unit.hex)
            row.opening = min(best, 1.0)
            seen.battle.opening = max(seen.battle.opening, row.opening)


@rule
def _describe_decision(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    phase, slot, strike = state.phase, state.turn.unit, state.strike
    if offers_hexes(phase):
        _describe_hexes(state, tables, seat, seen)
    if strike.blow != Blow.NONE:
        if strike.blow != Blow.BARRAGE:
            _row_of(seen, seat, strike.attacker).role = 1
        _row_of(seen, seat, strike.target).role = -1
        _row_of(seen, seat, strike.target).harm = min(estimates.pending_harm(state, tables), 1.0)
        if state.units[strike.target].figures > 0:
            _row_of(seen, seat, strike.target).footing = _footing(state, tables, strike.target)
    elif phase == Phase.MOVE or phase == Phase.ATTACK or phase == Phase.PURSUE or phase == Phase.DECLARE:
        _row_of(seen, seat, slot).role = 1
    elif phase == Phase.ANSWER_TACTIC:
        summary = seen.sides.own if seat == state.active else seen.sides.enemy
        effects = effects_of(state.sides[state.active], tables.tactics[state.turn.tactic])
        for effect in range(len(effects)):
            summary.in_force[effect] = ratio(effects[effect], MOST_ORDERS)
    for target in members(targets_of(state, tables, slot) if phase == Phase.ATTACK else 0):
        row, spot = _row_of(seen, seat, target), state.units[slot].hex
        row.harm = min(estimates.expected_harm(state, tables, slot, spot, target), 1.0)
        row.footing = _footing(state, tables, target)
        if row.footing > 0 and units.distance(tables, spot, state.units[target].hex) == 1:
            row.danger = min(estimates.threat(state, tables, target, slot, spot), 1.0)


@rule
def _describe_cards(state: State, tables: Tables, seat: int, seen: Observation, openings: estimates.Gains) -> None:
    side, orders = state.sides[seat], scratch(Orders)
    for card in range(COMMANDS):
        seen.commands[card].discarded = state.commands.discards[card] / MANY
    for card in range(TACTICS):
        seen.tactics.gone[card] = (2 * state.tactics.discards[card] - 3 * state.removed[card]) / 8
    seen.commands[state.command].latest = 1
    for place in range(side.commands.size):
        card = side.commands.cards[place]
        seen.commands[card].held += 1 / MANY
        if state.phase == Phase.COMMAND and seat == state.active:
            command = tables.commands[carried_out(state, tables, card)]
            seen.commands[card].orders = ratio(issue(state, tables, command, orders), MOST_ORDERS)
            seen.commands[card].openings = min(estimates.best_openings(state, tables, command, orders, openings), 1.0)
    for place in range(state.scouted.size if seat == state.active else 0):
        seen.commands[state.scouted.cards[place]].held = -1
    for place in range(side.tactics.size):
        seen.tactics.held[side.tactics.cards[place]] += HALF


@rule
def _describe_battle(state: State, tables: Tables, seat: int, battle: BattleFeatures) -> None:
    orders, strike = state.turn.orders, state.strike
    battle.phase[state.phase] = 1
    battle.own_turn = seat == state.active
    battle.time = state.turns / tables.most_turns
    battle.banners_to_win = ratio(tables.banners, ARMY_SIZE)
    battle.draw_price = ratio(tables.economy.draw_price, MUCH_LORE)
    for group in range(len(orders.quotas)):
        battle.quotas[group] = ratio(orders.quotas[group], MOST_ORDERS)
    battle.free_orders = ratio(orders.free + orders.lore_faces, MOST_ORDERS)
    battle.pursued = state.turn.pursued
    if strike.blow != Blow.NONE:
        battle.blow = (-strike.blow if strike.answered else strike.blow) / Blow.EVASION
        battle.melee = strike.melee
        battle.hits = ratio(strike.hits, MANY)
        battle.flags = ratio(strike.flags, MANY)
        battle.lore_faces = ratio(strike.lore, MANY)
        battle.may_ignore = ratio(strike.may_ignore, MANY)


@rule
def observe(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    copy_into(seen.board.terrain, tables.landscapes[seat])
    for side in range(SIDES):
        _describe_army(state, tables, seat, side, seen)
    _describe_decision(state, tables, seat, seen)
    openings = scratch(estimates.Gains)
    if seat == state.active and state.phase in CHOOSING_UNITS:
        _describe_prospects(state, tables, seen, openings)
    _describe_cards(state, tables, seat, seen, openings)
    _describe_battle(state, tables, seat, seen.battle)
