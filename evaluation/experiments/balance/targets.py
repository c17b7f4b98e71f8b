"""What a search aims at, as users write it."""

from collections.abc import Iterator, Mapping
from typing import Any

from meeplegym.envs.io.errors import BadInput, find_name, match_name, quoted
from meeplegym.evaluation.columns import STATS
from meeplegym.evaluation.experiments.balance.ranges import number_in
from meeplegym.evaluation.figures.measures import HOLDER, MEANS, RATES, SEAT, is_rate
from meeplegym.evaluation.matches.holdings import is_tracked, pieces_named
from meeplegym.evaluation.matches.match import Match
from meeplegym.evaluation.storage.plan import Target

FAIR_SEATS = "fair_seats"


def _measure(name: str, match: Match) -> str:
    game, (head, _, row) = match.game, name.partition(".")
    if row and find_name(f"{head}.", [HOLDER]):
        table, pieces = pieces_named(game, row)
        if not is_tracked(game, table):
            raise BadInput(f"{game.name} does not say who has the rows of {table.file}, so aim at another measure")
        if len(pieces) != 1:
            raise BadInput(f"name one piece, as in {HOLDER}{table.name}.ROW")
        return f"{HOLDER}{table.name}.{pieces[0]}"
    statistics = [member.name.lower() for member in game.loaded.game.statistics or ()]
    seats = [FAIR_SEATS, *(f"{SEAT}{seat}" for seat in range(game.num_players))]
    if game.cooperative and find_name(name, seats):
        raise BadInput(f"the seats of {game.name} win or lose together, so aim at win_rate instead of {name}")
    known = [*RATES, *MEANS, *seats * (not game.cooperative), *(STATS + one for one in statistics)]
    if (statistic := find_name(name, statistics)) and not find_name(name, known):
        return STATS + statistic
    return match_name(name, known, "target")


def _amount(text: str, measure: str) -> float:
    number = number_in(text.strip().removesuffix("%"))
    if number is None or abs(number) > 1e15:
        raise BadInput(f"write the target for {measure} as a number, or as LOW..HIGH, not {quoted(text)}")
    number /= 100 if "%" in text else 1
    if is_rate(measure) and not 0 <= number <= 1:
        raise BadInput(f"{measure} is a rate, so write its target as 0.6 or as 60%, not {quoted(text)}")
    return number


def _scale(measure: str, *amounts: float | None) -> float:
    return 1.0 if is_rate(measure) or measure == "mean_return" else max(abs(one or 0.0) for one in amounts) or 1.0


def _target(measure: str, given: Any, tolerance: float) -> Target:
    text = (
        "..".join("" if one is None else str(one) for one in given) if isinstance(given, list | tuple) else str(given)
    )
    first, dots, second = text.partition("..")
    if not dots or not (first + second).strip():
        goal = _amount(text, measure)
        scale = _scale(measure, goal)
        low, high = (round(goal + way * tolerance * scale, 12) for way in (-1, 1))
        return Target(measure=measure, goal=goal, low=low, high=high, scale=scale)
    first += "%" * (second.strip().endswith("%") and bool(first.strip()) and "%" not in first)  # as in 45..55%
    least, most = (_amount(end, measure) if end.strip() else None for end in (first, second))
    if least is not None and most is not None and least >= most:
        raise BadInput(f"the target for {measure} must go upwards, and {quoted(text)} does not")
    return Target(measure=measure, goal=None, low=least, high=most, scale=_scale(measure, least, most))


def _is_symmetric(match: Match) -> bool:
    return not match.game.cooperative and match.options.seat is None and len(set(match.players)) == 1


def _targets(given: Mapping[str, Any], match: Match, tolerance: float) -> Iterator[Target]:
    for name, value in given.items():
        measure, seats = _measure(name, match), match.game.num_players
        if measure == FAIR_SEATS:
            if str(value).lower() != "true":
                raise BadInput(f"{FAIR_SEATS} takes no value: say how near is fair enough with the tolerance")
            yield from (_target(f"{SEAT}{seat}", 1 / seats, tolerance) for seat in range(seats if seats > 2 else 1))
        elif measure in ("win_rate", "loss_rate", "mean_return") and _is_symmetric(match):
            raise BadInput(
                f"an agent that plays itself in every seat has the same {measure} whoever the rules favour: "
                f"aim at {FAIR_SEATS}, or name a --seat or an --opponent"
            )
        elif value is True:
            raise BadInput(f"give the target for {measure} a value, as in {measure}=0.5")
        else:
            yield _target(measure, value, tolerance)


def read_targets(given: Mapping[str, Any], match: Match, tolerance: float) -> list[Target]:
    """`match` is under the rules as they were given."""
    targets = list(_targets(given, match, tolerance))
    if len({target.measure for target in targets}) < len(targets):
        raise BadInput("two targets are for the same measure")
    return targets
