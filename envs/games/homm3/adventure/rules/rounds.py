"""How rounds and turns begin and end."""

from meeplegym.envs.games.homm3.adventure.events import AdventureEvent
from meeplegym.envs.games.homm3.adventure.rules import endings, movement, town
from meeplegym.envs.games.homm3.adventure.rules.agenda import add
from meeplegym.envs.games.homm3.adventure.rules.players import are_rivals, level_of
from meeplegym.envs.games.homm3.adventure.state.records import State
from meeplegym.envs.games.homm3.adventure.state.steps import Do
from meeplegym.envs.games.homm3.adventure.state.terms import Ending
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.tables.cards import EXPERT_USES, NO_HERO_CARD
from meeplegym.envs.kit import Chance, announce, holds, rule

MOVES, HOMELESS_ROUNDS = 3, 3


@rule
def begin_round(state: State, tables: Tables, chance: Chance) -> None:
    """Odd rounds after the first pay income. Even ones would have the Astrologers, who are left out."""
    state.round += 1
    state.turn = 0
    announce(chance, AdventureEvent.GAME_ROUND, state.round)
    if holds(tables.flood_rounds, state.round):
        announce(chance, AdventureEvent.FLOOD)
    add(state, Do.BEGIN_TURN, 0)
    for seat in range(tables.players - 1, -1, -1):
        player = state.players[seat]
        player.moves = MOVES
        player.built = player.recruited = player.studied = False
        state.heroes[seat].expert_uses = EXPERT_USES[level_of(player)]
        if state.round > 1 and state.round & 1 == 1:
            town.collect_income(state, tables, seat)


@rule
def begin_turn(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    state.turn = seat
    if tables.players > 1:
        announce(chance, AdventureEvent.TURN, seat)
    for troop in state.players[seat].army:
        state.players[seat].strolls |= tables.terms[troop.card].strolls
    add(state, Do.HAND, seat)


@rule
def _count_homeless(state: State, tables: Tables, chance: Chance) -> None:
    """The round in which the last home was lost is not a full one."""
    for seat in range(tables.players):
        player = state.players[seat]
        player.homeless_rounds = 0 if movement.has_home(state, tables, seat) else player.homeless_rounds + 1
        if player.homeless_rounds > 0:
            announce(chance, AdventureEvent.HOMELESS, seat)
    first, second = state.players[0].homeless_rounds, state.players[1].homeless_rounds
    if max(first, second) > HOMELESS_ROUNDS:
        endings.eliminate(state, 0 if first > second else 1)


@rule
def end_turn(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    player, hero = state.players[seat], state.heroes[seat]
    player.moves = player.discount = player.wisdom = player.barters = 0
    player.strolls = player.treasure_luck = player.resource_luck = False
    while hero.despairing and hero.hand[0] != NO_HERO_CARD:
        piles.discard(hero, seat, 0, chance)
    hero.despairing = False
    for anyone in state.heroes:
        anyone.spent = 0
        anyone.lucky = False
    if seat + 1 < tables.players:
        add(state, Do.BEGIN_TURN, seat + 1)
        return
    if are_rivals(tables):
        _count_homeless(state, tables, chance)
    if state.ending == Ending.NONE:
        endings.check_round_end(state, tables, chance)
    if state.ending == Ending.NONE:
        add(state, Do.BEGIN_ROUND, 0)
