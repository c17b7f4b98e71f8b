"""`meeplegym.check_game`: what every environment owes, checked on any game."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from meeplegym.conformance import adapters, chance, repeats, secrecy, states
from meeplegym.conformance.trial import Trial
from meeplegym.envs.io.errors import match_name, whole_number
from meeplegym.envs.runtime.batch import checked_seed
from meeplegym.envs.runtime.registry import GameSpec, load_model

CHECKS: dict[str, Callable[[Trial], None]] = {
    "states": states.check_states,
    "chance": chance.check_outcomes,
    "secrecy": secrecy.check_secrecy,
    "copies": repeats.check_copies,
    "determinism": repeats.check_determinism,
    "interfaces": adapters.check_interfaces,
}


def check_game(
    game: GameSpec,
    rules: Mapping[str, Any] | None = None,
    *,
    episodes: int = 20,
    seed: int = 0,
    checks: Iterable[str] = tuple(CHECKS),
) -> None:
    """Raise an AssertionError that explains the first fault found in `episodes` games of random and heuristic play."""
    chosen = [match_name(name, CHECKS, "check") for name in ([checks] if isinstance(checks, str) else checks)]
    trial = Trial(load_model(game, rules), whole_number(episodes, "episodes", 2, 10_000), checked_seed(seed))
    for name in chosen:
        CHECKS[name](trial)
