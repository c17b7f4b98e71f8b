"""A run's folder: its settings, its checkpoint, and the policy and curve that it has reached."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field

from meeplegym.agents.learned.files import Tensors, read_tensors, write_tensors
from meeplegym.envs.io.errors import BadInput, snake_case, validated
from meeplegym.envs.io.files import check_format, parse_json, read_json, write_atomically
from meeplegym.training.config import Config, with_implied_settings

RUN_VERSION = CHECKPOINT_VERSION = 1
RUNS = Path("runs")
RUN_FILE, CHECKPOINT_FILE, CURVE_FILE, TABLE_FILE = "run.json", "checkpoint.safetensors", "curve.png", "validation.csv"


class Diverged(BadInput):
    """The weights are no longer numbers."""


class Settings(BaseModel):
    format: str = "meeplegym.run"
    version: int = RUN_VERSION
    planned_steps: int = Field(ge=1, description="The first total, of which imitation and the curriculum are shares.")
    overridden: list[str] = Field(description="The settings that came from flags and not from a config's file.")
    config: Config
    game_fingerprint: dict[str, str] = Field(
        {}, description="With the game's revision, so that a resume notices a change."
    )


class Measurement(BaseModel):
    """One validation."""

    steps: int
    seconds: float
    episodes: int
    win_rate: float
    win_rate_ci: tuple[float, float]
    mean_return: float
    mean_return_ci: tuple[float, float]


class Progress(BaseModel):
    format: str = "meeplegym.checkpoint"
    version: int = CHECKPOINT_VERSION
    steps: int = 0
    seconds: float = 0.0
    validations: list[Measurement] = []
    pool: list[int] = []
    started_from: int | None = Field(None, description="The checksum of the policy that `init` named.")
    games: int = Field(0, description="That expert iteration has played.")
    value_fitted_at: int = Field(0, description="Up to this step only the value head learns.")


@dataclass(frozen=True)
class Run:
    """What `train` gives back. It stands for its folder wherever a path or an agent is wanted."""

    folder: Path
    steps: int
    seconds: float
    validations: list[Measurement]

    def __fspath__(self) -> str:
        return os.fspath(self.folder)


def _numbered(game: str) -> dict[int, Path]:
    pattern = re.compile(rf"{re.escape(snake_case(game))}-(\d+)")
    return {int(found[1]): path for path in RUNS.glob("*") if (found := pattern.fullmatch(path.name))}


def fresh_folder(game: str) -> Path:
    """Make the next `runs/<game>-<number>`. Two runs that start at once get one each."""
    number = max(_numbered(game), default=0)
    while True:
        number += 1
        folder = RUNS / f"{snake_case(game)}-{number}"
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            continue
        except OSError as error:
            raise BadInput(f"cannot make the folder {folder} ({error.strerror}): choose one with --out") from None
        return folder


def latest_folder(game: str) -> Path:
    runs = _numbered(game)
    if not runs:
        raise BadInput(f"there is no run of {game} under {RUNS} to resume: name its folder with --out")
    return runs[max(runs)]


def write_settings(folder: Path, settings: Settings) -> None:
    write_atomically(folder / RUN_FILE, settings.model_dump_json(indent=2) + "\n")


def read_settings(folder: Path) -> Settings:
    path = folder / RUN_FILE
    if not path.is_file():
        raise BadInput(f"there is no run in {folder}: it has no {RUN_FILE}")
    document = read_json(path)
    check_format(document, "run", RUN_VERSION, path)
    try:
        return validated(Settings, document | {"config": with_implied_settings(document.get("config"))}, "key")
    except BadInput as error:
        raise BadInput(f"{path} is damaged: {error}") from None


def write_checkpoint(folder: Path, tensors: Tensors, progress: Progress) -> None:
    """One file, so that its arrays and its JSON change together."""
    write_tensors(folder / CHECKPOINT_FILE, tensors, progress=progress.model_dump_json())


def read_checkpoint(folder: Path) -> tuple[Tensors, Progress]:
    """No arrays for a run that stopped before its first checkpoint."""
    path = folder / CHECKPOINT_FILE
    if not path.exists():
        return {}, Progress()
    tensors, notes = read_tensors(path)
    document = parse_json(notes.get("progress", "{}"), path)
    check_format(document, "checkpoint", CHECKPOINT_VERSION, path)
    return tensors, validated(Progress, document, f"key in {path}:")
