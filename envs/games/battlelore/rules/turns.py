"""A turn from its command card to its count of superiority. Each rule leaves the state at the next decision."""

from meeplegym.envs.games.battlelore.events import Event
from meeplegym.envs.games.battlelore.rules import lore, superiority
from meeplegym.envs.games.battlelore.rules.orders import carried_out, issue, orderable, unused_lore_faces
from meeplegym.envs.games.battlelore.rules.piles import add_card, can_draw, discard, draw, reshuffle
from meeplegym.envs.games.battlelore.rules.targeting import targets_of
from meeplegym.envs.games.battlelore.rules.timing import invites_reaction
from meeplegym.envs.games.battlelore.rules.units import style_of, with_duty
from meeplegym.envs.games.battlelore.state import SCOUTED, SIDES, Deck, Declared, Duty, Phase, State, Statistic
from meeplegym.envs.games.battlelore.tables.records import Style, Tables
from meeplegym.envs.kit import Chance, announce, clear, count_bits, hits, lowest_bit, members, rule, tally

FACES = 6


@rule
def begin_turn(state: State, side: int, chance: Chance) -> None:
    state.active = side
    state.phase = Phase.COMMAND
    announce(chance, Event.TURN, side, state.turns // SIDES + 1)


@rule
def _roll_for_orders(state: State, chance: Chance) -> None:
    """A script gives the green, blue and red helmets, and then the lore faces."""
    orders, dice = state.turn.orders, state.sides[state.active].commands.size
    for weight in range(len(orders.quotas)):
        orders.quotas[weight] = hits(chance, dice, 1, FACES - weight)
        dice -= orders.quotas[weight]
    orders.lore_faces = hits(chance, dice, 1, FACES - len(orders.quotas))
    announce(chance, Event.COMMAND_DICE, orders.quotas[0], orders.quotas[1], orders.quotas[2], orders.lore_faces)


@rule
def play_command(state: State, tables: Tables, card: int, chance: Chance) -> None:
    state.command = carried_out(state, tables, card)
    announce(chance, Event.COMMAND, state.active, card, state.command)
    issue(state, tables, tables.commands[state.command], state.turn.orders)
    if tables.commands[state.command].style == Style.ROLLED:
        _roll_for_orders(state, chance)
    discard(state.sides[state.active].commands, state.commands, card)
    if orderable(state, tables) == 0 or not invites_reaction(state, tables, Phase.ANSWER_COMMAND):
        next_order(state, tables, chance)


@rule
def give_order(state: State, slot: int, chance: Chance) -> None:
    state.units[slot].duty = Duty.TO_MOVE
    announce(chance, Event.ORDER, slot)


@rule
def next_order(state: State, tables: Tables, chance: Chance) -> None:
    state.phase = Phase.ORDER
    if orderable(state, tables) == 0:
        end_orders(state, tables, chance)


@rule
def end_orders(state: State, tables: Tables, chance: Chance) -> None:
    if state.turn.orders.lore_faces > 0:
        lore.earn_faces(state, tables, state.active, unused_lore_faces(state, tables), chance)
    next_mover(state, tables)


@rule
def movers(state: State, tables: Tables) -> int:
    found = 0
    for slot in members(with_duty(state, Duty.TO_MOVE, Duty.TO_MOVE)):
        found |= int(style_of(state, tables, state.units[slot]) != Style.VOLLEY) << slot
    return found


@rule
def fighters(state: State, tables: Tables) -> int:
    found = 0
    for slot in members(with_duty(state, Duty.TO_MOVE, Duty.TO_FIGHT)):
        found |= int(targets_of(state, tables, slot) != 0) << slot
    return found


@rule
def _offer(state: State, units: int, picking: Phase, acting: Phase) -> None:
    """A lone unit needs no picking: it can still decline to act."""
    alone = count_bits(units) == 1
    state.phase = acting if alone else picking
    state.turn.unit = lowest_bit(units) if alone else 0


@rule
def next_mover(state: State, tables: Tables) -> None:
    waiting = movers(state, tables)
    if waiting == 0:
        end_movement(state, tables)
    else:
        _offer(state, waiting, Phase.PICK_MOVER, Phase.MOVE)


@rule
def end_movement(state: State, tables: Tables) -> None:
    for slot in members(with_duty(state, Duty.TO_MOVE, Duty.TO_MOVE)):
        state.units[slot].duty = Duty.TO_FIGHT
    next_fighter(state, tables)


@rule
def next_fighter(state: State, tables: Tables) -> None:
    ready = fighters(state, tables)
    state.turn.pursued = False
    if ready == 0:
        end_fighting(state, tables)
    else:
        _offer(state, ready, Phase.PICK_FIGHTER, Phase.ATTACK)


@rule
def end_fighting(state: State, tables: Tables) -> None:
    """Forget the turn's orders and cards, and offer a new tactical card just before the command draw."""
    clear(state.turn)
    for side in range(SIDES):
        state.sides[side].played = False
        clear(state.sides[side].in_force)
        for slot in members(state.sides[side].alive):
            unit = state.units[slot]
            unit.duty = Duty.IDLE
            unit.detached = unit.inspired = unit.moved = unit.barred = False
            unit.attacks = 0
            if side == state.active and unit.setting_up > 0:
                unit.setting_up -= 1
    affordable = state.sides[state.active].lore >= tables.economy.draw_price
    state.phase = Phase.BUY if affordable and can_draw(state.tactics) else Phase.DRAW


@rule
def _check_hand_limit(state: State, tables: Tables) -> None:
    side = state.sides[state.active]
    state.phase = Phase.DISCARD if side.tactics.size > lore.hand_limit(tables, side) else Phase.DRAW


@rule
def buy(state: State, tables: Tables, chance: Chance) -> None:
    lore.buy_card(state, tables, chance)
    _check_hand_limit(state, tables)


@rule
def discard_tactic(state: State, tables: Tables, card: int, chance: Chance) -> None:
    discard(state.sides[state.active].tactics, state.tactics, card)
    announce(chance, Event.DISCARD, state.active, Deck.TACTIC, card)
    tally(chance, Statistic.CARDS_DISCARDED, state.active)
    _check_hand_limit(state, tables)


@rule
def draw_command(state: State, tables: Tables, chance: Chance) -> None:
    style = tables.commands[state.command].style
    if style == Style.ROLLED:
        reshuffle(state.commands, Deck.COMMAND, chance)
    if style == Style.SCOUT:
        for _ in range(SCOUTED):
            draw(state.scouted, state.commands, Deck.COMMAND, state.active, chance)
        state.phase = Phase.KEEP
    else:
        draw(state.sides[state.active].commands, state.commands, Deck.COMMAND, state.active, chance)
        next_declaration(state, tables, chance)


@rule
def keep(state: State, tables: Tables, card: int, chance: Chance) -> None:
    other = state.scouted.cards[1 if state.scouted.cards[0] == card else 0]
    add_card(state.sides[state.active].commands, card)
    state.commands.discards[other] += 1
    clear(state.scouted)
    announce(chance, Event.DISCARD, state.active, Deck.COMMAND, other)
    next_declaration(state, tables, chance)


@rule
def declare(state: State, tables: Tables, choice: int, chance: Chance) -> None:
    state.units[state.turn.unit].declared = Declared(choice)
    announce(chance, Event.DECLARE, state.turn.unit, choice)
    next_declaration(state, tables, chance)


@rule
def next_declaration(state: State, tables: Tables, chance: Chance) -> None:
    slot = superiority.next_to_declare(state, tables)
    state.turn.unit = max(slot, 0)
    state.phase = Phase.DECLARE
    if slot == superiority.NOBODY:
        _end_turn(state, tables, chance)


@rule
def _end_turn(state: State, tables: Tables, chance: Chance) -> None:
    income = superiority.count_superiority(state, tables, chance) * tables.economy.superiority_lore
    lore.earn(state, state.active, income, Statistic.LORE_FROM_SUPERIORITY, chance)
    for unit in state.units:
        unit.declared = Declared.NOT_YET
    tally(chance, Statistic.TURNS, state.active)
    state.turns += 1
    if state.turns >= tables.most_turns:
        state.phase = Phase.OVER
    else:
        begin_turn(state, 1 - state.active, chance)
