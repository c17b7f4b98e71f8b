"""`meeplegym train`."""

from pathlib import Path
from typing import Annotated

import typer

import meeplegym
from meeplegym.cli import common
from meeplegym.cli.common import JsonOption, SetOption
from meeplegym.envs.io.settings import parse_settings

SOURCE_HELP = "A game's name, file.py:Class for your own, a TOML config, or with --resume a run folder."


def train_command(
    game_or_config: Annotated[str, typer.Argument(metavar="GAME_OR_CONFIG", help=SOURCE_HELP)],
    steps: Annotated[int | None, typer.Option(help="The learner's decisions in all; by default the config's.")] = None,
    seed: Annotated[int | None, typer.Option(help="Fixes the games, the first weights and every draw.")] = None,
    out: Annotated[Path | None, typer.Option(metavar="DIR", help="The run's folder; by default under runs/.")] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Carry on the run in --out, or the game's latest.")] = False,
    rules: SetOption = None,
    init: Annotated[str | None, typer.Option(help="Start from `ppo`, a run folder or a policy file.")] = None,
    network: Annotated[str | None, typer.Option(help="`gated`, `structured`, `flat` or file.py:Class.")] = None,
    device: Annotated[str | None, typer.Option(help="Where torch works: cpu (the default), cuda or mps.")] = None,
    threads: Annotated[int | None, typer.Option(help="By default one per core, up to 8.")] = None,
    backend: Annotated[str | None, typer.Option(help="Where expert iteration plays: local or ray.")] = None,
    address: Annotated[str | None, typer.Option(help="The Ray cluster to join; else Ray starts here.")] = None,
    workers: Annotated[int | None, typer.Option(help="Cores for expert iteration's games; by default all.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Train a policy. The run's folder is then an agent."""
    run = meeplegym.train(**common.given(locals(), rules=parse_settings(rules)))
    last = run.validations[-1]
    if as_json:
        summary = {"folder": str(run.folder), "steps": run.steps, "seconds": run.seconds}
        common.print_json(summary | {"validation": last.model_dump(mode="json")})
    else:
        print(f"Trained for {run.steps:,} steps in {run.seconds:.0f} s. To play it: --agent {run.folder}")
        print(f"Win rate in {last.episodes:,} validation games: {common.percent_text(last.win_rate, last.win_rate_ci)}")
