"""`meeplegym.evaluate`: one agent's results against an opponent."""

import os
from typing import Any

from pydantic import Field

from meeplegym.agents.solver.solver import DEFAULT_MAX_STATES, MOST_STATES
from meeplegym.envs.io.errors import BadInput, find_name
from meeplegym.envs.runtime.registry import game_class
from meeplegym.evaluation.coaching.regret import RegretMeter
from meeplegym.evaluation.experiments.experiment import run_experiment
from meeplegym.evaluation.experiments.settings import OneGame, config_file, load_settings
from meeplegym.evaluation.matches.games import load_with_position
from meeplegym.evaluation.matches.players import Player, against
from meeplegym.evaluation.results import Results
from meeplegym.evaluation.storage.plan import EvaluationDesign
from meeplegym.evaluation.workers.runner import Progress


class Evaluation(OneGame):
    regret: bool = Field(False, description="Measure what the agent's decisions give away.")
    regret_episodes: int = Field(100, ge=2, le=10**6, description="How many episodes have their regret estimated.")
    max_states: int = Field(DEFAULT_MAX_STATES, ge=1, le=MOST_STATES, description="The solver's limit, for `regret`.")


def _refuse_rules_as_settings(game: Any, settings: dict[str, Any]) -> None:
    for name in () if config_file(game) else settings:
        if not find_name(name, Evaluation.model_fields) and find_name(name, game_class(game).rules_type().model_fields):
            raise BadInput(f"{name!r} is a rule of {game_class(game).name()}, so give it as rules={{{name!r}: ...}}")


def evaluate(
    game: Any,
    agent: Any = None,
    opponent: Any = None,
    episodes: int | None = None,
    seed: int | None = None,
    *,
    progress: Progress | None = None,
    **settings: Any,
) -> Results:
    """Play `episodes` games (1,000) against `opponent` (`heuristic`), and summarise them with 95% intervals.

    Agents that are evaluated on one seed meet the same set-ups in the same seats. With `regret=True`, the summary also
    has what its decisions gave away, and where. The other `settings` are those of docs/lab.md, such as `rules`,
    `position`, `seat`, `out` and `record`. `progress` is told the episodes done and the episodes in all.
    """
    _refuse_rules_as_settings(game, settings)
    given = {"agent": agent, "opponent": opponent, "episodes": episodes, "seed": seed, **settings}
    checked = load_settings(Evaluation, game, "game", given)
    specs = checked.agent, checked.opponent
    model, position = load_with_position(checked.game, checked.rules, checked.position, specs)
    players = against(Player(checked.agent, model), checked.opponent)
    objects = any(
        one.runs_user_code and not isinstance(spec, str | os.PathLike)
        for one, spec in zip(players, specs, strict=False)
    )
    if objects and checked.backend == "local" and (checked.workers or 1) == 1:  # so the caller sees what they noted
        checked = checked.model_copy(update={"threads": checked.threads or 1})
    if checked.regret and checked.vary:
        raise BadInput("regret is measured under one set of rules, so leave out `vary`")
    watchers = [RegretMeter(model, position, checked.max_states, checked.regret_episodes)] if checked.regret else []
    match = checked.match(model, players, position, checked.seat, rated=False, illegal_fails=False, watchers=watchers)
    design = EvaluationDesign(regret=checked.regret, regret_episodes=checked.regret_episodes * checked.regret)
    return run_experiment("evaluation", design, [match], checked, progress)
