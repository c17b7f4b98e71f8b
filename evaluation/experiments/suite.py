"""`meeplegym.suite`: one score for an agent that is costly to run."""

from collections.abc import Callable
from importlib import resources
from typing import Any

import numpy as np
from pydantic import Field

from meeplegym.agents.solver.solver import DEFAULT_MAX_STATES
from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import BadInput, validated
from meeplegym.envs.io.files import read_toml
from meeplegym.envs.runtime.model import Model, State
from meeplegym.evaluation.coaching.regret import RegretMeter
from meeplegym.evaluation.experiments.experiment import run_experiment
from meeplegym.evaluation.experiments.settings import Settings
from meeplegym.evaluation.matches.games import load_with_position, shipped_positions
from meeplegym.evaluation.matches.match import Match
from meeplegym.evaluation.matches.players import Player, against
from meeplegym.evaluation.results import Results
from meeplegym.evaluation.storage.plan import SuiteDesign, SuitePart
from meeplegym.evaluation.workers.runner import Progress

FIXED_SETTINGS = ("rules", "vary", "position", "split", "reward", "gamma", "illegal", "max_steps")
_OPPONENT = "heuristic"
_YARDSTICKS = ("random", "heuristic")
SetUp = tuple[Model, State | None]


class Suite(Settings):
    agent: Any = Field(description="The agent that is measured.")
    episodes: int = Field(4, ge=1, le=10_000, description="The games of each rule set, and the plays of each fight.")


def _planned() -> tuple[SuiteDesign, list[SetUp]]:
    document = read_toml(str(resources.files("meeplegym.configs") / "suites/standard.toml"))
    parts, set_ups = [], list[SetUp]()
    for part in document["parts"]:
        game = part.pop("game")
        positions: list[Any] = list(shipped_positions(game).values()) if part["measure"] == "regret" else [None]
        parts.append(SuitePart(**part, matches=list(range(len(set_ups), len(set_ups) + len(positions)))))
        set_ups += [load_with_position(game, None, position) for position in positions]
    return SuiteDesign(edition=document["edition"], parts=parts), set_ups


def _match(settings: Suite, agent: Any, set_up: SetUp, **more: Any) -> Match:
    return settings.match(set_up[0], against(Player(agent, set_up[0]), _OPPONENT), set_up[1], None, rated=False, **more)


def _forecast(settings: Suite, set_ups: list[SetUp]) -> Data:
    """How often the agent will be asked, going by two built-in agents on the very same set-ups."""
    asked = dict.fromkeys(_YARDSTICKS, 0)
    for agent in _YARDSTICKS:
        for set_up in set_ups:
            match = _match(settings, agent, set_up)
            played = match.play(match.batch(settings.episodes), np.arange(settings.episodes))
            asked[agent] += int(played.columns["decisions"].sum())
    most = settings.episodes * sum(game.loaded.game.max_steps for game, _ in set_ups)
    return Data(games=settings.episodes * len(set_ups), decisions=asked, most_decisions=most)


def _checked(agent: Any, settings: dict[str, Any]) -> Suite:
    given = {name: one for name, one in settings.items() if one is not None}
    checked = validated(Suite, {"agent": agent} | given, "setting")
    for name in checked.model_fields_set.intersection(FIXED_SETTINGS):
        raise BadInput(f"the suite fixes {name!r}, so that its scores compare")
    return checked


def suite(
    agent: Any, *, progress: Progress | None = None, forecast: Callable[[Data], object] | None = None, **settings: Any
) -> Results:
    """Play the solvable fights and a few games of each rule set, for one `score`: 0 for `random`, 100 for the best.

    `forecast` is told about how many decisions the agent will face, before it is asked for any. The `settings` are
    those of docs/lab.md that leave the games as they are, such as `episodes`, `out`, `threads` and `token_budget`.
    """
    checked, (design, set_ups) = _checked(agent, settings), _planned()
    if forecast is not None:
        forecast(_forecast(checked, set_ups))
    matches = []
    for part in design.parts:
        for set_up in (set_ups[number] for number in part.matches):
            watchers = [RegretMeter(*set_up, DEFAULT_MAX_STATES)] if part.measure == "regret" else []
            matches.append(_match(checked, checked.agent, set_up, labels={"part": part.name}, watchers=watchers))
    return run_experiment("suite", design, matches, checked, progress)
