"""CreatureBank's presets, and whether running away can win or stall NavalCombat."""

import dataclasses
import math
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rows import (
    CHALLENGE,
    STARTER,
    Columns,
    Estimate,
    Measure,
    Row,
    Table,
    at_least,
    at_most,
    gap,
    share,
    stock_learner,
    win_rate,
)

import meeplegym
from meeplegym.envs.games.homm3.combat import state as board
from meeplegym.envs.games.homm3.combat.parameters import EARLIER_STALL_RULES
from meeplegym.envs.games.homm3.combat.rules.units import held_by
from meeplegym.envs.games.homm3.combat.state import ATTACKER, DEFENDER, Board
from meeplegym.envs.games.homm3.naval.game import NavalCombat
from meeplegym.envs.games.homm3.naval.state import State
from meeplegym.envs.games.homm3.naval.tables import Tables
from meeplegym.envs.kit import Data, rule

MISMATCH = {"attacker": "pack:behemoths", "defender": "few:goblins"}
STALLER_STEPS = 600_000


def _steps_from(enemies: list[Data], gaps: list[str]) -> dict[tuple[int, int], int]:
    """How far the nearest enemy has to walk to each space."""
    places = {
        (row, column) for row in range(board.ROWS) for column in range(board.COLUMNS) if f"r{row}c{column}" not in gaps
    }
    steps: dict[tuple[int, int], int] = {}
    edge = {(enemy.row, enemy.column) for enemy in enemies}
    for count in range(board.SPACES):
        steps |= dict.fromkeys(edge, count)
        edge = {place for place in places - steps.keys() for other in edge if math.dist(place, other) == 1}
    return steps


class Runner:
    """Fights as the heuristic does until it has one unit left, which keeps as far from the enemy as it can."""

    def __init__(self, rules: dict[str, Any]) -> None:
        self.fighter = meeplegym.make_agent("heuristic", meeplegym.load_game("NavalCombat", **rules))

    def act(self, view: Any) -> Any:
        fight = view.data
        enemies = [unit for unit in fight.enemies if unit.space]
        if len(fight.allies) > 1 or not enemies or fight.decision not in ("deploy", "act", "moved"):
            return self.fighter.act(view)
        steps, me = _steps_from(enemies, fight.gaps), fight.allies[0]
        ways = {one.name: steps[one.row, one.column] for one in view.legal if one.kind in ("deploy", "move")}
        ways |= {"pass": steps[me.row, me.column]} if me.space else {}
        return max(ways, key=ways.__getitem__)


@rule
def _stall_payoff(state: State, tables: Tables, seat: int, reward: int) -> float:
    """The lesser pay for a grapple leads a learner towards the stall, which is rare."""
    combat = state.combat
    stalled = held_by(combat, ATTACKER) != 0 and held_by(combat, DEFENDER) != 0
    return 1.0 if stalled else 0.3 * (combat.board == Board.GRAPPLED)


class PaidToStall(NavalCombat):
    compiled = dataclasses.replace(NavalCombat.compiled, payoff=_stall_payoff)
    rewards = {"stall": "1 for a fight that a stall decides, whoever wins it."}

    @classmethod
    def name(cls) -> str:
        return NavalCombat.name()

    def worst_payoff(self, reward: str) -> float:
        return 0.0


def stalled(rows: Columns) -> NDArray[np.bool_]:
    return rows["stats.stalls"] > 0


def grappled(rows: Columns) -> NDArray[np.bool_]:
    return rows["stats.grapples"] > 0


def by_runner(episodes: int, counted: Any, rules: dict[str, Any], **settings: Any) -> Measure:
    def measure(table: Table) -> Estimate:
        runner: Any = Runner(rules)
        found = share(runner, episodes, counted, rules=rules, **settings)(dataclasses.replace(table, workers=1))
        return dataclasses.replace(found, method="a scripted runner")

    return measure


_trained: dict[int, tuple[tempfile.TemporaryDirectory[str], str]] = {}


def _staller(steps: int) -> str:
    if steps not in _trained:
        folder = tempfile.TemporaryDirectory()
        run = meeplegym.train(
            PaidToStall,
            out=Path(folder.name) / "run",
            steps=steps,
            rules=meeplegym.load_game("NavalCombat").rules.model_dump(mode="json"),
            init="ppo",
            reward="stall",
            learning={"learning_rate": 0.001, "gamma": 1.0, "gae_lambda": 0.95, "entropy": 0.01},
            opponents={"agents": {"heuristic": 1}, "self_play": 0},
            validation={"times": 1, "episodes": 50},
            threads=1,
            progress=False,
        )
        _trained[steps] = folder, str(run.folder)
    return _trained[steps][1]


def by_staller(episodes: int, counted: Any) -> Measure:
    def measure(table: Table) -> Estimate:
        steps = round(STALLER_STEPS * table.scale)
        found = share(_staller(steps), episodes, counted)(table)
        return dataclasses.replace(found, method=f"`ppo`, trained {steps:,} more steps to stall")

    return measure


def won(rows: Columns) -> NDArray[np.bool_]:
    return rows["outcome"] > 0


ROWS = [
    Row("CreatureBank", "`starter`: random play wins", (1, 40), win_rate("random", 4000, rules=STARTER)),
    stock_learner("CreatureBank", 50_000),
    Row("CreatureBank", "`standard`: the heuristic wins", (20, 80), win_rate("heuristic", 4000)),
    Row("CreatureBank", "`challenge`: search wins", (1, 50), win_rate("mcts:sims=100", 300, rules=CHALLENGE)),
    Row(
        "CreatureBank",
        "`challenge`: more search gains",
        at_least(1),
        gap("mcts:sims=300", "mcts:sims=100", 300, rules=CHALLENGE),
    ),
    Row("NavalCombat", "The attacker wins in self-play", (35, 65), win_rate("heuristic", 4000, seat=0)),
    Row("NavalCombat", "Search wins against the heuristic", at_least(50), win_rate("mcts:sims=50", 200)),
    Row("NavalCombat", "Stalls decide, in self-play", at_most(2), share("heuristic", 4000, stalled)),
    Row("NavalCombat", "Stalls decide, with search", at_most(2), share("mcts:sims=50", 200, stalled)),
    Row("NavalCombat", "Stalls decide, when a last unit runs", at_most(2), by_runner(200, stalled, {})),
    Row("NavalCombat", "Stalls decide, with a trained staller", at_most(2), by_staller(2000, stalled)),
    Row("NavalCombat", "The trained staller holds out until the gap closes", (None, None), by_staller(2000, grappled)),
    Row("NavalCombat", "Goblins outrun Behemoths", at_most(0), by_runner(100, won, MISMATCH, seat=1)),
    Row(
        "NavalCombat",
        "They do with `grapple=false` and `stall_winner=defender`",
        (None, None),
        by_runner(100, won, MISMATCH | EARLIER_STALL_RULES, seat=1),
    ),
]
