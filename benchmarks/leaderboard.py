"""The built-in agents on every game: `make leaderboard` plays them all, and rewrites docs/leaderboard.md and its chart.

    python benchmarks/leaderboard.py [--part PART]... [--agent NAME]... [--workers N] [GAME ...]

Search has a budget by the clock, so keep the machine idle. Rows that are not played again are kept from
docs/leaderboard.json, unless their game has a new revision.
"""

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

import meeplegym
from meeplegym.envs.io.files import read_json, write_atomically
from meeplegym.evaluation.matches.games import shipped_positions

sys.path.append(str(Path(__file__).parent.parent / "docs"))
import generate
from leaderboard_tables import BUDGETS, GAMES, HEADLINE_BUDGET, RESULTS, SEARCHES, draw_chart, hardest, timed

PARTS = ("standard", "starter", "challenge", "held_out", "regret", "exploitability")
QUICK = ("random", "greedy", "heuristic", "ppo")
QUICK_EPISODES, REGRET_EPISODES, EXPLOIT_STEPS = 2000, 20, 400_000
# Search costs a thousand times more than the rest, so it plays 200 games, or more where games are short.
SEARCH_EPISODES = {"CreatureBank": 1000, "NavalCombat": 600, "NerathBattle": 1500}
# No shipped network was trained under these.
HELD_OUT: dict[str, dict[str, Any]] = {
    "CreatureBank": {"stack_pool": "attack:4, hp:4"},
    "NavalCombat": {"budget": 120},
    "IslandOfFire": {"difficulty": "normal"},
    "BarbarianBreakout": {"players": 3},
    "TentacleSwampland": {"difficulty": "hard"},
    "NerathDelve": {"dungeons": 3},
    "NerathBattle": {"budget": 40},
    "LoreBattle": {"scenario": "river_crossing"},
    "HeroCaptains": {"terrain": 45},
    **{game: {"maps": "held_out"} for game in ("Neoba", "Rapuil", "AncientAllies")},
}


def entries(game: str, part: str) -> Iterator[str]:
    """The agents that play one part."""
    cooperative = meeplegym.load_game(game).cooperative
    if part == "standard" or (part in ("starter", "challenge") and cooperative):
        yield from QUICK
        budgets = BUDGETS if part == hardest(game) else [HEADLINE_BUDGET] * (part == "standard")
        yield from (timed(search, seconds) for seconds in budgets for search in SEARCHES)
    elif part == "held_out":
        yield from ("heuristic", "ppo")
    elif part == "regret" and game == "CreatureBank":
        yield from (*QUICK, *(f"{search}:sims=100" for search in SEARCHES))
    elif part == "exploitability" and not cooperative:
        yield from ("heuristic", "ppo")


def strength(game: str, part: str, agent: str, workers: int | None) -> dict[str, Any]:
    rules = HELD_OUT[game] if part == "held_out" else {} if part == "standard" else {"preset": part}
    episodes = QUICK_EPISODES if agent in QUICK else SEARCH_EPISODES.get(game, 200)
    opponent = "self" if meeplegym.load_game(game).cooperative else "heuristic"
    results = meeplegym.sweep(
        game, {"agent": [agent]}, rules=rules, opponent=opponent, episodes=episodes, workers=workers
    )
    kept = ("episodes", "win_rate", "win_rate_ci", "mean_return", "mean_return_ci", "seconds_per_decision")
    row = {name: results.cells[0][name] for name in kept} | ({"rules": rules} if part == "held_out" else {})
    if agent not in QUICK:  # for the paired difference between the searches
        row["outcomes"] = "".join("LDW"[outcome + 1] for outcome in results.table()["outcome"].to_pylist())
    return row


def regret(game: str, agent: str) -> dict[str, Any]:
    fights = [
        meeplegym.evaluate(game, agent, episodes=REGRET_EPISODES, position=name, regret=True).table()["regret"]
        for name in shipped_positions(game)
    ]
    # The fights are fixed, so only the episodes within each are sampled.
    variance = np.var(fights, axis=1, ddof=1).sum() / REGRET_EPISODES / len(fights) ** 2
    return {"episodes": np.size(fights), "regret": np.mean(fights), "margin": 1.96 * variance**0.5}


def exploitability(game: str, agent: str, workers: int | None) -> dict[str, Any]:
    results = meeplegym.exploit(game, agent, init="ppo", steps=EXPLOIT_STEPS, episodes=QUICK_EPISODES, workers=workers)
    return {"episodes": QUICK_EPISODES, "steps": EXPLOIT_STEPS, "gain": results.gain, "at_least": results.at_least}


def record(game: str, part: str, agent: str, row: dict[str, Any]) -> None:
    results, revision = read_json(RESULTS), meeplegym.load_game(game).revision
    if results.get(game, {}).get("revision") != revision:
        results[game] = {"revision": revision}
    results[game].setdefault(part, {})[agent] = json.loads(
        json.dumps(row), parse_float=lambda text: float(f"{float(text):.4g}")
    )
    write_atomically(RESULTS, json.dumps(results, indent=1) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", nargs="*", default=GAMES)
    parser.add_argument("--part", action="append", choices=PARTS)
    parser.add_argument("--agent", action="append", choices=[*QUICK, *SEARCHES])
    parser.add_argument("--workers", type=int, help="by default one per core")
    given = parser.parse_args()
    for game, part in ((game, part) for game in given.games for part in given.part or PARTS):
        for agent in (one for one in entries(game, part) if not given.agent or one.partition(":")[0] in given.agent):
            if part == "regret":
                row = regret(game, agent)
            elif part == "exploitability":
                row = exploitability(game, agent, given.workers)
            else:
                row = strength(game, part, agent, given.workers)
            print(game, part, agent, {name: one for name, one in row.items() if name != "outcomes"}, flush=True)
            record(game, part, agent, row)
    draw_chart()
    page = RESULTS.with_suffix(".md")
    write_atomically(page, generate.regenerated(page))


if __name__ == "__main__":
    main()
