"""The City of Kings: what placing ahead and Resource skills are worth, and how hard the presets are."""

from collections.abc import Iterator

import numpy as np
from rows import CHALLENGE, STARTER, Estimate, Measure, Row, Table, at_least, gap, ratio, stock_learner, win_rate, worth

from meeplegym.envs.games.city_of_kings.actions import USE
from meeplegym.envs.games.city_of_kings.tables.content import CONTENT, skill_rows
from meeplegym.envs.games.city_of_kings.tables.terms import Character
from meeplegym.evaluation.matches.match import make_match
from meeplegym.evaluation.statistics.intervals import rate_interval

SEARCH, SEARCHED, PLAYED = "mcts:sims=25", 100, 2000


def games_using(skill: int) -> Measure:
    def measure(table: Table) -> Estimate:
        episodes, match = (
            max(2, round(PLAYED / 4 * table.scale)),
            make_match(table.game, "heuristic", split=table.split),
        )
        batch = match.batch(episodes, keep_journals=True)
        match.play(batch, np.arange(episodes))
        used = sum(
            any(seat >= 0 and action == USE + skill for seat, action, _ in batch.journal(slot).moves)
            for slot in range(episodes)
        )
        low, high = rate_interval(used, episodes)
        return Estimate(100 * used / episodes, (100 * low, 100 * high), episodes, "`heuristic`")

    return measure


def difficulty(game: str, challenges: int = SEARCHED) -> Iterator[Row]:
    yield Row(game, "The heuristic wins", (20, 80), win_rate("heuristic", PLAYED))
    yield Row(game, "Search wins more by", at_least(5), gap(SEARCH, "heuristic", SEARCHED))
    yield Row(game, "`starter`: random wins", (1, 40), win_rate("random", PLAYED, rules=STARTER))
    yield stock_learner(game, 100_000)
    yield Row(game, "`challenge`: search wins", (1, 50), win_rate("mcts:sims=100", challenges, rules=CHALLENGE))
    more = gap("mcts:sims=100", "mcts:sims=10", challenges, rules=CHALLENGE)
    yield Row(game, "`challenge`: more search gains", at_least(1), more)


_FULL = ratio(SEARCH, SEARCHED, lambda rows: rows["stats.full_placements"], lambda rows: rows["stats.placements"])
ROWS = [
    Row("Neoba", "Tokens on empty tiles are worth", at_least(15), worth(SEARCH, "empty_tiles", SEARCHED)),
    Row("Neoba", "Tokens from another time of day are worth", at_least(5), worth(SEARCH, "placing_ahead", SEARCHED)),
    Row("Neoba", "Range is worth", at_least(5), worth(SEARCH, "range", SEARCHED)),
    Row("Neoba", "Absorption is worth", at_least(5), worth(SEARCH, "absorption", SEARCHED)),
    Row("Neoba", "Lava Net is worth", at_least(5), worth(SEARCH, "lava_net", SEARCHED)),
    Row("Neoba", "Uses of Deep Learnin's that place all five", at_least(25), _FULL),
    *difficulty("Neoba"),
    Row("Rapuil", "Resource skills are worth", at_least(10), worth(SEARCH, "resource_skills", SEARCHED)),
    Row("Rapuil", "Chelon's Charge slots are worth", at_least(10), worth(SEARCH, "charges", SEARCHED)),
    *(
        Row("Rapuil", f"Games that use `{row.name}`", at_least(5), games_using(number))
        for number, row in skill_rows(CONTENT.built_in, Character.RAPUIL).items()
        if row.resource
    ),
    *difficulty("Rapuil"),
    *difficulty("AncientAllies", 60),
]
