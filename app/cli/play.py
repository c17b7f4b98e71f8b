"""`meeplegym play` and `meeplegym replay`."""

import sys
import threading
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from meeplegym.cli import common
from meeplegym.cli.common import GameArgument, PositionOption, SetOption
from meeplegym.envs.io.errors import BadInput, whole_number
from meeplegym.envs.io.files import check_file_is_free, new_file
from meeplegym.envs.io.settings import parse_settings
from meeplegym.evaluation.matches.games import load_with_position

if TYPE_CHECKING:
    from meeplegym.evaluation.replays.files import Replay
    from meeplegym.evaluation.replays.playback import Playback


def play_command(
    game: GameArgument = "CreatureBank",
    settings: SetOption = None,
    seat: Annotated[int, typer.Option(help="Your seat.")] = 0,
    opponent: Annotated[
        list[str] | None,
        typer.Option(metavar="AGENT", help="Who plays the others, or human. Repeat it for each. [default: heuristic]"),
    ] = None,
    agent: Annotated[str, typer.Option(help="An agent to take your seat, while you watch.")] = "human",
    offer: Annotated[
        list[str] | None, typer.Option(metavar="AGENT", help="One more agent for the page to offer. Repeatable.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Fixes the set-up and the dice; by default they are random.")] = None,
    position: PositionOption = None,
    terminal: Annotated[bool, typer.Option("--terminal", help="Play here, by numbered menu.")] = False,
    port: Annotated[int | None, typer.Option(help="By default 8642, or any free port if that is taken.")] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
) -> None:
    """Play or watch a game, in the browser or the terminal."""
    from meeplegym.play.table import Table

    port = None if port is None else whole_number(port, "the port", 0, 65535)
    model, state = load_with_position(game, parse_settings(settings), position, [agent, *(opponent or ())])
    table = Table(model, seat, agent, opponent or ["heuristic"], seed, state)
    if terminal:
        from meeplegym.play.terminal import play_in_terminal

        play_in_terminal(table)
        return
    from meeplegym.play.room import Room
    from meeplegym.play.server import ADDRESS, listen, make_server

    with listen(port) as listener:
        address = f"http://{ADDRESS}:{listener.getsockname()[1]}/"
        print(f"The table is at {address} (Ctrl-C closes it)", *table.notes, sep="\n", flush=True)
        if browser:  # some browsers do not return until they are closed
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        make_server(Room(table, [agent, *(opponent or ()), *(offer or ())])).run([listener])


def _print_log(replay: "Replay", playback: "Playback", numbers: range, seat: int | None) -> None:
    from meeplegym.evaluation.figures.setting import listed_rules
    from meeplegym.evaluation.matches.games import changed_rules

    changed = listed_rules(changed_rules(playback.model))
    print(f"{replay.game}, revision {replay.revision}{', ' * bool(changed)}{changed}")
    print(", ".join(f"seat {index}: {name}" for index, name in enumerate(replay.agents)), end="\n\n")
    for line in playback.log(numbers, seat):
        print(line)


def _export(replay: "Replay", playback: "Playback", span: range, seat: int, out: Path, fps: float) -> None:
    from meeplegym.play import exports

    moments = [number for number in playback.moments(seat) if number in span]
    if not 1 <= len(moments) <= exports.MOST_FRAMES:
        raise BadInput(
            f"these moves make {len(moments):,} frames, and a file holds 1 to {exports.MOST_FRAMES:,}: "
            "choose others with --from and --to"
        )
    if out.suffix.lower() == ".gif":
        with common.progress_bar("drawing", len(moments)) as progress:
            pictures = [playback.picture(number, seat) for number in moments]
            content = exports.gif(pictures, fps, progress=progress)
    else:
        content = exports.viewer(replay, playback, moments, seat, fps).encode()
    with new_file(out) as file:
        file.write(content)
    print(f"Wrote {out}: {len(moments):,} frames, as seat {seat} saw them.", file=sys.stderr)


def replay_command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A replay, from `eval --record` or `play`.")],
    out: Annotated[Path | None, typer.Option(metavar="FILE", help="Write a .gif, or an .html viewer.")] = None,
    seat: Annotated[int | None, typer.Option(help="Show only what this seat saw.")] = None,
    first: Annotated[int, typer.Option("--from", metavar="MOVE", help="The first move to show.")] = 0,
    last: Annotated[int | None, typer.Option("--to", metavar="MOVE", help="The last move to show.")] = None,
    before: Annotated[
        int | None, typer.Option("--position-before", metavar="MOVE", help="Print only the position before this move.")
    ] = None,
    fps: Annotated[float, typer.Option(help="Frames a second, from 0.1 to 50.")] = 1.25,
    game: Annotated[str | None, typer.Option(help="file.py:Class, for a replay of your own game.")] = None,
) -> None:
    """Print a replay, or turn it into a GIF or a page."""
    from meeplegym.evaluation.replays.files import Mismatch, play_back, read_replay

    if not 0.1 <= fps <= 50:
        raise BadInput(f"--fps must be from 0.1 to 50, not {fps}")
    if out is not None:
        if before is not None:
            raise BadInput("--position-before prints to stdout, so it takes no --out")
        if out.suffix.lower() not in (".gif", ".html", ".htm"):
            raise BadInput(f"--out must end in .gif or .html, not {out.name!r}")
        check_file_is_free(out)
    replay = read_replay(file)
    count = len(replay.moves)
    seat = None if seat is None else whole_number(seat, "--seat", 0, len(replay.agents) - 1)
    first = whole_number(first, "--from", 0, count)
    last = count if last is None else whole_number(last, "--to", first, count)
    last = last if before is None else whole_number(before, "--position-before", 1, count) - 1
    try:
        playback = play_back(replay, game)
    except Mismatch as mismatch:
        playback = mismatch.playback
        if last > playback.last or last == count:  # the moves before a mismatch still open
            if out is None and before is None:
                _print_log(replay, playback, range(max(first, 1), playback.last + 1), seat)
            raise
    if before is not None:
        print(playback.model.to_json(playback.steps[last].state))
    elif out is not None:
        _export(replay, playback, range(first, last + 1), replay.seat if seat is None else seat, out, fps)
    else:
        _print_log(replay, playback, range(max(first, 1), last + 1), seat)
        if last == count:
            print(f"\n{replay.verdict()}")
