"""`meeplegym bench`."""

from typing import Annotated

import gymnasium as gym
import typer

from meeplegym.cli import common
from meeplegym.cli.common import JsonOption, SetOption
from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import BadInput, whole_number
from meeplegym.envs.io.settings import parse_settings
from meeplegym.envs.runtime.batch import MOST_SLOTS
from meeplegym.envs.runtime.registry import game_names, load_model
from meeplegym.evaluation import speed
from meeplegym.factories import VectorEnv, register_game

MOST_SECONDS = 600


def bench_command(
    games: Annotated[list[str] | None, typer.Argument(metavar="[GAME]...", help="By default, CreatureBank.")] = None,
    settings: SetOption = None,
    num_envs: Annotated[int, typer.Option(help="The size of the timed batch.")] = 1024,
    memory_envs: Annotated[int, typer.Option(help="The size of the batch whose memory is measured.")] = 65536,
    threads: Annotated[int | None, typer.Option(help="By default, one per core.")] = None,
    seconds: Annotated[float, typer.Option(help="How long each speed is timed for.")] = 2.0,
    cold: Annotated[
        bool, typer.Option("--compile/--no-compile", help="Time a compilation from an empty cache.")
    ] = True,
    as_json: JsonOption = False,
) -> None:
    """Measure a game's speed, memory and compile time."""
    if not 0 < seconds <= MOST_SECONDS:
        raise BadInput(f"--seconds must be above 0 and at most {MOST_SECONDS}, not {seconds}")
    whole_number(memory_envs, "--memory-envs", 1, MOST_SLOTS)
    rules = parse_settings(settings)
    models = {game: load_model(game, rules) for game in games or ["CreatureBank"]}
    results = []
    with common.progress_bar("measuring", len(models)) as progress:
        for game, model in models.items():
            envs = VectorEnv(model, num_envs, "self", threads=threads)
            env_id = f"meeplegym/{model.name}-v0" if model.name in game_names() else register_game(game)
            result = Data(
                game=model.name,
                single_steps_per_second=speed.rate(
                    speed.replayed_steps(gym.make(env_id, opponent="self", **rules)), seconds
                ),
                cartpole_steps_per_second=speed.rate(speed.replayed_steps(gym.make("CartPole-v1")), seconds),
                num_envs=num_envs,
                batched_steps_per_second=speed.rate(speed.batched_steps(envs), seconds),
                playouts_per_second=speed.rate(speed.playouts(model, threads), seconds),
                state_bytes=model.loaded.dtype.itemsize,
                memory_envs=memory_envs,
                peak_memory_bytes=speed.peak_memory(game, rules, memory_envs),
            )
            results.append(Data(result | (speed.start_up(game, rules) if cold else {})))
            progress(1)
    if as_json:
        common.print_json({"games": results})
        return
    lines = {
        "one env, steps/s": lambda one: f"{one.single_steps_per_second:,.0f}",
        "  times CartPole-v1": lambda one: f"{one.single_steps_per_second / one.cartpole_steps_per_second:.2f}",
        f"{num_envs:,} envs, steps/s": lambda one: f"{one.batched_steps_per_second:,.0f}",
        "random playouts/s": lambda one: f"{one.playouts_per_second:,.0f}",
        "state, bytes": lambda one: f"{one.state_bytes:,}",
        f"{memory_envs:,} envs, peak MB": lambda one: (
            f"{one.peak_memory_bytes / 1e6:,.0f}" if one.peak_memory_bytes else ""
        ),
    }
    if cold:
        lines["compiling once, s"] = lambda one: f"{one.compile_seconds:.1f}"
        lines["import to first step, s"] = lambda one: f"{one.start_seconds:.2f}"
    common.print_table(
        None, ("", *(one.game for one in results)), [(name, *map(cell, results)) for name, cell in lines.items()]
    )
