"""A batch of episodes and the agents that play in it. Every adapter and every evaluation is a thin layer on this."""

import secrets
import warnings
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.compiler.clock import clock_address
from meeplegym.envs.compiler.records import dtype_of, point, side_by_side
from meeplegym.envs.core.chance import Entry
from meeplegym.envs.io.errors import BadInput, match_name, whole_number
from meeplegym.envs.runtime import episodes
from meeplegym.envs.runtime.arrays import SHARED_ARRAYS, SlotArrays
from meeplegym.envs.runtime.asking import Asker, player_kind
from meeplegym.envs.runtime.engine import with_halt
from meeplegym.envs.runtime.loans import Loans
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.options import SPLITS, Options
from meeplegym.envs.runtime.policy import Agent, CompiledAgent
from meeplegym.envs.runtime.ratings import LoadedRating, Rating, new_desk
from meeplegym.envs.runtime.sharing import SharedStep, driver
from meeplegym.envs.runtime.slots import (
    CALLER,
    DRAWN_SEAT,
    JOURNAL_LENGTH,
    ROTATED_SEAT,
    Autoreset,
    Ending,
    Illegal,
    Player,
    Reward,
    Shared,
    Variant,
    Wait,
)
from meeplegym.envs.runtime.threads import MOST_THREADS, Crew, Job, core_count, interruptibly
from meeplegym.envs.runtime.variants import Variants, Vary

MOST_SLOTS = 2**20
MOST_BYTES = 8 * 2**30
MOST_SEED = 2**63 - 1
MOST_EPISODE_INDEX = 2**62
MOST_OPPONENTS = 4096
_CACHED_FEATURES = 2**17  # fewer than this, in a thread's share of the observations, stay in its core's cache
_ADDRESSES = ("_shared", "_variant_records", "_loaded", "_step", "_resume")


def checked_seed(seed: object) -> int:
    return whole_number(seed, "the seed", 0, MOST_SEED)


class Witness(Protocol):
    """Is shown decisions before they are played, with the mover's observation and the rewards since the last."""

    seats: int  # how many, from the agent's on
    noise: float  # the share of their decisions that a random legal action replaces

    def __call__(self, batch: "Batch", indexes: NDArray[np.intp]) -> None: ...


class Batch(SlotArrays):
    """`opponents` play the other seats, one of them drawn per episode; with none, the caller moves for every seat.

    Each episode draws its rules from `options.vary`: see `model_at`, `drawn` and `observe`.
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
        weights: Sequence[float] | None = None,
        agent: Agent | None = None,
        autoreset: Autoreset = Autoreset.NEVER,
        threads: int | None = None,
        keep_journals: bool = False,
        keep_columns: bool = False,
        time_limit: int = 0,
        in_order: bool = False,
        timed: bool = False,
        witness: Witness | None = None,
        halt: NDArray[np.bool_] | None = None,
    ) -> None:
        self.options, self.agent, self.autoreset, self._time_limit = options, agent, autoreset, time_limit
        if threads is None:
            threads = 1 if size == 1 else min(core_count(), MOST_THREADS)
        self.threads = whole_number(threads, "threads", 1, MOST_THREADS)
        self._reward_names = ["outcome", "shaped", *model.loaded.game.rewards]
        self.reward_name = match_name(options.reward, self._reward_names, "reward")
        self.all_seats, self.in_order, self.timed, self.witness = not opponents, in_order, timed, witness
        self.halt = np.zeros(1, bool) if halt is None else halt
        super().__init__(
            self._playable(Variants(model, options.vary), len(opponents)),
            whole_number(size, "the number of environments", 1, MOST_SLOTS),
            MOST_BYTES,
            observed=agent is None or witness is not None,
            same_step=autoreset == Autoreset.SAME_STEP,
            journalled=keep_journals or Player.BY_VIEWS in map(player_kind, (agent, *opponents)),
        )
        if keep_columns:
            self._keep_columns()
        self._strict = options.illegal == "raise"
        self._asker = Asker(agent, strict=self._strict, timed=timed)
        self.failures, self._loans = self._asker.failures, Loans()
        self._warned = self._lending = self._interrupted = self.started = False
        self.opponents: list[Agent] = []
        self._loaded: dict[tuple[CompiledAgent, Model], LoadedRating] = {}
        self.set_opponents(opponents, weights)

    def _playable(self, variants: Variants, opponents: int) -> Variants:
        name, counts = variants.base.name, variants.seat_counts
        if self.options.seat is not None:
            whole_number(self.options.seat, f"a seat of {name}", 0, counts[0] - 1)
        if self.in_order and variants.vary and counts != [variants.base.num_players]:
            raise BadInput(
                f"vary changes the number of players of {name}, and a match has the same seats in every episode: "
                "evaluate each number by itself, or with sweep"
            )
        if self.in_order and opponents < counts[-1] - 1:
            raise BadInput(f"{name} needs {counts[-1] - 1} opponents, one for each other seat")
        return variants

    def set_rules(self, model: Model, vary: Vary | None = None) -> None:
        """Play the same game under these rules from each slot's next episode. An episode under way keeps its own."""
        variants = self._playable(Variants(model, vary), len(self.opponents))
        if (seats := variants.seat_counts[-1]) > self.seats and self.all_seats:
            raise BadInput(
                f"the caller moves for {self.seats} seats here, and these rules have {seats}: make the environment "
                "with the most players that it will have"
            )
        rules = self.slots["episode"]["rules"]
        playing, places = np.unique(rules, return_inverse=True)
        models = [*variants.models, *(self._models[place] for place in playing.tolist() if self.started)]
        self._loaded = self._load(self._lineup, models)
        rules[:] = (len(variants.models) + places) * self.started
        self.variants, self._models = variants, models
        self.options = self.options.model_copy(update={"vary": variants.vary or None})
        self._widen(max(seats, self.seats))
        self._wire()

    def set_opponents(self, opponents: Sequence[Agent], weights: Sequence[float] | None = None) -> None:
        """Change the pool. One who leaves it in mid-game stays at the end of `opponents`, and is never drawn."""
        whole_number(len(opponents), "the number of opponents", 0 if self.all_seats else 1, MOST_OPPONENTS)
        odds = np.ones(len(opponents)) if weights is None else np.array(weights, float)
        if opponents and not (odds.shape == (len(opponents),) and (odds >= 0).all() and 0 < odds.sum() < np.inf):
            raise BadInput("each opponent needs a weight of 0 or more, and one of them a weight above 0")
        policies, before = self.slots["episode"]["seats"]["policy"][:, : self.seats], self._lineup
        playing = np.unique(policies[policies != CALLER]).tolist() if self.started else []
        staying = [*opponents, *(before[place] for place in playing if before[place] not in (*opponents, self.agent))]
        lineup = staying if self.agent is None else [*staying, self.agent]
        self._loaded = self._load(lineup, self._models)
        moved = {place: lineup.index(before[place]) for place in playing}
        policies[:] = np.array([*(moved.get(place, 0) for place in range(len(before))), CALLER])[policies]
        self.opponents, self._odds = staying, np.cumsum(odds) / np.cumsum(odds)[-1:]
        self._asker.seat(lineup, moved)
        players = set(map(player_kind, lineup))
        if Player.BY_VIEWS in players and not self.journals.size:
            # Games under way keep their opponents, so the newcomer misses no event.
            self.journals = self._rows(dtype_of(Entry), JOURNAL_LENGTH)
        if Player.BY_ARRAYS in players and not self.agent_observations.size:
            self.agent_observations = self._rows(np.float32, self.model.observation_layout.size)
        self._wire()

    @property
    def _lineup(self) -> list[Agent]:
        return self.opponents if self.agent is None else [*self.opponents, self.agent]

    def _load(
        self, lineup: Sequence[Agent], models: Sequence[Model]
    ) -> dict[tuple[CompiledAgent, Model], LoadedRating]:
        """In a solo game the opponent never moves, so it need not be compiled."""
        compiled = dict.fromkeys(one for one in lineup if isinstance(one, CompiledAgent))
        pairs = ((one, model) for one in compiled for model in models if one is self.agent or model.num_players > 1)
        return {(one, model): self._loaded.get((one, model)) or one.load(model) for one, model in pairs}

    def _variant(self, model: Model) -> Variant:
        game, engine = model.loaded.game, with_halt(model.loaded.engine, self.halt)
        own_reward = self._reward_names.index(self.reward_name) >= Reward.OWN
        variant = Variant(
            engine=engine,
            max_steps=self.options.max_steps or game.max_steps,
            worst=game.worst_payoff(self.reward_name) if own_reward else -1.0,
        )
        vars(variant)["owner"] = engine
        loaded = (self._loaded.get((one, model)) if isinstance(one, CompiledAgent) else None for one in self._lineup)
        point(variant, lineup=side_by_side([one.rating if one else Rating() for one in loaded], Rating))
        return variant

    def _wire(self) -> None:
        """Build all that holds an address, which a copy or another process must do afresh."""
        options = self.options
        default_seat = DRAWN_SEAT if self.agent is None or self.witness else ROTATED_SEAT
        self._shared = Shared(
            split=SPLITS.index(options.split),
            seat=default_seat if options.seat is None else options.seat,
            own_policy=CALLER if self.agent is None else len(self.opponents),
            all_seats=self.all_seats,
            in_order=self.in_order,
            witnessed=self.witness.seats if self.witness else 0,
            noise=self.witness.noise if self.witness else 0.0,
            uncached=self.observations.size // self.threads > _CACHED_FEATURES,
            clock=clock_address() if self.timed else 0,
            reward=self._reward_names.index(self.reward_name),
            gamma=options.gamma,
            illegal=Illegal[options.illegal.upper()],
            autoreset=self.autoreset,
            time_limit=self._time_limit,
            seats=self.seats,
            statistics=len(self.statistics),
            drawn_variants=len(self.variants.models),
        )
        self._variant_records = [*map(self._variant, self._models)]
        point(self._shared, variants=side_by_side(self._variant_records, Variant), opponent_odds=self._odds)
        point(self._shared, players=np.array([*map(player_kind, self._lineup)], np.int8))
        point(self._shared, **{name: getattr(self, name) for name in SHARED_ARRAYS})
        point(self._shared.columns, **self.columns)
        room = max((loaded.workspace_bytes for loaded in self._loaded.values()), default=0)
        desks = [new_desk(self._models[0].loaded.engine, room) for _ in range(min(self.threads, self.size))]
        shares = [*zip(pairwise(np.arange(len(desks) + 1) * self.size // len(desks)), desks, strict=True)]
        work, thinks_long = driver()[episodes.work], any(loaded.thinks_long for loaded in self._loaded.values())

        def crew(stepping: bool) -> Job:
            if stepping and len(desks) > 1 and not thinks_long:
                return SharedStep(self._shared, self.size, desks)
            jobs = [work.bind(self._shared, *ends, desk, stepping) for ends, desk in shares]
            if thinks_long:
                return partial(interruptibly, jobs, self.halt)
            return Crew(jobs) if len(jobs) > 1 else jobs[0]

        self._step, self._resume = crew(True), crew(False)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in _ADDRESSES}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _loaded={})
        for name in SHARED_ARRAYS:
            setattr(self, name, np.require(state[name], requirements=["C", "W"]))
        self.columns = {name: np.require(one, requirements=["C", "W"]) for name, one in self.columns.items()}
        self._loaded = self._load(self._lineup, self._models)
        self._wire()

    def lend_observations(self) -> NDArray[np.float32]:
        """The observations, for the caller to keep without a copy. While it does, later ones go to another array."""
        self._lending = True
        return self._loans.lend(self.observations)

    def reclaim_observations(self) -> None:
        """Make `observations` safe to write. What it then holds is undefined."""
        if (free := self._loans.writable(self.observations)) is not self.observations:
            self.observations = free
            self._shared.observations = free  # type: ignore[assignment]

    def prepare(
        self, where: Any, seeds: Any = None, indexes: Any = None, position: Any = None, variant: int | None = None
    ) -> None:
        """Choose the episodes that `start` will begin in some slots.

        A seed starts at its episode 0; without one, a slot takes its next episode. `position` is a state, or one
        for each of these slots. Where the rules vary it needs its `variant`, which `variants.read` gives.
        """
        if position is not None and variant is None and self.variants.vary:
            raise BadInput("a position has rules of its own, so they cannot vary")
        if not self.started:
            self.slots["seed"] = secrets.randbits(62) + np.arange(self.size)
            self.slots["episode_index"] = -1
            self.slots["wait"] = Wait.RESET
            self.started = True
        if seeds is not None:
            self.slots["seed"][where] = seeds
        following = self.slots["episode_index"][where] + 1 if seeds is None else 0
        self.slots["episode_index"][where] = following if indexes is None else indexes
        self.slots["wait"][where] = Wait.START.value
        self.slots["from_position"][where] = position is not None
        if position is not None:
            self.states.view(self.model.loaded.dtype)[where, 0] = position
            self.slots["position_variant"][where] = variant or 0
        for index in np.arange(self.size)[where].reshape(-1).tolist() if self._journals else ():
            self._journals.pop(index, None)

    def start(self) -> None:
        if self._lending:
            self.reclaim_observations()
        self._interrupted = True
        self._serve(self._resume())

    def step(self) -> None:
        """Play `self.actions`, which the adapter has checked to be inside the action space."""
        if self._interrupted:
            raise RuntimeError("the last step was interrupted, or an agent failed in it, so call reset()")
        if self._strict:
            self._refuse_illegal_actions()
        if self._lending:
            self.reclaim_observations()
        self._interrupted = True
        if waiting := self._step():
            self._serve(waiting)
        self._interrupted = False

    def _refuse_illegal_actions(self) -> None:
        deciding = (self.slots["wait"] == Wait.CALLER) & (self.slots["episode"]["ending"] == Ending.NONE)
        illegal = (self.actions < 0) | (self.masks[np.arange(self.size), self.actions] == 0)
        for index in np.flatnonzero(deciding & illegal)[:1]:
            where = f" in environment {index}" if self.size > 1 else ""
            raise BadInput(f"action {self.actions[index]} is illegal{where}. {self.legal_list(index)}")

    def warn_of_forfeit(self) -> None:
        if not self._warned and self.options.illegal == "forfeit":
            self._warned = True
            warnings.warn(
                f"an illegal action forfeited a game of {self.model.name}. Choose only among the 1s of "
                'info["action_mask"], or the listed actions; a learner without masks can pass illegal="fallback".',
                stacklevel=3,
            )

    def _serve(self, waiting: int) -> None:
        """Give slots what they need from Python, until none needs more."""
        waits = self.slots["wait"]
        while waiting:  # NumPy compares with a plain number several times faster than with an enum
            for index in (waits == Wait.READER.value).nonzero()[0].tolist() if self.journals.size else ():
                self.journal(index)
            if self.witness is not None and len(decided := (waits == Wait.WITNESS.value).nonzero()[0]):
                self.witness(self, decided)
            if len(asked := (waits == Wait.AGENT.value).nonzero()[0]):
                self._asker.ask(self, asked)
            waiting = self._resume()
        self._interrupted = False
