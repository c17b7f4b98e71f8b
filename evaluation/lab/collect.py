"""`meeplegym.collect`."""

from typing import Any

from pydantic import Field

from meeplegym.envs.runtime.options import Split
from meeplegym.evaluation.evaluate import load_with_position
from meeplegym.evaluation.lab.experiment import run_experiment
from meeplegym.evaluation.lab.jobs import Player, against, is_self
from meeplegym.evaluation.lab.recording import RecordingJob
from meeplegym.evaluation.lab.results import Results
from meeplegym.evaluation.lab.runner import Progress
from meeplegym.evaluation.lab.settings import OneGame, load_settings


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
    options = checked.options(checked.seat)
    job = RecordingJob(model, players, options, checked.seed, position, every_seat=every_seat, noise=checked.noise)
    return run_experiment("dataset", {"noise": checked.noise, "every_seat": every_seat}, [job], checked, progress)
