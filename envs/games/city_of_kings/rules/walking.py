"""Moves, one step at a time. A Move takes its Action token at the first step, and any other action ends it."""

from meeplegym.envs.games.city_of_kings.events import Event
from meeplegym.envs.games.city_of_kings.rules.creatures import creature_tiles
from meeplegym.envs.games.city_of_kings.rules.elements import hero_enters, strength_at
from meeplegym.envs.games.city_of_kings.rules.heroes import end_move, place_action_token, stat
from meeplegym.envs.games.city_of_kings.rules.workers import unload
from meeplegym.envs.games.city_of_kings.state import Piece, State
from meeplegym.envs.games.city_of_kings.tables.grid import one_step
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.games.city_of_kings.tables.terms import Element, Space, Stat, Terrain
from meeplegym.envs.kit import Chance, announce, holds, only, rule

# By Piece. Chelon has Rapuil's Move stat.
MOVE_SPACES = (Space.MOVE, Space.MOVE, Space.WORKER_MOVE, Space.CHELON_MOVE)
MOVE_STATS = (Stat.MOVE, Stat.MOVE, Stat.WORKER_MOVE, Stat.MOVE)


@rule
def steps_from(state: State, piece: int, tile: int) -> int:
    """For heroes, and so for Chelon, all Stables are adjacent."""
    steps, stables = one_step(only(tile), state.land, state.terrain[Terrain.UNEXPLORED]), state.terrain[Terrain.STABLE]
    return steps | stables & ~only(tile) if piece != Piece.WORKER and holds(stables, tile) else steps


@rule
def may_walk(state: State, piece: int, spaces: int) -> bool:
    return state.turn.walker == piece or holds(spaces, MOVE_SPACES[piece])


@rule
def walk(state: State, tables: Tables, piece: int, tile: int, chance: Chance) -> None:
    """Frost never bars a step: it comes off what is left of the Move."""
    turn = state.turn
    hero = state.heroes[turn.seat]
    if turn.walker != piece:
        place_action_token(state, MOVE_SPACES[piece])
        turn.walker = Piece(piece)
        turn.steps = stat(tables, hero, MOVE_STATS[piece])
    turn.steps -= 1 + strength_at(state, Element.FROST, tile)
    announce(chance, Event.WALK, turn.seat, piece, tile)
    if piece == Piece.HERO:
        hero_enters(state, tables, turn.seat, tile, chance)
    elif piece == Piece.CHELON:
        state.chelon.tile = tile
    else:
        hero.worker.tile = tile
        unload(state, hero.worker, chance)
    if turn.steps <= 0 or (piece == Piece.WORKER and holds(creature_tiles(state), tile)):
        end_move(state)
