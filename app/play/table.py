"""A game in progress between people and agents. The browser and the terminal are two faces of it."""

import secrets
import time
from collections.abc import Sequence

from meeplegym.agents.specs import resolve_agent
from meeplegym.envs.core.chance import EVERYONE
from meeplegym.envs.core.data import Action
from meeplegym.envs.core.game import CHANCE
from meeplegym.envs.io.errors import BadInput, find_name, validated
from meeplegym.envs.runtime.batch import Batch, checked_seed
from meeplegym.envs.runtime.model import Model, State
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.policy import Agent, PythonAgent
from meeplegym.envs.runtime.slots import Ending
from meeplegym.envs.runtime.view import View
from meeplegym.evaluation.replays.files import Replay, record
from meeplegym.evaluation.replays.playback import Playback
from meeplegym.play.choices import agent_choice, legal_action
from meeplegym.play.notes import notes_on

HUMAN = "human"
_SECONDS_PER_BURST = 0.4  # so that a page can still pause a long run of agents' moves


class Table:
    """`agent` has the `seat`, and the `opponents` have the others in order, the last of them any that are left.

    Any of them may be `HUMAN`. The batch runs ahead through chance and forced moves, and `shown` is the move that
    the viewer has reached.
    """

    def __init__(
        self,
        model: Model,
        seat: int | None = 0,
        agent: str = HUMAN,
        opponents: Sequence[str] = ("heuristic",),
        seed: int | None = None,
        position: State | None = None,
    ) -> None:
        if not 1 <= len(opponents) <= max(model.num_players - 1, 1):
            raise BadInput(
                f"{model.name} has {model.num_players - 1} other seats, and {len(opponents)} opponents are given"
            )
        self.model, self._position = model, position
        self._seed = secrets.randbits(32) if seed is None else checked_seed(seed)
        self._batch = Batch(model, 1, validated(Options, {"seat": seat}, "option"), threads=1, keep_journals=True)
        self._restart([])
        self.seat = int(self._batch.slots["episode"]["seat"][0])
        others = [opponents[min(index, len(opponents) - 1)] for index in range(model.num_players - 1)]
        specs = [*others[: self.seat], agent, *others[self.seat :]]
        specs = [agent if find_name(spec, ["self"]) else spec for spec in specs]
        self._agents = [None if find_name(spec, [HUMAN]) else self._seated(spec) for spec in specs]
        self.names = [HUMAN if one is None else one.name for one in self._agents]
        self.notes = notes_on(model, [one for one in self._agents if one is not None])
        self._advisers: dict[str, Agent] = {}
        self._shares_secrets = model.loaded.game.keeps_secrets and self.names.count(HUMAN) > 1
        self._viewer_is_here = False
        self.viewer = (
            self.seat if self._agents[self.seat] is None or HUMAN not in self.names else self.names.index(HUMAN)
        )
        self.shown = next((number for number, step in enumerate(self.playback.steps) if step.drawable), 0)
        self._settle()

    def _seated(self, spec: str) -> Agent:
        agent = resolve_agent(spec, self.model)
        if isinstance(agent, PythonAgent) and agent.remembers:
            agent = agent.twin()
            agent.reset()
        return agent

    def _restart(self, decisions: Sequence[tuple[int, int]]) -> None:
        """Play the episode again up to here. The same moves meet the same dice, so an undo is no reroll."""
        self._batch.prepare(0, self._seed, 0, self._position)
        self._batch.start()
        self.playback, self._decisions = Playback(self.model, self._position), list[tuple[int, int]]()
        self._follow()
        for _, action in decisions:
            self._take(action)

    def _follow(self) -> None:
        for seat, action, draws in self._batch.journal(0).moves[self.playback.last :]:
            self.playback.play(seat if seat >= 0 else CHANCE, action, draws)

    def _take(self, action: int) -> None:
        self._decisions.append((self._mover, action))
        self._batch.actions[0] = action
        self._batch.step()
        self._follow()

    def _settle(self) -> None:
        """People who share a screen take it in turn."""
        if self.awaits_human and self.viewer != self._mover:
            self.viewer, self._viewer_is_here = self._mover, False

    @property
    def covered(self) -> bool:
        """The screen is changing hands, so it shows only what all may know."""
        return self._shares_secrets and not self._viewer_is_here and not self.over

    def uncover(self) -> None:
        self._viewer_is_here = True

    @property
    def _mover(self) -> int:
        return int(self._batch.slots["episode"]["mover"][0])

    @property
    def _caught_up(self) -> bool:
        return self.shown == self.playback.last

    @property
    def over(self) -> bool:
        return self._caught_up and bool(self._batch.slots["episode"]["ending"][0] != Ending.NONE)

    @property
    def awaits_human(self) -> bool:
        return self._caught_up and not self.over and self._agents[self._mover] is None

    @property
    def can_undo(self) -> bool:
        return any(self._agents[seat] is None or HUMAN not in self.names for seat, _ in self._decisions)

    @property
    def can_hint(self) -> bool:
        """Only for the viewer's own move: another seat's choices may be a secret."""
        if HUMAN in self.names:
            return self.awaits_human and not self.covered
        return not self.over and self.playback.steps[self.shown].next_mover == self.viewer

    @property
    def can_save(self) -> bool:
        """A replay holds every hand, so it waits until that spoils nothing."""
        return self.over or not self.model.loaded.game.keeps_secrets or len({one is None for one in self._agents}) == 1

    def view(self) -> View:
        return self.playback.view(self.shown, self.viewer)

    def legal(self) -> list[Action]:
        return self.view().legal if self.awaits_human and not self.covered else []

    def status(self) -> str:
        if self.over:
            replay, endings = self.replay(), {1: "You win.", 0: "It is a draw.", -1: "You lose."}
            yours = replay.ending == "rules" and self.names.count(HUMAN) == 1
            return endings[replay.outcomes[self.viewer]] if yours else replay.verdict()
        if self.covered:
            return f"Pass the screen to seat {self.viewer}."
        if self.awaits_human:
            return "Your move." if self.names.count(HUMAN) == 1 else f"Your move, seat {self.viewer}."
        mover = self.playback.steps[self.shown].next_mover
        return f"Seat {mover} ({self.names[mover]}) is to move." if mover >= 0 else "The game goes on."

    def log(self, after: int = 0) -> list[str]:
        """What the viewer has been told since that move."""
        numbers, seat = range(after + 1, self.shown + 1), EVERYONE if self.covered else self.viewer
        return [line for number in numbers for line in self.playback.seen_lines(number, seat)]

    def _show_next(self) -> None:
        self.shown += 1
        while not (self._caught_up or self.playback.steps[self.shown].drawable):
            self.shown += 1
        self._settle()

    def act(self, action: int | str) -> None:
        """A person's move, by its id or its name."""
        if not self.awaits_human:
            raise BadInput("the game is over" if self.over else "it is not your move")
        if self.covered:
            raise BadInput(f"seat {self.viewer} has not taken the screen yet")
        self._take(legal_action(self.view(), action).id)
        self._show_next()

    def advance(self, burst: bool = False) -> None:
        """Let chance and the agents go on until there is something new to see; in a `burst`, for a short while."""
        started, since = time.monotonic(), self.shown
        while not (self.over or self.awaits_human):
            if self._caught_up:
                agent = self._agents[self._mover]
                assert agent is not None
                self._take(agent_choice(agent, self._batch.view(0)).id)
            self._show_next()
            news = any(step.seen_by(self.viewer) for step in self.playback.steps[since + 1 : self.shown + 1])
            since = self.shown
            if time.monotonic() - started > _SECONDS_PER_BURST if burst else news:
                return

    def undo(self) -> None:
        """Go back to before a person's last choice; among agents alone, to before the last of theirs."""
        if not self.can_undo:
            raise BadInput("there is no move to undo")
        kept = self._decisions.copy()
        while self._agents[kept.pop()[0]] is not None and HUMAN in self.names:
            pass
        self._restart(kept)
        self.shown = self.playback.last
        self._settle()
        for agent in self._agents:
            if isinstance(agent, PythonAgent):
                agent.reset()  # what it remembers has not happened now

    def view_to_hint(self) -> View:
        if not self.can_hint:
            raise BadInput("the game is over" if self.over else f"seat {self.viewer} is not to move")
        return self.view()

    def adviser(self, spec: str) -> Agent | None:
        """The agent to ask for advice, apart from any that plays. With no name, the advice chooses its own."""
        if spec and spec not in self._advisers:
            self._advisers[spec] = self._seated(spec)
        return self._advisers.get(spec)

    def replay(self) -> Replay:
        if not self.can_save:
            raise BadInput("a replay holds every seat's secrets, so it can be saved once this game is over")
        return record(self._batch, 0, self.names, self._position)
