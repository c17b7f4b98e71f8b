"""A fight as a position file: each side's units, without what the parameters fix."""

from collections.abc import Sequence

from meeplegym.envs.games.homm3.combat.state import SPACE_NAMES
from meeplegym.envs.games.homm3.heroes.tables.cards import card_names
from meeplegym.envs.games.homm3.tables.units import card_numbers

SIDES = ("attackers", "defenders")
FROM_PARAMETERS = ("board", "guarded", "at_bank")


def fight_names(kind: str) -> Sequence[str]:
    if kind == "hero card":
        return card_names()
    return SPACE_NAMES if kind == "space" else ["none", *card_numbers()]
