"""Replies as models write them. Each is read as the move that its writer meant, or refused; none is misread."""

from types import SimpleNamespace

import numpy as np
import pytest

import meeplegym
from meeplegym.envs.kit import Action
from meeplegym.envs.runtime.registry import BUILT_IN

NAMES = [
    "deploy r1c1",
    "deploy r1c12",
    "deploy r2c0",
    "attack D1",
    "attack D1 from r2c2",
    "defend",
    "shift +1",
    "shift -1",
]
VIEW = SimpleNamespace(
    legal=[Action(id, name.split()[0], name, detail="costs 1 or 2") for id, name in enumerate(NAMES)]
)
# Each chooses {a}, and may mention {b}.
CHOOSING = [
    "{a}", "{A}", "{a}.", "  {a}\n", "**{a}**", "*{a}*", "__{a}__", "`{a}`", '"{a}"', "'{a}'",
    "\u201c{a}\u201d", "[{a}]",
    "- {a}", "> {a}", "## {a}", "1. {a}", "```\n{a}\n```", "```text\n{a}\n```", "{a}!", "{a}\r\n",
    "Action: {a}", "ACTION: {A}", "action:{a}", "**Action:** {a}", "**Action: {a}**", "Action: `{a}`.", 'Move: "{a}"',
    "My move: {a}", "Answer: {a}", "Final answer: {a}", "Final Answer - {a}",
    "The final answer is {a}.", "Action = {a}",
    "Action\uff1a{a}", "Action:\n{a}", "### Action\n\n{a}", "Action:\n```\n{a}\n```", "Action: I choose {a}",
    "Action: {a} (it keeps my options open)", "Action: {a} \u2014 the safest", "Action: {a}, because it is not risky",
    "<answer>{a}</answer>", "<action>\n{a}\n</action>", "\\boxed{{{a}}}", "So $\\boxed{{\\text{{{a}}}}}$",
    '{{"action": "{a}"}}', '```json\n{{\n  "reasoning": "{b} is too slow",\n  "move": "{a}"\n}}\n```',
    "{{'action': '{a}', 'why': 'tempo'}}",
    "<think>\nMaybe {b}. Action: {b}\n</think>\n{a}", "{b} looks good...</think>\n\nAction: {a}",
    "The enemy is close, so care is needed.\n\nAction: {a}", "I considered {b}, but it is too risky.\nAction: {a}",
    "Options:\n- {b}: weak\n- {a}: strong\n\nFinal answer: **{a}**", "Let me think. Action: {a}",
    "Action: {b}\nCorrected action: {a}", "Action: {b}\nCorrection: {a}",
    "Action: {b}\nWait, that loses a unit.\nAction: {a}", "Action: {b}\nHmm.\nFinal answer: {a}",
    "Action: {a}\n\nThis is stronger than {b}.", "Action: {a}\nAction: {a}", "Action: <its name>\nAction: {a}",
    "I choose {a}.", "I'll {a}.", "I will play **{a}**.", "Let's {a}!", "I\u2019ll go with \u201c{a}\u201d.",
    "{b} is too risky, so I choose {a}.", "I won't {b}. I will {a} instead.", "The best move is {a}.",
    "After weighing it up, this is what I do:\n\n{a}", "Not {b}, since it wastes a turn.\n\n**{a}**",
    "{a}\n\nIt keeps my units safe.", "I choose {b}. Actually, I choose {a}.",
]  # fmt: skip
REFUSED = [
    "", "   \n", "...", "I resign.", "3", "pass the salt", "{a} or {b}", "{a}, {b}", "{a}\n{b}", "1. {a}\n2. {b}",
    "Action: {a} or {b}", "Action: {a}\nAction: {b}", "Action: {a}, then {b}", "Action: {a}; {b}",
    "Action: {a} and {b}",
    "Action: not {a}", "Action: {a}?", "Action: ~~{a}~~", "Action: {a} is a mistake", "Action: {a} (maybe)", "Action:",
    "Action: fly away\nAlthough {a} is fine.", "Action: {a}\nWait, no.", "Action: {a}\nActually, {b} is better.",
    "Action: {a}\nI will {b}.", "Action: {a} to the far side", "Action: {a}7x", "Action: {a}\nFinal answer: fly away",
    "Action: {a}\nSorry, I meant {b}.", "Action: {a}\nMake that {b}.", "Action: {a}\nBetter yet: {b}",
    "I won't {a}.", "Do not {a}.", "{a} would lose.", "Should I {a}?", "I could {a}.", "If it misses, I will {a}.",
    "Next turn, I will {a}.", "I will {a} later.", "I will {a}. I will {b}.", "The opponent will {a}.",
    "The move to avoid:\n{a}", "{a}\nThat would be bad.", "{a}\nOr perhaps {b}.", "<think>I choose {a}.",
    "<think>Action: {a}</think>", "Both {a} and {b} look fine.", "Last turn I played {a}.", "{a} - too risky",
]  # fmt: skip


def written(style, chosen, other):
    return style.format(a=chosen.name, A=chosen.name.upper(), b=other.name)


def read(reply, view):
    try:
        return meeplegym.read_move(reply, view)
    except ValueError:
        return None


PAIRS = [(one, other) for one in VIEW.legal for other in VIEW.legal if one is not other]


@pytest.mark.parametrize("style", CHOOSING)
def test_a_reply_that_chooses_is_read(style):
    assert [read(written(style, *pair), VIEW) for pair in PAIRS] == [chosen for chosen, _ in PAIRS]


@pytest.mark.parametrize("style", REFUSED)
def test_a_reply_that_does_not_choose_one_legal_move_is_refused(style):
    assert {read(written(style, *pair), VIEW) for pair in PAIRS} == {None}


@pytest.mark.parametrize(
    "reply", ["attack D1 from r9c9", "deploy r1c", "deploy r1c13", "shift 1", "deploy", "attack D1.5"]
)
def test_an_illegal_move_is_not_taken_for_a_legal_one_that_it_resembles(reply):
    for style in ("{}", "Action: {}", "I choose {}."):
        assert read(style.format(reply), VIEW) is None


def test_a_whole_line_of_the_list_of_actions_is_read():
    assert read("Action: defend | costs 1 or 2", VIEW).name == read("defend | costs 1 or 2", VIEW).name == "defend"


@pytest.mark.parametrize("name", BUILT_IN)
def test_no_games_names_are_misread(name):
    game, rng = meeplegym.load_game(name), np.random.default_rng(0)
    state = game.initial(rng)
    for _ in range(150):
        state = game.initial(rng) if game.player(state) == game.OVER else state
        view = game.view(state)
        chosen, other = (view.legal[at] for at in np.resize(rng.permutation(len(view.legal)), 2))
        line = next(one for one in view.text.splitlines()[::-1] if one.partition(" | ")[0].strip() == chosen.name)
        assert read(f"Let me see.\nAction: **{chosen.name.upper()}**.", view) == read(f"Action:{line}", view) == chosen
        if other is not chosen:
            assert read(written(rng.choice(CHOOSING), chosen, other), view) in (chosen, None)
        state = game.advance(game.step(state, chosen.id, rng), rng)
