"""A batch of episodes and the agents that play in it. Every adapter and every evaluation is a thin layer on this."""

import secrets
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import pairwise
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.clock import clock_address
from meeplegym.envs.compiler.records import dtype_of, point
from meeplegym.envs.core.chance import Entry
from meeplegym.envs.io.errors import BadInput, match_name, whole_number
from meeplegym.envs.runtime import episodes
from meeplegym.envs.runtime.engine import with_halt
from meeplegym.envs.runtime.journal import Journal
from meeplegym.envs.runtime.model import Model, State
from meeplegym.envs.runtime.options import SPLITS, Options
from meeplegym.envs.runtime.policy import Agent, CompiledAgent, Failure, PythonAgent
from meeplegym.envs.runtime.ratings import Rating, new_desk
from meeplegym.envs.runtime.slots import (
    CALLER,
    DRAWN_SEAT,
    GAVE_UP,
    JOURNAL_LENGTH,
    ROTATED_SEAT,
    Autoreset,
    Ending,
    Illegal,
    Player,
    Report,
    Reward,
    Shared,
    Slot,
    Wait,
)
from meeplegym.envs.runtime.threads import MOST_THREADS, Crew, core_count, interruptibly
from meeplegym.envs.runtime.view import View

MOST_SLOTS = 2**20
MOST_BYTES = 8 * 2**30
MOST_SEED = 2**63 - 1
MOST_EPISODE_INDEX = 2**62
_SHARED_ARRAYS = (
    *("slots", "states", "masks", "tallies", "journals", "actions", "observations", "reports", "rewards"),
    *("agent_observations", "outcomes", "final_tallies", "final_observations", "final_reports"),
)


@cache
def _worker() -> library.Entry:
    return library.load("the batch driver", [episodes.work])[episodes.work]


def checked_seed(seed: object) -> int:
    return whole_number(seed, "the seed", 0, MOST_SEED)


class Witness(Protocol):
    """Is shown decisions before they are played, with the mover's observation and the rewards since the last."""

    seats: int  # how many, from the agent's on
    noise: float  # the share of their decisions that a random legal action replaces

    def __call__(self, batch: "Batch", indexes: NDArray[np.intp]) -> None: ...


def _player(agent: Agent | None) -> Player:
    if not isinstance(agent, PythonAgent):
        return Player.COMPILED
    return Player.BY_ARRAYS if agent.takes_arrays and agent.plays_many else Player.BY_VIEWS


class Batch:
    """`opponents` play the other seats, one of them drawn per episode; with none, the caller moves for every seat.

    With an `agent`, nobody calls `step`: `start` plays the episodes to their ends. The public arrays are reused.
    With `in_order`, there is an opponent for each seat after the agent's, and every seat is paid.
    Another thread may set `halt`, an array of one bool, to make a long search raise.
    """

    def __init__(
        self,
        model: Model,
        size: int,
        options: Options,
        opponents: Sequence[Agent] = (),
        *,
        agent: Agent | None = None,
        autoreset: Autoreset = Autoreset.NEVER,
        threads: int | None = None,
        keep_journals: bool = False,
        in_order: bool = False,
        timed: bool = False,
        witness: Witness | None = None,
        halt: NDArray[np.bool_] | None = None,
    ) -> None:
        self.model, self.options, self.agent, self.autoreset = model, options, agent, autoreset
        self.size = whole_number(size, "the number of environments", 1, MOST_SLOTS)
        self.threads = core_count() if threads is None else whole_number(threads, "threads", 1, MOST_THREADS)
        if options.seat is not None:
            whole_number(options.seat, f"a seat of {model.name}", 0, model.num_players - 1)
        self._reward_names = ["outcome", "shaped", *model.loaded.game.rewards]
        self.reward_name = match_name(options.reward, self._reward_names, "reward")
        self.statistics = [member.name.lower() for member in model.loaded.game.statistics or ()]
        self.all_seats, self.in_order, self.timed, self.witness = not opponents, in_order, timed, witness
        self.halt = np.zeros(1, bool) if halt is None else halt
        if in_order and len(opponents) < model.num_players - 1:
            raise BadInput(f"{model.name} needs {model.num_players - 1} opponents, one for each other seat")
        self._journalling = keep_journals or Player.BY_VIEWS in map(_player, (agent, *opponents))
        self._allocate()
        self._journals: dict[int, Journal] = {}
        self.failures: dict[int, Failure] = {}  # by slot, for the latest episode that failed there
        self._twins: dict[tuple[int, int, int], PythonAgent] = {}
        self._strict = options.illegal == "raise"
        self._warned = self._interrupted = self.started = False
        self.opponents: list[Agent] = []
        self.set_opponents(opponents)

    def _allocate(self) -> None:
        model, counters = self.model, len(self.statistics)
        observed = model.observation_layout.size if self.agent is None or self.witness else 0
        same_step = self.autoreset == Autoreset.SAME_STEP
        journalled = JOURNAL_LENGTH if self._journalling else 0
        each = model.loaded.dtype.itemsize + model.num_actions + (8 + 4 * same_step) * observed
        each += journalled * dtype_of(Entry).itemsize
        if self.size * each > MOST_BYTES:
            raise BadInput(
                f"{self.size:,} environments of {model.name} need {self.size * each / 2**30:.0f} GB, and the limit "
                f"is {MOST_BYTES // 2**30} GB: use at most {MOST_BYTES // each:,}"
            )

        def rows(dtype: Any, *shape: int) -> NDArray[Any]:
            return np.zeros((self.size, *shape), dtype)

        self.slots, self.states = rows(dtype_of(Slot)), rows(np.uint8, model.loaded.dtype.itemsize)
        self.masks, self.actions = rows(np.int8, model.num_actions), rows(np.int64)
        self.tallies, self.final_tallies = rows(np.int32, model.num_players, counters), rows(np.int32, counters)
        self.journals = rows(dtype_of(Entry), journalled)
        self.observations, self.agent_observations = rows(np.float32, observed), rows(np.float32, 0)
        self.final_observations = rows(np.float32, observed * same_step)
        self.reports, self.final_reports = rows(dtype_of(Report)), rows(dtype_of(Report))
        self.rewards, self.outcomes = rows(np.float64, model.num_players), rows(np.float64, model.num_players)

    def set_opponents(self, opponents: Sequence[Agent], weights: Sequence[float] | None = None) -> None:
        """Change the pool. An episode keeps its opponent's place in the list, so the list may not shrink."""
        if self.started and len(opponents) < len(self.opponents):
            raise BadInput("the pool of opponents cannot shrink in mid-run: give a weight of 0 instead")
        odds = np.ones(len(opponents)) if weights is None else np.array(weights, float)
        if opponents and not (odds.shape == (len(opponents),) and (odds >= 0).all() and 0 < odds.sum() < np.inf):
            raise BadInput("each opponent needs a weight of 0 or more, and one of them a weight above 0")
        self.opponents = list(opponents)
        players = set(map(_player, self._lineup))
        if Player.BY_VIEWS in players and not self._journalling:
            self._journalling = True  # games under way keep their opponents, so the newcomer misses no event
            self.journals = np.zeros((self.size, JOURNAL_LENGTH), dtype_of(Entry))
        if Player.BY_ARRAYS in players and not self.agent_observations.size:
            self.agent_observations = np.zeros((self.size, self.model.observation_layout.size), np.float32)
        self._odds = np.cumsum(odds) / np.cumsum(odds)[-1:]
        self._wire()

    @property
    def _lineup(self) -> list[Agent]:
        return self.opponents if self.agent is None else [*self.opponents, self.agent]

    def _wire(self) -> None:
        """Build all that holds an address, which a copy or another process must do afresh."""
        model, options, lineup = self.model, self.options, self._lineup
        reward = self._reward_names.index(self.reward_name)
        default_seat = DRAWN_SEAT if self.agent is None or self.witness else ROTATED_SEAT
        self._shared = Shared(
            split=SPLITS.index(options.split),
            seat=default_seat if options.seat is None else options.seat,
            own_policy=CALLER if self.agent is None else len(self.opponents),
            all_seats=self.all_seats,
            in_order=self.in_order,
            witnessed=self.witness.seats if self.witness else 0,
            noise=self.witness.noise if self.witness else 0.0,
            clock=clock_address() if self.timed else 0,
            reward=reward,
            gamma=options.gamma,
            worst=model.loaded.game.worst_payoff(self.reward_name) if reward >= Reward.OWN else -1.0,
            illegal=Illegal[options.illegal.upper()],
            autoreset=self.autoreset,
            max_steps=options.max_steps or model.loaded.game.max_steps,
            statistics=len(self.statistics),
        )
        # In a solo game the opponent never moves, so it need not be compiled.
        playing = [one for one in lineup if one is self.agent or model.num_players > 1]
        self._loaded = {id(one): one.load(model) for one in playing if isinstance(one, CompiledAgent)}
        ratings = np.zeros(len(lineup), dtype_of(Rating))
        for index, one in enumerate(lineup):
            if id(one) in self._loaded:
                ratings[index] = np.frombuffer(self._loaded[id(one)].rating, ratings.dtype)[0]  # type: ignore[call-overload]
        self._players = np.array([*map(_player, lineup)], np.int8)
        point(self._shared, lineup=ratings, players=self._players, opponent_odds=self._odds)
        point(self._shared, **{name: getattr(self, name) for name in _SHARED_ARRAYS})
        room = max((loaded.workspace_bytes for loaded in self._loaded.values()), default=0)
        cuts = np.linspace(0, self.size, min(self.threads, self.size) + 1).astype(int).tolist()
        engine = with_halt(model.loaded.engine, self.halt)
        shares = [(engine, self._shared, *cut, new_desk(engine, room)) for cut in pairwise(cuts)]

        def crew(stepping: bool) -> Callable[[], int]:
            jobs = [_worker().bind(*share, stepping) for share in shares]
            if any(loaded.thinks_long for loaded in self._loaded.values()):
                return partial(interruptibly, jobs, self.halt)
            return jobs[0] if len(jobs) == 1 else Crew(jobs)

        self._step, self._resume = crew(True), crew(False)

    def __getstate__(self) -> dict[str, Any]:
        return {
            name: value for name, value in vars(self).items() if name not in ("_shared", "_loaded", "_step", "_resume")
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        for name in _SHARED_ARRAYS:
            setattr(self, name, np.require(state[name], requirements=["C", "W"]))
        self._wire()

    def detach_observations(self) -> None:
        """Write observations to a new array from now on, so that the caller may keep the old one without a copy."""
        self.observations = np.empty_like(self.observations)
        point(self._shared, observations=self.observations)

    def prepare(self, where: Any, seeds: Any = None, indexes: Any = None, position: Any = None) -> None:
        """Choose the episodes that `start` will begin in some slots.

        A seed starts at its episode 0; without one, a slot takes its next episode. `position` is a state, or one
        for each of these slots.
        """
        if not self.started:
            self.slots["seed"] = secrets.randbits(62) + np.arange(self.size)
            self.slots["episode_index"] = -1
            self.slots["wait"] = Wait.RESET
            self.started = True
        if seeds is not None:
            self.slots["seed"][where] = seeds
        following = self.slots["episode_index"][where] + 1 if seeds is None else 0
        self.slots["episode_index"][where] = following if indexes is None else indexes
        self.slots["wait"][where] = Wait.START
        self.slots["from_position"][where] = position is not None
        if position is not None:
            self.states.view(self.model.loaded.dtype)[where, 0] = position
        for index in np.arange(self.size)[where].reshape(-1).tolist() if self._journals else ():
            self._journals.pop(index, None)

    def start(self) -> None:
        self._interrupted = True
        self._serve(self._resume())

    def step(self) -> None:
        """Play `self.actions`, which the adapter has checked to be inside the action space."""
        if self._interrupted:
            raise RuntimeError("the last step was interrupted, or an agent failed in it, so call reset()")
        if self._strict:
            self._refuse_illegal_actions()
        self._interrupted = True
        if waiting := self._step():
            self._serve(waiting)
        self._interrupted = False

    def _refuse_illegal_actions(self) -> None:
        deciding = (self.slots["wait"] == Wait.CALLER) & (self.slots["episode"]["ending"] == Ending.NONE)
        for index in np.flatnonzero(deciding & (self.masks[np.arange(self.size), self.actions] == 0))[:1]:
            where = f" in environment {index}" if self.size > 1 else ""
            raise BadInput(f"action {self.actions[index]} is illegal{where}. {_legal_list(self.view(index))}")

    def warn_of_forfeit(self) -> None:
        if not self._warned and self.options.illegal == "forfeit":
            self._warned = True
            warnings.warn(
                f"an illegal action forfeited a game of {self.model.name}. Choose only among the 1s of "
                'info["action_mask"] (or action_masks()); a learner without masks can pass illegal="fallback".',
                stacklevel=3,
            )

    def journal(self, index: int) -> Journal:
        """The slot's journal for its current episode, brought up to date."""
        episode = self.slots["episode"][index]
        journal = self._journals.get(index)
        if journal is None or journal.key != episode["key"]:
            journal = self._journals[index] = Journal(int(episode["key"]), self.model.num_players)
        if episode["journalled"]:
            journal.read(self.journals[index, : episode["journalled"]])
            episode["journalled"] = 0
        return journal

    def state(self, index: int) -> State:
        state: State = self.states[index].copy().view(self.model.loaded.dtype)[0]
        return state

    def view(self, index: int, seat: int | None = None) -> View:
        """A seat's view of a slot; by default, that of the seat whose move is awaited."""
        episode, journal = self.slots["episode"][index], self.journal(index)
        seat = int(episode["mover"]) if seat is None else whole_number(seat, "the seat", 0, self.model.num_players - 1)
        mask = self.masks[index].copy() if seat == episode["mover"] else np.zeros_like(self.masks[index])
        only_continue = bool(episode["ending"] != Ending.NONE and mask.any())
        events, rng = list(journal.unread[seat]), partial(journal.generator, seat)
        return View(self.model, self.states[index].copy(), seat, rng, events, mask, only_continue)

    def _serve(self, waiting: int) -> None:
        """Give slots what they need from Python, until none needs more."""
        waits = self.slots["wait"]
        while waiting:
            for index in np.flatnonzero(waits == Wait.READER).tolist() if self._journalling else ():
                self.journal(index)
            if self.witness is not None and len(decided := np.flatnonzero(waits == Wait.WITNESS)):
                self.witness(self, decided)
            if len(asked := np.flatnonzero(waits == Wait.AGENT)):
                self._ask_agents(asked)
            waiting = self._resume()
        self._interrupted = False

    def _ask_agents(self, asked: NDArray[np.intp]) -> None:
        episode = self.slots["episode"]
        movers = episode["mover"][asked]
        policies = episode["seats"]["policy"][asked, movers]
        by_views: dict[PythonAgent, list[int]] = defaultdict(list)
        by_arrays: dict[PythonAgent, list[NDArray[np.intp]]] = defaultdict(list)
        for policy in set(policies.tolist()):
            agent, indexes = self._lineup[policy], asked[policies == policy]
            if isinstance(agent, PythonAgent) and self._players[policy] == Player.BY_ARRAYS:
                by_arrays[agent].append(indexes)
            else:
                for index in indexes.tolist():
                    by_views[self._python_agent(index)].append(index)
        for agent, listed in by_views.items():
            self._ask_with_views(agent, listed)
        for agent, parts in by_arrays.items():
            self._ask_with_arrays(agent, np.concatenate(parts))

    def _python_agent(self, index: int) -> PythonAgent:
        episode = self.slots["episode"][index]
        seat = int(episode["mover"])
        policy = int(episode["seats"]["policy"][seat])
        agent = self._lineup[policy]
        assert isinstance(agent, PythonAgent)
        if not agent.remembers:
            return agent
        # The user's own object plays wherever it is never needed twice at once.
        own = policy == self._shared.own_policy
        shared = not own and isinstance(self.agent, PythonAgent) and self.agent.agent is agent.agent
        if self.size > 1 or shared or (not own and self.model.num_players > 2):
            if (index, seat, policy) not in self._twins:
                self._twins[index, seat, policy] = agent.twin()
            agent = self._twins[index, seat, policy]
        greeted = self.journal(index).greeted
        if seat not in greeted:
            greeted.add(seat)
            agent.reset()
        return agent

    def _charge(self, indexes: Any, started: int) -> None:
        """Share the time of one call among the seats that it moved for."""
        if self.timed:
            episode, each = self.slots["episode"], (time.perf_counter_ns() - started) // len(indexes)
            episode["seats"]["nanoseconds"][indexes, episode["mover"][indexes]] += each

    def _ask_with_views(self, agent: PythonAgent, indexes: list[int]) -> None:
        views = [self.view(index) for index in indexes]
        started = time.perf_counter_ns()
        replies = agent.act_batch(views)
        self._charge(indexes, started)
        for index, view, reply in zip(indexes, views, replies, strict=True):
            if view.notes:
                self.journal(index).keep(view.seat, view.notes)
            self._reply(
                agent, index, reply if isinstance(reply, Failure) else view.action_id(reply, lenient=True), reply
            )

    def _ask_with_arrays(self, agent: PythonAgent, indexes: NDArray[np.intp]) -> None:
        started = time.perf_counter_ns()
        replies = agent.act_arrays(self.agent_observations[indexes], self.masks[indexes].view(bool))
        self._charge(indexes, started)
        if replies.dtype == object or self._strict:
            for index, reply in zip(indexes.tolist(), replies.tolist(), strict=True):
                self._reply(agent, index, reply, reply)
        else:
            self.slots["reply"][indexes] = replies

    def _reply(self, agent: PythonAgent, index: int, action: int | Failure, as_given: object) -> None:
        if isinstance(action, Failure):
            self.failures[index], action = action, GAVE_UP
        elif self._strict and (action < 0 or not self.masks[index, action]):
            raise BadInput(
                f"the agent {agent.name} chose the illegal action {as_given!r}. {_legal_list(self.view(index))}"
            )
        self.slots["reply"][index] = action


def _legal_list(view: View) -> str:
    return "Legal: " + ", ".join(f"{action.id} ({action.name})" for action in view.legal)
