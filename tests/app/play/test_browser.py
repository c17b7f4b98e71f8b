"""The table and the replay viewer, in real Chromium."""

import io
import os
import random
import re
import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

import meeplegym
from meeplegym.envs.runtime.registry import BUILT_IN
from meeplegym.evaluation.replays.files import play_back, read_replay
from tests.app.play.tables import new_table, serving, settled

CHROMIUM = os.environ.get("MEEPLEGYM_CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no browser: install Chromium, or set MEEPLEGYM_CHROMIUM")
PATIENCE_MS = 60_000
# A point of the shape that a click would really reach, if there is one.
CLICKABLE_POINT = """(shape) => {
  const box = shape.getBoundingClientRect();
  for (const across of [0.5, 0.25, 0.75, 0.08, 0.92]) for (const down of [0.5, 0.25, 0.75, 0.08, 0.92]) {
    const point = [Math.round(box.x + box.width * across), Math.round(box.y + box.height * down)];
    if (document.elementsFromPoint(...point).includes(shape)) return point;
  }
}"""


@pytest.fixture(scope="module")
def browser():
    flags = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM, args=flags) as chromium:
        yield chromium


@pytest.fixture
def page(browser):
    """Fails the test on any console error, or any request that leaves the page's own server."""
    with browser.new_context(viewport={"width": 1400, "height": 860}) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE_MS)
        expect.set_options(timeout=PATIENCE_MS)
        page.faults = []
        page.on("console", lambda message: message.type == "error" and page.faults.append(message.text))
        page.on("pageerror", lambda error: page.faults.append(str(error)))
        local = ("http://127.0.0.1:", "file:", "data:")
        page.on("request", lambda request: request.url.startswith(local) or page.faults.append(request.url))
        yield page
        assert page.faults == []


def wait_for_turn(page):
    page.wait_for_selector('body[aria-busy="false"][data-waiting="false"]')


def sit_down(page, served):
    game = served.room.table.model
    meeplegym.make_agent("heuristic", game).load(game)  # so that the page never waits for the compiler
    page.goto(served.url)
    page.select_option("#pace", "0")
    wait_for_turn(page)


def click_move(page, move):
    """Plays it as a person would: on the picture if it is there, and else by its button. Gives which."""
    shapes, button = page.locator(f'#picture [data-actions~="{move.id}"]'), {"name": move.name, "exact": True}
    drawn = shapes.count() > 0
    if drawn:
        page.mouse.click(*shapes.first.evaluate(CLICKABLE_POINT))
        if page.locator("#menu").is_visible():
            page.locator("#menu").get_by_role("button", **button).click()
    else:
        page.locator("#buttons").get_by_role("button", **button).click()
    wait_for_turn(page)
    return "shape" if drawn else "button"


def play_by_clicking(page, table, choose, most_moves):
    ways = []
    while not table.over and len(ways) < most_moves:
        move, number = choose(table), table.playback.last + 1
        ways.append(click_move(page, move))
        assert table.playback.steps[number].action == move.id
    return ways


def test_creature_bank_is_played_to_its_end_by_clicking(page, tmp_path):
    table = new_table("CreatureBank", seed=3)
    adviser = meeplegym.make_agent("heuristic", table.model)
    with serving(table) as served:
        sit_down(page, served)
        ways = play_by_clicking(page, table, lambda table: adviser.act(table.view()), 500)
        assert table.over and "shape" in ways
        with page.expect_download() as download:
            page.click("#download")
        download.value.save_as(tmp_path / "game.json")
    replay = read_replay(tmp_path / "game.json")
    assert play_back(replay).steps[-1].state == table.playback.steps[-1].state
    assert page.text_content("#status") == {1: "You win.", -1: "You lose."}[replay.outcomes[0]]
    assert page.locator("[data-actions], #buttons button").count() == 0


@pytest.mark.parametrize(("game", "rules"), [*((name, {}) for name in BUILT_IN), ("NavalCombat", {"hero": "mutare"})])
def test_moves_are_made_in_every_game(page, game, rules):
    table, dice = new_table(game, rules), random.Random(0)
    with serving(table) as served:
        sit_down(page, served)
        ways = play_by_clicking(page, table, lambda table: dice.choice(table.legal()), 4)
        assert len(ways) == 4 or (ways and table.over)
        assert "shape" in ways


def test_undo_a_hint_and_a_reload(page):
    table = new_table("ConnectFour")
    with serving(table) as served:
        sit_down(page, served)
        empty = page.inner_html("#picture")
        click_move(page, table.legal()[2])
        played = page.inner_html("#picture")
        page.reload()
        wait_for_turn(page)
        assert page.inner_html("#picture") == played != empty
        page.click("#undo")
        wait_for_turn(page)
        assert page.inner_html("#picture") == empty
        page.click("#ask")
        expect(page.locator("#ranking button")).to_have_count(7)
        expect(page.locator("#ranking button").first).to_contain_text("1. drop 3")  # the centre is the best opening
        page.locator("#ranking button").first.click()
        wait_for_turn(page)
        assert table.playback.steps[1].action == 3


def test_a_new_game_is_chosen_and_two_agents_are_watched(page):
    with serving(new_table("ConnectFour")) as served:
        sit_down(page, served)
        page.click("#new")
        page.select_option("#game", "Pig")
        page.fill('[name="goal"]', "0")
        page.select_option("#seat", "1")
        page.fill("#agent", "greedy")
        page.fill("#opponents input", "random")
        page.click("#start")
        expect(page.locator("#setup-error")).to_contain_text("goal")
        assert served.room.table.model.name == "ConnectFour"
        page.fill('[name="goal"]', "20")
        page.click("#start")
        expect(page.locator("#status")).to_contain_text("wins")
        assert (served.room.table.names, served.room.table.model.rules.goal) == (["random", "greedy"], 20)
        page.click("#undo")
        expect(page.locator("#status")).to_contain_text("is to move")
        undone = served.room.table.shown
        with page.expect_response("**/api/advance"):
            page.click("#step")  # whether that move ends the game again is up to the agents
        assert served.room.table.shown > undone
    assert all("400" in fault for fault in page.faults)  # the browser itself logs the refusal
    page.faults.clear()


def test_the_replay_viewer_steps_and_scrubs(page, cli, tmp_path):
    def leftmost(view):
        return view.legal[0]

    leftmost.name = "</script><img src=x>"
    meeplegym.evaluate("ConnectFour", leftmost, leftmost, episodes=1, record=tmp_path / "games")
    assert cli("replay", tmp_path / "games/episode-000000.json", "--out", tmp_path / "game.html").status == 0
    page.goto((tmp_path / "game.html").as_uri())
    discs = page.locator("#picture text", has_text=re.compile("^X$"))
    expect(discs).to_have_count(0)
    page.click("#forward")
    expect(discs).to_have_count(1)
    page.locator("#scrub").fill("19")  # three full columns, and x completes the bottom row
    expect(discs).to_have_count(10)
    expect(page.locator("#log .current")).to_contain_text(f"Seat 0 ({leftmost.name}) wins.")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#move")).to_have_text("move 18")


def test_svg_and_raster_agree(page, tmp_path):
    table = settled(new_table("CreatureBank", agent="heuristic"))
    picture = table.playback.view(table.playback.moments(0)[10], 0).picture
    picture.save(tmp_path / "picture.svg")
    page.goto((tmp_path / "picture.svg").as_uri())
    assert page.evaluate("document.fonts.ready.then((all) => [...all].map((one) => one.status))") == ["loaded"] * 2
    shot = page.screenshot(clip={"x": 0, "y": 0, "width": picture.width, "height": picture.height})
    images = (Image.open(io.BytesIO(shot)).convert("RGB"), Image.fromarray(picture.rgb()))
    seen, drawn = (np.array(image.reduce(4), int) for image in images)  # the two smooth edges differently
    assert np.abs(seen - drawn).max() < 70 and np.abs(seen - drawn).mean() < 2
