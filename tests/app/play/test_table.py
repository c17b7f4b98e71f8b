import io
import json
import re
import shutil

import gymnasium as gym
import pytest

from meeplegym.agents.learned.agent import shipped_file
from meeplegym.envs.io.errors import BadInput
from meeplegym.evaluation.replays.files import read_replay
from meeplegym.play import advice
from tests.app.play.tables import new_table, settled
from tests.support import ROOT

HIGH_CARD = f"{ROOT}/examples/own_game.py:HighCard"


def test_a_seed_gives_the_environments_game():
    env, table = gym.make("meeplegym/CreatureBank-v0").unwrapped, settled(new_table("CreatureBank", seed=5))
    env.reset(seed=5)
    while not table.over:
        assert table.view().text == env.view().text
        move = table.legal()[0]
        env.step(move)
        table.act(move.id)
        settled(table)
    assert table.view().data == env.view().data


def test_undo_takes_back_the_opponents_reply_and_is_no_reroll():
    table = settled(new_table("Pig", seed=4))
    before = table.view().text

    def hold():
        table.act("hold")
        return settled(table).log()

    first = hold()
    table.undo()
    assert table.view().text == before and not table.can_undo
    assert hold() == first and any("Seat 1 rolls" in line for line in first)


def test_opponents_take_the_other_seats_in_order():
    table = new_table(HIGH_CARD, {"players": 4}, seat=1, opponents=["random", "greedy"])
    assert table.names == ["random", "human", "greedy", "greedy"]


def test_people_who_share_a_screen_each_see_their_own_card():
    table = new_table(HIGH_CARD, opponents=["human"])
    cards = table.model.loaded.record(table.playback.steps[-1].state).cards
    assert (table.log(), table.legal(), table.can_hint) == ([], [], False)
    with pytest.raises(BadInput, match="has not taken the screen"):
        table.act("keep")
    table.uncover()
    assert table.log() == [f"You are dealt {cards[0]}."] and cards[0] != cards[1]
    table.act("keep")
    assert (table.log(), table.status()) == (["Seat 0 keeps."], "Pass the screen to seat 1.")
    table.uncover()
    assert table.log() == [f"You are dealt {cards[1]}.", "Seat 0 keeps."]
    table.undo()
    assert table.covered and table.viewer == 0


def test_the_terminal_is_cleared_between_people_who_have_secrets(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("\nkeep\n\nquit\n"))
    screens = cli("play", HIGH_CARD, "--terminal", "--opponent", "human", "--seed", 0).out.split("\x1b[2J")[1:]
    table = new_table(HIGH_CARD)
    cards = table.model.loaded.record(table.playback.steps[-1].state).cards
    for seat, screen in zip(range(2), screens, strict=True):
        covered, shown = screen.split(f"Pass the screen to seat {seat}.")
        assert "dealt" not in covered and re.findall(r"dealt (\d+)", shown) == [str(cards[seat])]


def test_the_terminal_gives_each_moves_cost_and_effect(cli, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO(""))
    done = cli("play", "HeroCaptains", "--terminal", "--seed", 0)
    text_view = settled(new_table("HeroCaptains")).view().text.partition("Legal actions:\n")[2].splitlines()
    assert any(" | " in line for line in text_view)
    assert all(f"{number:4}. {line.strip()}\n" in done.out for number, line in enumerate(text_view, 1))


def test_the_table_says_how_its_rules_stand_to_a_policys_training(cli, tmp_path):
    shipped = shipped_file("CreatureBank")
    policy = shutil.copy(shipped, tmp_path / "easy.safetensors")
    described = json.loads(shipped.with_suffix(".json").read_text())
    described["rules"]["difficulty"], described["training"]["config"]["vary"] = "easy", {}
    policy.with_suffix(".json").write_text(json.dumps(described))
    taken = cli("play", "CreatureBank", "--terminal", "--agent", policy, "--set", "bank=crypt").out
    assert f"Played with difficulty=easy, as in the training of {policy}.\nPlayed with bank=crypt.\n" in taken
    away = cli("play", "CreatureBank", "--terminal", "--agent", policy, "--set", "difficulty=normal").out
    assert f"{policy} plays away from its training, which had difficulty=easy" in away and "Played with" not in away


def test_a_hint_changes_nothing_that_follows(brief_advice):
    asked, plain = (new_table("ConnectFour", opponents=["random"]) for _ in range(2))
    for column in (0, 1, 2):
        advice.hint(asked.view(), asked.adviser("random"))
        for table in (asked, plain):
            table.act(column)
            settled(table)
    assert asked.log() == plain.log()


def test_a_python_agent_hints_with_its_choice_alone(tmp_path):
    (tmp_path / "edge.py").write_text("def agent(view):\n    return 'drop 6'\n")
    table = new_table("ConnectFour")
    assert advice.hint(table.view(), table.adviser(f"{tmp_path}/edge.py:agent")).moves == [
        {"id": 6, "name": "drop 6", "detail": table.legal()[6].arguments.get("detail", "")}
    ]


def test_nobody_moves_out_of_turn():
    with pytest.raises(BadInput, match="not your move"):
        new_table("ConnectFour", seat=1).act(0)


def test_the_terminal_plays_by_menu(cli, monkeypatch, tmp_path, brief_advice):
    saved = tmp_path / "my game.json"
    typed = ["9", "dorp 0", "", "hint heuristic", "7", "undo", "1", "Drop 1", "1", "2", "1", "2", "1", "1"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join([*typed, f"save {saved}", f"save {saved}"])))
    done = cli("play", "ConnectFour", "--terminal", "--opponent", "human")
    assert done.status == 0
    for words in (
        "a number from 1 to 7",
        "Did you mean 'drop 0'",
        "The chance to win if",
        "Seat 0 (human) wins.",
        "game is over",
    ):
        assert words in done.out
    assert re.search(r"4\. drop 3: \d+% \(\d+ to \d+\)", done.out)
    assert "nothing is overwritten" in done.out
    assert [action for _, action, _ in read_replay(saved).moves] == [0, 1, 0, 1, 0, 1, 0]


def test_the_terminal_shows_two_agents_game(cli):
    done = cli("play", "Pig", "--terminal", "--agent", "greedy", "--set", "goal=20", "--seed", 1)
    assert done.status == 0 and "rolls" in done.out and "wins." in done.out
