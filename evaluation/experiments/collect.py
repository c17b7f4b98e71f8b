"""`meeplegym.collect`."""

from functools import partial
from typing import Any

from pydantic import Field

from meeplegym.agents.specs import is_self
from meeplegym.envs.runtime.options import Split
from meeplegym.evaluation.experiments.experiment import run_experiment
from meeplegym.evaluation.experiments.settings import OneGame, load_settings
from meeplegym.evaluation.matches.games import load_with_position
from meeplegym.evaluation.matches.players import Player, against
from meeplegym.evaluation.matches.steps import StepRecorder
from meeplegym.evaluation.results import Results
from meeplegym.evaluation.storage.plan import DatasetDesign
from meeplegym.evaluation.workers.runner import Progress


class Collection(OneGame):
    split: Split = Field("train", description="Training set-ups, so that what learns from it can be tested fairly.")
    noise: float = Field(0.0, ge=0, le=1, description="The share of decisions made by a random legal action.")


def collect(game: Any, agent: Any = None, *, progress: Progress | None = None, **settings: Any) -> Results:
    """Store each of the agent's decisions, for imitation and offline RL. The result's `steps()` reads them back.

    `game` may be a TOML config's path. With `opponent="self"` the agent plays every seat, and all are stored. The
    `settings` are those of docs/lab.md, such as `episodes`, `noise` and `out`.
    """
    checked = load_settings(Collection, game, "game", {"agent": agent, **settings})
    model, position = load_with_position(checked.game, checked.rules, checked.position)
    players, every_seat = against(Player(checked.agent, model), checked.opponent), is_self(checked.opponent)
    witness = partial(StepRecorder, model.num_players if every_seat else 1, checked.noise)
    match = checked.match(model, players, position, checked.seat, rated=False, illegal_fails=True, witness=witness)
    design = DatasetDesign(noise=checked.noise, every_seat=every_seat)
    return run_experiment("dataset", design, [match], checked, progress)
