"""`meeplegym eval`, `tournament`, `compare`, `sweep`, `exploit`, `collect`, `suite`, `report` and `export`."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

import meeplegym
from meeplegym.cli import common
from meeplegym.cli.common import JsonOption
from meeplegym.cli.lab_common import (
    AgentOption,
    OpponentOption,
    SeatOption,
    SourceArgument,
    axes,
    experiment_command,
    is_config,
)
from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.io.settings import parse_settings

if TYPE_CHECKING:
    from meeplegym.evaluation.results import Results

_AGENTS_HELP = "Repeatable. NAME=AGENT names it; a name that is repeated, or a path with *, has several runs."
_VARY_HELP = "An axis: a rule, agent, opponent or agent.OPTION. Values with commas go in a JSON list. Repeatable."
_BASELINE_HELP = "Compare each cell with the one that has this value instead; by default, with the first cell."


def _require_agent(game: str, agent: str | None) -> None:
    if agent is None and not is_config(game):
        raise BadInput("the setting 'agent' is missing: name the one to measure with --agent")


@experiment_command
def eval_command(
    game: SourceArgument,
    agent: AgentOption = None,
    opponent: OpponentOption = None,
    seat: SeatOption = None,
    regret: Annotated[bool | None, typer.Option("--regret", help="Measure what its decisions give away.")] = None,
    regret_episodes: Annotated[int | None, typer.Option(help="Estimate regret in this many; by default 100.")] = None,
    max_states: Annotated[int | None, typer.Option(help="The solver's limit, for --regret.")] = None,
    **settings: Any,
) -> "Results":
    """Measure an agent, with 95% intervals."""
    _require_agent(game, agent)
    return meeplegym.evaluate(**common.given(locals()))


@experiment_command
def tournament_command(
    games: Annotated[list[str], typer.Argument(metavar="GAME... | CONFIG", help="Some games, or a TOML config.")],
    agents: Annotated[list[str] | None, typer.Option("--agent", metavar="[NAME=]AGENT", help=_AGENTS_HELP)] = None,
    **settings: Any,
) -> "Results":
    """Play agents against each other, and rate them."""
    return meeplegym.tournament(games[0] if len(games) == 1 else games, agents or None, **settings)


@experiment_command
def compare_command(
    game: SourceArgument,
    agent: AgentOption = None,
    baseline: Annotated[str | None, typer.Option(help="The agent to compare it with; by default heuristic.")] = None,
    opponent: OpponentOption = None,
    seat: SeatOption = None,
    sequential: Annotated[bool | None, typer.Option("--sequential", help="Stop once there is a verdict.")] = None,
    alpha: Annotated[float | None, typer.Option(help="The error rate; by default 0.05.")] = None,
    margin: Annotated[float | None, typer.Option(help="A difference in mean return too small to matter.")] = None,
    require: Annotated[str | None, typer.Option(help="Exit with 1 unless it is: better, as-good or not-worse.")] = None,
    **settings: Any,
) -> "Results":
    """Measure the difference between two agents on the same set-ups."""
    _require_agent(game, agent)
    return meeplegym.compare(**common.given(locals()))


@experiment_command
def sweep_command(
    game: Annotated[str, typer.Argument(metavar="GAME_OR_CONFIG", help="A game, a TOML config or a study's name.")],
    grid: Annotated[list[str] | None, typer.Option("--vary", metavar="NAME=A,B", help=_VARY_HELP)] = None,
    baseline: Annotated[list[str] | None, typer.Option(metavar="NAME=VALUE", help=_BASELINE_HELP)] = None,
    agent: AgentOption = None,
    opponent: OpponentOption = None,
    seat: SeatOption = None,
    train: Annotated[bool | None, typer.Option("--train", help="Train in each cell; axes are its settings.")] = None,
    **settings: Any,
) -> "Results":
    """Try a grid of rules, agent options or training settings."""
    if not grid and not is_config(game):
        raise BadInput("the setting 'grid' is missing: say what to try with --vary NAME=A,B, or name a config or study")
    flags = common.given(locals())
    flags.update(grid=axes(grid, "--vary") or None, baseline=parse_settings(baseline, "--baseline") or None)
    return meeplegym.sweep(**flags)


@partial(experiment_command, without=("position", "split", "reward"))
def exploit_command(
    game: SourceArgument,
    agent: Annotated[str | None, typer.Option(help=f"The agent that is held fixed. {common.AGENT_HELP}")] = None,
    steps: Annotated[int | None, typer.Option(help="The response's training; by default the game's config's.")] = None,
    init: Annotated[str | None, typer.Option(help="Start from `ppo`, a run folder or a policy file.")] = None,
    seat: Annotated[int | None, typer.Option(help="The response's seat; by default it changes.")] = None,
    **settings: Any,
) -> "Results":
    """Train a best response to an agent, and measure its gain."""
    _require_agent(game, agent)
    return meeplegym.exploit(game, agent, steps=steps, init=init, seat=seat, **settings)


@experiment_command
def collect_command(
    game: SourceArgument,
    agent: AgentOption = None,
    opponent: OpponentOption = None,
    seat: SeatOption = None,
    noise: Annotated[float | None, typer.Option(help="The share of decisions made at random.")] = None,
    **settings: Any,
) -> "Results":
    """Store an agent's every decision, for imitation and offline RL."""
    from meeplegym.evaluation.experiments.collect import Collection
    from meeplegym.evaluation.experiments.settings import load_settings

    if settings["out"] is None and load_settings(Collection, game, "game", {}).out is None:
        raise BadInput("name a folder for the dataset with --out")
    return meeplegym.collect(game, agent, opponent=opponent, seat=seat, noise=noise, **settings)


@partial(experiment_command, without=("rules", "draw", "position", "split", "reward", "illegal", "max_steps"))
def suite_command(
    agent: Annotated[str, typer.Option(help=common.AGENT_HELP)],
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say how many calls it will take.")] = False,
    **settings: Any,
) -> "Results":
    """Score an agent on a short standard set of games."""

    def announce(forecast: Data) -> None:
        counts = " and ".join(f"{count:,} for {name}" for name, count in forecast.decisions.items())
        print(
            f"{forecast.games:,} games. Expect about {max(forecast.decisions.values()):,} calls, and more for replies "
            f"that are asked for again: the decisions here are {counts}, and at most {forecast.most_decisions:,}.",
            file=sys.stderr,
        )
        if dry_run:
            raise typer.Exit

    return meeplegym.suite(agent, forecast=announce, **settings)


def report_command(
    folders: Annotated[list[Path], typer.Argument(metavar="DIR...", help="Results folders and training runs.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The page to write.")] = Path("report.html"),
    title: Annotated[str, typer.Option(help="The page's heading.")] = "meeplegym report",
    as_json: JsonOption = False,
) -> None:
    """Write one HTML page of tables and plots."""
    _print_written(meeplegym.report(folders, out, title=title), as_json)


def export_command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A results folder.")],
    file: Annotated[str, typer.Argument(metavar="FILE", help="A new .csv, .json, .jsonl or .parquet file.")],
    minari: Annotated[
        bool, typer.Option("--minari", help="Export a dataset's decisions; FILE is then a new Minari id.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Write every episode's row to one file, or a dataset to Minari."""
    results = meeplegym.load_results(folder)
    written = results.export_minari(file) if minari else results.export(file)
    _print_written(written, as_json)


def _print_written(path: Path, as_json: bool) -> None:
    print(json.dumps({"file": str(path)}) if as_json else f"Wrote {path}")
