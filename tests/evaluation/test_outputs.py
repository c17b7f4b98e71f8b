"""Stored results, exports, reports and datasets."""

import base64
import csv
import json
import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import gymnasium as gym
import numpy as np
import pyarrow.parquet as pq
import pytest

import meeplegym
from meeplegym.envs.io.errors import BadInput
from tests.evaluation.players import SHORT_PIG, duel, steady, untimed
from tests.support import ROOT

POLICY = ROOT / "tests/formats/v1/runs/maskable_ppo"
NAMES = ['=HYPERLINK("x")', "<script>alert(1)</script>", "+$a^$ & 名前", "-2+3", "_hidden, @home"]


@pytest.fixture(scope="module")
def awkward():
    return meeplegym.tournament(["Pig", "CreatureBank"], dict.fromkeys(NAMES, "random"), episodes=4, title="<b>Cup")


def test_exports_hold_every_row_of_every_game(awkward, cli, tmp_path):
    for kind in ("csv", "json", "jsonl", "parquet"):
        assert cli("export", awkward.folder, tmp_path / f"rows.{kind}").status == 0
    with (tmp_path / "rows.csv").open(encoding="utf-8-sig", newline="") as file:
        sheet = list(csv.DictReader(file))
    assert {row["agent"] for row in sheet} == {"'" * (name[0] in "=+-") + name for name in NAMES}
    assert {row["outcome"] for row in sheet} == {"1", "-1"}
    listed = json.loads((tmp_path / "rows.json").read_text())
    assert listed == [json.loads(line) for line in (tmp_path / "rows.jsonl").read_text().splitlines()]
    assert {row["agent"] for row in listed} == set(NAMES)
    assert len(sheet) == len(listed) == len(pq.read_table(tmp_path / "rows.parquet")) == (20 + 5) * 4
    assert sum(row["stats.rounds"] != "" for row in sheet) == 5 * 4
    assert "nothing is overwritten" in cli("export", awkward.folder, tmp_path / "rows.csv").err
    assert "unknown kind of file" in cli("export", awkward.folder, tmp_path / "rows.xlsx").err


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.links = set(), [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.texts.append(text)


def test_a_report_is_self_contained_and_names_stay_text(awkward, tmp_path):
    page = Page(meeplegym.report(awkward, tmp_path / "report.html"))
    assert {*NAMES, "<b>Cup", "Pig: win matrix"} <= set(page.texts)
    assert not page.tags & {"script", "b", "link"}
    assert len(page.links) == 3
    for link in page.links:
        picture = ElementTree.fromstring(base64.b64decode(link.removeprefix("data:image/svg+xml;base64,")))
        assert set(NAMES) <= set(picture.itertext())


def test_a_report_takes_sweeps_comparisons_and_evaluations(cli, tmp_path):
    grid = {"goal": [8, 12, 16], "agent": ["random", "heuristic"]}
    sweep = meeplegym.sweep("Pig", grid, episodes=50, out=tmp_path / "sweep")
    meeplegym.compare("Pig", "random", episodes=50, out=tmp_path / "comparison")
    summary = cli("eval", "Pig", "--agent", "greedy", "--episodes", 30, "--out", tmp_path / "eval", "--json").json()
    folders = [tmp_path / name for name in ("sweep", "comparison", "eval")]
    assert cli("report", *folders, "--out", tmp_path / "all.html").status == 0
    text = (tmp_path / "all.html").read_text()
    heat = re.search(r'<table class="heat">.*?</table>', text)[0]
    assert re.findall(r'">([\d.]+%) <small>', heat) == [f"{cell.win_rate:.1%}" for cell in sweep.cells]
    assert "random less heuristic" in text and f"{summary['win_rate']:.1%}" in text
    assert "nothing is overwritten" in cli("report", *folders, "--out", tmp_path / "all.html").err
    assert "there are no results" in cli("report", tmp_path, "--out", tmp_path / "none.html").err


def test_any_stored_episode_can_be_played_again(tmp_path):
    meeplegym.evaluate("Pig", "random", "greedy", 9, 5, rules=SHORT_PIG).save(tmp_path / "eval")
    sweep = meeplegym.sweep("CreatureBank", {"difficulty": ["easy", "hard"]}, episodes=5, seed=7, reward="loot")
    for results in (meeplegym.load_results(tmp_path / "eval"), meeplegym.load_results(sweep.save(tmp_path / "copy"))):
        for row in results.rows:
            again = untimed(results.rerun(row.match, row.episode_index))
            assert all(again[name] == row[name] for name in again.keys() & row.keys()) and "decisions" in again


def test_stored_results_run_no_code_and_notice_a_changed_game(tmp_path):
    results = duel(steady, episodes=2, threads=1, out=tmp_path)
    assert results.rerun(0, 1, {"mine": steady}).decisions == results.rows[1].decisions
    plan = (tmp_path / "results.json").read_text()
    for change, message in [
        (('"spec": null', '"spec": "os:abort"'), "pass the agent 'mine' again"),
        (('"spec": null', f'"spec": {json.dumps(f"{POLICY}:Network=evil.py")}'), "pass the agent 'mine' again"),
        (('"game_revision": 1', '"game_revision": 0'), "revision 0 of Pig"),
        (('"game": "Pig"', '"game": "os:abort"'), "damaged"),
        (('"version": 1', '"version": 2'), "upgrade"),
        (('"matches"', '"mattresses"'), "damaged"),
    ]:
        (tmp_path / "results.json").write_text(plan.replace(*change))
        with pytest.raises(BadInput, match=message):
            meeplegym.load_results(tmp_path).rerun(0, 0)


def all_steps(dataset):
    parts = list(dataset.steps())
    steps = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    order = np.lexsort((steps["step"], steps["episode_index"]))
    return {name: values[order] for name, values in steps.items()}


@pytest.mark.parametrize(
    ("game", "settings"),
    [("CreatureBank", {"reward": "shaped"}), ("Pig", {"opponent": "greedy", "max_steps": 30}), ("Pig", {})],
)
def test_a_dataset_is_what_the_environment_gives_for_its_actions(game, settings):
    dataset = meeplegym.collect(game, "heuristic", episodes=12, noise=0.2, seed=4, **settings)
    steps, env, episode = all_steps(dataset), gym.make(f"meeplegym/{game}-v0", **settings), -1
    for row in range(len(steps["action"])):
        while episode < steps["episode_index"][row]:
            obs, info = env.reset(seed=4 if episode < 0 else None)
            episode += 1
        assert np.array_equal(obs, steps["obs"][row]) and np.array_equal(info["action_mask"], steps["mask"][row])
        obs, reward, terminated, truncated, info = env.step(steps["action"][row])
        assert (reward, terminated, truncated) == tuple(
            steps[name][row] for name in ("reward", "terminated", "truncated")
        )
        assert np.array_equal(steps["final_obs"][row], obs * (terminated or truncated))
    assert episode == 11 and steps["truncated"].any() == ("max_steps" in settings)
    assert dataset.summary.steps == len(steps["action"])
    assert dataset.mean_return == pytest.approx(steps["reward"].sum() / 12)


def test_in_self_play_each_seat_is_paid_on_its_own_last_decision():
    steps = all_steps(meeplegym.collect("Pig", "heuristic", opponent="self", episodes=30, rules={"goal": 40}))
    for episode in range(30):
        rows = np.flatnonzero(steps["episode_index"] == episode)
        winner = steps["seat"][rows[-1]]
        for seat in set(steps["seat"][rows]):
            own = rows[steps["seat"][rows] == seat]
            assert steps["reward"][own].tolist() == [0] * (len(own) - 1) + [1 if seat == winner else -1]
            assert np.flatnonzero(steps["terminated"][own]).tolist() == [len(own) - 1]


def test_without_noise_a_dataset_holds_the_games_that_evaluate_plays():
    for agent in ("random", steady):
        dataset = meeplegym.collect("Pig", agent, episodes=40, seat=1, split="test", rules=SHORT_PIG, threads=2)
        played = meeplegym.evaluate("Pig", agent, episodes=40, seat=1, rules=SHORT_PIG)
        kept = ("outcome", "return", "decisions")
        assert [[row[one] for one in kept] for row in dataset.rows] == [
            [row[one] for one in kept] for row in played.rows
        ]
        assert any(row.steps == 0 for row in dataset.rows)


def test_noise_takes_its_share_and_keeps_the_agents_own_choice():
    steps = all_steps(meeplegym.collect("Pig", "heuristic", episodes=200, noise=0.25))
    assert steps["explored"].mean() == pytest.approx(0.25, abs=0.02)
    assert (steps["action"] == steps["agent_action"])[~steps["explored"]].all()
    assert (steps["action"] != steps["agent_action"])[steps["explored"]].mean() == pytest.approx(0.5, abs=0.05)


def test_a_dataset_resumes_after_a_kill_between_its_two_files(cli, tmp_path):
    command = ["collect", "Pig", "--noise", 0.1, "--out", tmp_path, "--json"]
    cli(*command, "--episodes", 20).json()
    next(tmp_path.glob("episodes/Pig/*.parquet")).unlink()
    summary = cli(*command, "--episodes", 40, "--resume", "--workers", 2).json()
    resumed, whole = (
        all_steps(meeplegym.load_results(tmp_path)),
        all_steps(meeplegym.collect("Pig", episodes=40, noise=0.1)),
    )
    assert all(np.array_equal(resumed[name], whole[name]) for name in whole)
    assert len(pq.read_table(tmp_path / "steps")) == summary["steps"]
    assert "--out" in cli("collect", "Pig").err
