"""What the rules rely on, beyond the ranges that the state's fields declare."""

from meeplegym.envs.games.mage_knight.parameters import MOST_CHESTS
from meeplegym.envs.games.mage_knight.position import build_index
from meeplegym.envs.games.mage_knight.rules.conquest import EFFECTS_WITH_A_CHOICE
from meeplegym.envs.games.mage_knight.rules.dials import can_fight, drawn, life
from meeplegym.envs.games.mage_knight.rules.movement import newcomer_for
from meeplegym.envs.games.mage_knight.rules.settlements import can_hire_at, holder, is_for_hire, unheld
from meeplegym.envs.games.mage_knight.rules.victory import has_captain
from meeplegym.envs.games.mage_knight.rules.warriors import army, followers, party, seat_of
from meeplegym.envs.games.mage_knight.state import (
    ARMY_SIZE,
    EXHAUSTED,
    NO_SEAT,
    NOBODY,
    WARRIORS,
    Lid,
    Phase,
    Special,
    State,
)
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import HEXES, NOWHERE, Terrain
from meeplegym.envs.games.mage_knight.tables.deck import NO_CARD, TRAP, Effect
from meeplegym.envs.games.mage_knight.tables.figures import HERO_FACTION
from meeplegym.envs.kit import MOST_SEATS, copy_into, count_bits, holds, members, require, rule, scratch


@rule
def _check_index(state: State) -> None:
    rebuilt = scratch(State)
    copy_into(rebuilt, state)
    build_index(rebuilt)
    index, kept = rebuilt.index, state.index
    sound = index.present == kept.present and index.free == kept.free
    sound = sound and index.carriers == kept.carriers and index.captains == kept.captains
    for seat in range(MOST_SEATS):
        sound = sound and index.held[seat] == kept.held[seat]
    for place in range(HEXES):
        sound = sound and index.occupant[place] == kept.occupant[place] and index.site[place] == kept.site[place]
    for who in range(WARRIORS):
        sound = sound and index.captive[who] == kept.captive[who]
    require(sound, "the index is out of step with the warriors and settlements")


@rule
def _check_warrior(state: State, tables: Tables, who: int) -> None:
    warrior = state.warriors[who]
    if warrior.figure == 0:
        require(warrior.hex == NOWHERE and warrior.captor == NOBODY, "every warrior needs a figure")
        require(warrior.level == 0 and warrior.wounds == 0 and not warrior.captain, "every warrior needs a figure")
        return
    require(who != NOBODY and seat_of(who) < tables.players, "a warrior belongs to a seat that is not playing")
    if tables.figures[warrior.figure].faction == HERO_FACTION:
        require(tables.hero_captains and warrior.captain, "heroes serve only as captains, under hero_captains")
        require(warrior.level > 0, "a hero's level is from 1 to 5")
    else:
        require(warrior.level == 0, "only heroes have levels")
        require(not (warrior.captain and tables.hero_captains), "under hero_captains every captain is a hero")
    require(life(state, tables, who) > 0, "a warrior's wounds are off its dial")
    if warrior.captor != NOBODY:
        require(warrior.hex == NOWHERE, "a captive has no hex of its own")
        require(holds(state.index.free & ~army(seat_of(who)), warrior.captor), "a captor must be a free enemy")
        require(state.index.captive[warrior.captor] == who, "a captor holds one captive")
        return
    require(NOWHERE < warrior.hex < tables.board.size, "a warrior is off the board")
    require(state.index.occupant[warrior.hex] == who, "two warriors share a hex")
    require(state.terrain[warrior.hex] != Terrain.BLOCKING, "a warrior is in blocking terrain")
    require(not warrior.protected or state.index.site[warrior.hex] > 0, "only a settlement protects a warrior")


@rule
def _check_map(state: State, tables: Tables) -> None:
    founded = min(state.laid, tables.settlements) if state.phase == Phase.MAP else tables.settlements
    for number, settlement in enumerate(state.settlements):
        require((settlement.hex != NOWHERE) == (number < founded), "the number of settlements does not suit the rules")
        if settlement.hex != NOWHERE:
            require(settlement.hex < tables.board.size, "a settlement is off the board")
            require(state.index.site[settlement.hex] == number + 1, "two settlements share a hex")
            require(state.terrain[settlement.hex] == Terrain.CLEAR, "a settlement stands on clear ground")
            require(settlement.token <= tables.players, "a token belongs to a seat that is not playing")
    for place in range(HEXES):
        require(NOWHERE < place < tables.board.size or state.terrain[place] == 0, "there is terrain off the board")


@rule
def _check_chests_and_cards(state: State, tables: Tables) -> None:
    for number in range(MOST_CHESTS):
        chest = state.chests[number]
        require(number < tables.chests or chest.lid == Lid.UNUSED, "there are more chests than the rules set aside")
        require((chest.treasure != TRAP) == (chest.lid == Lid.OPEN), "an open chest, and no other, has a treasure")
        if chest.holder != NOBODY:
            require(chest.lid == Lid.OPEN and chest.hex == NOWHERE, "a held chest is open and has no hex")
            require(holds(state.index.present, chest.holder), "a chest's holder is missing")
        else:
            require((chest.hex != NOWHERE) == (chest.lid in (Lid.CLOSED, Lid.OPEN)), "a chest in play needs a hex")
            require(chest.hex < tables.board.size, "a chest is off the board")
    discards = 0
    for number, card in enumerate(tables.deck.cards):
        require(state.discards[number] <= card.copies, "more of a card are discarded than the deck holds")
        discards += state.discards[number]
    require(discards < tables.deck.size, "the deck is reshuffled before it is empty")
    require(state.card == NO_CARD or drawn(state, tables).copies > 0, "the card is not in the deck under these rules")


@rule
def _check_players(state: State, tables: Tables) -> None:
    for seat in range(MOST_SEATS):
        require(not state.winners[seat] or state.phase == Phase.OVER, "nobody has won until the game is over")
        if seat < tables.players and state.round > 0:
            require(state.out[seat] != has_captain(state, seat), "a player is out exactly when it has no captain")
            require(not state.out[seat] or state.index.present & army(seat) == 0, "a player who is out has no army")
    require(state.phase == Phase.OVER or not (state.out[state.turn] or state.out[state.mover]), "that seat is out")
    levelling = state.phase == Phase.CARD and drawn(state, tables).effect == Effect.LEVEL_UP
    out_of_turn = levelling or state.phase in (Phase.SPIN, Phase.OVER)
    require(out_of_turn or state.mover == state.turn, "the mover must be the seat whose turn it is")


@rule
def _check_set_up(state: State, tables: Tables) -> None:
    if state.round > 0:
        require(state.phase not in (Phase.MAP, Phase.CLAIM, Phase.CAPTAIN), "set-up is round 0")
        return
    require(state.card == NO_CARD, "no card is drawn in set-up")
    if state.phase == Phase.MAP:
        require(state.index.present == 0, "give a phase and a round, such as command and 1")
        return
    require(Phase.CLAIM <= state.phase <= Phase.PLACE, "play starts in round 1")
    require(state.laid < tables.players * tables.captains, "every captain has been placed")
    require(state.turn == (state.first_seat + state.laid) % tables.players, "settlements are picked in turns")
    placed = state.laid + (1 if state.phase > Phase.CAPTAIN else 0)
    waiting = tables.players * tables.captains - placed
    require(count_bits(unheld(state, tables)) >= waiting, "too few settlements are left for the captains to come")
    for seat in range(tables.players):
        order = (seat - state.first_seat) % tables.players
        to_come = tables.captains - (placed - order + tables.players - 1) // tables.players
        require(state.gold[seat] >= to_come * tables.captain_reserve, "a player cannot pay for its captains to come")
        require(count_bits(state.index.present & army(seat)) + to_come <= ARMY_SIZE, "no room for the captains to come")


@rule
def _check_party(state: State, tables: Tables) -> None:
    pending, phase = state.pending, state.phase
    own, acting = state.index.free & army(state.turn), Phase.ORDER <= phase <= Phase.SPIN
    if acting or pending.warrior != NOBODY:
        passing = phase == Phase.CARD and drawn(state, tables).effect == Effect.BATON_PASS
        require(acting or passing, "no warrior is acting in this phase")
        require(party(state) & ~own == 0, "the acting warriors must be free, and belong to the seat whose turn it is")
    for who in members(party(state) if Phase.TARGET <= phase <= Phase.SPIN else followers(state)):
        require(state.warriors[who].fatigue < EXHAUSTED, "a warrior cannot act on a third turn running")
    listed = 0
    for index, follower in enumerate(pending.followers):
        listed += 1 if follower != NOBODY else 0
        require(follower == NOBODY or (acting and listed == index + 1), "followers come in order, behind a warrior")
    require(listed == count_bits(followers(state) & ~(1 << pending.warrior)), "a warrior is in a formation twice")


@rule
def _check_pending(state: State, tables: Tables) -> None:
    pending, phase, own = state.pending, state.phase, state.index.free & army(state.turn)
    require((Special.NONE < pending.special < Special.SWEEP) == (phase == Phase.TARGET), "a special needs a target")
    require(pending.special < Special.SWEEP, "this special is resolved at once")
    require(phase != Phase.TARGET or can_fight(state, tables, pending.warrior), "that warrior cannot fight")
    if pending.first_target != NOBODY:
        enemy = holds(state.index.free & ~own, pending.first_target)
        require(enemy and pending.special == Special.TWO_TARGETS, "a first target is an enemy, and one of two")
    if phase == Phase.SPIN:
        require(holds(state.index.free & army(state.mover) & ~own, pending.spinner), "the spinner must be the mover's")
        require(newcomer_for(state, tables, pending.spinner, party(state)) != NOBODY, "the spinner has nobody to face")
    require(phase != Phase.CARD or drawn(state, tables).effect in EFFECTS_WITH_A_CHOICE, "that card offers no choice")
    require(phase != Phase.CAPTAIN or holder(state, pending.settlement) == NO_SEAT, "that settlement is taken")
    if phase in (Phase.HIRE, Phase.PLACE):
        held = holder(state, pending.settlement) == state.turn
        require(held and can_hire_at(state, tables, pending.settlement), "nobody can be hired there")
        require(phase == Phase.HIRE or is_for_hire(state, tables, pending.recruit), "that recruit is not for hire")
    chest = state.chests[pending.chest]
    require(phase != Phase.GIVE or holds(own, chest.holder), "the chest to give is not the mover's")
    if phase >= Phase.CHEST_ROW:
        require(tables.chests > 0, "these rules have no chests")
        require(chest.lid == (Lid.CLOSED if phase == Phase.CHEST_FACING else Lid.UNUSED), "that chest is in use")


@rule
def invariants(state: State, tables: Tables) -> None:
    _check_index(state)
    for who in range(WARRIORS):
        _check_warrior(state, tables, who)
    _check_players(state, tables)
    _check_set_up(state, tables)
    _check_map(state, tables)
    _check_chests_and_cards(state, tables)
    _check_party(state, tables)
    _check_pending(state, tables)
