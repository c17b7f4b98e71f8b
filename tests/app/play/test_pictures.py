from itertools import combinations
from xml.etree import ElementTree

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import meeplegym
from meeplegym.envs.games.homm3.adventure.drawing import MAP_HEIGHT, MAP_WIDTH
from meeplegym.envs.io.errors import snake_case
from meeplegym.envs.kit import Picture, palette, pieces
from meeplegym.envs.render import fonts, svg
from meeplegym.envs.render.shapes import Text
from meeplegym.envs.runtime.registry import BUILT_IN, game_class
from tests.app.play.tables import new_table, settled
from tests.support import ROOT, python

HIGH_CARD = f"{ROOT}/examples/own_game.py:HighCard"
SVG = "{http://www.w3.org/2000/svg}"


def texts(picture):
    return [shape for shape in picture.shapes if isinstance(shape, Text)]


@pytest.mark.parametrize("face", fonts.FILES)
def test_text_is_as_wide_as_pillow_lays_it_out(face):
    for text in ("", "W", "AVATAR, To Wyvern. Office", "e\u0301 \u2694\u2026 \u4e00"):
        assert fonts.text_width(text, 512, face) == fonts.font(face, 512).getlength(text)


def test_shapes_land_on_their_pixels():
    inner = Picture(10, 10, "#ff0000")
    inner.circle(5, 5, 3, "#0000ff")
    picture = Picture(60, 40, "#ffffff")
    picture.paste(inner, 20, 10, scale=2)
    picture.rect(0, 0, 10, 10, "#00000080")
    picture.line([(45, 0), (45, 40)], "#00ff00", 4)
    pixels = picture.rgb()
    assert pixels.shape == (40, 60, 3) and pixels.dtype == np.uint8
    wanted = {(19, 10): "ffffff", (20, 10): "ff0000", (39, 29): "ff0000", (30, 20): "0000ff", (5, 5): "7f7f7f"}
    for (x, y), colour in (wanted | {(43, 9): "00ff00", (46, 9): "00ff00", (48, 9): "ffffff"}).items():
        assert pixels[y, x].tobytes().hex() == colour


def test_only_legal_actions_are_offered():
    picture = Picture(50, 50)
    picture.rect(0, 0, 9, 9, actions=[1, 2, 3])
    picture.circle(20, 20, 5, palette.RED, actions=np.int64(4))
    offers = [element.get("data-actions") for element in ElementTree.fromstring(svg.document(picture, {1, 3, 9}))]
    assert [offer for offer in offers if offer] == ["1 3"]


@given(st.text(st.characters(max_codepoint=0x2FF), max_size=200), st.integers(30, 200), st.integers(16, 100))
def test_any_text_stays_text_and_keeps_to_its_box(words, width, height):
    picture = Picture(300, 200)
    picture.paragraph(10, 10, width, f"<b>&{words}", height=height)
    picture.rect(0, 0, 5, 5, tip=f"</title>{words}")
    assert all(text.x + text.width <= 10 + width + 0.1 and text.y < 10 + height for text in texts(picture))
    parsed = ElementTree.fromstring(svg.document(picture))
    assert [element.text for element in parsed.iter(f"{SVG}text")] == [text.text for text in texts(picture)]


def test_a_wrong_colour_or_icon_is_named():
    with pytest.raises(ValueError, match="'red'"):
        Picture(9, 9).rect(0, 0, 5, 5, "red")
    with pytest.raises(ValueError, match="Did you mean 'sword'"):
        pieces.icon(Picture(9, 9), 0, 0, "sord")


def test_the_log_keeps_the_latest_events_and_their_dice():
    picture = Picture(200, 100)
    pieces.event_log(picture, 0, 0, 200, 100, [{"text": f"event {n}", "dice": [f"+{n}"]} for n in range(9)], title="")
    assert [text.text for text in texts(picture)] == ["event 6", "+6", "event 7", "+7", "event 8", "+8"]


@pytest.mark.parametrize("name", BUILT_IN)
def test_no_text_leaves_a_games_picture_or_lies_on_other_text(name):
    assert (ROOT / "docs" / "pictures" / f"{snake_case(name)}.png").exists()
    playback = settled(new_table(name, agent="heuristic")).playback
    moments = playback.moments(0)
    for number in moments[:: len(moments) // 12 + 1]:
        picture = playback.picture(number, 0)
        assert picture.width % 2 == picture.height % 2 == 0, "video encoders need even sides"
        for text in texts(picture):
            assert text.x >= 0 and text.x + text.width <= picture.width and 0 < text.y < picture.height, text
            assert "_" not in text.text, "an id is shown in place of a name"
        for one, other in combinations([text for text in texts(picture) if len(text.text) > 3], 2):
            shared = min(one.x + one.width, other.x + other.width) - max(one.x, other.x)
            assert shared < 2 or abs(one.y - other.y) > 0.3 * (one.size + other.size), (number, one, other)


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_games_log_has_words_and_no_ids(name):
    playback = settled(new_table(name, agent="heuristic")).playback
    lines = [line for number in range(1, playback.last + 1) for line in playback.seen_lines(number, 0)]
    assert lines and [line for line in lines if "_" in line] == []


@pytest.mark.parametrize("players", [2, 4])
def test_a_field_s_caption_is_whole_on_the_widest_map(players):
    playback = settled(new_table("BarbarianBreakout", {"players": players}, agent="heuristic")).playback
    picture = playback.picture(playback.moments(0)[-1], 0)
    captions = [text.text for text in texts(picture) if text.x < MAP_WIDTH and text.y < MAP_HEIGHT]
    assert "materials" in captions and not [caption for caption in captions if "…" in caption]


def test_a_game_without_a_drawing_is_shown_as_its_text():
    game = meeplegym.load_game(HIGH_CARD)
    view = game.view(game.initial(0))
    assert f"Your card is {view.data.card}." in "".join(ElementTree.fromstring(view._repr_svg_()).itertext())


def test_the_secrecy_check_catches_a_picture_that_shows_a_secret():
    class Peek(game_class(HIGH_CARD)):
        def draw(self, state, seat, events):
            picture = Picture(20, 20)
            picture.rect(0, 0, 9, 9, tip=str(state.cards[1 - seat]))
            return picture

    with pytest.raises(AssertionError, match="picture depends on what it cannot know"):
        meeplegym.check_game(Peek, checks="secrecy")


def test_every_adapter_gives_the_same_pixels():
    settings = {"render_mode": "rgb_array", "opponent": "self"}
    single, vector = gym.make("meeplegym/Pig-v0", **settings), gym.make_vec("meeplegym/Pig-v0", 2, **settings)
    aec, sb3 = meeplegym.make_aec("Pig", render_mode="rgb_array"), meeplegym.make_sb3("Pig", 2, seed=3, **settings)
    for env in (single, vector, aec):
        env.reset(seed=3)
    sb3.reset()
    for frame in (vector.render()[0], aec.render(), sb3.get_images()[0]):
        assert np.array_equal(frame, single.render())
    assert sb3.render().size == 2 * single.render().size


def test_sb3s_make_vec_env_works():
    from stable_baselines3.common.env_util import make_vec_env

    envs = make_vec_env("meeplegym/ConnectFour-v0", 2)
    envs.reset()
    assert envs.get_images()[1].shape == (496, 672, 3)


@pytest.mark.filterwarnings("ignore")
def test_record_video_works(tmp_path):
    from moviepy.video.io.VideoFileClip import VideoFileClip

    env = gym.wrappers.RecordVideo(gym.make("meeplegym/ConnectFour-v0", render_mode="rgb_array"), tmp_path / "videos")
    env.reset(seed=0)
    env.step(3)
    frame = env.unwrapped.render()
    env.close()
    with VideoFileClip(str(tmp_path / "videos" / "rl-video-episode-0.mp4")) as clip:
        assert np.abs(clip.get_frame(0.5).astype(int) - frame).mean() < 6


def test_human_mode_shows_the_picture_in_a_window_or_else_prints_text():
    done = python(
        "import gymnasium as gym, matplotlib, meeplegym\n"
        "from matplotlib import pyplot\n"
        "matplotlib.use('agg')\n"
        "env = gym.make('meeplegym/Pig-v0', render_mode='human')\n"
        "env.reset(seed=0)\n"
        "matplotlib.use('module://matplotlib.backends.backend_template')\n"  # stands in for a toolkit's window
        "env.step(0)\n"
        "[image] = pyplot.gcf().axes[0].images\n"
        "assert (image.get_array() == env.unwrapped.view().picture.rgb()).all()\n"
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("Legal actions") == 1 and "no window can open" in done.stderr
