"""`meeplegym balance` and `worth`, which measure a game and not an agent."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

import meeplegym
from meeplegym.cli import common
from meeplegym.cli.lab_common import SeatOption, SourceArgument, axes, experiment_command, is_config
from meeplegym.envs.io.errors import BadInput, find_name

if TYPE_CHECKING:
    from meeplegym.evaluation.results import Results

PlayerOption = Annotated[str | None, typer.Option(help=f"Who plays; by default heuristic. {common.AGENT_HELP}")]
RivalOption = Annotated[str | None, typer.Option(help="Who plays every other seat; by default the agent itself.")]
_VARY_HELP = "A rule or a cell of content, with LOW..HIGH, LOW..HIGH:STEP or a list of values. Repeatable."
_TARGET_HELP = "win_rate=60%, fair_seats, length=30..40, a statistic, or holder.TABLE.ROW=50%. Repeatable."


def _targets(flags: list[str]) -> dict[str, Any]:
    targets: dict[str, Any] = {}
    for name, equals, value in (flag.partition("=") for flag in flags):
        if find_name(name, targets):
            raise BadInput(f"--target gives {name!r} twice")
        targets[name.strip()] = value if equals else True
    return targets


@experiment_command
def balance_command(
    game: SourceArgument,
    ranges: Annotated[list[str] | None, typer.Option("--vary", metavar="NAME=LOW..HIGH", help=_VARY_HELP)] = None,
    targets: Annotated[list[str] | None, typer.Option("--target", metavar="MEASURE=VALUE", help=_TARGET_HELP)] = None,
    tolerance: Annotated[float | None, typer.Option(help="How near is near enough; by default 0.05.")] = None,
    trials: Annotated[int | None, typer.Option(help="The most combinations to try; by default 48.")] = None,
    confirm: Annotated[int | None, typer.Option(help="Fresh set-ups for the answer; by default 4 x episodes.")] = None,
    agent: PlayerOption = None,
    opponent: RivalOption = None,
    seat: SeatOption = None,
    **settings: Any,
) -> "Results":
    """Search rules and content for a target, such as fair seats."""
    if not (ranges and targets) and not is_config(game):
        raise BadInput("say what may change with --vary NAME=LOW..HIGH, and what to aim at with --target")
    flags = common.given(locals())
    flags.update(ranges=axes(ranges, "--vary") or None, targets=_targets(targets or []) or None)
    return meeplegym.balance(**flags)


@experiment_command
def worth_command(
    game: SourceArgument,
    of: Annotated[
        list[str] | None,
        typer.Option(metavar="TABLE[.ROW]", help="What to measure; by default every unit, card and skill. Repeatable."),
    ] = None,
    alpha: Annotated[float | None, typer.Option(help="The chance of any false flag; by default 0.05.")] = None,
    agent: PlayerOption = None,
    opponent: RivalOption = None,
    seat: SeatOption = None,
    **settings: Any,
) -> "Results":
    """Measure what each unit, card or skill is worth."""
    return meeplegym.worth(game, of or None, alpha=alpha, agent=agent, opponent=opponent, seat=seat, **settings)
