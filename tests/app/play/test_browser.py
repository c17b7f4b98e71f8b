"""The table and the replay viewer, in real Chromium."""

import io
import random
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

import meeplegym
from meeplegym.envs.runtime.registry import BUILT_IN
from meeplegym.evaluation.replays.files import play_back, read_replay
from tests.app.play.browsing import click_move, play_by_clicking, refusals_are_expected, sit_down, wait_for_turn
from tests.app.play.tables import new_table, serving, settled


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
def test_moves_are_made_in_every_game(page_at, game, rules):
    table, dice = new_table(game, rules), random.Random(0)
    ways = play_by_clicking(page_at(table), table, lambda table: dice.choice(table.legal()), 4)
    assert len(ways) == 4 or (ways and table.over)
    assert "shape" in ways


def test_undo_and_a_reload(page):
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
    refusals_are_expected(page)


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


def test_the_replay_viewer_shows_an_agents_notes_as_text(page, cli, tmp_path):
    markup = '<img src="x" onerror="document.title = 1"></script><b>bold</b> & $title'

    def thinker(view):
        discs = "".join(view.data.rows).count("x")
        view.note(prompt="Your move.", reply=f"{markup} after {discs}", **{"<i>tokens</i>": 12})
        return view.legal[0]

    def secretive(view):
        view.note(reply="the other seat's plan")
        return view.legal[-1]

    meeplegym.evaluate("ConnectFour", thinker, secretive, episodes=1, record=tmp_path / "games")
    assert cli("replay", tmp_path / "games/episode-000000.json", "--out", tmp_path / "game.html").status == 0
    assert "other seat's plan" not in (tmp_path / "game.html").read_text("utf-8")
    page.goto((tmp_path / "game.html").as_uri())
    prompt, reply = (page.locator("#notes pre").nth(index) for index in range(2))
    expect(reply).to_have_text(f"{markup} after 0")
    expect(page.locator("#notes p")).to_have_text("<i>tokens</i> 12")
    expect(page.locator("img, b, i")).to_have_count(0)
    expect(prompt).to_be_hidden()
    page.locator("#notes summary").first.press("Space")
    expect(prompt).to_be_visible()
    expect(page.locator("#play")).to_have_text("Play")
    page.click("#forward")  # the other seat is to move
    expect(page.locator("#notes pre")).to_have_count(0)
    page.click("#forward")
    expect(reply).to_have_text(f"{markup} after 1")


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
