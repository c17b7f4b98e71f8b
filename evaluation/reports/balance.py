"""The tables of `balance` and `worth`."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from meeplegym.envs.core.data import Data
from meeplegym.evaluation.figures.measures import is_rate
from meeplegym.evaluation.reports.tables import Table, figure_text

_RIVALS_NAMED = 3


def _form(target: Data) -> str:
    return ".1%" if is_rate(target.measure) else "z.4g"


def _band(target: Data) -> str:
    low, high = (None if end is None else format(end, _form(target)) for end in (target.low, target.high))
    return f"{low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"


def _trial_table(title: str, summary: Data, trials: Sequence[Data], note: str, *, brief: bool) -> Table:
    rows = [
        [
            *map(str, one["values"].values()),
            *(figure_text(one.figures.get(target.measure), "mean", _form(target)) for target in summary.targets),
        ]
        for one in trials
        if not one.refused
    ]
    return Table(title, [*summary.ranges, *(target.measure for target in summary.targets)], rows, note, brief=brief)


def _advice(summary: Data) -> str:
    if summary.verdict == "met":
        return "Every interval lies within its target."
    at_ends = [name for name, one in summary.ranges.items() if one.ordered and summary.answer[name] in one["values"]]
    if summary.verdict == "undecided":
        return "An interval reaches outside its target, or over 5% of games were capped: confirm on more set-ups."
    widen = f" The answer is at the end of the range of {', '.join(at_ends)}." if at_ends else " More trials may help."
    return f"Nothing that was tried meets the targets, and this came nearest.{widen}"


def balance_tables(summary: Data) -> Iterator[Table]:
    note = f"The best of {len(summary.trials):,} trials of {summary.trial_episodes:,} set-ups, played again on more."
    yield _trial_table("Finalists", summary, summary.finalists, note, brief=True)
    rows = [
        [name, "" if one.start is None else str(one.start), str(summary.answer[name])]
        for name, one in summary.ranges.items()
    ]
    yield Table("The answer", ["", "at the start", "answer"], rows)
    rows = [
        [
            one.measure,
            _band(one),
            *(figure_text(got, "mean", _form(one)) for got in (one.start, one.answer)),
            one.verdict,
        ]
        for one in summary.targets
    ]
    yield Table("On fresh set-ups", ["measure", "target", "at the start", "answer", "verdict"], rows, _advice(summary))
    yield _trial_table("Trials", summary, summary.trials, "In the order in which they were played.", brief=False)
    if refused := [[*map(str, one["values"].values()), one.refused] for one in summary.trials if one.refused]:
        yield Table("Trials that the game refused", [*summary.ranges, "cause"], refused)


def _flags(piece: Data) -> str:
    rivals = piece.dominated_by
    unnamed = len(rivals[_RIVALS_NAMED:])
    named = ", ".join(rivals[:_RIVALS_NAMED]) + f" and {unnamed} more" * bool(unnamed)
    return "; ".join(f"dominated by {named}" if flag == "dominated" else flag.replace("_", " ") for flag in piece.flags)


def _piece_row(piece: Data) -> list[str]:
    shares = ["" if piece.get(name) is None else f"{piece[name]:.1%}" for name in ("in_play", "used")]
    return [
        piece.name,
        *shares,
        figure_text(piece, "holder_win_rate", ".1%"),
        figure_text(piece, "effect", "+z.1f", 100),
        figure_text(piece, "length", "+z.1f"),
        _flags(piece),
    ]


def _is_absent(piece: Data) -> bool:
    return "never_used" in piece.flags and not piece.get("in_play")


def worth_tables(summary: Data) -> Iterator[Table]:
    holder = "won, when in play" if summary.cooperative else "its holder wins"
    header = ["in play", "used", holder, "effect, points", "change in length", "flags"]
    for table in dict.fromkeys(piece.table for piece in summary.pieces):
        if rows := [_piece_row(one) for one in summary.pieces if one.table == table and not _is_absent(one)]:
            yield Table(table, ["", *header], rows)
    absent = defaultdict(list)
    for piece in filter(_is_absent, summary.pieces):
        absent[piece.table].append(piece.name + " (dominated)" * bool(piece.dominated_by))
    if absent:
        rows = [[table, ", ".join(names)] for table, names in absent.items()]
        yield Table("Never in play under these rules", ["table", "pieces"], rows)
    if needed := [[one.name, one.needed] for one in summary.pieces if one.needed and not _is_absent(one)]:
        yield Table("What cannot be removed", ["piece", "without it"], needed)
    effect = (
        "The effect is the win rate with the piece, less that without it on the same set-ups."
        if summary.cooperative
        else "The effect is its holder's share of the wins, less that of the same seat when nobody can have the piece."
    )
    luck = (
        f"Each interval stands alone, so by luck about {summary.tested / 20:.1f} of the {summary.tested:,} would "
        f"exclude 0. `helps` and `hurts` allow for that: the chance that any is false is at most {summary.alpha:g}."
    )
    counts = Counter(flag.replace("_", " ") for piece in summary.pieces for flag in piece.flags)
    rows = [[name, f"{count:,}"] for name, count in [("measured", len(summary.pieces)), *sorted(counts.items())]]
    yield Table("In all", ["", "pieces"], rows, f"{effect} {luck}")
