"""Redraws the docs' pictures: `python docs/pictures.py [GAME...]`. With no game, all of them and the README's GIF."""

import sys
from pathlib import Path

from PIL import Image

import meeplegym
from meeplegym.envs.core.errors import snake_case
from meeplegym.envs.core.registry import BUILT_IN
from meeplegym.envs.core.view import View
from meeplegym.factories import Env

PICTURES = Path(__file__).parent / "pictures"
SEED = 1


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


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    for name in sys.argv[1:] or BUILT_IN:
        draw(name)
