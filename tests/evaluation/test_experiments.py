import math
from collections import Counter

import numpy as np
import pytest

import meeplegym
from tests.evaluation.players import SHORT_PIG, Slow, duel, same_results, spec, steady, untimed
from tests.support import ROOT

HIGH_CARD = f"{ROOT}/examples/own_game.py:HighCard"


def by_name(entries):
    return {one.name: one for one in entries}


def test_a_tournament_plays_each_set_up_from_each_seat_and_counts_its_rows():
    results = meeplegym.tournament("Pig", ["random", "greedy", "heuristic"], episodes=150, rules=SHORT_PIG)
    game, rows = results.games[0], results.rows
    assert Counter((row.agent, row["opponent1.agent"]) for row in rows) == {
        (one, other): 150 for one in by_name(game.agents) for other in by_name(game.agents) if one != other
    }
    met = [row for row in rows if {row.agent, row["opponent1.agent"]} == {"random", "heuristic"}]
    wins = sum((row.outcome > 0) == (row.agent == "heuristic") for row in met)
    assert game.win_matrix.heuristic.random.win_rate == pytest.approx(wins / 300)
    assert game.agents[-1].name == "random" and game.agents[-1].elo_ci[1] < game.agents[-2].elo_ci[0]
    assert sum(one.elo for one in game.agents) == pytest.approx(0, abs=1e-6)


def test_two_agents_ratings_follow_from_their_score():
    best, other = meeplegym.tournament("Pig", ["heuristic", "random"], episodes=200, rules=SHORT_PIG).games[0].agents
    wins = best.win_rate * 400
    assert best.elo - other.elo == pytest.approx(400 * math.log10((wins + 0.5) / (400 - wins + 0.5)), abs=0.01)


def keeper(view):
    return "keep"


@pytest.mark.parametrize(("players", "agents", "line_ups"), [(3, 3, 6), (4, 2, 14)])
def test_with_more_seats_each_agent_sits_where_its_row_says(players, agents, line_ups):
    entrants = dict(list({"shy": lambda view: "no such move", "greedy": "greedy", "keeper": keeper}.items())[:agents])
    rules = {"players": players}
    results = meeplegym.tournament(HIGH_CARD, entrants, episodes=10, rules=rules, illegal="fallback", threads=1)
    assert len(results.matches) == line_ups
    for row in results.rows:
        for start in ["", *(f"opponent{place}." for place in range(1, players))]:
            assert row[f"{start}illegal_actions"] == (row[f"{start}agent"] == "shy")


def test_a_four_seat_tournament_ranks_the_better_agent_first():
    game = meeplegym.tournament(HIGH_CARD, ["random", "greedy"], episodes=300, rules={"players": 4}).games[0]
    assert game.agents[0].name == "greedy" and game.agents[0].elo_ci[0] > 0


def test_a_solo_tournament_agrees_with_evaluate():
    results = meeplegym.tournament("CreatureBank", ["random", "heuristic"], episodes=100, seed=3)
    alone, standing = meeplegym.evaluate("CreatureBank", "heuristic", episodes=100, seed=3), results.games[0].agents[0]
    assert standing.name == "heuristic" and "elo" not in standing
    assert standing.win_rate_ci == pytest.approx(alone.win_rate_ci)
    assert standing.mean_return_ci == pytest.approx(alone.mean_return_ci)
    assert standing.stats.units_lost.ci == pytest.approx(alone.stats.units_lost.ci)


def test_time_is_charged_to_the_agent_that_spent_it():
    agents = by_name(duel(Slow(0.01), episodes=2, threads=1).games[0].agents)
    assert agents["mine"].seconds_per_decision >= 0.01
    assert 0 < agents["rival"].seconds_per_decision < agents["mine"].seconds_per_decision


def test_across_games_and_runs_the_interquartile_mean_pools_each_runs_score():
    games = [{"game": "Pig", "rules": {"goal": goal}} for goal in (10, 20)]
    results = meeplegym.tournament(games, ["mixed=random", "mixed=greedy", "heuristic"], episodes=100)
    scores = {}
    for row in results.rows:
        match = results.matches[row.match]
        for agent, outcome in zip(match.agents, (row.outcome, row["opponent1.outcome"]), strict=True):
            if agent.name == "mixed":
                scores.setdefault((row.event, agent.spec), []).append((outcome + 1) / 2)
    middle = sorted(np.mean(one) for one in scores.values())[1:3]
    mixed = by_name(results.overall)["mixed"]
    assert (mixed.scores, mixed.iqm) == (4, pytest.approx(np.mean(middle)))
    assert mixed.iqm_ci[0] < mixed.iqm < mixed.iqm_ci[1]


def test_results_do_not_depend_on_workers_threads_or_blocks(monkeypatch):
    reference = duel(spec("steady"), episodes=80, threads=1)
    same_results(duel(spec("steady"), episodes=80, workers=2), reference)
    same_results(duel(lambda view: steady(view), episodes=80, threads=5), reference)
    monkeypatch.setattr("meeplegym.evaluation.storage.store.BLOCK_ROWS", 1)
    same_results(duel(steady, episodes=80, threads=1), reference)


def test_a_comparison_is_the_paired_difference_of_two_evaluations():
    result = meeplegym.compare("Pig", "heuristic", "random", opponent="greedy", episodes=300, rules=SHORT_PIG)
    ours, theirs = (meeplegym.evaluate("Pig", one, "greedy", 300, rules=SHORT_PIG) for one in ("heuristic", "random"))
    assert result.difference.mean_return == pytest.approx(ours.mean_return - theirs.mean_return)
    assert result.difference.win_rate == pytest.approx(ours.win_rate - theirs.win_rate)
    assert (result.verdict, result.stopped_early, result.passed) == ("better", False, None)


def test_a_sequential_test_stops_at_the_same_place_on_any_workers_and_on_resume(tmp_path):
    settings = {"sequential": True, "episodes": 50_000, "rules": SHORT_PIG}
    one = meeplegym.compare("Pig", "random", workers=1, out=tmp_path, **settings)
    assert one.verdict == "worse" and one.stopped_early and one.difference.pairs < 1000
    first = untimed(one.summary)
    same_results(meeplegym.compare("Pig", "random", workers=3, **settings), one)
    assert untimed(meeplegym.compare("Pig", "random", out=tmp_path, resume=True, **settings).summary) == first


@pytest.mark.parametrize(
    ("agent", "flags", "verdict", "status"),
    [
        ("random", [], "worse", 0),
        ("random", ["--require", "not-worse"], "worse", 1),
        ("heuristic", ["--require", "better"], "undecided", 1),
        ("heuristic", ["--require", "not-worse"], "undecided", 0),
        ("heuristic", ["--require", "as-good", "--margin", 0.1], "equivalent", 0),
        ("heuristic", ["--require", "better", "--baseline", "random"], "better", 0),
    ],
)
def test_the_exit_status_gates_on_the_verdict(cli, agent, flags, verdict, status):
    done = cli("compare", "Pig", "--agent", agent, "--sequential", "--episodes", 400, *flags)
    assert (done.status, verdict in done.out) == (status, True)


def test_a_sweep_compares_each_cell_with_its_own_baseline(cli):
    axes = ["--vary", "bank=crypt,pyramid", "--vary", "board=naval", "--baseline", "board=regular"]
    summary = cli("sweep", "CreatureBank", *axes, "--episodes", 100, "--json").json()
    cells = {tuple(cell["settings"].values()): cell for cell in summary["cells"]}
    for bank in ("crypt", "pyramid"):
        rates = [
            meeplegym.evaluate("CreatureBank", "heuristic", episodes=100, rules={"bank": bank, "board": board}).win_rate
            for board in ("naval", "regular")
        ]
        assert cells[bank, "regular"]["difference"] is None
        assert cells[bank, "naval"]["win_rate"] == rates[0]
        assert cells[bank, "naval"]["difference"]["win_rate"] == pytest.approx(rates[0] - rates[1])


def test_a_config_varies_agent_options_and_flags_override_it(cli, tmp_path):
    text = 'Game = "pig"\r\nepisodes = 5\r\nagent = "mcts:playout=random"\r\n[rules]\r\ngoal = 9\r\n[grid]\r\n'
    (tmp_path / "my sweep.toml").write_text(text + "agent.sims = [2, 8]\r\n", encoding="utf-8-sig", newline="")
    cli("sweep", tmp_path / "my sweep.toml", "--episodes", 20, "--out", tmp_path / "out", "--json").json()
    results = meeplegym.load_results(tmp_path / "out")
    assert [one.agents[0].spec for one in results.matches] == [f"mcts:playout=random,sims={n}" for n in (2, 8)]
    assert (results.episodes, results.rules) == (40, {"goal": 9})


def test_a_sweep_trains_over_seeds_and_resumes(cli, tmp_path):
    config = 'game = "Pig"\nsteps = 64\nenvs = 4\n[rules]\ngoal = 8\n[network]\nhidden = [8]\n[learning]\nbatch = 32\n'
    (tmp_path / "pig.toml").write_text(config + "[validation]\ntimes = 1\nepisodes = 8\n")
    out = tmp_path / "out"
    command = ["sweep", tmp_path / "pig.toml", "--train", "--episodes", 50, "--workers", 1, "--out", out, "--json"]
    summary = cli(*command, "--vary", "seed=1,2", "--report", out / "report.html").json()
    for cell in summary["cells"]:
        alone = meeplegym.evaluate("Pig", out / cell["run"], episodes=50, rules={"goal": 8})
        assert cell["win_rate"] == alone.win_rate and [point["steps"] for point in cell["curve"]] == [0, 64]
    assert summary["across_seeds"][0]["iqm"] == pytest.approx(np.mean([one["win_rate"] for one in summary["cells"]]))
    assert "Learning curves" in (out / "report.html").read_text()
    assert cli(*command, "--vary", "seed=1,2", "--resume").json() == summary
    assert "seed=2, not 3" in cli(*command, "--vary", "seed=1,3", "--resume").err
    pooled = meeplegym.tournament("Pig", [f"ppo={out}/runs/*", "random"], episodes=5, rules={"goal": 8})
    assert by_name(pooled.overall)["ppo"].scores == 2
    assert "Learning curves" in meeplegym.report(out / "runs/000", tmp_path / "run.html").read_text()


def test_a_cell_that_diverges_sinks_neither_the_sweep_nor_its_resume(cli, tmp_path):
    config = 'game = "Pig"\nsteps = 8192\nrules = {goal = 30}\n'
    config += f'network = {{kind = "flat", hidden = {[128] * 8}}}\n'
    # Muon's steps are too well bounded to overflow within two updates, and Adam's are not.
    config += "learning = {max_grad_norm = 1e30, value_weight = 1e6, epochs = 4, muon = 0, share = 1}\n"
    config += "validation = {times = 1, episodes = 8}\n"
    (tmp_path / "deep.toml").write_text(config)
    command = ["sweep", tmp_path / "deep.toml", "--train", "--vary", "learning.learning_rate=0.001,1", "--workers", 1]
    command += ["--episodes", 8, "--out", tmp_path / "out"]
    summary = cli(*command, "--json").json()
    assert ["diverged" in cell for cell in summary["cells"]] == [False, True]
    assert "Cells that diverged" in cli(*command, "--resume").out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("tournament Pig --agent random", "needs two agents"),
        ("tournament Pig --agent random --agent random", "two agents are called 'random'"),
        ("tournament Pig ConnectFour --set gaol=5", "Did you mean 'goal'"),
        ("tournament Pig Pig", "two games are called"),
        ("tournament Pig --agent random --agent ppo=nowhere/*", "no run folder or policy file matches"),
        ("tournament Pig --episodes 0", "episodes"),
        ("tournament Pig --reward loot", "unknown reward"),
        ("tournament Pig --backend rey", "Did you mean 'ray'"),
        ("tournament Pig --address 127.0.0.1:1", "add --backend ray"),
        ("tournament Pig --threads 4 --workers 2", "leave out --workers"),
        ("tournament missing.toml", "cannot read missing.toml"),
        ("compare Pig", "'agent' is missing"),
        ("compare Pig --agent random --seat 2", "a seat of Pig"),
        ("compare Pig --agent random --require as-good", "--margin"),
        ("compare CreatureBank --agent random --sequential --reward loot", "wins and losses"),
        ("sweep Pig", "'grid' is missing"),
        ("sweep Pig --vary goal", "name=value,value"),
        ("sweep Pig --vary gaol=5,6", "Did you mean 'goal'"),
        ("sweep Pig --vary goal=5,1", "in the cell goal=1"),
        ("sweep Pig --vary goal=5,5.0", "each once"),
        ("sweep Pig --vary goal=5 --baseline seat=1", "unknown axis in the baseline"),
        ("sweep Pig --vary agent.speed=1,2", "unknown heuristic option"),
        ("sweep Pig --train --vary learning.rate=1,2", "Did you mean 'learning_rate'"),
        ("collect Pig --noise 2", "noise"),
    ],
)
def test_bad_input_is_named_before_anything_is_written(cli, tmp_path, command, message):
    done = cli(*command.split(), "--out", tmp_path / "out")
    assert (done.status, done.out) == (2, "")
    assert message in done.err
    assert not (tmp_path / "out").exists()


SHIPPED = [*(ROOT / "configs/studies").glob("*.toml"), *(ROOT / "configs/tournaments").glob("*.toml")]


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: path.stem)
def test_shipped_configs_run_by_name(cli, path):
    done = cli("sweep" if path.parent.name == "studies" else "tournament", path.stem, "--episodes", 1, "--json").json()
    assert done["episodes"] > 1 and done["errors"] == 0 and done["title"]
