"""Information-set search: each simulation draws the secrets afresh, goes down the tree, plays on, and backs up.

A node stands for what its mover knows, so no seat's choice in the tree rests on another's secrets. Each seat seeks
its own result, which covers allies, rivals and several decisions in a row alike.
"""

from typing import Annotated

from meeplegym.agents.search.tree import ABSENT, Size, Tree, bucket_of, bytes_for, edges_of, favour, grow, plant, select
from meeplegym.envs.compiler.primitives import call, copy_into, part, require, rule, scratch
from meeplegym.envs.compiler.records import Array, Bytes, Int8, Int32, Record
from meeplegym.envs.core.chance import Chance, random_below, substream
from meeplegym.envs.core.game import MOST_SEATS, NO_ACTION, OVER, Mask, Values
from meeplegym.envs.runtime import calls
from meeplegym.envs.runtime.engine import Engine
from meeplegym.envs.runtime.ratings import UNIFORM, Rating, best_rated, rate

DEEPEST = 256  # decisions in the tree, which may have cycles
MOST_APPLIES = 200_000  # in one simulation


class Settings(Record):
    simulations: int
    seconds: float  # 0 for no limit
    clock: int
    depth: int
    exploration: float
    playout: Rating
    playout_room: int
    size: Size


class Visit(Record):
    node: Int32
    edge: Int32
    seat: Int8


class Search(Record):
    tree: Tree
    state: Bytes
    known: Bytes
    mask: Mask
    values: Values
    playout_room: Bytes
    dice: Chance
    whim: Chance  # breaks ties, apart from the dice
    path: Annotated[Array[Visit], DEEPEST]
    visited: int
    results: Annotated[Array[float], MOST_SEATS]


def room_needed(engine: Engine, settings: Settings) -> int:
    return bytes_for(settings.size) + 2 * engine.state_size + settings.playout_room


@rule
def information_key(engine: Engine, search: Search, seat: int) -> int:
    """Resampling from a fixed stream gives the same bytes for all states that a seat cannot tell apart."""
    if engine.resample == 0:
        return calls.state_hash(search.state)
    copy_into(search.known, search.state)
    calls.resample(engine, search.known, seat, scratch(Chance))
    return calls.state_hash(search.known)


@rule
def rate_playout(engine: Engine, settings: Settings, search: Search) -> None:
    rate(engine, settings.playout, search.state, search.mask, search.whim, search.values, search.playout_room)


@rule
def _tree_action(engine: Engine, settings: Settings, search: Search, seat: int, choices: int) -> int:
    """The action to try from the current position, which joins the tree if it is new and there is room."""
    tree, key = search.tree, information_key(engine, search, seat)
    bucket = bucket_of(tree, key)
    index = bucket.node - 1
    if index == ABSENT:
        index = grow(tree, bucket, key, search.mask, choices)
        if index == ABSENT:
            return NO_ACTION
        if settings.playout.address != UNIFORM:
            rate_playout(engine, settings, search)
            favour(edges_of(tree, tree.nodes[index]), search.values)
    node, visit = tree.nodes[index], search.path[search.visited]
    chosen = select(tree, node, settings.exploration, random_below(search.whim, node.edges))
    if not search.mask[tree.edges[chosen].action]:  # two positions share a key, which is as good as never
        return NO_ACTION
    visit.node, visit.edge, visit.seat = index, chosen, seat
    search.visited += 1
    return tree.edges[chosen].action


@rule
def playout_action(engine: Engine, settings: Settings, search: Search, choices: int) -> int:
    if choices == 1 or settings.playout.address == UNIFORM:
        return calls.nth_legal(search.mask, random_below(search.whim, choices))
    rate_playout(engine, settings, search)
    return best_rated(search.mask, search.values, search.whim)


@rule
def _play_on(engine: Engine, settings: Settings, search: Search) -> None:
    in_tree, left = True, settings.depth
    for _ in range(MOST_APPLIES):
        seat, action = calls.player(engine, search.state), NO_ACTION
        if seat == OVER or (seat >= 0 and not in_tree and left <= 0):
            return
        if seat >= 0:
            calls.legal(engine, search.state, search.mask)
            choices = calls.count_legal(search.mask)
            if in_tree and choices > 1:
                grown = search.tree.node_count
                action = _tree_action(engine, settings, search, seat, choices)
                in_tree = action != NO_ACTION and search.tree.node_count == grown and search.visited < DEEPEST
            if action == NO_ACTION:
                action = playout_action(engine, settings, search, choices)
                left -= choices > 1
        calls.apply(engine, search.state, action, search.dice)


@rule
def _simulate(engine: Engine, settings: Settings, search: Search, root: Bytes, seat: int, luck: int) -> None:
    """The n-th try of every first action meets the same secrets and dice, so that luck cancels between them."""
    tree, first = search.tree, search.path[0]
    first.edge = select(tree, tree.nodes[0], settings.exploration, random_below(search.whim, tree.nodes[0].edges))
    search.visited = 1
    search.dice.stream = substream(luck, tree.edges[first.edge].visits)
    copy_into(search.state, root)
    calls.resample(engine, search.state, seat, search.dice)
    calls.apply(engine, search.state, tree.edges[first.edge].action, search.dice)
    _play_on(engine, settings, search)
    for each in range(engine.players):
        search.results[each] = calls.score(engine, search.state, each)
    for visit in part(search.path, 0, search.visited):
        node, edge = tree.nodes[visit.node], tree.edges[visit.edge]
        node.visits += 1
        edge.visits += 1
        node.total += search.results[visit.seat]
        edge.total += search.results[visit.seat]


@rule
def lay_out(engine: Engine, settings: Settings, search: Search, room: Bytes) -> None:
    plant(search.tree, settings.size, room)
    used = bytes_for(settings.size)
    search.state = part(room, used, engine.state_size)
    search.known = part(room, used + engine.state_size, engine.state_size)
    search.playout_room = part(room, used + 2 * engine.state_size, settings.playout_room)


@rule
def rate_by_search(
    state: Bytes,
    tables: Bytes,
    mask: Mask,
    values: Values,
    settings: Settings,
    chance: Chance,
    engine: Engine,
    room: Bytes,
) -> None:
    """Gives each action its number of simulations, plus a fraction that orders ties by their mean result."""
    seat, choices, search = calls.player(engine, state), calls.count_legal(mask), scratch(Search)
    if choices == 1:
        return
    lay_out(engine, settings, search, room)
    search.mask, search.values = mask, values  # borrowed, and put right below
    luck = random_below(chance, 1 << 30)
    search.whim.stream = substream(chance.stream, luck)
    copy_into(search.state, state)
    _tree_action(engine, settings, search, seat, choices)
    deadline = call(settings.clock) + int(settings.seconds * 1e9) if settings.seconds > 0 else 0
    for done in range(settings.simulations):
        if settings.seconds > 0 and done > 0 and call(settings.clock) >= deadline:
            break
        require(not engine.halt[0], "the search was stopped")
        _simulate(engine, settings, search, state, seat, luck)
    calls.legal(engine, state, mask)
    for edge in edges_of(search.tree, search.tree.nodes[0]):
        values[edge.action] = edge.visits + (edge.total / edge.visits + 1) / 4 if edge.visits > 0 else 0.0
