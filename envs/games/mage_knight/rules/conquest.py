"""Drawing a Conquest card, and the choices that cards offer."""

from meeplegym.envs.games.mage_knight import actions
from meeplegym.envs.games.mage_knight.events import Event, Statistic
from meeplegym.envs.games.mage_knight.rules.chests import NO_CHEST, has_room_for_chest, unused_chest
from meeplegym.envs.games.mage_knight.rules.dials import drawn, points
from meeplegym.envs.games.mage_knight.rules.settlements import earn, holdings
from meeplegym.envs.games.mage_knight.rules.turns import resume, set_actions
from meeplegym.envs.games.mage_knight.rules.warriors import army
from meeplegym.envs.games.mage_knight.rules.wounds import eliminate, heal
from meeplegym.envs.games.mage_knight.state import ARMY_SIZE, NOBODY, Lid, Phase, State, Walls
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import CENTRE, hex_at
from meeplegym.envs.games.mage_knight.tables.deck import Effect, Pile
from meeplegym.envs.games.mage_knight.tables.figures import TOP_LEVEL
from meeplegym.envs.kit import Chance, Mask, announce, clear, holds, members, part, pick, rule, scratch, tally, weighted

EFFECTS_WITH_A_CHOICE = (
    Effect.SOLD_INTO_SLAVERY,
    Effect.DAY_TRADING,
    Effect.GHOST_TOWN,
    Effect.FORTIFY,
    Effect.FIELD_SURGEON,
    Effect.LEVEL_UP,
    Effect.BATON_PASS,
)


@rule
def _top_card(state: State, tables: Tables, chance: Chance) -> int:
    """The discards are shuffled back when the last card has been drawn."""
    pile, left = scratch(Pile).counts, 0
    for card in range(tables.deck.kinds):
        pile[card] = tables.deck.cards[card].copies - state.discards[card]
        left += pile[card]
    top = weighted(chance, part(pile, 0, tables.deck.kinds))
    state.discards[top] += 1
    announce(chance, Event.CARD, state.turn, top)
    if left == 1:
        clear(state.discards)
        announce(chance, Event.SHUFFLE)
    return top


@rule
def draw_card(state: State, tables: Tables, chance: Chance) -> None:
    state.card = _top_card(state, tables, chance)
    seat, effect, amount = state.turn, drawn(state, tables).effect, drawn(state, tables).amount
    state.phase = Phase.CARD if effect in EFFECTS_WITH_A_CHOICE else Phase.COMMAND
    if effect == Effect.TRIBUTE:
        earn(state, seat, amount, chance)
    elif effect == Effect.DEATH_OF_AN_AUNT:
        earn(state, seat, pick(chance, amount) + 1, chance)
    elif effect == Effect.BANDITS:
        earn(state, seat, -amount, chance)
    elif effect == Effect.HARVEST:
        earn(state, seat, amount * holdings(state, seat), chance)
    elif effect == Effect.RALLY:
        set_actions(state, state.actions + amount, chance)
    elif effect == Effect.NIGHTFALL:
        state.night = tables.players
        announce(chance, Event.NIGHT, True)
    elif effect == Effect.SECOND_WIND:
        for who in members(army(seat)):
            state.warriors[who].fatigue = 0
        announce(chance, Event.RESTED, seat)
    elif effect == Effect.LOST_TREASURE and unused_chest(state, tables) != NO_CHEST:
        state.phase, state.pending.chest = Phase.CHEST_ROW, unused_chest(state, tables)


@rule
def _card_suits(state: State, tables: Tables, who: int) -> bool:
    warrior, effect = state.warriors[who], drawn(state, tables).effect
    if effect == Effect.FIELD_SURGEON:
        return warrior.wounds > 0
    if effect == Effect.BATON_PASS:
        return warrior.captain == (state.pending.warrior == NOBODY)
    if effect != Effect.LEVEL_UP or holds(state.pending.levelled, (who - 1) % ARMY_SIZE):
        return False
    gains = warrior.level < TOP_LEVEL or warrior.wounds > 0
    return warrior.level > 0 and gains and state.gold[state.mover] >= drawn(state, tables).amount


@rule
def card_choices(state: State, tables: Tables, mask: Mask) -> None:
    effect = drawn(state, tables).effect
    mask[actions.DONE] = True
    mask[actions.TRADE] = effect == Effect.DAY_TRADING
    for who in members(state.index.free & army(state.mover)):
        mask[actions.picking(tables, state.mover, who)] = _card_suits(state, tables, who)
        if effect == Effect.SOLD_INTO_SLAVERY and state.index.captive[who] != NOBODY:
            mask[actions.picking(tables, state.mover, state.index.captive[who])] = True
    for number in members(state.index.held[state.mover]):
        settlement = state.settlements[number]
        haunts = effect == Effect.GHOST_TOWN and settlement.walls == Walls.TOWN and settlement.token == 0
        builds = effect == Effect.FORTIFY and settlement.walls < Walls.CASTLE
        mask[actions.SETTLEMENT + number] = haunts or builds


@rule
def _level_up(state: State, tables: Tables, who: int, chance: Chance) -> None:
    """It counts from the last level held, whatever the wounds; the top level is only healed."""
    hero = state.warriors[who]
    hero.level, hero.wounds = min(hero.level + 1, TOP_LEVEL), 0
    state.pending.levelled |= 1 << (who - 1) % ARMY_SIZE
    announce(chance, Event.LEVEL, who, hero.level)
    earn(state, state.mover, -drawn(state, tables).amount, chance)
    tally(chance, Statistic.LEVELS, state.mover)


@rule
def _offer_levels_to_next_seat(state: State, tables: Tables) -> bool:
    state.pending.levelled = 0
    while state.pending.seats_asked < tables.players - 1:
        state.pending.seats_asked += 1
        state.mover = (state.turn + state.pending.seats_asked) % tables.players
        if not state.out[state.mover]:
            return True
    return False


@rule
def _sell(state: State, tables: Tables, captive: int, chance: Chance) -> None:
    announce(chance, Event.SOLD, captive, state.turn)
    earn(state, state.turn, points(state, tables, captive), chance)
    tally(chance, Statistic.SLAVES_SOLD, state.turn)
    eliminate(state, tables, captive, NOBODY, chance)


@rule
def play_card(state: State, tables: Tables, action: int, chance: Chance) -> None:
    effect, who = drawn(state, tables).effect, actions.warrior_of(tables, state.mover, action)
    if action == actions.DONE:
        if effect == Effect.LEVEL_UP and _offer_levels_to_next_seat(state, tables):
            return
    elif effect == Effect.LEVEL_UP:
        _level_up(state, tables, who, chance)
        return
    elif effect == Effect.BATON_PASS:
        if state.pending.warrior == NOBODY:
            state.pending.warrior = who
            return
        state.warriors[state.pending.warrior].captain, state.warriors[who].captain = False, True
        state.index.captains = state.index.captains & ~(1 << state.pending.warrior) | 1 << who
        announce(chance, Event.BATON, state.pending.warrior, who)
    elif effect == Effect.SOLD_INTO_SLAVERY:
        _sell(state, tables, actions.warrior_of(tables, state.turn, action), chance)
    elif effect == Effect.DAY_TRADING:
        set_actions(state, 0, chance)
        earn(state, state.turn, drawn(state, tables).amount, chance)
    elif effect == Effect.FIELD_SURGEON:
        heal(state, tables, who, drawn(state, tables).amount, chance)
    elif effect == Effect.GHOST_TOWN:
        state.settlements[action - actions.SETTLEMENT].token = state.turn + 1
        announce(chance, Event.TOKEN, state.turn, state.settlements[action - actions.SETTLEMENT].hex)
    else:
        settlement = state.settlements[action - actions.SETTLEMENT]
        settlement.walls += 1
        announce(chance, Event.WALLS, settlement.hex, settlement.walls)
    resume(state, tables, Phase.COMMAND, chance)


@rule
def chest_lines(state: State, tables: Tables, mask: Mask) -> None:
    for place in range(CENTRE, tables.board.size):
        spot = tables.board.spots[place]
        if (state.phase == Phase.CHEST_ROW or spot.row == state.pending.row) and has_room_for_chest(state, place):
            mask[actions.LINE + (spot.row if state.phase == Phase.CHEST_ROW else spot.column)] = True


@rule
def place_chest(state: State, tables: Tables, action: int, chance: Chance) -> None:
    chest = state.chests[state.pending.chest]
    if state.phase == Phase.CHEST_ROW:
        state.phase, state.pending.row = Phase.CHEST_COLUMN, action - actions.LINE
    elif state.phase == Phase.CHEST_COLUMN:
        chest.lid, chest.hex = Lid.CLOSED, hex_at(tables.board, state.pending.row, action - actions.LINE)
        state.phase, state.pending.row = Phase.CHEST_FACING, 0
    else:
        chest.facing = action - actions.FACE
        announce(chance, Event.CHEST_PLACED, state.pending.chest, chest.hex, chest.facing)
        resume(state, tables, Phase.COMMAND, chance)
