import json
import subprocess
import sys
import threading
import time
from itertools import count

import pytest

import meeplegym
from meeplegym.evaluation.replays.files import read_replay
from tests.agents.endpoint import KEY, Endpoint, first_move, legal_names

AGENT, RULES = "llm:model=tiny:1b", {"goal": 12}
COMMAND = ["eval", "Pig", "--set", "goal=12", "--seat", "0", "--json"]


@pytest.fixture
def endpoint(monkeypatch):
    with Endpoint() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", KEY)
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        yield server
        server.shutdown()


def play(agent=AGENT, episodes=1, **settings):
    return meeplegym.evaluate("Pig", agent, episodes=episodes, **{"rules": RULES, "seat": 0, "threads": 1} | settings)


def results(result):
    return [(row.outcome, row.decisions) for row in result.rows]


def expected(episodes):
    return results(play(lambda view: view.legal[0], episodes))


def test_32_games_are_played_at_once_and_recorded_with_their_transcripts(endpoint, cli, tmp_path):
    meeting, calls = threading.Barrier(32), count()

    def answer(request):
        if next(calls) < 32:
            meeting.wait(60)
        return "</script><b>" + first_move(request)

    endpoint.answer = answer
    result = play(episodes=40, threads=32, out=tmp_path / "out", record=tmp_path / "games")
    assert results(result) == expected(40) and not meeting.broken
    (usage,), made = result.usage, len(endpoint.requests)
    assert (usage.totals.calls, usage.per_game.tokens, usage.unreadable_rate) == (made, 110 * made / usage.games, 0)
    assert usage.games == sum(row.decisions > 0 for row in result.rows)
    notes, replay = result.transcript(0, 5), read_replay(tmp_path / "games/episode-000005.json")
    assert len(notes) == result.rows[5].decisions and all("Legal actions" in one.text.prompt for one in notes)
    assert [(one.move, one.entries["reply"]) for one in replay.notes] == [(one.move, one.text.reply) for one in notes]
    assert all(replay.moves[one.move - 1][0] == 0 for one in notes)
    assert cli("replay", tmp_path / "games/episode-000005.json", "--out", tmp_path / "game.html").status == 0
    page = (tmp_path / "game.html").read_text()
    assert page.count("Thinking.") == len(notes) and "<b>" not in page
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and KEY.encode() in path.read_bytes()]


def test_the_rules_come_first_and_the_options_shape_the_request(endpoint, tmp_path):
    (tmp_path / "prompt.txt").write_text("Be {bold}.\r\n{view}\r\n", encoding="utf-8-sig")
    play(f"{AGENT},temperature=0.5,max_tokens=77,history=2,template={tmp_path}/prompt.txt", rules={"goal": 60})
    rules = meeplegym.load_game("Pig", goal=60).rules_text()
    assert [len(one["messages"]) for one in endpoint.requests[:5]] == [2, 4, 6, 6, 6]
    for request in endpoint.requests:
        assert (request["model"], request["temperature"], request["max_completion_tokens"]) == ("tiny:1b", 0.5, 77)
        assert request["messages"][0]["content"].startswith(rules)
        assert request["messages"][-1]["content"].startswith("Be {bold}.\n")


def test_an_endpoint_that_overruns_the_reply_limit_is_given_it_by_its_older_name(endpoint):
    play(f"{AGENT},max_tokens=9", rules={"goal": 60})  # the mock's replies count 10 tokens
    limits = [{name: one[name] for name in one if name.startswith("max_")} for one in endpoint.requests[:3]]
    assert limits == [{"max_completion_tokens": 9}, {"max_tokens": 9}, {"max_tokens": 9}]


def test_a_decision_with_one_legal_move_costs_no_call(endpoint):
    choices = []
    meeplegym.evaluate(
        "LoreBattle", lambda view: choices.append(len(view.legal)) or view.legal[0], episodes=1, max_steps=60
    )
    meeplegym.evaluate("LoreBattle", AGENT, episodes=1, max_steps=60)
    assert 1 in choices and [len(legal_names(one)) for one in endpoint.requests] == [one for one in choices if one > 1]


@pytest.mark.parametrize(
    ("reply", "reason"), [("roll or hold", "not exactly one"), (None, "empty"), (("Action: roll", "length"), "cut off")]
)
def test_a_bad_reply_is_asked_for_again_with_the_reason(endpoint, reply, reason):
    endpoint.answer = lambda request: first_move(request) if reason in request["messages"][-1]["content"] else reply
    result = play(episodes=3)
    assert results(result) == expected(3) and result.usage[0].unreadable_rate == 0.5
    endpoint.answer, before = lambda request: reply, len(endpoint.requests)
    (row,) = play(f"{AGENT},reasks=3").rows
    assert (row.ending, row.outcome, len(endpoint.requests) - before) == ("forfeit", -1, 4)


def test_rate_limits_server_errors_and_time_outs_are_tried_again(endpoint):
    troubles = [(429, "slow down"), (500, "oops"), "stall", (503, "busy")]

    def answer(request):
        trouble = troubles.pop() if troubles else None
        time.sleep(4 * (trouble == "stall"))
        return trouble or first_move(request)

    endpoint.answer = answer
    result = play(f"{AGENT},timeout=2", 3)
    assert results(result) == expected(3) and not troubles and result.usage[0].unreadable_rate == 0


def test_an_overlong_conversation_loses_its_start(endpoint):
    too_long = 400, "This model's maximum context length is 4096 tokens"
    endpoint.answer = lambda request: too_long if len(request["messages"]) > 4 else first_move(request)
    assert results(play(f"{AGENT},history=50", 5)) == expected(5)
    assert max(len(one["messages"]) for one in endpoint.requests) == 6
    endpoint.answer = lambda request: too_long
    with pytest.raises(ValueError, match="too long for tiny:1b"):
        play()


def test_a_wrong_key_or_model_stops_the_run_at_once(endpoint, cli, monkeypatch):
    endpoint.answer = lambda request: (404, "no such model")
    done = cli(*COMMAND, "--agent", AGENT, "--threads", 1)
    assert (done.status, len(endpoint.requests)) == (2, 1) and "the model's name" in done.err
    monkeypatch.setenv("OPENAI_API_KEY", "another-made-up-key")
    done = cli(*COMMAND, "--agent", AGENT, "--threads", 1)
    assert (done.status, len(endpoint.requests)) == (2, 2) and "OPENAI_API_KEY" in done.err
    assert "another-made-up-key" not in done.err
    done = cli(*COMMAND, "--agent", f"{AGENT},api_key={KEY}")
    assert done.status == 2 and KEY not in done.err


@pytest.mark.parametrize("outage", ["errors", "a dead server"])
def test_an_outage_is_no_loss_and_the_run_says_how_to_resume(endpoint, cli, monkeypatch, tmp_path, outage):
    command = [*COMMAND, "--agent", f"{AGENT},retries=0", "--episodes", 30, "--threads", 2, "--out", tmp_path]
    endpoint.answer = lambda request: first_move(request) if len(endpoint.requests) < 30 else (500, "down")
    with monkeypatch.context() as patch:
        if outage == "a dead server":
            with Endpoint() as dead:
                dead.shutdown()
            patch.setenv("OPENAI_BASE_URL", dead.url)
        done = cli(*command)
    assert (done.status, done.out) == (3, "") and "incomplete" in done.err and "--resume" in done.err
    partial = meeplegym.load_results(tmp_path)
    assert (partial.errors, partial.finished) == (0, False) and partial.episodes < 30 and len(endpoint.requests) < 40
    endpoint.answer = first_move
    assert cli(*command, "--resume").json()["finished"] and results(meeplegym.load_results(tmp_path)) == expected(30)


def test_a_token_budget_stops_a_run_that_then_resumes_with_no_call_made_twice(endpoint, cli, tmp_path):
    command = [*COMMAND, "--agent", AGENT, "--episodes", 20, "--threads", 1, "--out", tmp_path, "--resume"]
    longest = max(decisions for _, decisions in expected(20))
    for _ in range(2):
        done = cli(*command, "--token-budget", 1100)
        assert done.status == 3 and "token budget" in done.err and 10 <= len(endpoint.requests) < 10 + longest
    summary = cli(*command).json()
    assert len(endpoint.requests) == summary["usage"][0]["totals"]["calls"] == sum(one for _, one in expected(20))


def test_a_killed_run_resumes_without_paying_again_for_a_finished_episode(endpoint, cli, tmp_path):
    command = [*COMMAND, "--agent", AGENT, "--episodes", "40", "--threads", "2", "--out", str(tmp_path)]
    endpoint.answer = lambda request: time.sleep(0.1) or first_move(request)
    with subprocess.Popen([sys.executable, "-m", "meeplegym", *command]) as run:
        while run.poll() is None and not list(tmp_path.glob("episodes/*/*.parquet")):
            time.sleep(0.05)
        run.kill()
    time.sleep(0.3)  # for a request that was already sent
    finished = {row.episode_index for row in meeplegym.load_results(tmp_path).rows}
    endpoint.answer, endpoint.requests = first_move, []
    assert cli(*command, "--resume").json()["episodes"] == 40 > len(finished) > 0
    assert len(endpoint.requests) == sum(one for at, (_, one) in enumerate(expected(40)) if at not in finished)


def test_stored_results_never_call_the_endpoint(endpoint):
    result = play()
    with pytest.raises(ValueError, match="pass the agent"):
        result.rerun(0, 0)


def test_any_agent_can_note_text_and_counts_and_report_an_outage(tmp_path):
    def thinker(view):
        view.note(plan="roll on", nodes=7)
        if view.data.turn_total == 11 and not (tmp_path / "up").exists():
            raise meeplegym.Unavailable("the cluster is down")
        return view.legal[0]

    with pytest.raises(RuntimeError, match="incomplete, because the cluster is down"):
        play(thinker, 40, out=tmp_path / "out")
    (tmp_path / "up").touch()
    result = play(thinker, 40, out=tmp_path / "out", resume=True)
    assert result.usage[0].totals == {"nodes": 7 * sum(row.decisions for row in result.rows)}
    assert json.dumps(result.transcript()[0].text) == '{"plan": "roll on"}'


@pytest.mark.filterwarnings("ignore:an agent failed in")
def test_a_failed_attempt_counts_in_the_total_but_as_no_extra_game(tmp_path):
    def counter(view):
        view.note(tokens=10)
        assert view.data.turn_total != 6 or (tmp_path / "mended").exists()
        return view.legal[0]

    assert play(counter, 30, out=tmp_path / "out").errors
    (tmp_path / "mended").touch()
    (resumed,), (clean,) = play(counter, 30, out=tmp_path / "out", resume=True).usage, play(counter, 30).usage
    assert (resumed.games, resumed.per_game) == (clean.games, clean.per_game)
    assert resumed.totals.tokens > clean.totals.tokens
