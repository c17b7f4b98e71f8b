"""Every state that play can reach, with each choice's outcomes and their probabilities."""

from enum import IntEnum

from meeplegym.envs.compiler.primitives import copy_into, part, require, rule, scratch
from meeplegym.envs.compiler.records import Array, Bytes, Int8, Int16, Int32, Record
from meeplegym.envs.core.chance import MOST_BRANCHES, Chance, Script, begin_exploring, next_branch
from meeplegym.envs.core.game import NO_ACTION, OVER, Mask
from meeplegym.envs.runtime import calls
from meeplegym.envs.runtime.engine import Engine
from meeplegym.envs.runtime.forward import state_at

LOSS, DRAW, WIN = 0, 1, 2  # the first three nodes stand for all finished games, by seat 0's outcome
ENDINGS = 3
UNKNOWN = -1


class Node(Record):
    first_choice: int
    choices: Int16
    aim: Int8  # 1 if the mover is on seat 0's side, -1 if against it, and 0 for chance
    value: float  # all three are seat 0's
    win: float
    loss: float


class Choice(Record):
    first_branch: int
    branches: Int16
    action: Int16


class Branch(Record):
    node: Int32
    probability: float


class Stop(IntEnum):
    DONE = 0
    PAUSED = 1
    FULL = 2  # some array needs to grow
    SECRETS = 3
    NOT_ZERO_SUM = 4


class Graph(Record):
    nodes: Array[Node]
    states: Bytes
    choices: Array[Choice]
    branches: Array[Branch]
    buckets: Array[Int32]  # a node's index, or 0 for none; at least twice as many as nodes
    node_count: int
    choice_count: int
    branch_count: int
    expanded: int
    after: Bytes
    mask: Mask


@rule
def _bucket_of(engine: Engine, graph: Graph, state: Bytes) -> int:
    index = calls.state_hash(state) & len(graph.buckets) - 1
    while graph.buckets[index] != 0 and not calls.same_state(
        state, state_at(engine, graph.states, graph.buckets[index])
    ):
        index = index + 1 & len(graph.buckets) - 1
    return index


@rule
def rehash(engine: Engine, graph: Graph) -> None:
    for node in range(ENDINGS, graph.node_count):
        graph.buckets[_bucket_of(engine, graph, state_at(engine, graph.states, node))] = node


@rule
def node_of(engine: Engine, graph: Graph, state: Bytes) -> int:
    """A state's node, which is added if it is new. UNKNOWN for an ending that is not zero-sum."""
    if calls.player(engine, state) == OVER:
        outcome = calls.outcome(engine, state, 0)
        opposed = engine.cooperative or calls.outcome(engine, state, 1) == -outcome
        return DRAW + int(outcome) if opposed else UNKNOWN
    bucket = _bucket_of(engine, graph, state)
    if graph.buckets[bucket] == 0:
        copy_into(state_at(engine, graph.states, graph.node_count), state)
        graph.buckets[bucket] = graph.node_count
        graph.node_count += 1
    return graph.buckets[bucket]


@rule
def _has_secrets(engine: Engine, graph: Graph, state: Bytes, guesses: Chance) -> bool:
    for seat in range(engine.players if engine.resample != 0 else 0):
        copy_into(graph.after, state)
        calls.resample(engine, graph.after, seat, guesses)
        if not calls.same_state(graph.after, state):
            return True
    return False


@rule
def _add_choice(engine: Engine, graph: Graph, state: Bytes, action: int, script: Script) -> Stop:
    if min(len(graph.nodes) - graph.node_count, len(graph.branches) - graph.branch_count) <= MOST_BRANCHES:
        return Stop.FULL
    choice, dice = graph.choices[graph.choice_count], scratch(Chance)
    choice.first_branch, choice.branches, choice.action = graph.branch_count, 0, action
    graph.choice_count += 1
    begin_exploring(dice, script)
    while True:
        require(choice.branches < MOST_BRANCHES, "one apply has more than 10,000 branches")
        copy_into(graph.after, state)
        calls.apply(engine, graph.after, action, dice)
        branch = graph.branches[graph.branch_count]
        branch.node, branch.probability = node_of(engine, graph, graph.after), dice.probability
        if branch.node == UNKNOWN:
            return Stop.NOT_ZERO_SUM
        graph.branch_count += 1
        choice.branches += 1
        if not next_branch(dice):
            return Stop.DONE


@rule
def _expand(engine: Engine, graph: Graph, state: Bytes, node: Node, script: Script) -> Stop:
    seat = calls.player(engine, state)
    node.aim = 0 if seat < 0 else 1 if seat == 0 or engine.cooperative else -1
    if seat < 0:
        return _add_choice(engine, graph, state, NO_ACTION, script)
    calls.legal(engine, state, graph.mask)
    require(calls.count_legal(graph.mask) > 0, "the seat to move has no legal action")
    for action in range(engine.actions):
        if graph.mask[action]:
            stop = _add_choice(engine, graph, state, action, script)
            if stop != Stop.DONE:
                return stop
    return Stop.DONE


@rule
def explore(engine: Engine, graph: Graph, most: int) -> Stop:
    """Expand up to `most` more nodes, breadth first."""
    script, guesses = scratch(Script), scratch(Chance)
    for index in range(graph.expanded, graph.expanded + most):
        if index == graph.node_count:
            return Stop.DONE
        if len(graph.choices) - graph.choice_count < engine.actions:
            return Stop.FULL
        state, node, branches = state_at(engine, graph.states, index), graph.nodes[index], graph.branch_count
        if calls.player(engine, state) >= 0 and _has_secrets(engine, graph, state, guesses):
            return Stop.SECRETS
        node.first_choice = graph.choice_count
        stop = _expand(engine, graph, state, node, script)
        if stop != Stop.DONE:
            graph.choice_count, graph.branch_count = node.first_choice, branches
            return stop
        node.choices = graph.choice_count - node.first_choice
        graph.expanded += 1
    return Stop.PAUSED


@rule
def choices_of(graph: Graph, node: Node) -> Array[Choice]:
    return part(graph.choices, node.first_choice, node.choices)


@rule
def branches_of(graph: Graph, choice: Choice) -> Array[Branch]:
    return part(graph.branches, choice.first_branch, choice.branches)
