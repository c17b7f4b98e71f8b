"""Search with a network's priors and values. It can pause wherever it needs the network, and go on with the answer.

As in plain search, each simulation draws the secrets afresh, and a node stands for what its mover knows. The network
is only ever shown the mover's own observation, so a seat's value is taken at that seat's next decision.
"""

import math

from meeplegym.agents.learned.forward import add_logits, gumbel
from meeplegym.agents.search import halving
from meeplegym.agents.search.inquiry import Guide, Inquiry, open_inquiry
from meeplegym.agents.search.simulation import DEEPEST, MOST_APPLIES, information_key, playout_action, rate_playout
from meeplegym.agents.search.tree import ABSENT, Node, bucket_of, edges_of, favour, grow, select
from meeplegym.envs.compiler.primitives import call, clear, copy_into, part, require, rule
from meeplegym.envs.compiler.records import Bytes
from meeplegym.envs.core.chance import Chance, random_below, substream
from meeplegym.envs.core.game import NO_ACTION, OVER, Mask, Values
from meeplegym.envs.runtime import calls
from meeplegym.envs.runtime.engine import Engine
from meeplegym.envs.runtime.ratings import UNIFORM, best_rated

_ASK, _STOP = -2, -3  # in place of an action
_OVERTIME = 200  # decisions for which a playout waits for a seat's move, before the score estimate stands in
_LEAST = 1e-9


@rule
def _judge(engine: Engine, guide: Guide, inquiry: Inquiry, node: Node) -> None:
    """Give a node the heuristic's priors or else equal ones, and blend in the network's if it has answered."""
    search, highest, total = inquiry.search, -math.inf, 0.0
    edges, node.judged = edges_of(search.tree, node), True
    if (guide.blend > 0 or not inquiry.answered) and guide.settings.playout.address != UNIFORM:
        rate_playout(engine, guide.settings, search)
        favour(edges, search.values)
    if not inquiry.answered:
        return
    for edge in edges:
        highest = max(highest, inquiry.logits[edge.action])
    for edge in edges:
        total += math.exp(inquiry.logits[edge.action] - highest)
    for edge in edges:
        odds = math.exp(inquiry.logits[edge.action] - highest) / total
        edge.prior = max(guide.blend * edge.prior + (1 - guide.blend) * odds, _LEAST)


@rule
def _visit(inquiry: Inquiry, node: int, edge: int, seat: int) -> None:
    visit = inquiry.search.path[inquiry.search.visited]
    visit.node, visit.edge, visit.seat = node, edge, seat
    inquiry.search.visited += 1
    inquiry.owed[seat] = 1.0


@rule
def _tree_action(engine: Engine, guide: Guide, inquiry: Inquiry, seat: int, choices: int) -> int:
    """Most nodes are never met again, so the network is asked for a node's priors only on its second visit."""
    search, tree = inquiry.search, inquiry.search.tree
    if not inquiry.answered:
        inquiry.key = information_key(engine, search, seat)
    bucket = bucket_of(tree, inquiry.key)
    index = bucket.node - 1
    if index == ABSENT:
        index = grow(tree, bucket, inquiry.key, search.mask, choices)
        if index != ABSENT:
            _visit(inquiry, index, ABSENT, seat)
            inquiry.at_leaf = True
        return NO_ACTION
    node = tree.nodes[index]
    if not node.judged:
        if not inquiry.answered and search.visited < guide.reach:
            return _ASK
        _judge(engine, guide, inquiry, node)
    chosen = select(tree, node, guide.settings.exploration, random_below(search.whim, node.edges))
    if not search.mask[tree.edges[chosen].action]:  # two positions share a key, which is as good as never
        return NO_ACTION
    _visit(inquiry, index, chosen, seat)
    return tree.edges[chosen].action


@rule
def _credit(engine: Engine, guide: Guide, inquiry: Inquiry, seat: int, share: float) -> None:
    """Add a share of the network's value to the mover's result, and to any other that follows from it."""
    value = inquiry.value + (calls.score(engine, inquiry.search.state, seat) if guide.shaped else 0.0)
    for each in range(engine.players):
        if each == seat or guide.shared:
            sign = 1.0 if each == seat or engine.cooperative else -1.0
            inquiry.search.results[each] += sign * share * min(max(value, -1.0), 1.0)
            inquiry.owed[each] -= share


@rule
def _playout_action(engine: Engine, guide: Guide, inquiry: Inquiry, seat: int, choices: int) -> int:
    search = inquiry.search
    due = inquiry.owed[seat] - (guide.mix if inquiry.left > 0 else 0.0) if guide.valued else 0.0
    if not inquiry.answered and (due > _LEAST or guide.plays_out):
        return _ASK
    if due > _LEAST:
        _credit(engine, guide, inquiry, seat, due)
        owed = 0.0
        for each in range(engine.players):
            owed += inquiry.owed[each]
        if owed < _LEAST:
            return _STOP
    inquiry.left -= 1
    if guide.plays_out:
        return best_rated(search.mask, inquiry.logits, search.whim)
    return playout_action(engine, guide.settings, search, choices)


@rule
def _leave_leaf(engine: Engine, guide: Guide, inquiry: Inquiry, action: int) -> None:
    """The new node keeps any priors that came with its value, and counts the playout's first move as its own."""
    tree, visit = inquiry.search.tree, inquiry.search.path[inquiry.search.visited - 1]
    node = tree.nodes[visit.node]
    if inquiry.answered:
        _judge(engine, guide, inquiry, node)
    for index in range(node.first_edge, node.first_edge + node.edges):
        if tree.edges[index].action == action:
            visit.edge = index
    inquiry.at_leaf = False


@rule
def _next_action(engine: Engine, guide: Guide, inquiry: Inquiry, seat: int) -> int:
    search = inquiry.search
    if not inquiry.answered:
        calls.legal(engine, search.state, search.mask)
    choices = calls.count_legal(search.mask)
    if choices == 1:
        return calls.nth_legal(search.mask, 0)
    if inquiry.in_tree:
        action = _tree_action(engine, guide, inquiry, seat, choices) if search.visited < DEEPEST else NO_ACTION
        if action != NO_ACTION:
            return action
        inquiry.in_tree = False
        for each in range(engine.players if guide.shared else 0):
            inquiry.owed[each] = 1.0
    action = _playout_action(engine, guide, inquiry, seat, choices)
    if inquiry.at_leaf and action != _ASK:
        _leave_leaf(engine, guide, inquiry, action)
    return action


@rule
def _walk(engine: Engine, guide: Guide, inquiry: Inquiry) -> bool:
    """Carry a simulation on. False if it has to wait for the network."""
    search, least = inquiry.search, -_OVERTIME if guide.valued else 0
    while inquiry.applies < MOST_APPLIES:
        seat, action = calls.player(engine, search.state), NO_ACTION
        if seat == OVER or (seat >= 0 and not inquiry.in_tree and inquiry.left <= least):
            break
        if seat >= 0:
            action = _next_action(engine, guide, inquiry, seat)
        if action == _ASK:
            return False
        inquiry.answered = False
        if action == _STOP or (not inquiry.in_tree and inquiry.left < least):
            break
        calls.apply(engine, search.state, action, search.dice)
        inquiry.applies += 1
    for each in range(engine.players):
        if inquiry.owed[each] > _LEAST:
            search.results[each] += inquiry.owed[each] * calls.score(engine, search.state, each)
    return True


@rule
def _set_out(engine: Engine, guide: Guide, inquiry: Inquiry) -> None:
    """Begin a simulation. The n-th try of every first move meets the same secrets, dice and whims."""
    search, edge = inquiry.search, inquiry.race.runners[inquiry.race.turn].edge
    require(not engine.halt[0], "the search was stopped")
    clear(search.results)
    clear(inquiry.owed)
    search.visited, inquiry.applies, inquiry.left, inquiry.in_tree = 0, 0, guide.settings.depth, True
    _visit(inquiry, 0, edge, inquiry.seat)
    search.dice.stream = substream(inquiry.luck, search.tree.edges[edge].visits)
    search.whim.stream = substream(search.dice.stream, 0)
    copy_into(search.state, inquiry.root)
    calls.resample(engine, search.state, inquiry.seat, search.dice)
    calls.apply(engine, search.state, search.tree.edges[edge].action, search.dice)


@rule
def _back_up(guide: Guide, inquiry: Inquiry) -> None:
    search, settings = inquiry.search, guide.settings
    for visit in part(search.path, 0, search.visited):
        node, result = search.tree.nodes[visit.node], search.results[visit.seat]
        node.visits += 1
        node.total += result
        if visit.edge != ABSENT:
            search.tree.edges[visit.edge].visits += 1
            search.tree.edges[visit.edge].total += result
    inquiry.simulations += 1
    spent = inquiry.simulations / settings.simulations
    if settings.seconds > 0:
        spent = max(spent, (call(settings.clock) - inquiry.began) / (settings.seconds * 1e9))
    halving.record(inquiry.race, search.results[inquiry.seat], guide.trust, spent)
    inquiry.finished = spent >= 1


@rule
def _line_up(engine: Engine, guide: Guide, inquiry: Inquiry) -> None:
    search, race = inquiry.search, inquiry.race
    tree, key = search.tree, information_key(engine, search, inquiry.seat)
    choices = calls.count_legal(search.mask)
    grow(tree, bucket_of(tree, key), key, search.mask, choices)
    _judge(engine, guide, inquiry, tree.nodes[0])
    inquiry.answered = False
    race.runners = part(race.runners, 0, choices)
    for edge, runner in enumerate(race.runners):
        runner.edge, runner.rating = edge, math.log(tree.edges[edge].prior)
        runner.noise = gumbel(search.whim) if guide.sampled else 0.0
    halving.rank(race.runners)
    race.entered = race.left = min(choices, guide.breadth)


@rule
def begin(engine: Engine, guide: Guide, room: Bytes, state: Bytes, stream: int) -> Inquiry:
    """For a state in which the mover has a choice."""
    inquiry = open_inquiry(engine, guide, room)
    search = inquiry.search
    inquiry.began = call(guide.settings.clock) if guide.settings.seconds > 0 else 0
    inquiry.seat, inquiry.luck, search.whim.stream = calls.player(engine, state), substream(stream, 0), stream
    copy_into(inquiry.root, state)
    calls.resample(engine, inquiry.root, inquiry.seat, search.whim)
    search.whim.stream = substream(stream, 1)
    copy_into(search.state, inquiry.root)
    calls.legal(engine, search.state, search.mask)
    return inquiry


@rule
def _advance(engine: Engine, guide: Guide, inquiry: Inquiry) -> bool:
    if inquiry.search.tree.node_count == 0:
        if not inquiry.answered:
            return False
        _line_up(engine, guide, inquiry)
        _set_out(engine, guide, inquiry)
    while _walk(engine, guide, inquiry):
        _back_up(guide, inquiry)
        if inquiry.finished:
            return True
        _set_out(engine, guide, inquiry)
    return False


@rule
def think(engine: Engine, guide: Guide, inquiry: Inquiry) -> bool:
    """Search until the budget is spent, or else give False with an observation for the caller's network."""
    state, size = inquiry.search.state, engine.observation_size
    while not _advance(engine, guide, inquiry):
        calls.observe(engine, state, calls.player(engine, state), part(inquiry.floats, 0, size))
        if not guide.compiled:
            return False
        inquiry.floats[size] = 0  # what a space off the board reads
        clear(inquiry.logits)
        inquiry.value = add_logits(guide.net, inquiry.search.mask, inquiry.logits, inquiry.floats)
        inquiry.answered = True
    return True


@rule
def conclude(inquiry: Inquiry, probabilities: Values) -> int:
    """Give the improved policy, and the move to play, which is a draw from it if the search sampled."""
    runners, edges = inquiry.race.runners, inquiry.search.tree.edges
    halving.rank(runners)
    halving.to_probabilities(runners)
    clear(probabilities)
    for runner in runners:
        probabilities[edges[runner.edge].action] = runner.rating
    return edges[runners[0].edge].action


@rule
def rate_by_guided_search(
    state: Bytes, tables: Bytes, mask: Mask, values: Values, guide: Guide, chance: Chance, engine: Engine, room: Bytes
) -> None:
    if calls.count_legal(mask) == 1:
        values[calls.nth_legal(mask, 0)] = 1.0
        return
    luck = random_below(chance, 1 << 30)
    inquiry = begin(engine, guide, room, state, substream(chance.stream, luck))
    think(engine, guide, inquiry)
    conclude(inquiry, values)
