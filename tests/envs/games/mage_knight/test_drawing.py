import numpy as np
import pytest

import meeplegym
from meeplegym.envs.games.mage_knight.tables.content import CARDS, CONTENT
from meeplegym.envs.render.shapes import Text
from tests.envs.games.mage_knight.conquests import Conquest

TABLE_WIDTH, TABLE_HEIGHT = 1010, 696  # what the browser table leaves for a picture at 1366 by 768


def assert_legible(picture):
    assert picture.width <= TABLE_WIDTH and picture.height <= TABLE_HEIGHT
    for text in (shape for shape in picture.shapes if isinstance(shape, Text)):
        assert text.size >= 10 and not text.text.endswith("…"), text
        assert 0 <= text.x <= picture.width - text.width and text.y < picture.height, text


@pytest.mark.parametrize("rules", [{}, {"players": 4, "captains": 5}, {"players": 3, "hero_captains": False}])
def test_no_text_is_under_ten_pixels_or_cut_off(rules):
    game, rng = meeplegym.load_game("HeroCaptains", **rules), np.random.default_rng(0)
    state = game.initial(0)
    for step in range(400):
        if step % 80 == 79:
            assert_legible(game.view(state, 0).picture)
        state = game.step(state, rng.choice(np.flatnonzero(game.mask(state))) if game.player(state) >= 0 else None, rng)


def test_the_longest_card_fits():
    card = max(CONTENT.built_in[CARDS].values(), key=lambda card: len(card.name + card.text))
    at = Conquest(rules={"hero_captains": card.effect != "baton_pass"}, card=card.id)
    assert_legible(at.game.view(at.state).picture)
