"""Every game in Chromium at 1366 by 768: each choice explained, and all text large enough, whole and apart."""

import numpy as np
import pytest
from playwright.sync_api import expect

import meeplegym
from meeplegym.envs.render.fonts import BASELINE
from meeplegym.envs.render.picture import Picture
from meeplegym.envs.render.shapes import Text
from meeplegym.envs.runtime.registry import BUILT_IN
from tests.app.play.browsing import sit_down
from tests.app.play.tables import new_table, serving, settled

SMALLEST = 10
MOST_LOOKS = 4
GAMES = [
    *((name, {}) for name in BUILT_IN),
    ("NavalCombat", {"hero": "mutare"}),
    ("IslandOfFire", {"combat": "play"}),
    ("BarbarianBreakout", {"players": 4}),
    ("LoreBattle", {"scenario": "grand_battle"}),
    ("HeroCaptains", {"players": 4}),
]
SCALE = "document.querySelector('#picture svg').getScreenCTM().a"
# Text that is too small, or that lies outside the window or its box where no scrolling would bring it in.
FAULTS = """(smallest) => [...document.querySelectorAll("body *")].flatMap((one) => {
  const words = [...one.childNodes].map((node) => (node instanceof Text ? node.data : "")).join("");
  if (!words.trim() || !one.checkVisibility()) return [];
  const size = parseFloat(getComputedStyle(one).fontSize) * (one.getScreenCTM?.().a ?? 1);
  const [box, frame] = [one, one.closest("svg, section") ?? document.body].map((part) => part.getBoundingClientRect());
  const below = box.bottom > Math.min(frame.bottom, innerHeight) + 2 && !one.closest(".scrolls, #log");
  const aside = box.left < frame.left - 1 || box.right > Math.min(frame.right, innerWidth) + 1;
  return size < smallest - 0.01 || below || aside ? [`${words} (${size.toFixed(1)} px)`] : [];
})"""


def illegible(picture, scale):
    texts = (shape for shape in picture.shapes if isinstance(shape, Text))
    return {(one.text, one.size) for one in texts if one.size * scale < SMALLEST - 0.01 or one.text.endswith("…")}


def overlapping(picture):
    texts = [shape for shape in picture.shapes if isinstance(shape, Text)]
    starts = np.array([(one.x, one.y - BASELINE * one.size) for one in texts])
    ends = np.array([(one.x + one.width, one.y + BASELINE * one.size) for one in texts])
    across, down = (
        np.minimum.outer(end, end) - np.maximum.outer(start, start) > 1
        for start, end in zip(starts.T, ends.T, strict=True)
    )
    return {(texts[one].text, texts[other].text) for one, other in np.argwhere(across & down) if one < other}


def look(page, table):
    page.evaluate("document.fonts.ready")
    assert page.evaluate(FAULTS, SMALLEST) == []
    assert page.evaluate("document.querySelector('aside').scrollHeight <= innerHeight")
    wanted = sorted((move.name + (move.arguments.get("detail") or "")).replace("_", " ") for move in table.legal())
    assert sorted(page.locator("#choices button").all_text_contents()) == wanted


@pytest.mark.parametrize(("game", "rules"), GAMES)
def test_a_whole_game_can_be_read_on_a_small_laptop(page_at, game, rules):
    table = settled(new_table(game, rules))
    player, seen, looks = meeplegym.make_agent("heuristic", table.model), set(), 0
    while not table.over:
        if looks < MOST_LOOKS and (kinds := {move.kind for move in table.legal()}) - seen:
            look(page_at(table), table)
            seen, looks = seen | kinds, looks + 1
        table.act(player.act(table.view()).id)
        settled(table)
    look(page := page_at(table), table)
    scale, moments = page.evaluate(SCALE), table.playback.moments(0)
    pictures = (table.playback.picture(number, 0) for number in moments[:: len(moments) // 100 + 1])
    assert set().union(*(illegible(picture, scale) | overlapping(picture) for picture in pictures)) == set()


def test_text_over_text_would_be_found():
    picture = Picture(100, 100)
    for y, word in ((10, "under"), (14, "over"), (40, "apart")):
        picture.text(10, y, word)
    assert overlapping(picture) == {("under", "over")}


def test_small_and_stray_text_would_be_found(page):
    with serving(new_table("Pig")) as served:
        sit_down(page, served)
        look(page, served.room.table)
        page.set_viewport_size({"width": 830, "height": 200})
        expect(page.locator("#picture svg")).to_be_visible()
        assert any(fault.startswith("Pig") for fault in page.evaluate(FAULTS, SMALLEST))
