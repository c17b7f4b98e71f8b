"""What the page may ask of the table, and all that it is told."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Annotated, Any

from pydantic import Field, StrictBool, StrictInt, StrictStr

from meeplegym.agents.specs import BUILT_IN_AGENTS, REMOTE_AGENTS, is_harmless, split_spec
from meeplegym.envs.core.data import Action, Data
from meeplegym.envs.core.game import MOST_SEATS
from meeplegym.envs.io.errors import BadInput, find_name, match_name, unknown_name, whole_number
from meeplegym.envs.io.secrets import redacted
from meeplegym.envs.io.settings import parse_settings
from meeplegym.envs.render import svg
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.policy import Agent
from meeplegym.envs.runtime.registry import GameSpec, game_names, load_model
from meeplegym.play import advice, forms
from meeplegym.play.choices import offered
from meeplegym.play.jobs import Halt, Job, Progress
from meeplegym.play.markup import rules_html
from meeplegym.play.table import HUMAN, Table

POSTED = ("describe", "new", "act", "advance", "undo", "uncover", "hint", "review", "look", "cancel")
"""The methods that the page posts to. Their parameters are a request's fields, which the server checks by type."""
TypedRules = Annotated[dict[str, StrictStr], Field(default_factory=dict)]  # as typed after --set
Opponents = Annotated[list[StrictStr], Field(default_factory=lambda: ["heuristic"], max_length=MOST_SEATS - 1)]
_LOG_LINES = 400
_FREE_AGENTS = [name for name in BUILT_IN_AGENTS if name not in REMOTE_AGENTS]


class Stale(BadInput):
    """A request made from a position that has since changed: a double click, or a second tab."""


class Room:
    """One table, which outlives the page. Only the command line can bring in Python code, as `agents` or a game."""

    def __init__(self, table: Table, agents: Sequence[str] = ()) -> None:
        self.table, self._version = table, 0
        self._games: dict[str, GameSpec] = {name: name for name in game_names()}
        self._games[table.model.name] = type(table.model.loaded.game)
        specs = [one for one in [*_FREE_AGENTS, *agents] if not find_name(one, [HUMAN, "self"])]
        self._agents = {redacted(spec): spec for spec in specs}  # an agent's options may hold a key
        self._job: Job | None = None

    def _model(self, game: str, typed: dict[str, str]) -> Model:
        rules = parse_settings([f"{name}={value}" for name, value in typed.items()])
        return load_model(self._games[match_name(game, self._games, "game")], rules)

    def _vetted(self, spec: str, *also: str) -> str:
        if spec in self._agents or find_name(spec, also):
            return self._agents.get(spec, spec)
        name, _ = split_spec(spec)
        if is_harmless(spec):
            return spec
        if find_name(name, REMOTE_AGENTS) or (":" in spec and not find_name(spec.partition(":")[0], _FREE_AGENTS)):
            raise BadInput(
                f"the page cannot load Python code or call a paid service: start `meeplegym play` with --offer {spec}"
            )
        raise unknown_name(spec, [*also, *self._agents], "agent")

    def _current(self, version: int) -> Table:
        if version != self._version:
            raise Stale("the game has moved on since this page last looked")
        return self.table

    def _start(self, job: Job | None) -> None:
        """A hint or a review is of one position, and there is one at a time."""
        self.cancel()
        self._job = job

    def _changed(self) -> dict[str, Any]:
        self._version += 1
        self._start(None)
        return self.state()

    def _picture(self, number: int, seat: int, legal: Sequence[Action]) -> str:
        return svg.document(self.table.playback.picture(number, seat), {action.id for action in legal})

    def state(self) -> dict[str, Any]:
        """All of this comes from the viewer's own view."""
        table, model = self.table, self.table.model
        legal = table.legal()
        return {
            "version": self._version,
            "game": model.name,
            "games": list(self._games),
            "agents": list(self._agents),
            "rules": {name: forms.typed(value) for name, value in model.rules.model_dump(mode="json").items()},
            "notes": table.notes,
            "players": table.names,
            "seat": table.seat,
            "viewer": table.viewer,
            "status": table.status(),
            "over": table.over,
            "covered": table.covered,
            "waiting": not (table.over or table.awaits_human),
            "can_undo": table.can_undo,
            "can_hint": table.can_hint,
            "can_save": table.can_save,
            "picture": "" if table.covered else self._picture(table.shown, table.viewer, legal),
            "legal": [offered(action) for action in legal],
            "log": table.log()[-_LOG_LINES:],
        }

    def rules(self) -> dict[str, Any]:
        model, view = self.table.model, self.table.view()
        position = "" if self.table.covered else model.loaded.game.text(view._record, view.seat)
        return {"rules": rules_html(model.rules_text()), "position": position}

    def describe(self, game: StrictStr, rules: TypedRules) -> dict[str, Any]:
        model = self._model(game, rules)
        return {"summary": model.loaded.game.summary(), "players": model.num_players, "parameters": forms.fields(model)}

    def new(
        self,
        *,
        game: StrictStr,
        rules: TypedRules,
        seat: StrictInt | None = 0,
        agent: StrictStr = HUMAN,
        opponents: Opponents,
        seed: int | None = None,
    ) -> dict[str, Any]:
        others = [self._vetted(spec, HUMAN, "self") for spec in opponents] or [HUMAN]
        self.table = Table(self._model(game, rules), seat, self._vetted(agent, HUMAN), others, seed)
        return self._changed()

    def act(self, version: StrictInt, action: Any) -> dict[str, Any]:
        self._current(version).act(action)
        return self._changed()

    def advance(self, version: StrictInt, burst: StrictBool = False) -> dict[str, Any]:
        table = self._current(version)
        if table.over or table.awaits_human:
            raise BadInput("the game is over" if table.over else "it is your move")
        table.advance(burst)
        return self._changed()

    def undo(self, version: StrictInt) -> dict[str, Any]:
        self._current(version).undo()
        return self._changed()

    def uncover(self, version: StrictInt) -> dict[str, Any]:
        self._current(version).uncover()
        return self._changed()

    def _adviser(self, spec: str) -> Agent | None:
        return self.table.adviser(spec and self._vetted(spec))

    def hint(self, version: StrictInt, agent: StrictStr = "") -> dict[str, Any]:
        table = self._current(version)
        view, adviser = table.view_to_hint(), self._adviser(agent)

        def work(progress: Progress, halt: Halt) -> Iterator[Data]:
            yield advice.hint(view, adviser, progress, halt)

        self._start(Job("hint", work))
        return self.job()

    def _finished(self, version: int) -> Table:
        if not self._current(version).over:
            raise BadInput("a review waits for the end of the game")
        return self.table

    def review(self, *, version: StrictInt, agent: StrictStr = "", seat: StrictInt) -> dict[str, Any]:
        table = self._finished(version)
        seat = whole_number(seat, "the seat", 0, table.model.num_players - 1)
        self._start(Job("review", partial(advice.review, table.playback, seat, self._adviser(agent))))
        return self.job()

    def look(self, version: StrictInt, move: StrictInt) -> dict[str, Any]:
        """The position in which a choice was made, as the seat that made it saw it."""
        playback = self._finished(version).playback
        number = whole_number(move, "the move", 1, playback.last)
        seat = playback.steps[number].seat
        if number not in advice.choices_of(playback, seat):
            raise BadInput(f"move {number} was forced, or was chance")
        return {"picture": self._picture(number - 1, seat, playback.view(number - 1, seat).legal)}

    def job(self) -> dict[str, Any]:
        return {"version": self._version, "job": self._job and self._job.report()}

    def cancel(self) -> dict[str, Any]:
        if self._job:
            self._job.cancel()
        return self.job()
