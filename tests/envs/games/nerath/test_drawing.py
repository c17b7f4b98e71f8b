"""The pictures can be read on a screen of 1366 by 768."""

import pytest

import meeplegym
from meeplegym.conformance.trial import moves_of
from meeplegym.envs.render.shapes import Text

ROOM = (1010, 690)  # what the browser table leaves for a picture there


@pytest.mark.parametrize("name", ["NerathDelve", "NerathBattle"])
def test_no_text_is_small_or_cut_off(name):
    game = meeplegym.load_game(name)
    states = [state for state, action, _ in moves_of(game, "heuristic", seed=0, episode=0) if action is not None]
    for state in states[::3]:
        picture = game.view(state).picture
        assert (picture.width, picture.height) == ROOM
        for text in (shape for shape in picture.shapes if isinstance(shape, Text)):
            assert text.size >= 10 and "…" not in text.text and text.x + text.width <= picture.width, text
