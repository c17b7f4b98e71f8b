import copy

import gymnasium as gym
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import seed_test

import meeplegym


def pig(**settings):
    return gym.make("meeplegym/Pig-v0", observation="text", seat=0, **settings).unwrapped


@pytest.mark.filterwarnings("ignore")
def test_it_passes_gymnasiums_checker():
    check_env(pig(), skip_render_check=True)


def test_replies_play_the_game_that_their_actions_do():
    text, plain = pig(), gym.make("meeplegym/Pig-v0", seat=0).unwrapped
    prompt, over = text.reset(seed=3)[0], False
    plain.reset(seed=3)
    while not over:
        assert prompt.startswith(text.rules_text()) and prompt.endswith(plain.view().text)
        move = "hold" if plain.view().data.turn_total >= 20 else "roll"
        prompt, reward, over, _, info = text.step(f"Let me think.\nAction: **{move.upper()}**.")
        assert (reward, over, False) == (*plain.step(move)[1:3], info["unreadable"])


@pytest.mark.filterwarnings("ignore:an illegal action")
@pytest.mark.parametrize("illegal", ["forfeit", "fallback", "raise"])
def test_an_unreadable_reply_is_asked_for_again_before_the_illegal_rule_applies(illegal):
    env = pig(reasks=2, illegal=illegal, instructions="first")
    env.reset(seed=0)
    position = env.position()
    for reply, reason in (
        ("dance", "'dance' is not exactly one"),
        ("Action: roll\nAction: hold", "more than one move"),
    ):
        prompt, reward, over, _, info = env.step(reply)
        assert reason in prompt and env.rules_text() not in prompt and "Legal actions" in prompt
        assert (reward, over, info["unreadable"], env.position()) == (0, False, True, position)
    assert copy.deepcopy(env).step("roll")[4]["unreadable"] is False
    if illegal == "raise":
        with pytest.raises(ValueError, match="no legal action after 3 replies"):
            env.step("")
    else:
        assert env.step("")[1:3] == ((-1, True) if illegal == "forfeit" else (pytest.approx(-0.1), False))


@pytest.mark.filterwarnings("ignore:an illegal action")
def test_in_pettingzoo_each_seat_gets_its_own_prompt_and_its_own_second_try():
    env = meeplegym.make_aec("ConnectFour", observation="text", reasks=1)
    env.reset(seed=0)
    turns, paid = [], {}
    for agent in env.agent_iter():
        prompt, paid[agent], over, _, info = env.last()
        assert f"in seat {agent[-1]}" in prompt and ("No move was played" in prompt) == (
            info["unreadable"] and not over
        )
        turns += [agent] * (not over)
        env.step(
            None if over else f"I choose {env.view().legal[int(agent[-1])].name}." if info["unreadable"] else "hmm"
        )
    assert turns == (["player_0"] * 2 + ["player_1"] * 2) * 3 + ["player_0"] * 2  # four in the first column
    assert paid == {"player_0": 1, "player_1": -1}
    seed_test(lambda: meeplegym.make_aec("Pig", observation="text"))


def test_a_rule_that_is_set_from_outside_is_played_and_told():
    env = pig()
    env.set_wrapper_attr("goal", 37)
    assert "37" in env.reset(seed=0)[0].partition("\n\n")[0] and env.get_wrapper_attr("goal") == 37
