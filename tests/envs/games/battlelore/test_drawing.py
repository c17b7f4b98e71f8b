"""The picture can be read where the browser shows it."""

import pytest

from meeplegym.envs.render.shapes import Text
from tests.envs.games.battlelore.battles import TACTICS, Battle, field, views_of_a_battle

ROOM = (1010, 696)  # for the picture, in a window of 1366 by 768
LONGEST_COMMANDS = ("battlelore", "counter_attack", "foot_onslaught", "darken_the_sky", "mounted_charge", "forward")


def assert_legible(picture):
    scale = min(ROOM[0] / picture.width, ROOM[1] / picture.height)
    texts = [shape for shape in picture.shapes if isinstance(shape, Text)]
    assert len(texts) > 100
    assert [text for text in texts if text.size * scale < 10 or "…" in text.text] == []
    assert [text for text in texts if text.x + text.width > picture.width or text.y > picture.height - 5] == []


def test_no_text_in_a_battle_is_small_or_cut():
    for number, view in enumerate(views_of_a_battle(0, scenario="the_redoubt", starting_lore=30)):
        if number % 10 == 0:
            assert_legible(view.picture)


@pytest.mark.parametrize("held", [6, 9])
def test_nor_in_the_fullest_hands(held):
    council = {"commander": 3, "infantry": 3, "cavalry": 3, "artillery": 3}
    for first in range(0, len(TACTICS), held):
        ours = {"council": council, "lore": 30_000, "tactics": (list(TACTICS) * 2)[first : first + held]}
        game = field(hand_limit_base=6, content=None)
        battle = Battle("light_cavalry g4", "medium_infantry g5", game=game, commands=LONGEST_COMMANDS, ours=ours)
        assert_legible(game.view(battle.state).picture)
