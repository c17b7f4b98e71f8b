"""The rules text and the prompts are enough to play from, in every game but the two classics.

A new word in a prompt fails here. If it is a term of the game, explain it in the rules text. If it means only what it
means in everyday English, add it to `plain_words.txt`.
"""

import re
from collections import Counter
from functools import cache
from pathlib import Path

import pytest

import meeplegym
from meeplegym.envs.games.battlelore.state import Effect
from meeplegym.envs.games.homm3.combat import text as combat_text
from meeplegym.envs.runtime.registry import BUILT_IN

GAMES = [(name, {}) for name, module in BUILT_IN.items() if not module.startswith("classic.")]
GAMES += [("NavalCombat", {"hero": "catherine,mutare"}), ("TentacleSwampland", {"combat": "play"})]
CASES = pytest.mark.parametrize("case", range(len(GAMES)), ids=["-".join([name, *rules]) for name, rules in GAMES])
DECISIONS = 400
# A unit's name comes with its figures, and a hero's or a bank's with what it is.
NAMES = re.compile(r"\b(?:Few|Pack|Neutral|[AD]\d)(?: [A-Z][a-z]+)+|[A-Z][\w ]+(?= of \w+, on )|^[\w ]+(?=, normal\.)")


@cache
def played(case):
    """The game, and the views of its seeded games between players who mostly follow the heuristic."""
    name, rules = GAMES[case]
    game, views = meeplegym.load_game(name, **rules), []
    heuristic = meeplegym.make_agent("heuristic", game)

    def reader(view):
        views.append(view)
        return view.legal[view.rng.integers(len(view.legal))] if view.rng.random() < 0.1 else heuristic.act(view)

    for seed in range(DECISIONS):
        if len(views) < DECISIONS:
            meeplegym.evaluate(game, reader, episodes=1, seed=seed, split="validation")
    return game, views


def stem(word):
    return re.sub(r"(.)\1$", r"\1", re.sub(r"(?<=...)(ie[sd]|e[sd]?|ing|y?s|y)$", "", word))


def words_in(text):
    return set(re.findall(r"[a-z]{3,}", text.lower()))


def unexplained(game, views):
    plain = (Path(__file__).parent / "plain_words.txt").read_text(encoding="utf-8")
    known = set(map(stem, words_in(game.rules_text() + " " + plain)))
    lines = {line for view in views for line in view.text.split("\n")}
    words = words_in("\n".join(NAMES.sub("", line) for line in lines))
    return sorted(word for word in words if stem(word) not in known)


@CASES
def test_every_word_of_a_prompt_is_in_the_rules_or_plain_english(case):
    assert unexplained(*played(case)) == []


def leaves(value, path=()):
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(item, (*path, key))
    elif value is not None:
        yield path, value


def changed(value, path):
    """A copy in which one leaf is different."""
    if not path:
        return not value if isinstance(value, bool) else value + ("?" if isinstance(value, str) else 1)
    copy = type(value)(value)
    copy[path[0]] = changed(value[path[0]], path[1:])
    return copy


def untold(game, views, monkeypatch):
    """The names in `view.data` whose values never matter to the text."""
    rules, seen, told, tries = game.loaded.game, set(), set(), Counter()
    moments, shown = [(view, view.text, view.data) for view in views], []
    monkeypatch.setattr(type(rules), "data", lambda *_: shown[0])
    for view, text, data in moments:
        prompt = text.split("\n\nLegal")[0].rsplit("\n", 1)[-1][:6]
        for path, value in leaves(data):
            name = next(key for key in reversed(path) if isinstance(key, str))
            seen.add(name)
            if name not in told and tries[name, value, prompt] < 2:
                tries[name, value, prompt] += 1
                shown[:] = [changed(data, path)]
                try:
                    differs = rules.text(None, view.seat) not in text
                except (KeyError, IndexError, ValueError, StopIteration):  # the text looked the value up
                    differs = True
                told |= {name} if differs else set()
    return seen - told


# What `view.data` holds twice, or holds although it has no bearing on a decision.
SAID_OTHERWISE = {
    "homm3": {
        "in the name of a space, a unit or an action": "row column tile card army building unit id standing",
        "in the prompt or the stakes": "die power tower_hp stacked_units",
        "shown while it is in force": "fire_shield attack_bonus rooted damage_this_round defender_next_at quiet_rounds",
        "in the rules, or without effect on this map": "face edge flood_rounds turn",
    },
    "nerath": {
        "in the name of a troop": "piece level wounds row",
        "in the prompt": "decision dungeon rolls",
        "in the rules": "full_dice",
    },
    "battlelore": {
        "in the name of a hex": "row column",
        "in the rules": "branch weight move march range draw_price",
        "in the words of the card": " ".join(["moment", "reaction", *(effect.name.lower() for effect in Effect)]),
    },
    "mage_knight": {
        "in the name of a hex or a warrior": "q r figure",
        "shown as gold": "value",
        "shown while it is night": "night_turns",
    },
    "city_of_kings": {
        "in the name or the letter of a tile": "row column terrain",
        "in the prompt or the objectives": "decision mover objective",
        "shown while Neoba can place": "places",
    },
}


@CASES
def test_all_of_the_data_is_in_the_text(case, monkeypatch):
    game, views = played(case)
    excused = " ".join(SAID_OTHERWISE[BUILT_IN[game.name].split(".")[0]].values()).split()
    assert untold(game, views[::4], monkeypatch) - set(excused) == set()


def test_the_checks_notice_an_unexplained_word_and_a_figure_that_is_left_out(monkeypatch):
    game, views = played(GAMES.index(("NavalCombat", {})))
    rules, kind = game.rules_text(), type(game.loaded.game)
    monkeypatch.setattr(kind, "rules_text", lambda _: re.sub("initiative", "", rules))
    assert unexplained(game, views) == ["initiative"]
    monkeypatch.setattr(combat_text, "_figures", lambda unit, hp: f"attack {unit.attack}, HP {hp}")
    assert "defense" in untold(game, [game.view(game.initial(0))], monkeypatch)
