"""What each piece is worth, and which effects stand out once all the comparisons are allowed for."""

import math
from collections.abc import Sequence

import numpy as np

from meeplegym.envs.core.data import Data
from meeplegym.evaluation.columns import Columns
from meeplegym.evaluation.figures.holdings import Holders, holders_mean, win_shares
from meeplegym.evaluation.figures.measures import game_lengths
from meeplegym.evaluation.figures.setting import setting_of
from meeplegym.evaluation.statistics import intervals
from meeplegym.evaluation.statistics.totals import Moments, Totals, shared_episodes
from meeplegym.evaluation.storage.plan import MatchRecord, Piece, WorthDesign
from meeplegym.evaluation.storage.store import Store


class _Evidence:
    """One piece's episodes, with it and without it."""

    def __init__(self, match: MatchRecord) -> None:
        self._match, seats = match, len(match.agents)
        self._holder, self._length = Moments(), Moments()
        self._held_by, self._usual, self._decided = np.zeros(seats), np.zeros(seats), 0
        self._gained = self._lost = 0
        self.differs = False

    def add(self, full: Columns, without: Columns | None, holders: np.ndarray) -> None:
        """A piece that cannot be removed has its holder's seat compared with that seat in all games."""
        shares = holders_mean(win_shares(full, self._match), holders)
        counted = ~np.isnan(shares)
        self._holder.add(shares[counted])
        self._held_by += (holders[counted] / holders[counted].sum(1, keepdims=True)).sum(0)
        usual = win_shares(without or full, self._match)
        self._usual += np.nansum(usual, 0)
        self._decided += int((~np.isnan(usual[:, 0])).sum())
        if without is not None:
            here, there = shared_episodes(full, without)
            change = (full["outcome"][here] > 0).astype(int) - (without["outcome"][there] > 0)
            self._gained, self._lost = self._gained + int((change > 0).sum()), self._lost + int((change < 0).sum())
            self._length.add(game_lengths(full, self._match)[here] - game_lengths(without, self._match)[there])
            played = (name for name in full if not name.endswith(("seconds", "replay")))
            self.differs |= not all(np.array_equal(full[name][here], without[name][there]) for name in played)

    def _paired_effect(self) -> Data:
        if not self.differs:  # which is no test, and would only raise the bar for the others
            return Data()
        pairs = self._length.count
        return Data(
            effect=(self._gained - self._lost) / pairs,
            effect_ci=intervals.outcome_interval(self._gained, self._lost, pairs),
            p_value=_two_sided(self._gained, self._gained + self._lost, 0.5),  # McNemar's exact test
        )

    def _holders_effect(self) -> Data:
        """The usual share is an estimate too, so the games are worth fewer than their number."""
        if not (self._holder.count and self._decided):
            return Data()
        usual = min(float(self._held_by @ self._usual) / self._holder.count / self._decided, 1.0)
        rate, games = min(self._holder.mean, 1.0), 1 / (1 / self._holder.count + 1 / self._decided)
        low, high = intervals.rate_interval(rate * games, games)
        padded = (usual * self._decided + 1) / (self._decided + 2)  # no sample shows a rate to be 0 or 1
        return Data(
            effect=rate - usual,
            effect_ci=(low - usual, high - usual),
            p_value=_two_sided(rate * int(games), int(games), padded),
        )

    def figures(self) -> Data:
        found = self._paired_effect() if self._match.cooperative else self._holders_effect()
        if games := self._holder.count:
            ends = intervals.rate_interval(self._holder.total, games)
            found.update(holder_games=games, holder_win_rate=self._holder.mean, holder_win_rate_ci=ends)
        if self._length.count:
            found.update(pairs=self._length.count, length=self._length.mean, length_ci=self._length.interval())
        return found


def _two_sided(wins: float, games: int, chance: float) -> float:
    """The exact binomial test, with a fraction of a win counted against the claim."""
    from scipy.stats import binom

    tails = binom.cdf(math.ceil(wins - 1e-9), games, chance), binom.sf(math.floor(wins + 1e-9) - 1, games, chance)
    return min(2 * float(min(tails)), 1.0)


def surviving(p_values: Sequence[float], alpha: float) -> set[int]:
    """Holm's method: the chance that any of these is a false alarm is at most `alpha`, however they are related."""
    found: set[int] = set()
    for place in np.argsort(p_values, kind="stable").tolist():
        if p_values[place] > alpha / (len(p_values) - len(found)):
            break
        found.add(place)
    return found


def _entry(piece: Piece, evidence: _Evidence, holders: Holders, games: int) -> Data:
    key = 0, f"{piece.table}.{piece.name}"
    entry = Data(piece.model_dump(), **evidence.figures())
    if games and piece.tracked:
        entry.update(in_play=holders.in_play[key] / games, used=holders.used[key] / games)
        unused = not entry.used
    else:  # the game does not say who has these, so all that shows is whether taking one out changes anything
        unused = bool(entry.get("pairs")) and not evidence.differs
    flags = {"never_used": unused, "dominated": piece.dominated_by, "cannot_be_removed": piece.needed}
    return Data(entry, flags=[name for name, raised in flags.items() if raised])


def summarise(store: Store[WorthDesign]) -> Data:
    plan, holders, totals = store.plan, Holders(store), Totals()
    pieces, match = plan.design.pieces, plan.matches[0]
    evidence, episodes = [_Evidence(match) for _ in pieces], 0
    for block in store.blocks():
        episodes += sum(len(columns["seat"]) for columns in block.values())
        if 0 in block:
            totals.add(block[0])
            for piece, one in zip(pieces, evidence, strict=True):
                held = holders.favoured(0, f"{piece.table}.{piece.name}", block[0])
                one.add(block[0], None if piece.match is None else block.get(piece.match), held)
    whole = totals.summary()
    entries = [_entry(piece, one, holders, whole.episodes) for piece, one in zip(pieces, evidence, strict=True)]
    tested = [one for one in entries if "p_value" in one]
    for place in surviving([one.p_value for one in tested], plan.design.alpha):
        tested[place].flags.insert(0, "helps" if tested[place].effect > 0 else "hurts")
    tables = list(dict.fromkeys(piece.table for piece in pieces))
    entries.sort(key=lambda one: (tables.index(one.table), -one.get("effect", -2)))
    return Data(
        setting_of(match),
        episodes=episodes,
        cooperative=match.cooperative,
        alpha=plan.design.alpha,
        with_all=whole,
        tested=len(tested),
        pieces=entries,
    )
