"""Filling in an observation."""

from meeplegym.envs.games.battlelore.estimates.danger import Dangers, Nearest, add_dangers, measure_gaps, threat
from meeplegym.envs.games.battlelore.estimates.harm import expected_harm, pending_harm
from meeplegym.envs.games.battlelore.estimates.openings import Ranking, best_openings, opening, rank
from meeplegym.envs.games.battlelore.observation.layout import BattleFeatures, Observation, SideFeatures, UnitFeatures
from meeplegym.envs.games.battlelore.rules import areas, units
from meeplegym.envs.games.battlelore.rules.areas import Area
from meeplegym.envs.games.battlelore.rules.movement import destinations, moving_unit, offers_hexes
from meeplegym.envs.games.battlelore.rules.orders import carried_out, issue, orderable
from meeplegym.envs.games.battlelore.rules.places import place_in
from meeplegym.envs.games.battlelore.rules.targeting import can_attack, range_of, targets_of
from meeplegym.envs.games.battlelore.rules.timing import effects_of
from meeplegym.envs.games.battlelore.rules.victory import banners_of
from meeplegym.envs.games.battlelore.state import (
    ARMY_SIZE,
    COMMANDS,
    HAND_SIZE,
    MOST_AMOUNT,
    MOST_LEVEL,
    SETTING_UP,
    SIDES,
    TACTICS,
    Blow,
    Branch,
    Declared,
    Duty,
    Orders,
    Phase,
    State,
    Unit,
)
from meeplegym.envs.games.battlelore.tables.board import COUNT_BITS, Section
from meeplegym.envs.games.battlelore.tables.records import MANY, Plane, Tables
from meeplegym.envs.kit import Array, copy_into, members, ratio, rule, scratch

MUCH_LORE = 30
MOST_ORDERS = 6
HALF = 0.5
# An army is counted in halves of units, in one number: a run of bits for each branch, and in that for each section.
_BRANCH_BITS = len(Section) * COUNT_BITS
_ARMY_COUNTS = 2 ** (len(Branch) * _BRANCH_BITS) - 1
CHOOSING_UNITS = (Phase.COMMAND, Phase.ORDER, Phase.PICK_MOVER, Phase.PICK_FIGHTER, Phase.PICK_FRIEND)


@rule
def _describe_orders(unit: Unit, row: UnitFeatures) -> None:
    row.duty = (-unit.duty if unit.detached else unit.duty) / 3
    row.hindered = HALF + HALF * unit.setting_up / SETTING_UP if unit.setting_up else (unit.moved + unit.barred) / 4
    row.inspired = unit.inspired
    row.role = 0.0 if unit.declared == Declared.NOT_YET else HALF if unit.declared == Declared.WING else -HALF


@rule
def _describe_army(state: State, tables: Tables, seat: int, side: int, seen: Observation) -> None:
    rows, summary = (seen.allies, seen.sides.own) if side == seat else (seen.enemies, seen.sides.enemy)
    halves = busy = 0
    for slot in members(state.sides[side].alive):
        unit, row = state.units[slot], rows[slot % ARMY_SIZE]
        kind, outlook = tables.kinds[unit.kind], tables.geometry.outlooks[seat][unit.hex]
        copy_into(row.kind, kind.features)
        figures = tables.figures[unit.figures]
        row.figures, row.row, row.column = figures[0], outlook.row, outlook.column
        seen.board.figures[outlook.seen_as] = figures[side != seat]
        halves = halves + (outlook.halves << kind.branch * _BRANCH_BITS) & _ARMY_COUNTS
        busy |= int(unit.duty | unit.setting_up | unit.inspired | unit.declared != 0) << slot
    for slot in members(busy):
        _describe_orders(state.units[slot], rows[slot % ARMY_SIZE])
    for section, counts in enumerate(summary.units):
        for branch in range(len(counts)):
            count = halves >> branch * _BRANCH_BITS + section * COUNT_BITS & 2**COUNT_BITS - 1
            counts[branch] = count * (HALF / ARMY_SIZE)
    _describe_side(state, tables, side, summary)


@rule
def _describe_effects(effects: Array[int], summary: SideFeatures) -> None:
    for effect in range(len(effects)):
        summary.in_force[effect] = effects[effect] * (1 / MOST_AMOUNT)


@rule
def _describe_side(state: State, tables: Tables, side: int, summary: SideFeatures) -> None:
    owner = state.sides[side]
    for leader in range(len(owner.council)):
        summary.council[leader] = owner.council[leader] * (1 / MOST_LEVEL)
    summary.lore = min(owner.lore, MUCH_LORE) * (1 / MUCH_LORE)
    summary.banners = ratio(banners_of(state, tables, side), tables.banners)
    summary.tactics = owner.tactics.size * (1 / HAND_SIZE)
    if owner.played:
        summary.played = 1
        _describe_effects(owner.in_force, summary)


@rule
def _row_of(seen: Observation, seat: int, slot: int) -> UnitFeatures:
    return (seen.allies if units.side_of(slot) == seat else seen.enemies)[slot % ARMY_SIZE]


@rule
def _describe_attacks(state: State, tables: Tables, seat: int, fighting: Area, harm: Plane) -> None:
    slot = moving_unit(state)
    armed = range_of(state, tables, slot)
    for target in members(state.sides[1 - units.side_of(slot)].alive):
        spots = areas.both(fighting, areas.within(tables, state.units[target].hex, armed))
        for _ in range(areas.size(spots)):
            spot, spots = areas.take(spots)
            if can_attack(state, tables, slot, spot, target):
                shown = units.seen_as(tables, seat, spot)
                harm[shown] = max(harm[shown], min(expected_harm(state, tables, slot, spot, target), 1.0))


@rule
def _describe_hexes(state: State, tables: Tables, seat: int, nearest: Nearest, seen: Observation) -> None:
    board, staying, dangers = seen.board, seen.battle.staying, scratch(Dangers)
    slot, (reached, fighting) = moving_unit(state), destinations(state, tables)
    fighting = areas.only_if(fighting, state.phase != Phase.RETREAT)
    add_dangers(state, tables, slot, reached, dangers)
    _describe_attacks(state, tables, seat, fighting, board.harm)
    for _ in range(areas.size(reached)):
        spot, reached = areas.take(reached)
        shown = units.seen_as(tables, seat, spot)
        board.open[shown] = HALF + HALF * areas.holds(fighting, spot)
        board.closeness[shown] = tables.closeness[nearest.gaps[spot]]
        board.danger[shown] = min(dangers.at[spot], 1.0)
        board.support[shown] = min(units.friends_around(state, tables, slot, spot), units.SUPPORT) / units.SUPPORT
    here = units.seen_as(tables, seat, state.units[slot].hex)
    staying.closeness, staying.harm = board.closeness[here], board.harm[here]
    staying.danger, staying.support = board.danger[here], board.support[here]


@rule
def _footing(state: State, tables: Tables, slot: int) -> float:
    bold = units.boldness(state, tables, slot) > 0
    return int(bold) - int(not (bold | units.can_fall_back(state, tables, slot)))


@rule
def _on_offer(state: State, tables: Tables) -> int:
    """The active side's units, as bits, that a card, an order or a selection may be about."""
    if state.phase in (Phase.COMMAND, Phase.PICK_FRIEND):
        return state.sides[state.active].alive
    ordered = units.with_duty(state, Duty.TO_MOVE, Duty.DONE)
    return ordered | orderable(state, tables) if state.phase == Phase.ORDER else ordered


@rule
def _describe_choice(state: State, tables: Tables, nearest: Nearest, seen: Observation, ranking: Ranking) -> None:
    offered, spots, dangers = _on_offer(state, tables), units.held_by(state, state.active), scratch(Dangers)
    for slot in members(state.sides[state.active].alive & ~offered):
        spots = areas.without(spots, areas.just(state.units[slot].hex))
    add_dangers(state, tables, units.slot_of(state.active, 0), spots, dangers)
    for slot in members(offered):
        spot, row = state.units[slot].hex, seen.allies[slot % ARMY_SIZE]
        row.footing, row.danger = _footing(state, tables, slot), min(dangers.at[spot], 1.0)
        best = opening(state, tables, slot, nearest.gaps[spot])
        row.opening = min(best, 1.0)
        seen.battle.opening = max(seen.battle.opening, row.opening)
        if state.phase == Phase.COMMAND and best > 0:
            rank(ranking, slot, best)


@rule
def _describe_decision(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    phase, slot, strike = state.phase, state.turn.unit, state.strike
    if strike.blow != Blow.NONE:
        if strike.blow != Blow.BARRAGE:
            _row_of(seen, seat, strike.attacker).role = 1
        _row_of(seen, seat, strike.target).role = -1
        _row_of(seen, seat, strike.target).harm = min(pending_harm(state, tables), 1.0)
        if state.units[strike.target].figures > 0:
            _row_of(seen, seat, strike.target).footing = _footing(state, tables, strike.target)
    elif phase in (Phase.MOVE, Phase.ATTACK, Phase.PURSUE, Phase.DECLARE):
        _row_of(seen, seat, slot).role = 1
    elif phase == Phase.ANSWER_TACTIC:
        summary = seen.sides.own if seat == state.active else seen.sides.enemy
        _describe_effects(effects_of(state.sides[state.active], tables.tactics[state.turn.tactic]), summary)
    for target in members(targets_of(state, tables, slot) if phase == Phase.ATTACK else 0):
        row, spot = _row_of(seen, seat, target), state.units[slot].hex
        row.harm = min(expected_harm(state, tables, slot, spot, target), 1.0)
        row.footing = _footing(state, tables, target)
        if row.footing > 0 and units.distance(tables, spot, state.units[target].hex) == 1:
            row.danger = min(threat(state, tables, target, slot, spot), 1.0)


@rule
def _describe_cards(state: State, tables: Tables, seat: int, seen: Observation, ranking: Ranking) -> None:
    side, orders, places = state.sides[seat], scratch(Orders), tables.command_places
    seen.commands[places[state.command].choices[0]].latest = 1
    for index in range(side.commands.size):
        card = side.commands.cards[index]
        row = seen.commands[place_in(side.commands, places, card)]
        row.held = min(row.held + 1 / MANY, 1.0)
        if state.phase == Phase.COMMAND and seat == state.active:
            command = tables.commands[carried_out(state, tables, card)]
            row.orders = ratio(issue(state, tables, command, orders), MOST_ORDERS)
            row.openings = min(best_openings(state, tables, command, orders, ranking), 1.0)
    for index in range(state.scouted.size if seat == state.active else 0):
        seen.commands[place_in(state.scouted, places, state.scouted.cards[index])].held = -1
    for index in range(side.tactics.size):
        place = place_in(side.tactics, tables.tactic_places, side.tactics.cards[index])
        seen.tactics.held[place] = min(seen.tactics.held[place] + HALF, 1.0)


@rule
def _discarded(state: State, card: int) -> float:
    return min(state.commands.discards[card], MANY) / MANY


@rule
def _gone(state: State, card: int) -> float:
    return min(max(2 * state.tactics.discards[card] - 3 * state.removed[card], -8), 8) / 8


@rule
def _describe_piles(state: State, tables: Tables, seen: Observation) -> None:
    """The cards that are in place are done all at once. A card that has no place of its own shows only in a hand."""
    for card in range(COMMANDS):
        seen.commands[card].discarded = _discarded(state, card) if card < tables.commands_in_place else 0.0
    for card in range(TACTICS):
        seen.tactics.gone[card] = _gone(state, card) if card < tables.tactics_in_place else 0.0
    for card in range(tables.commands_in_place, tables.command_count):
        if tables.command_places[card].owned:
            seen.commands[tables.command_places[card].choices[0]].discarded = _discarded(state, card)
    for card in range(tables.tactics_in_place, tables.tactic_count):
        if tables.tactic_places[card].owned:
            seen.tactics.gone[tables.tactic_places[card].choices[0]] = _gone(state, card)


@rule
def _describe_battle(state: State, tables: Tables, seat: int, battle: BattleFeatures) -> None:
    orders, strike = state.turn.orders, state.strike
    battle.phase[state.phase] = 1
    battle.own_turn = seat == state.active
    battle.time = state.turns / tables.most_turns
    battle.banners_to_win = ratio(tables.banners, ARMY_SIZE)
    battle.draw_price = ratio(tables.economy.draw_price, MUCH_LORE)
    for group in range(len(orders.quotas)):
        battle.quotas[group] = min(orders.quotas[group], MOST_ORDERS) * (1 / MOST_ORDERS)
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
    nearest, ranking = scratch(Nearest), scratch(Ranking)
    measure_gaps(state, tables, seat, nearest)
    for slot in members(state.sides[seat].alive):
        seen.allies[slot % ARMY_SIZE].closeness = tables.closeness[nearest.gaps[state.units[slot].hex]]
    if offers_hexes(state.phase):
        if units.side_of(moving_unit(state)) != seat:
            measure_gaps(state, tables, 1 - seat, nearest)
        _describe_hexes(state, tables, seat, nearest, seen)
    elif seat == state.active and state.phase in CHOOSING_UNITS:
        _describe_choice(state, tables, nearest, seen, ranking)
    _describe_cards(state, tables, seat, seen, ranking)
    _describe_piles(state, tables, seen)
    _describe_battle(state, tables, seat, seen.battle)
