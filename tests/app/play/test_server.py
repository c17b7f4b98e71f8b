import json
import os
import signal
import subprocess
import sys
import urllib.request

import pytest

from meeplegym.agents.language_model import LanguageModel
from meeplegym.envs.runtime.registry import BUILT_IN, load_model
from meeplegym.play.room import Room
from meeplegym.play.server import listen
from tests.app.play.tables import new_table, serving
from tests.support import ROOT, position

HIGH_CARD = f"{ROOT}/examples/own_game.py:HighCard"
SECRETIVE = [name for name in BUILT_IN if load_model(name).loaded.game.keeps_secrets]


@pytest.fixture(scope="module")
def served():
    start = load_model("ConnectFour").from_json(position("ConnectFour", {"rows": ["......o", "......x"] * 3}))
    with serving(new_table("ConnectFour", position=start)) as served:
        yield served


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("act", {"version": 0, "action": 6}, 400, "action 6 is illegal. Legal: 0 (drop 0)"),
        ("act", {"version": 0, "action": 7}, 400, "from 0 to 6"),
        ("act", {"version": 0, "action": "dorp 1"}, 400, "Did you mean 'drop 1'"),
        *(("act", {"version": 0, "action": odd}, 400, "whole number") for odd in (None, False, 0.0, [0])),
        ("act", {"version": 0}, 400, "'action' is missing"),
        ("act", {"version": 0, "action": 0, "dice": 6}, 400, "unknown field 'dice'"),
        ("act", {"version": 7, "action": 0}, 409, "moved on"),
        ("act", b"{", 400, "not valid JSON"),
        ("act", b"\xff\xfe", 400, "not valid JSON"),
        ("act", b"[]", 400, "JSON object"),
        pytest.param("act", b" " * 70_000, 413, "at most", id="too-long"),
        ("advance", {"version": 0}, 400, "it is your move"),
        ("undo", {"version": 0}, 400, "no move to undo"),
        ("hint", {"version": 0, "agent": "gredy"}, 400, "Did you mean 'greedy'"),
        ("hint", {"version": 0, "agent": "x" * 5000}, 400, "agent"),
        ("hint", {"version": 0, "agent": "greedy:depth=9"}, 400, "depth"),
        ("hint", {"version": 0, "agent": f"{ROOT}/examples/own_agent.py:agent"}, 400, "cannot load Python code"),
        ("hint", {"version": 0, "agent": "llm"}, 400, "paid service"),
        ("review", {"version": 0, "seat": 0}, 400, "end of the game"),
        ("look", {"version": 0, "move": 1}, 400, "end of the game"),
        ("new", {"game": "Pig", "agent": "LLM:model=any"}, 400, "paid service"),
        ("new", {"game": "Pog"}, 400, "Did you mean 'Pig'"),
        ("new", {"game": HIGH_CARD}, 400, "unknown game"),
        ("new", {"game": "Pig", "rules": {"goal": "1"}}, 400, "goal"),
        ("new", {"game": "Pig", "seat": 2}, 400, "from 0 to 1"),
        ("new", {"game": "Pig", "seed": -1}, 400, "seed"),
        ("new", {"game": "Pig", "opponents": ["json:loads"]}, 400, "cannot load Python code"),
        ("new", {"game": "Pig", "opponents": ["random", "random"]}, 400, "2 opponents"),
    ],
)
def test_a_bad_request_names_its_cause_and_changes_nothing(served, path, body, status, cause):
    before = served.state()
    answered, answer = served.request(path, body)
    assert answered == status and cause in answer["error"]
    assert served.state() == before


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "table.example"}, 403),
        ({"Host": "localhost.example"}, 403),
        ({"Origin": "https://table.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Content-Type": "text/plain"}, 415),
    ],
)
def test_other_hosts_and_origins_are_refused(served, headers, status):
    before = served.state()
    assert served.request("act", {"version": 0, "action": 0}, headers)[0] == status
    assert served.request("state", None, headers)[0] == (403 if status == 403 else 200)
    assert served.state() == before


def test_a_tunnel_to_another_local_port_is_served(served):
    assert served.request("state", None, {"Host": "localhost:9000", "Origin": "http://localhost:9000"})[0] == 200


@pytest.mark.parametrize(
    "spec", ["llm", " L-L-M ", "llm:model=any", "edge.py:agent", "edge:agent", "edge.py:agent:a=1"]
)
def test_a_folder_of_the_same_name_lets_no_code_or_paid_agent_in(served, tmp_path, monkeypatch, spec):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "edge.py").write_text("open('ran', 'w').close()\nagent = lambda view: 0\n")
    (tmp_path / spec.strip()).mkdir()
    monkeypatch.setattr(LanguageModel, "__init__", lambda *_: open("ran", "w").close())
    monkeypatch.setattr(LanguageModel, "options_for", lambda *_: open("ran", "w").close())
    for path, body in [
        ("hint", {"version": 0, "agent": spec}),
        ("new", {"game": "Pig", "agent": spec}),
        ("new", {"game": "Pig", "opponents": [spec]}),
    ]:
        assert served.request(path, body)[0] == 400
    assert not (tmp_path / "ran").exists()


def test_an_offered_agent_can_be_asked_and_its_key_is_not_shown(tmp_path):
    (tmp_path / "keyed.py").write_text("def agent(api_key):\n    return lambda view: len(api_key) - 5\n")
    with serving(new_table("ConnectFour"), [f"{tmp_path}/keyed.py:agent:api_key=open-sesame"]) as served:
        state = served.state()
        hint = served.outcome("hint", agent=state["agents"][-1])
    assert [move["id"] for move in hint["result"]["moves"]] == [6] and "sesame" not in json.dumps([state, hint])


def test_a_covered_table_tells_the_page_of_no_hand():
    def told(cards):
        start = new_table(HIGH_CARD).model.from_json(position("HighCard", {"cards": cards, "dealt": 2}))
        with serving(new_table(HIGH_CARD, position=start, opponents=["human"])) as served:
            served.send("uncover")
            return [served.send("act", action="keep"), served.request("rules"), served.request("hint", {"version": 2})]

    assert told([5, 2]) == told([6, 9])


def test_a_double_click_is_one_move():
    with serving(new_table("ConnectFour", opponents=["human"])) as served:
        assert [served.request("act", {"version": 0, "action": 3})[0] for _ in range(2)] == [200, 409]
        assert served.state()["log"] == ["x drops in 3."]


@pytest.mark.parametrize(
    ("reply", "status", "cause"), [("'drop 7'", 400, "chose 'drop 7'"), ("1 / 0", 500, "ZeroDivisionError")]
)
def test_a_faulty_agent_leaves_the_game_as_it_was(tmp_path, reply, status, cause):
    (tmp_path / "faulty.py").write_text(f"def agent(view):\n    return {reply}\n")
    with serving(new_table("ConnectFour", agent=f"{tmp_path}/faulty.py:agent")) as served:
        before = served.state()
        answered, answer = served.request("advance", {"version": 0})
        assert answered == status and cause in answer["error"]
        assert served.state() == before


def test_the_page_is_told_nothing_of_another_hand():
    def told(cards):
        game = new_table(HIGH_CARD).model
        dealt = {"cards": cards, "dealt": 2}
        start = game.from_json({"format": "meeplegym.position", "version": 1, "game": "HighCard", "state": dealt})
        with serving(new_table(HIGH_CARD, position=start)) as served:
            answers = [served.state(), served.request("rules"), served.request("replay")]
            return [
                *answers,
                served.send("act", action="keep"),
                served.request("hint", {"version": 1, "agent": "greedy"}),
            ]

    assert told([5, 2]) == told([5, 9]) != told([6, 2])


def test_a_hint_is_the_same_whatever_the_other_hand(brief_advice):
    """The chances are of a 5 against any card. Against the real one they would be 0 or 1."""
    for other in (2, 9):
        start = new_table(HIGH_CARD).model.from_json(position("HighCard", {"cards": [5, other], "dealt": 2}))
        with serving(new_table(HIGH_CARD, position=start)) as served:
            moves = served.outcome("hint", agent="random")["result"]["moves"]
        assert 0.25 < next(move["chance"] for move in moves if move["name"] == "keep") < 0.6


def test_a_replay_of_a_game_with_secrets_waits_for_its_end():
    with serving(new_table(HIGH_CARD)) as served:
        status, answer = served.request("replay")
        assert status == 400 and "secrets" in answer["error"]
        served.send("act", action="keep")
        assert served.send("advance", burst=True)["over"]
        assert served.request("replay")[1]["ending"] == "rules"
        assert sum("You are dealt" in line for line in served.state()["log"]) == 1


@pytest.mark.parametrize(("game", "rules"), [*((name, {}) for name in SECRETIVE), ("NavalCombat", {"hero": "mutare"})])
def test_every_games_page_is_the_same_whatever_the_secrets(game, rules):
    table = new_table(game, rules, agent="heuristic")
    room, steps, varied = Room(table), table.playback.steps, 0
    for _ in range(40):
        table.advance()
        step = steps[table.shown]
        if table.over or step.next_mover < 0:
            continue
        told, twin = (room.state(), room.rules()), table.model.resample(step.state, table.viewer, 1)
        steps[table.shown] = type(step)(**vars(step) | {"state": twin})
        assert (room.state(), room.rules()) == told
        steps[table.shown], varied = step, varied + (twin != step.state)
    assert varied


def test_the_command_serves_on_loopback_until_it_is_interrupted():
    command = [sys.executable, "-m", "meeplegym", "play", "pig", "--set", "goal=30", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().split()[4]
            assert address.startswith("http://127.0.0.1:")
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(f"{address}api/state") as response:
                assert json.load(response)["rules"] == {"goal": "30"}
        finally:
            process.send_signal(signal.SIGINT if os.name == "posix" else signal.SIGTERM)
        assert "Traceback" not in process.communicate()[1]


def test_a_port_in_use_is_named(cli):
    with listen(0) as taken:
        done = cli("play", "Pig", "--no-browser", "--port", taken.getsockname()[1])
    assert done.status == 2 and "cannot listen on port" in done.err
