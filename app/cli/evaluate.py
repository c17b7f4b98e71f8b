"""`meeplegym eval`."""

import textwrap
from pathlib import Path
from typing import Annotated

import typer

from meeplegym.agents.solver.solver import DEFAULT_MAX_STATES
from meeplegym.cli import common
from meeplegym.cli.common import GameArgument, JsonOption, PositionOption, SeedOption, SetOption, WorkersOption
from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.io.files import check_folder_is_free
from meeplegym.evaluation.evaluate import evaluate

AGENT_HELP = "A built-in name with options after a colon, a run folder, a policy file, module:name or file.py:name."


def _print_summary(summary: Data) -> None:
    against = f" against {summary.opponent}" if summary.opponent else ""
    rows = [
        (f"{name} rate", common.percent_text(summary[f"{name}_rate"], summary[f"{name}_rate_ci"]))
        for name in ("win", "draw", "loss")
    ]
    rows += [
        (f"mean {name}", common.mean_text(summary[f"mean_{name}"], summary[f"mean_{name}_ci"]))
        for name in ("return", "decisions")
    ]
    rows += [
        (name.replace("_", " "), str(summary[name]))
        for name in ("truncated", "illegal_actions", "opponent_illegal_actions")
    ]
    rows += [
        (name.replace("_", " "), common.mean_text(stat.mean, stat.ci))
        for name, stat in summary.stats.items()
        if stat.mean
    ]
    print(f"{summary.agent}{against} on {summary.game}: {summary.episodes:,} episodes, seed {summary.seed}\n")
    regret = summary.get("regret")
    for span in ("decision", "episode") if regret else ():
        rows.append(
            (f"regret per {span}", common.mean_text(summary.regret[f"per_{span}"], summary.regret[f"per_{span}_ci"], 4))
        )
    common.print_table(None, ("", "value (95% interval)"), rows)
    for blunder in regret.blunders if regret else ():
        print(f"Episode {blunder.episode_index}: {blunder.played!r} lost {blunder.loss:.4f} against {blunder.best!r}.")
        print(textwrap.indent(blunder.text, "  "), end="\n\n")


def eval_command(
    game: GameArgument,
    agent: Annotated[str, typer.Option(help=AGENT_HELP)],
    opponent: Annotated[str, typer.Option(help="Who plays every other seat.")] = "heuristic",
    episodes: Annotated[int, typer.Option(help="How many games to play.")] = 1000,
    seed: SeedOption = 0,
    settings: SetOption = None,
    position: PositionOption = None,
    seat: Annotated[int | None, typer.Option(help="The agent's seat; by default it rotates.")] = None,
    split: Annotated[str, typer.Option(help="The set-ups: test, validation or train.")] = "test",
    reward: Annotated[
        str, typer.Option(help="What the return measures: outcome, or a reward of the game's own.")
    ] = "outcome",
    illegal: Annotated[str, typer.Option(help="What an illegal action does: forfeit, raise or fallback.")] = "forfeit",
    max_steps: Annotated[int | None, typer.Option(help="The cap on one seat's decisions.")] = None,
    workers: WorkersOption = None,
    regret: Annotated[bool, typer.Option("--regret", help="Measure the exact loss against best play.")] = False,
    max_states: Annotated[int, typer.Option(help="The solver's limit, for --regret.")] = DEFAULT_MAX_STATES,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save the summary and every episode's row here.")
    ] = None,
    record: Annotated[Path | None, typer.Option(metavar="DIR", help="Save a replay of each episode here.")] = None,
    losses_only: Annotated[bool, typer.Option("--losses-only", help="With --record, save only the losses.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Measure an agent, with 95% intervals."""
    rules = common.parse_settings(settings)
    options = {"seat": seat, "split": split, "reward": reward, "illegal": illegal, "max_steps": max_steps}
    if out is not None:
        check_folder_is_free(out)
        if record is not None and record.resolve().is_relative_to(out.resolve()):
            raise BadInput("--record needs a folder outside that of --out")
    with common.progress_bar("playing", episodes) as progress:
        result = evaluate(
            game,
            agent,
            opponent,
            episodes,
            seed,
            rules=rules,
            position=position,
            workers=workers,
            regret=regret,
            max_states=max_states,
            record=record,
            losses_only=losses_only,
            progress=progress,
            **options,
        )
    if out is not None:
        result.save(out)
    if as_json:
        common.print_json(result.summary)
    else:
        _print_summary(result.summary)
