"""NerathBattle's market and theatres, and NerathDelve's heroes and presets."""

import dataclasses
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
    worth,
)

HEROES = ("fighters", "wizards", "rogues", "priests")
BATTLE_SEARCH, BATTLES = "mcts:sims=1000", 900
DELVE_SEARCH, CAMPAIGNS = "mcts:sims=30", 240


def won_of_decided(agent: str, episodes: int, **settings: Any) -> Measure:
    return share(agent, episodes, lambda rows: rows["outcome"] > 0, lambda rows: rows["outcome"] != 0, **settings)


def script(table: Table) -> Estimate:
    agent = f"{Path(__file__).with_name('_nerath_script.py')}:ValueForGold"
    return dataclasses.replace(won_of_decided(agent, 4000)(table), method="a script")


def commonest_army(rows: Columns) -> NDArray[np.bool_]:
    """Armies count as equal if they have as many of each hero and as many other pieces, which can only overstate."""
    armies = np.stack([rows[f"stats.{kind}_bought"] for kind in (*HEROES, "others")], axis=1)
    _, kind, counts = np.unique(armies, axis=0, return_inverse=True, return_counts=True)
    return kind.ravel() == counts.argmax()


def buys(hero: str) -> Measure:
    return share(BATTLE_SEARCH, BATTLES, lambda rows: rows[f"stats.{hero}_bought"] > 0)


def fair(ground: str) -> Measure:
    return won_of_decided("heuristic", 20_000, seat=0, rules={"ground": ground})


BATTLE = [
    ("Search wins, of decided games", at_least(58), won_of_decided(BATTLE_SEARCH, BATTLES)),
    ("Buying by value for gold wins, of decided games", at_most(45), script),
    ("The attacker wins on land, of decided games", (47, 53), fair("land")),
    ("The attacker wins at sea, of decided games", (47, 53), fair("sea")),
    (
        "The land defender's commonest army",
        at_most(10),
        share("heuristic", 20_000, commonest_army, seat=1, rules={"ground": "land"}),
    ),
    *((f"Armies with {hero}", (10, 99), buys(hero)) for hero in HEROES),
    *((f"Choosing {hero} is worth", at_least(0), worth("heuristic", hero, 40_000)) for hero in HEROES),
]
DELVE = [
    ("The heuristic wins", (20, 80), win_rate("heuristic", 10_000)),
    ("Search leads it by", at_least(1), gap(DELVE_SEARCH, "heuristic", CAMPAIGNS)),
    # Few games show the large losses without fighters and rogues.
    *(
        (f"To search, {hero} are worth", at_least(5), worth(DELVE_SEARCH, hero, games))
        for hero, games in zip(HEROES, (30, CAMPAIGNS, 30, CAMPAIGNS), strict=True)
    ),
    *((f"To the heuristic, {hero} are worth", at_least(5), worth("heuristic", hero, 10_000)) for hero in HEROES),
    ("`starter`: random play wins", (1, 40), win_rate("random", 10_000, rules=STARTER)),
    ("`challenge`: search wins", (1, 50), win_rate("mcts:sims=100", 80, rules=CHALLENGE)),
    ("`challenge`: more search gains", at_least(1), gap("mcts:sims=100", "mcts:sims=10", 80, rules=CHALLENGE)),
]
ROWS = [
    *(Row("NerathBattle", *row) for row in BATTLE),
    *(Row("NerathDelve", *row) for row in DELVE),
    stock_learner("NerathDelve", 50_000),
]
