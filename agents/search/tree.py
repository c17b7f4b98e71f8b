"""The search tree: a table of the positions met, each with an edge per legal action."""

import math

from meeplegym.envs.compiler.primitives import clear, items_in, part, rule
from meeplegym.envs.compiler.records import Array, Bytes, Float32, Int32, Record, size_of
from meeplegym.envs.core.game import Mask, Values

ABSENT = -1


class Edge(Record):
    action: Int32
    visits: Int32
    prior: Float32
    total: float  # of the mover's results


class Node(Record):
    key: int
    first_edge: Int32
    edges: Int32
    visits: Int32
    judged: bool  # a guided search has given it priors
    total: float


class Bucket(Record):
    node: Int32  # its index plus one, so that a cleared table is empty


class Size(Record):
    buckets: int  # a power of two
    nodes: int
    edges: int


class Tree(Record):
    buckets: Array[Bucket]
    nodes: Array[Node]
    edges: Array[Edge]
    node_count: int
    edge_count: int


_BUCKET_BYTES, _NODE_BYTES, _EDGE_BYTES = size_of(Bucket), size_of(Node), size_of(Edge)
_TYPICAL_CHOICES = 24


def size_for(nodes: int, actions: int) -> Size:
    return Size(
        buckets=1 << (2 * nodes).bit_length(), nodes=nodes, edges=nodes * min(actions, _TYPICAL_CHOICES) + actions
    )


@rule
def bytes_for(size: Size) -> int:
    return size.buckets * _BUCKET_BYTES + size.nodes * _NODE_BYTES + size.edges * _EDGE_BYTES


@rule
def plant(tree: Tree, size: Size, room: Bytes) -> None:
    nodes_at = size.buckets * _BUCKET_BYTES
    edges_at = nodes_at + size.nodes * _NODE_BYTES
    tree.buckets = items_in(part(room, 0, nodes_at), Bucket)
    tree.nodes = items_in(part(room, nodes_at, edges_at - nodes_at), Node)
    tree.edges = items_in(part(room, edges_at, size.edges * _EDGE_BYTES), Edge)
    clear(tree.buckets)


@rule
def bucket_of(tree: Tree, key: int) -> Bucket:
    """The bucket that holds this key's node, or the empty one where it belongs."""
    index = key & len(tree.buckets) - 1
    while tree.buckets[index].node != 0 and tree.nodes[tree.buckets[index].node - 1].key != key:
        index = index + 1 & len(tree.buckets) - 1
    return tree.buckets[index]


@rule
def edges_of(tree: Tree, node: Node) -> Array[Edge]:
    return part(tree.edges, node.first_edge, node.edges)


@rule
def grow(tree: Tree, bucket: Bucket, key: int, mask: Mask, choices: int) -> int:
    """Add a node with equal priors, unless the tree is full."""
    if tree.node_count == len(tree.nodes) or tree.edge_count + choices > len(tree.edges):
        return ABSENT
    node = tree.nodes[tree.node_count]
    clear(node)
    node.key, node.first_edge, node.edges = key, tree.edge_count, choices
    for action in range(len(mask)):
        if mask[action]:
            edge = tree.edges[tree.edge_count]
            clear(edge)
            edge.action, edge.prior = action, 1 / choices
            tree.edge_count += 1
    tree.node_count += 1
    bucket.node = tree.node_count
    return tree.node_count - 1


@rule
def favour(edges: Array[Edge], values: Values) -> None:
    """Priors from a heuristic's order of preference, since its values have no common scale."""
    total = 0.0
    for edge in edges:
        rank = 1.0
        for other in edges:
            rank += (values[other.action] > values[edge.action]) + (values[other.action] == values[edge.action]) / 4
        edge.prior = 1 / (rank * math.sqrt(rank))
        total += edge.prior
    for edge in edges:
        edge.prior /= total


@rule
def select(tree: Tree, node: Node, exploration: float, start: int) -> int:
    """The PUCT rule. An edge starts with one imaginary visit at its node's mean. Ties go to the first from `start`."""
    mean, urge = node.total / max(node.visits, 1), exploration * math.sqrt(node.visits + 1)
    best, highest = 0, -1e30
    for offset in range(node.edges):
        index = start + offset - (node.edges if start + offset >= node.edges else 0)
        edge = tree.edges[node.first_edge + index]
        promise = (edge.total + mean + urge * edge.prior) / (edge.visits + 1)
        if promise > highest:
            best, highest = index, promise
    return node.first_edge + best
