"""The turn: income, the dawn rolls, spending actions, and pushing."""

from meeplegym.envs.games.mage_knight.events import Event
from meeplegym.envs.games.mage_knight.rules.chests import touch_chests
from meeplegym.envs.games.mage_knight.rules.dials import has, those_with
from meeplegym.envs.games.mage_knight.rules.settlements import INCOME, earn, holdings, open_neighbour
from meeplegym.envs.games.mage_knight.rules.victory import break_tie, is_decided
from meeplegym.envs.games.mage_knight.rules.warriors import army, friends_touching, party
from meeplegym.envs.games.mage_knight.rules.wounds import heal, set_free, take_clicks
from meeplegym.envs.games.mage_knight.state import EXHAUSTED, NOBODY, Phase, State, Walls
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import NOWHERE
from meeplegym.envs.games.mage_knight.tables.deck import NO_CARD
from meeplegym.envs.games.mage_knight.tables.figures import Ability
from meeplegym.envs.kit import Chance, announce, clear, happens, hits, holds, members, rule


@rule
def begin_turn(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    clear(state.pending)
    state.turn, state.mover, state.actions, state.card = seat, seat, tables.actions, NO_CARD
    state.phase = Phase.DAWN
    announce(chance, Event.TURN, seat, state.round)
    earn(state, seat, INCOME * holdings(state, seat), chance)


@rule
def end_turn(state: State, tables: Tables, chance: Chance) -> None:
    for who in members(state.index.present & army(state.turn)):
        warrior = state.warriors[who]
        warrior.fatigue = warrior.fatigue if warrior.acted else 0
        warrior.acted, warrior.done, warrior.gave = False, False, False
    for chest in state.chests:
        chest.switched = False
    seat = state.turn
    for _ in range(tables.players):
        seat = (seat + 1) % tables.players
        if state.night == 1:
            announce(chance, Event.NIGHT, False)
        state.night = max(state.night - 1, 0)
        if seat == state.first_seat:
            if state.round == tables.rounds:
                break_tie(state, tables, chance)
                return
            state.round += 1
        if not state.out[seat]:
            break
    begin_turn(state, tables, seat, chance)


@rule
def resume(state: State, tables: Tables, phase: Phase, chance: Chance) -> None:
    """Go on with the turn after anything that may have eliminated a captain or taken a settlement."""
    if is_decided(state, tables, chance):
        return
    if state.out[state.turn]:
        end_turn(state, tables, chance)
        return
    clear(state.pending)
    state.phase, state.mover = phase, state.turn


@rule
def set_actions(state: State, actions: int, chance: Chance) -> None:
    state.actions = actions
    announce(chance, Event.ACTIONS, state.turn, actions)


@rule
def _rally_the_demoralized(state: State, tables: Tables, commander: int, chance: Chance) -> None:
    for friend in members(those_with(state, tables, friends_touching(state, tables, commander), Ability.DEMORALIZED)):
        heal(state, tables, friend, 1, chance)


@rule
def _try_to_escape(state: State, tables: Tables, who: int, chance: Chance) -> None:
    place = state.warriors[state.warriors[who].captor].hex
    site, way_out = state.index.site[place], open_neighbour(state, tables, place)
    if way_out == NOWHERE or (site > 0 and state.settlements[site - 1].walls != Walls.TOWN):
        return
    if happens(chance, 1, 6):
        set_free(state, who, way_out, chance)
        touch_chests(state, tables, who, chance)


@rule
def dawn(state: State, tables: Tables, chance: Chance) -> None:
    """Command, and captives' escapes."""
    commanders = 0
    for who in members(state.index.present & army(state.turn)):
        if state.warriors[who].captor != NOBODY:
            _try_to_escape(state, tables, who, chance)
        elif has(state, tables, who, Ability.COMMAND):
            commanders += 1
            _rally_the_demoralized(state, tables, who, chance)
    extra = hits(chance, commanders, 1, 6) if commanders > 0 else 0
    if extra > 0:
        set_actions(state, state.actions + extra, chance)
    resume(state, tables, Phase.DRAW, chance)


@rule
def finish_action(state: State, tables: Tables, chance: Chance) -> None:
    """Pushing comes after the action, so a blow that wins the game is not undone by it."""
    if is_decided(state, tables, chance):
        return
    before = state.index.present
    for who in members(party(state)):
        if holds(state.index.present, who):
            warrior = state.warriors[who]
            warrior.acted, warrior.done = True, True
            warrior.fatigue += 1
            if warrior.fatigue == EXHAUSTED:
                announce(chance, Event.PUSH, who)
                take_clicks(state, tables, who, 1, NOBODY, chance)
    if state.index.present == before and not state.out[state.turn]:
        clear(state.pending)
        state.phase, state.mover = Phase.COMMAND, state.turn
    else:
        resume(state, tables, Phase.COMMAND, chance)
