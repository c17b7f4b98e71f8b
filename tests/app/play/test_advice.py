"""Hints and reviews, in Chromium."""

import re
import threading

import numpy as np
import pytest
from playwright.sync_api import expect

from meeplegym.envs.core.data import Data
from meeplegym.play import advice
from tests.app.play.browsing import shapes_of, sit_down, wait_for_turn
from tests.app.play.tables import connect_four, new_table, serving, settled

BOTH_THREATEN = ("x.....o",) * 3  # x wins with drop 0, and loses at once to anything but that or drop 6


def thrown_away():
    table = connect_four(*BOTH_THREATEN, opponents=["human"])
    for column in (3, 6):
        table.act(column)
    assert table.over
    return table


def test_a_hint_gives_chances_and_marks_its_move(page, brief_advice):
    table = connect_four(*BOTH_THREATEN)
    with serving(table) as served:
        sit_down(page, served)
        page.fill("#adviser", "heuristic")  # whose own ratings are such as -1000
        page.click("#ask")
        rows = page.locator("#ranking button")
        expect(rows).to_have_count(7)
        expect(rows.first).to_contain_text(re.compile(r"^100% \(\d+ to 100\)drop 0"))
        expect(rows.filter(has_text="drop 3")).to_contain_text(re.compile(r"^0% \(0 to \d+\)"))
        expect(page.locator("#caption")).to_contain_text("The chance to win if heuristic")
        page.reload()
        expect(page.locator("#picture .better")).to_have_attribute("data-actions", "0")
        expect(shapes_of(page, table.legal()[0])).to_have_css("stroke", "rgb(18, 121, 91)")
        rows.first.click()
        expect(page.locator("#status")).to_have_text("You win.")
        expect(page.locator("#ranking button, .better")).to_have_count(0)


def test_a_hint_with_no_agent_named_finds_the_win(monkeypatch):
    monkeypatch.setattr(advice, "HINT_SECONDS", 1)
    with serving(connect_four(*BOTH_THREATEN)) as served:
        assert served.outcome("hint")["result"]["moves"][0]["name"] == "drop 0"


@pytest.mark.parametrize("way_out", ["#stop", "#moves button"])
def test_a_slow_hint_shows_progress_and_ends_with_cancel_or_a_move(page, monkeypatch, way_out):
    monkeypatch.setattr(advice, "HINT_SECONDS", 3000)
    with serving(new_table("ConnectFour")) as served:
        sit_down(page, served)
        page.fill("#adviser", "mcts:sims=2000")
        page.click("#ask")
        expect(page.locator("#progress")).to_have_attribute("value", re.compile(r"\d"))
        worker = served.room._job.thread
        page.locator(way_out).first.click()
        expect(page.locator("#working")).to_be_hidden()
        worker.join(60)
        assert not worker.is_alive()
        wait_for_turn(page)
        expect(page.locator("#ranking button")).to_have_count(0)
        expect(page.locator("#error")).to_be_hidden()


def test_an_agent_that_hangs_on_a_hint_holds_nothing_up(page, tmp_path, monkeypatch):
    monkeypatch.setattr(advice, "released", threading.Event(), raising=False)
    slow = "from meeplegym.play import advice\ndef agent(view):\n    advice.released.wait()\n    return 0\n"
    (tmp_path / "slow.py").write_text(slow)
    with serving(new_table("ConnectFour"), [f"{tmp_path}/slow.py:agent"]) as served:
        sit_down(page, served)
        page.fill("#adviser", f"{tmp_path}/slow.py:agent")
        page.click("#ask")
        page.click("#stop")
        expect(page.locator("#working")).to_be_hidden()
        advice.released.set()
        served.room._job.thread.join()
        assert served.request("job")[1]["job"]["result"] is None


def test_a_review_charts_the_game_and_jumps_to_the_move_that_threw_it_away(page, brief_advice):
    table = connect_four("x.....o", "x.....o", opponents=["human"])
    for column in (0, 6, 3, 6):
        table.act(column)
    with serving(table) as served:
        sit_down(page, served)
        discs = page.locator("#picture text", has_text=re.compile("^[XO]$"))
        page.select_option("#reviewed", "0")
        page.get_by_role("button", name="Review").click()
        worst = page.locator("#costliest button").first
        expect(worst).to_have_text("100 points2. drop 3Better: drop 0")
        assert len(page.get_attribute("#chart .chance", "points").split()) == 2
        expect(discs).to_have_count(8)
        worst.click()
        expect(discs).to_have_count(6)
        expect(page.locator("#picture .played")).to_have_attribute("data-actions", "3")
        expect(page.locator("#picture .better")).to_have_attribute("data-actions", "0")
        expect(page.locator("#compared .played")).to_contain_text(re.compile(r"^0% .*Choice 2: drop 3"))
        page.locator("#chart svg").click(position={"x": 40, "y": 50})
        expect(discs).to_have_count(4)
        page.keyboard.press("ArrowRight")
        expect(discs).to_have_count(6)
        page.click("#leave-review")
        expect(discs).to_have_count(8)
        assert table.over


def test_a_review_blames_nothing_on_a_winning_move(brief_advice):
    with serving(thrown_away()) as served:
        review = served.outcome("review", seat=1)["result"]
        assert [one["played"]["chance"] for one in review["choices"]] == [1] and review["costliest"] == []
        assert "from 0 to 1" in served.request("review", {"version": 0, "seat": 2})[1]["error"]
        assert "from 1 to 2" in served.request("look", {"version": 0, "move": 3})[1]["error"]


def test_a_review_plays_out_with_no_agent_of_the_users(tmp_path):
    (tmp_path / "edge.py").write_text("def agent(view):\n    raise SystemExit\n")
    with serving(thrown_away(), [f"{tmp_path}/edge.py:agent"]) as served:
        assert "built-in agent" in served.outcome("review", seat=0, agent=f"{tmp_path}/edge.py:agent")["error"]
        assert "paid service" in served.request("review", {"version": 0, "seat": 0, "agent": "llm"})[1]["error"]


def test_noise_alone_makes_no_costly_choice_on_average(monkeypatch):
    """Every move is worth 50%, seen through noise. The best-looking of seven would seem 13 points better."""

    def noisy(model, state, seat, *, seed, **_):
        legal = np.flatnonzero(model.mask(state)).tolist()
        seen = np.random.default_rng([game, seed]).normal(0.5, 0.1, len(legal))
        moves = [
            Data(id=one, win_probability=p, win_probability_ci=(p - 0.2, p + 0.2))
            for one, p in zip(legal, seen, strict=True)
        ]
        return Data(agent="noise", moves=sorted(moves, key=lambda move: -move.win_probability))

    monkeypatch.setattr(advice, "chances", noisy)
    playback, costs = thrown_away().playback, []
    for game in range(200):  # noqa: B007
        *_, review = advice.review(playback, 0, None, lambda _: None, np.zeros(1, bool))
        costs += [one.cost for one in review.choices]
    assert abs(np.mean(costs)) < 0.03


def test_a_review_of_a_game_with_dice_covers_each_real_choice(brief_advice):
    table = settled(new_table("CreatureBank", agent="heuristic"))
    with serving(table) as served:
        job = served.outcome("review", seat=0)
        assert "chance" in served.request("look", {"version": 0, "move": 1})[1]["error"]
    assert job["error"] is None
    assert [one["played"]["id"] for one in job["result"]["choices"]] == [action for _, action in table._decisions]
