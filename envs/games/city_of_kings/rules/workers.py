"""Work actions: gathering, the Old Barn and the tower."""

from meeplegym.envs.games.city_of_kings.events import Event, Statistic
from meeplegym.envs.games.city_of_kings.rules.creatures import spawn
from meeplegym.envs.games.city_of_kings.rules.heroes import stat, store_in_barn
from meeplegym.envs.games.city_of_kings.rules.maps import terrain_at
from meeplegym.envs.games.city_of_kings.state import State, Worker
from meeplegym.envs.games.city_of_kings.tables import terms
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.games.city_of_kings.tables.terms import Stat, Terrain
from meeplegym.envs.kit import Chance, announce, clear, hits, holds, only, rule, tally


@rule
def load_of(worker: Worker) -> int:
    """A tower fills the whole storage area."""
    load = terms.STORAGE if worker.has_tower else 0
    for amount in worker.cargo:
        load += amount
    return load


@rule
def resource_tiles(state: State) -> int:
    area = 0
    for resource in range(terms.RESOURCES):
        area |= state.terrain[Terrain.FOREST + resource]
    return area


@rule
def can_gather(state: State, worker: Worker) -> bool:
    return holds(resource_tiles(state), worker.tile) & (load_of(worker) < terms.STORAGE)


@rule
def can_handle_tower(state: State, worker: Worker) -> bool:
    return worker.has_tower or (holds(state.tower, worker.tile) and load_of(worker) == 0)


@rule
def unload(state: State, worker: Worker, chance: Chance) -> None:
    if holds(state.terrain[Terrain.CITY], worker.tile):
        for resource, amount in enumerate(worker.cargo):
            if amount > 0:
                store_in_barn(state, resource, amount, chance)
        clear(worker.cargo)


@rule
def gather(state: State, tables: Tables, chance: Chance) -> None:
    """A Gather die shows, each on a third of its faces: 1 and Attention, 1, or 2."""
    hero = state.heroes[state.turn.seat]
    worker, dice = hero.worker, stat(tables, hero, Stat.GATHER)
    noticed = hits(chance, dice, 1, 3)
    amount = min(dice + hits(chance, dice - noticed, 1, 2), terms.STORAGE - load_of(worker))
    resource = terrain_at(state, worker.tile) - Terrain.FOREST
    worker.cargo[resource] += amount
    state.attention[worker.tile] += noticed
    announce(chance, Event.GATHER, state.turn.seat, resource, amount, noticed)
    tally(chance, Statistic.RESOURCES_GATHERED, state.turn.seat, amount)
    if state.attention[worker.tile] >= terms.ATTENTION_LIMIT:
        state.attention[worker.tile] = 0
        spawn(state, tables, worker.tile, 0, chance)


@rule
def handle_tower(state: State, chance: Chance) -> None:
    worker = state.heroes[state.turn.seat].worker
    state.tower = only(worker.tile) if worker.has_tower else 0
    worker.has_tower = not worker.has_tower
    announce(chance, Event.TOWER, state.turn.seat, int(worker.has_tower), worker.tile)
