"""The figures that `balance` can aim at, each with an interval that allows for games which did not end by the rules."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meeplegym.evaluation.columns import STATS, Columns, prefix, unsettled
from meeplegym.evaluation.figures.holdings import Holders, holders_mean, win_shares
from meeplegym.evaluation.statistics.intervals import rate_interval
from meeplegym.evaluation.statistics.totals import Moments, result_flags
from meeplegym.evaluation.storage.plan import MatchRecord, Measured
from meeplegym.evaluation.storage.store import Store

RATES = ("win_rate", "draw_rate", "loss_rate")
MEANS = ("mean_return", "length")
SEAT, HOLDER = "seat.", "holder."


def is_rate(measure: str) -> bool:
    return measure in RATES or measure.startswith((SEAT, HOLDER))


def _rate(measure: str, columns: Columns, match: MatchRecord, holders: NDArray[np.bool_] | None) -> NDArray[Any]:
    """Each episode's part in a rate, from 0 to 1; NaN if it has no part."""
    if measure in RATES:
        return result_flags(columns["outcome"], columns["ending"] == "cap")[measure.removesuffix("_rate")] * 1.0
    shares = win_shares(columns, match)
    return shares[:, int(measure.removeprefix(SEAT))] if holders is None else holders_mean(shares, holders)


def game_lengths(columns: Columns, match: MatchRecord) -> NDArray[Any]:
    """Every seat's decisions together."""
    return np.asarray(sum(columns[f"{prefix(place)}decisions"] for place in range(len(match.agents))))


def _mean(measure: str, columns: Columns, match: MatchRecord) -> NDArray[Any]:
    if measure == "length":
        return game_lengths(columns, match)
    return columns[measure] if measure.startswith(STATS) else columns["return"]


class _Tally:
    def __init__(self) -> None:
        self.settled, self.all, self.open = Moments(), Moments(), 0

    def add(self, values: NDArray[Any], left_open: NDArray[np.bool_]) -> None:
        counted = ~np.isnan(values)
        self.all.add(values[counted])
        self.settled.add(values[counted & ~left_open])
        self.open += int(left_open.sum())

    def measured(self, measure: str) -> Measured | None:
        if not self.all.count:
            return None
        games, ends = self.settled.count + self.open, self.all.interval()
        if is_rate(measure):
            ends = rate_interval(self.settled.total, games)[0], rate_interval(self.settled.total + self.open, games)[1]
        return Measured(mean=self.all.mean, ci=list(ends) if ends else None, games=games, unsettled=self.open)


def measured(store: Store[Any], measures: Sequence[str]) -> list[dict[str, Measured]]:
    """For each match, those of these measures that some episode bears on."""
    matches, tallies = store.plan.matches, defaultdict[tuple[int, str], _Tally](_Tally)
    holders = Holders(store) if held_pieces(measures) else None
    for block in store.blocks():
        for number, columns in block.items():
            match = matches[number]
            for measure in measures:
                left_open, held = unsettled(columns), None
                if holders and measure.startswith(HOLDER):
                    held = holders.favoured(number, measure.removeprefix(HOLDER), columns)
                    left_open &= held.any(1)
                values = _rate(measure, columns, match, held) if is_rate(measure) else _mean(measure, columns, match)
                tallies[number, measure].add(values, left_open)
    return [
        {measure: found for measure in measures if (found := tallies[number, measure].measured(measure))}
        for number in range(len(matches))
    ]


def held_pieces(measures: Iterable[str]) -> list[str]:
    return [one.removeprefix(HOLDER) for one in measures if one.startswith(HOLDER)]
