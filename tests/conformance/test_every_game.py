"""What every registered game owes. `cases/<game>.toml` lists other rules to try, and `<game>.txt` is its playthrough.

After a deliberate change of rules, raise the game's revision and run with MEEPLEGYM_REWRITE_GOLDEN=1.
"""

import hashlib
import os
import tomllib
from pathlib import Path

import numpy as np
import pytest

import meeplegym
from meeplegym.conformance import CHECKS
from meeplegym.conformance.trial import moves_of
from meeplegym.envs.io.errors import snake_case
from meeplegym.envs.runtime.registry import BUILT_IN
from meeplegym.evaluation.matches.match import make_match

CASES = Path(__file__).parent / "cases"
WORTH_LEARNING = [name for name, module in BUILT_IN.items() if not module.startswith("classic.")]
MOST_GOLDEN_LINES = 300


def variants():
    for name in BUILT_IN:
        path = CASES / f"{snake_case(name)}.toml"
        for index, rules in enumerate(tomllib.loads(path.read_text())["rules"] if path.exists() else []):
            yield pytest.param(name, rules, id=f"{name}-{index}")


@pytest.mark.parametrize("name", BUILT_IN)
def test_default_rules_conform(name):
    assert (CASES / f"{snake_case(name)}.toml").exists(), "list the non-default rules to check"
    meeplegym.check_game(name, episodes=4)


@pytest.mark.parametrize(("name", "rules"), list(variants()))
def test_other_rules_conform(name, rules):
    default, changed = meeplegym.load_game(name), meeplegym.load_game(name, **rules)
    assert changed.rules != default.rules
    assert (changed.num_actions, changed.observation_layout) == (default.num_actions, default.observation_layout)
    # The adapters see no rule but the number of players.
    skipped = {"determinism", "interfaces"} if changed.num_players == default.num_players else {"determinism"}
    meeplegym.check_game(name, rules, episodes=2, seed=1, checks=[check for check in CHECKS if check not in skipped])


def playthrough(name):
    game = meeplegym.load_game(name)
    heuristic = meeplegym.make_agent("heuristic", game)
    lines = [f"{name}, revision {game.revision}; heuristic, revision {heuristic.revision}", ""]
    digest, story = hashlib.sha256(), []
    for state, action, after in moves_of(game, "heuristic", seed=0, episode=0):
        if action is not None:
            view = game.view(state)
            lines += [] if story else [view.text, ""]
            story.append(f"seat {view.seat}: {next(one.name for one in view.legal if one.id == action)}")
            digest.update(view.obs.tobytes() + view.mask.tobytes())
        final = after
    lines += [*story[:MOST_GOLDEN_LINES], "", f"After {len(story)} decisions:", game.view(final, 0).text, ""]
    lines += [f"returns: {game.returns(final).tolist()}", f"observations and masks: {digest.hexdigest()[:16]}", ""]
    return "\n".join(line.rstrip() for line in "\n".join(lines).split("\n"))


@pytest.mark.parametrize("name", BUILT_IN)
def test_golden_playthrough(name):
    path = CASES / f"{snake_case(name)}.txt"
    if os.environ.get("MEEPLEGYM_REWRITE_GOLDEN"):
        path.write_text(playthrough(name), encoding="utf-8")
    assert playthrough(name) == path.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", WORTH_LEARNING)
def test_set_ups_vary(name):
    game = meeplegym.load_game(name)
    match = make_match(game, "heuristic", "heuristic", split="validation", max_steps=12)
    batch = match.batch(20)
    match.play(batch, np.arange(20))
    assert len({state.tobytes() for state in batch.states}) > 10


@pytest.mark.parametrize("name", WORTH_LEARNING)
def test_the_heuristic_beats_random_in_a_fair_game_that_ends(name):
    game, episodes = meeplegym.load_game(name), 600
    random, heuristic = (
        meeplegym.evaluate(game, agent, agent if game.cooperative else "heuristic", episodes, split="validation")
        for agent in ("random", "heuristic")
    )
    assert random.mean_return_ci[1] < heuristic.mean_return_ci[0]
    assert max(random.truncated, heuristic.truncated) < 0.05 * episodes
    if game.cooperative:
        assert 0.2 <= heuristic.win_rate <= 0.8
    else:
        winners = [row.seat if row.outcome > 0 else 1 - row.seat for row in heuristic.rows if row.outcome]
        assert game.num_players == 2 and np.bincount(winners).max() <= 1.3 * len(winners) / 2
