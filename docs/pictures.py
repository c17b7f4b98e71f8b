"""Redraws the docs' pictures: `python docs/pictures.py [GAME...]`. By default all; CreatureBank has the GIF too."""

import sys
from pathlib import Path

from PIL import Image

import meeplegym
from meeplegym.envs.io.errors import find_name, snake_case
from meeplegym.envs.runtime.registry import BUILT_IN
from meeplegym.envs.runtime.view import View
from meeplegym.factories import Env
from meeplegym.play.exports import gif
from meeplegym.play.table import Table

PICTURES = Path(__file__).parent / "pictures"
SEED, GIF_SEED = 1, 21


def mid_game(game: str) -> View:
    """Half way through a game that the heuristic plays in every seat."""
    env = Env(game, split="validation", seat=0)
    agent, views, over = meeplegym.make_agent("heuristic", env.game), [], False
    env.reset(seed=SEED)
    while not over:
        views.append(env.view())
        over = any(env.step(agent.act(views[-1]))[2:4])
    middle = len(views) // 2
    return max(views[middle : middle + 4], key=lambda view: min(len(view.events), 3))


def draw(game: str) -> None:
    view = mid_game(game)
    path = PICTURES / f"{snake_case(view.game.name)}.png"
    Image.fromarray(view.picture.rgb()).quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)
    print(path)


def animate() -> None:
    """The heuristic takes a bank on the naval board."""
    table = Table(meeplegym.load_game("CreatureBank", board="naval"), agent="heuristic", seed=GIF_SEED)
    while not table.over:
        table.advance(burst=True)
    pictures = [table.playback.picture(number, 0) for number in table.playback.moments(0)]
    (PICTURES / "naval_bank.gif").write_bytes(gif(pictures, fps=1.1))
    print(PICTURES / "naval_bank.gif")


if __name__ == "__main__":
    for name in sys.argv[1:] or BUILT_IN:
        draw(name)
        if find_name(name, ["CreatureBank"]):
            animate()
