"""What each release stored opens whole. A released version's files are never changed to make these pass."""

import csv
import json
import re
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
import pytest

import meeplegym
from meeplegym.envs.runtime.registry import BUILT_IN
from meeplegym.evaluation.replays.files import play_back, read_replay
from meeplegym.training import runs
from meeplegym.training.config import Config, load_config
from meeplegym.training.plan import spelled_out
from tests.formats.readers import rules_of

V1 = Path(__file__).parent / "v1"
RESULTS = ["evaluation", "tournament", "comparison", "sweep", "training_sweep", "dataset", "failures"]
RUNS = ["maskable_ppo", "ppo", "dqn"]


def stored(name):
    text = (V1 / name).read_text("utf-8")
    return tomllib.loads(text) if name.endswith(".toml") else json.loads(text)


def copied(name, tmp_path):
    return Path(shutil.copytree(V1 / name, tmp_path / "moved"))


def assert_kept(was, now, where="the top"):
    """A later release may add keys, but not lose or change one."""
    if isinstance(was, dict):
        for key, value in was.items():
            assert key in now, f"{key} is missing from {where}"
            assert_kept(value, now[key], key)
    elif isinstance(was, list):
        assert len(was) == len(now), where
        for old, new in zip(was, now, strict=True):
            assert_kept(old, new, where)
    else:
        assert now == (pytest.approx(was) if isinstance(was, float) else was), where


def untimed(rows):
    return [{name: value for name, value in row.items() if not name.endswith("seconds")} for row in rows]


def test_no_fixture_names_the_machine_that_wrote_it():
    absolute = re.compile(rb'["\s(](/[a-z]+/|[A-Z]:\\\\)')
    files = [path for path in V1.rglob("*") if path.suffix in (".json", ".jsonl", ".csv", ".toml")]
    assert len(files) > 50
    assert [path for path in files if absolute.search(path.read_bytes())] == []


@pytest.mark.parametrize("name", [path.stem for path in sorted(V1.glob("positions/*"))])
@pytest.mark.parametrize("revision", ["its own", "today's"])
def test_a_position_keeps_its_state_and_its_moves(name, revision):
    document = stored(f"positions/{name}.json")
    game, state = meeplegym.load_position(V1 / f"positions/{name}.json")
    if revision == "today's":
        game = meeplegym.load_game(name, **document["rules"])
        state = game.from_json(V1 / f"positions/{name}.json")
    written = json.loads(game.to_json(state))
    # A scenario's steps have named fields where they had a, b and c. The game's own tests follow each through.
    assert len(document["state"].pop("agenda", ())) == len(written["state"].get("agenda", ()))
    assert_kept({key: document[key] for key in ("game", "rules", "state")}, written)
    assert "; ".join(action.name for action in game.view(state).legal) == document["note"]


def test_every_game_has_a_stored_position():
    assert {path.stem for path in V1.parent.glob("v*/positions/*")} == set(BUILT_IN)


@pytest.mark.parametrize("name", ["from_position", "from_set_up"])
def test_a_replay_plays_to_its_recorded_end(name):
    document = stored(f"replays/{name}/episode-000000.json")
    replay = read_replay(V1 / f"replays/{name}/episode-000000.json")
    assert_kept(document, json.loads(replay.to_json()))
    playback = play_back(replay)
    end = playback.steps[-1].state
    assert playback.last == len(document["moves"])
    assert playback.model.returns(end).tolist() == document["outcomes"]
    assert_kept(document["final"], json.loads(playback.model.to_json(end))["state"])


@pytest.mark.parametrize("name", ["boards", "rows"])
def test_a_policy_gives_each_move_the_odds_that_it_did(name):
    probe = stored(f"policies/{name}.odds.json")
    game = meeplegym.load_game(probe["position"]["game"], **rules_of(probe["position"]))
    agent = meeplegym.make_agent(V1 / f"policies/{name}.safetensors", game)
    odds = {action.name: share for action, share in agent.analyse(game.view(game.from_json(probe["position"])))}
    assert odds == pytest.approx(probe["odds"], abs=1e-5)


@pytest.mark.parametrize("name", ["policies/boards", "policies/rows", *(f"runs/{one}/policy" for one in RUNS)])
def test_a_policy_scores_what_it_did_in_validation(name):
    policy = stored(f"{name}.json")
    measured, config = policy["training"]["validation"], policy["training"]["config"]
    options = {"rules": policy["rules"], "split": "validation", "max_steps": config["max_steps"], "workers": 1}
    result = meeplegym.evaluate(policy["game"], V1 / f"{name}.json", "random", measured["episodes"], 0, **options)
    assert result.mean_return == pytest.approx(measured["mean_return"])


@pytest.mark.parametrize("name", RUNS)
def test_a_run_carries_on_from_its_weights_its_moments_and_its_curve(name, tmp_path):
    folder = copied(f"runs/{name}", tmp_path)
    arrays, progress = runs.read_checkpoint(folder)
    assert any(key.startswith("optimiser/") for key in arrays) and len(progress.pool) == 2
    meeplegym.train(folder, resume=True, progress=False)  # it has all its steps, so it only loads and saves
    assert_kept(stored(f"runs/{name}/run.json"), json.loads((folder / "run.json").read_text()))
    again = runs.read_checkpoint(folder)[0]
    assert all(np.array_equal(values, again[key]) for key, values in arrays.items())

    run = meeplegym.train(folder, resume=True, steps=640, progress=False)
    with (V1 / f"runs/{name}/validation.csv").open() as file:
        curve = [(int(row["steps"]), float(row["win_rate"])) for row in csv.DictReader(file)]
    assert [(point.steps, round(point.win_rate, 4)) for point in run.validations[:-1]] == curve
    assert run.steps == 640


def test_a_training_config_keeps_every_setting():
    config, _ = load_config(V1 / "configs/training.toml")
    assert_kept(stored("configs/training.toml"), config.model_dump(mode="json"))


def test_a_scenario_keeps_every_key():
    scenario = meeplegym.load_game("LoreBattle", scenario=V1 / "configs/scenario.toml").rules.scenario
    assert_kept(stored("configs/scenario.toml"), scenario.model_dump(mode="json"))


def test_a_story_keeps_every_key():
    story = meeplegym.load_game("Neoba", story=V1 / "configs/story.toml").rules.story
    assert_kept(stored("configs/story.toml"), story.model_dump(mode="json"))


@pytest.mark.parametrize("name", [one for one in RESULTS if one != "failures"])
def test_results_keep_their_rows_and_their_figures_follow_from_them(name, tmp_path):
    summary, results = stored(f"results/{name}/summary.json"), meeplegym.load_results(V1 / "results" / name)
    assert_kept(summary, results.summary)
    assert_kept(stored(f"results/{name}/results.json")["matches"], [one.model_dump() for one in results.matches])
    files = results.folder.glob("episodes/*/*.parquet")
    rows = [row for path in files for row in pq.ParquetFile(path).read().to_pylist()]
    assert len(rows) == summary["episodes"]
    assert_kept(sorted(rows, key=lambda row: (row["match"], row["episode_index"])), results.rows)

    (copied(f"results/{name}", tmp_path) / "summary.json").unlink()
    derived = meeplegym.load_results(tmp_path / "moved").summary
    shared = summary.keys() & derived.keys() - {"finished"}
    assert shared & {"win_rate", "games", "cells", "difference"}
    assert_kept({key: summary[key] for key in shared}, derived)


@pytest.mark.parametrize("name", ["evaluation", "tournament", "comparison", "sweep", "training_sweep"])
def test_stored_episodes_can_be_played_again_from_anywhere(name, tmp_path):
    results = meeplegym.load_results(copied(f"results/{name}", tmp_path))
    for row in results.rows[::5]:
        again = results.rerun(row.match, row.episode_index)
        assert (again.seat, again.outcome, again.decisions) == (row.seat, row.outcome, row.decisions)


@pytest.mark.parametrize(
    ("experiment", "config", "name"),
    [
        ("tournament", "tournament", "tournament"),
        ("compare", "comparison", "comparison"),
        ("sweep", "sweep", "sweep"),
        ("sweep", "training_sweep", "training_sweep"),
        ("collect", "collection", "dataset"),
    ],
)
def test_a_config_resumes_its_results_and_plays_what_is_missing_alike(experiment, config, name, tmp_path):
    folder = copied(f"results/{name}", tmp_path)
    next(folder.glob("episodes/Pig/*.parquet")).unlink()
    resumed = getattr(meeplegym, experiment)(V1 / f"configs/{config}.toml", out=folder, resume=True)
    assert_kept(untimed(meeplegym.load_results(V1 / "results" / name).rows), resumed.rows)


def test_a_dataset_keeps_its_decisions():
    results = meeplegym.load_results(V1 / "results/dataset")
    (steps,) = results.steps()
    assert np.bincount(steps["episode_index"]).tolist() == [row.steps for row in results.rows]
    assert steps["reward"][steps["terminated"]].tolist() == [row.outcome for row in results.rows]
    assert steps["obs"].shape == (results.summary.steps, 3) and steps["obs"].any()
    assert steps["mask"][np.arange(len(steps["action"])), steps["action"]].all()
    assert (steps["action"] == steps["agent_action"])[~steps["explored"]].all()


def test_failures_keep_their_causes_and_now_count_as_losses():
    results, before = meeplegym.load_results(V1 / "results/failures"), stored("results/failures/summary.json")
    (path,) = results.folder.glob("episodes/*/*.parquet")
    rows = sorted(pq.read_table(path).to_pylist(), key=lambda row: (row["match"], row["episode_index"]))
    assert_kept(rows, [row for row in results.rows if row.ending != "failure"])
    assert len(results.failures()) == 2 * 6 - len(rows) == before["errors"] > 0
    assert all(one.agent == "flaky" and "the server is busy" in one.error for one in results.failures())
    was, now = (
        next(one for one in each["games"][0]["agents"] if one["name"] == "flaky") for each in (before, results.summary)
    )
    assert (now.games, now.win_rate) == (12, pytest.approx(was["win_rate"] * was["games"] / 12))


def test_one_report_shows_them_all(tmp_path):
    folders = [*(V1 / "results" / name for name in RESULTS), V1 / "runs/dqn"]
    page = meeplegym.report(folders, tmp_path / "all.html").read_text("utf-8")
    for text in ("Café cup", "Pig to 20", "grabber", "Shorter games", "the server is busy", "Learning curves"):
        assert text in page


def test_results_from_before_a_rule_an_option_or_a_setting_existed_resume(tmp_path):
    folder = tmp_path / "old"
    meeplegym.tournament("Pig", ["random", "greedy"], episodes=4, threads=1, out=folder)
    plan = json.loads((folder / "results.json").read_text())
    for match in plan["matches"]:
        del match["rules"]["goal"], match["options"]["gamma"]
    (folder / "results.json").write_text(json.dumps(plan))
    more = meeplegym.tournament("Pig", ["random", "greedy"], episodes=6, threads=1, out=folder, resume=True)
    assert more.episodes == 2 * 6

    folder = copied("results/training_sweep", tmp_path)
    pinned = json.loads((folder / "training.json").read_text())
    for config in pinned["runs"]:
        del config["checkpoint_seconds"]
    (folder / "training.json").write_text(json.dumps(pinned))
    assert meeplegym.sweep(V1 / "configs/training_sweep.toml", out=folder, resume=True, episodes=14).episodes == 2 * 14


def test_a_curriculum_is_stored_as_the_game_spells_it_and_names_no_file():
    stages = [{"until": 0.5, "rules": {"Turn Limit": "12", "SCENARIO": str(V1 / "configs/scenario.toml")}}]
    config = spelled_out(Config(game="lore-battle", curriculum=stages), "LoreBattle")
    (stage,) = config.curriculum
    assert stage.rules.keys() == {"scenario", "turn_limit"}
    assert (stage.rules["turn_limit"], stage.rules["scenario"]["banners"]) == (12, 2)
    assert (config.game, config.rules["turn_limit"], config.rules["scenario"]) == ("LoreBattle", 40, "three_fronts")
