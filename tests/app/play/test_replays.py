import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

import meeplegym
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime.registry import BUILT_IN
from meeplegym.evaluation.replays.files import Replay, play_back, read_replay
from tests.support import ROOT, position

HIGH_CARD = f"{ROOT}/examples/own_game.py:HighCard"
ROLL, HOLD = 0, 1
# Seat 0 rolls 6 and holds. Seat 1 rolls 3, then 1. Seat 0 rolls 4, and has the 10 that win. A draw is a die less one.
PIG = {
    "format": "meeplegym.replay",
    "version": 1,
    "game": "Pig",
    "revision": 1,
    "rules": {"goal": 10},
    "agents": ["Ann", "Bo"],
    "seat": 0,
    "moves": [[0, ROLL, [5]], [0, HOLD, []], [1, ROLL, [2]], [1, ROLL, [0]], [0, ROLL, [3]]],
    "ending": "rules",
    "outcomes": [1, -1],
    "final": {"scores": [10, 0], "mover": 1},
}


@pytest.fixture
def replay(cli, tmp_path):
    def run(document, *flags):
        (tmp_path / "replay.json").write_text(json.dumps(document))
        return cli("replay", tmp_path / "replay.json", *flags)

    return run


def test_the_log_has_every_move_and_die(replay):
    assert [" ".join(line.split()) for line in replay(PIG).out.splitlines()] == [
        *("Pig, revision 1, goal=10", "seat 0: Ann, seat 1: Bo", ""),
        *("1. seat 0: roll (forced)", "Seat 0 rolls 6.", "2. seat 0: hold", "Seat 0 holds 6."),
        *("3. seat 1: roll (forced)", "Seat 1 rolls 3.", "4. seat 1: roll", "Seat 1 rolls 1."),
        *(
            "5. seat 0: roll (forced)",
            "Seat 0 rolls 4.",
            "Seat 0 holds 4.",
            "",
            "Seat 0 (Ann) wins. Seat 1 (Bo) loses.",
        ),
    ]


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_game_is_recorded_and_played_back(name, tmp_path):
    result = meeplegym.evaluate(name, "heuristic", episodes=2, split="validation", workers=1, record=tmp_path)
    for row in result.rows:
        replay = read_replay(tmp_path / row.replay)
        playback = play_back(replay)
        assert (replay.seat, replay.outcomes[row.seat], replay.ending) == (row.seat, row.outcome, row.ending)
    assert len(list(playback.log(range(1, playback.last + 1)))) > row.decisions
    moments = playback.moments(row.seat)
    pictures = [playback.picture(number, row.seat) for number in moments[:: len(moments) // 40 + 1]]
    assert len({(picture.width, picture.height) for picture in pictures}) == 1


def test_recording_changes_no_result_and_can_keep_only_the_losses(cli, tmp_path):
    command = ["eval", "Pig", "--agent", "greedy", "--episodes", 30, "--set", "goal=20", "--json"]
    assert cli(*command, "--record", tmp_path, "--losses-only").json() == cli(*command).json()
    rows = meeplegym.evaluate("Pig", "greedy", episodes=30, rules={"goal": 20}).rows
    lost = [f"episode-{row.episode_index:06}.json" for row in rows if row.outcome < 0]
    assert sorted(path.name for path in tmp_path.iterdir()) == lost and 0 < len(lost) < 30
    assert "not empty" in cli(*command, "--record", tmp_path).err
    assert "folder to record" in cli(*command, "--losses-only").err


@pytest.mark.parametrize(
    ("agent", "options", "verdict"),
    [
        (lambda view: "jump", {}, "forfeits the game. Seat 0 (<lambda>) loses."),
        ("random", {"max_steps": 2}, "cap on decisions"),
        ("heuristic", {"position": position("ConnectFour", {"rows": ["ooo....", "xxx...."]})}, "(heuristic) wins"),
    ],
)
def test_forfeits_caps_and_positions_are_replayed(cli, tmp_path, agent, options, verdict):
    meeplegym.evaluate("ConnectFour", agent, episodes=1, record=tmp_path, **options)
    done = cli("replay", tmp_path / "episode-000000.json")
    assert done.status == 0 and verdict in done.out


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"moves": [[0, HOLD, []]]}, "at move 1: action 1 is not legal"),
        ({"moves": [[0, ROLL, [0]], [0, ROLL, [1]]]}, "at move 2: seat 1 is to move, not seat 0"),
        ({"moves": [[0, ROLL, [6]]]}, "at move 1: the rules cannot make the draws [6]"),
        ({"moves": [[0, ROLL, []]]}, "at move 1: the rules cannot make the draws []"),
        ({"moves": [[0, ROLL, [1, 1]]]}, "at move 1: the rules cannot make the draws [1, 1]"),
        ({"rules": {"goal": 11}, "revision": 7}, "at move 5: the game does not end as recorded. It is of revision 7"),
        ({"rules": {"goal": 6}}, "at move 2: the game is already over"),
        ({"final": {"scores": [10, 3], "mover": 1}}, "at move 5"),
        ({"outcomes": [-1, 1]}, "at move 5"),
        ({"moves": [[0, "roll", [1]]]}, "damaged: move 1"),
        ({"moves": [[0, None, [1]]]}, "move 1 needs both"),
        ({"agents": ["Ann"]}, "an entry for each seat"),
        ({"version": 2}, "upgrade"),
        ({"format": "meeplegym.position"}, "not a meeplegym replay"),
        ({"movse": []}, "Did you mean 'moves'"),
        ({"rules": {"goal": -1}}, "goal"),
    ],
)
def test_a_bad_replay_names_the_cause(replay, change, cause):
    done = replay(PIG | change)
    assert done.status == 2 and cause in done.err


def test_the_move_is_found_at_which_two_games_first_part(replay, tmp_path):
    meeplegym.evaluate("ConnectFour", *[lambda view: view.legal[0]] * 2, episodes=1, record=tmp_path / "games")
    document = json.loads((tmp_path / "games/episode-000000.json").read_text())
    document["moves"][5][1] = 6  # legal, and so is every later move
    done = replay(document)
    assert done.status == 2 and "at move 6: it leads to another position" in done.err
    assert "5. seat 0" in done.out and "6. seat 1" not in done.out
    assert replay(document, "--to", 5, "--out", tmp_path / "start.html").status == 0


def test_a_position_that_is_spelled_another_way_still_matches(replay):
    assert replay(PIG | {"final": {"Mover": 1, "scores": [10, 0], "turn_total": 0}}).status == 0


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.lists(st.integers(0, 2**31 - 1), max_size=2))))
def test_any_moves_at_all_are_refused_by_number(moves):
    with pytest.raises(BadInput, match=r"at move \d"):
        play_back(Replay(**PIG | {"moves": moves, "final": {"scores": [10, 11]}}))


def test_a_replay_never_runs_code(replay, tmp_path):
    (tmp_path / "trap.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert "--game" in replay(PIG | {"game": f"{tmp_path}/trap.py:Pig"}).err
    assert not (tmp_path / "ran").exists()


def test_a_seats_log_and_viewer_keep_the_other_hand_secret(cli, tmp_path):
    meeplegym.evaluate(HIGH_CARD, *[lambda view: "keep"] * 2, episodes=1, record=tmp_path)
    command = ["replay", tmp_path / "episode-000000.json", "--game", HIGH_CARD]
    assert [cli(*command, *flags).out.count("You are dealt") for flags in ([], ["--seat", 1])] == [2, 1]
    cli(*command, "--out", tmp_path / "game.html")
    frames = json.loads((tmp_path / "game.html").read_text().split('json">')[1].split("</script>")[0])["frames"]
    assert sum(frame["log"].count("You are dealt") for frame in frames) == 1


def test_a_gif_has_a_frame_for_each_moment_and_overwrites_nothing(replay, tmp_path):
    assert replay(PIG, "--out", tmp_path / "pig.gif", "--fps", 2).status == 0
    with Image.open(tmp_path / "pig.gif") as gif:
        assert (gif.n_frames, gif.info["duration"]) == (6, 500)
        gif.seek(5)
        last = play_back(Replay(**PIG)).view(5, 0).picture.rgb()
        assert np.abs(np.array(gif.convert("RGB"), int) - last).mean() < 3
    assert "nothing is overwritten" in replay(PIG, "--out", tmp_path / "pig.gif").err
    assert ".gif or .html" in replay(PIG, "--out", tmp_path / "pig.mp4").err


def test_the_position_before_a_move_can_be_taken_out(replay):
    assert replay(PIG, "--position-before", 4).json()["state"] == {"scores": [6], "turn_total": 3, "mover": 1}
