"""Values on the graph, found one strongly connected component at a time, from the endings backwards.

A state outside any cycle takes one pass. In a cycle, values are iterated up from -1 and down from 1, and the two
meeting proves them exact. They stay apart only where play can go on for ever, which counts as a draw.
"""

from meeplegym.agents.solver.graph import Choice, Graph, Node, branches_of, choices_of
from meeplegym.envs.compiler.primitives import part, rule
from meeplegym.envs.compiler.records import Array, Int32, Record

TIE = 1e-11  # choices that are this close are equally good
_SETTLED, _APART = 1e-14, 1e-10
_FINISHED = 2**31 - 1


class Mark(Record):
    """A node's place in Tarjan's algorithm."""

    order: Int32
    low: Int32
    parent: Int32
    next_branch: int
    bound: float


class Walk(Record):
    first: int  # earlier nodes are solved already
    marks: Array[Mark]
    stack: Array[Int32]
    height: int
    counter: int
    current: int  # 0 between walks
    solved: int
    endless: bool


@rule
def choice_value(graph: Graph, choice: Choice) -> float:
    value = 0.0
    for branch in branches_of(graph, choice):
        value += branch.probability * graph.nodes[branch.node].value
    return value


@rule
def choice_chances(graph: Graph, choice: Choice) -> tuple[float, float]:
    win = loss = 0.0
    for branch in branches_of(graph, choice):
        win += branch.probability * graph.nodes[branch.node].win
        loss += branch.probability * graph.nodes[branch.node].loss
    return win, loss


@rule
def _best_value(graph: Graph, node: Node) -> float:
    sign, best = -1.0 if node.aim < 0 else 1.0, -2.0
    for choice in choices_of(graph, node):
        best = max(best, sign * choice_value(graph, choice))
    return sign * best


@rule
def _update_chances(graph: Graph, node: Node) -> float:
    """The chances when every best choice is as likely, as with the `optimal` agent. Returns the change."""
    wins = losses = 0.0
    count = 0
    for choice in choices_of(graph, node):
        if node.choices == 1 or node.aim * (choice_value(graph, choice) - node.value) > -TIE:
            win, loss = choice_chances(graph, choice)
            wins, losses, count = wins + win, losses + loss, count + 1
    wins, losses = wins / max(count, 1), losses / max(count, 1)
    change = abs(wins - node.win) + abs(losses - node.loss)
    node.win, node.loss = wins, losses
    return change


@rule
def _iterate(graph: Graph, members: Array[Int32], discount: float, enough: float) -> None:
    change = 1.0
    while change > enough:
        change = 0.0
        for place in range(len(members) - 1, -1, -1):
            node = graph.nodes[members[place]]
            value = discount * _best_value(graph, node)
            change = max(change, abs(value - node.value))
            node.value = value


@rule
def _iterate_from(graph: Graph, members: Array[Int32], start: float, discount: float) -> None:
    for member in members:
        graph.nodes[member].value = start
    _iterate(graph, members, discount, _SETTLED)


@rule
def _solve_cycle(graph: Graph, walk: Walk, members: Array[Int32]) -> None:
    _iterate_from(graph, members, -1.0, 1.0)
    for member in members:
        walk.marks[member - walk.first].bound = graph.nodes[member].value
    _iterate_from(graph, members, 1.0, 1.0)
    gap = 0.0
    for member in members:
        gap = max(gap, graph.nodes[member].value - walk.marks[member - walk.first].bound)
    if gap > _APART:
        # A slight discount makes endless play worth 0, and the last pass takes the discount off again.
        walk.endless = True
        _iterate_from(graph, members, 0.0, 0.99)
        _iterate(graph, members, 0.999, 1e-9)
        _iterate(graph, members, 1.0, _SETTLED)
    change = 1.0
    while change > _SETTLED:
        change = 0.0
        for place in range(len(members) - 1, -1, -1):
            change = max(change, _update_chances(graph, graph.nodes[members[place]]))


@rule
def _branch_span(graph: Graph, node: Node) -> tuple[int, int]:
    last = graph.choices[node.first_choice + node.choices - 1]
    return graph.choices[node.first_choice].first_branch, last.first_branch + last.branches


@rule
def _close_component(graph: Graph, walk: Walk, head: int) -> None:
    bottom = walk.height - 1
    while walk.stack[bottom] != head:
        bottom -= 1
    members, node = part(walk.stack, bottom, walk.height - bottom), graph.nodes[head]
    cyclic = len(members) > 1
    first, stop = _branch_span(graph, node)
    for index in range(first, stop):
        cyclic |= graph.branches[index].node == head
    if cyclic:
        _solve_cycle(graph, walk, members)
    else:
        node.value = _best_value(graph, node)
        _update_chances(graph, node)
    for member in members:
        walk.marks[member - walk.first].low = _FINISHED
    walk.height = bottom
    walk.solved += len(members)


@rule
def _enter(graph: Graph, walk: Walk, index: int) -> None:
    mark = walk.marks[index - walk.first]
    walk.counter += 1
    mark.order = mark.low = walk.counter
    mark.parent, mark.next_branch = walk.current, _branch_span(graph, graph.nodes[index])[0]
    walk.stack[walk.height] = index
    walk.height += 1
    walk.current = index


@rule
def settle(graph: Graph, walk: Walk, most: int) -> bool:
    """Solve about `most` more nodes. All new nodes are reachable from the first. True once all are solved."""
    goal = walk.solved + most
    if walk.counter == 0:
        _enter(graph, walk, walk.first)
    while walk.current != 0 and walk.solved < goal:
        index = walk.current
        mark = walk.marks[index - walk.first]
        if mark.next_branch < _branch_span(graph, graph.nodes[index])[1]:
            child = graph.branches[mark.next_branch].node
            if child >= walk.first and walk.marks[child - walk.first].order == 0:
                _enter(graph, walk, child)
                continue
            if child >= walk.first:
                mark.low = min(mark.low, walk.marks[child - walk.first].low)
            mark.next_branch += 1
        else:
            if mark.low == mark.order:
                _close_component(graph, walk, index)
            walk.current = mark.parent
    return walk.current == 0


@rule
def appraise(graph: Graph, index: int, figures: Array[float]) -> None:
    """The action, value, chance to win and chance to lose of each of a node's choices."""
    for place, choice in enumerate(choices_of(graph, graph.nodes[index])):
        row = part(figures, 4 * place, 4)
        row[0], row[1] = choice.action, choice_value(graph, choice)
        row[2], row[3] = choice_chances(graph, choice)
