"""A raid's statistics: the fight's, and the loot item by item."""

from enum import IntEnum
from typing import cast

from meeplegym.envs.games.homm3.bank.tables import ITEM_NAMES, ITEMS
from meeplegym.envs.games.homm3.combat.events import Statistic

LOOT, EXTRA_LOOT = len(Statistic), len(Statistic) + ITEMS  # where the itemised loot starts among the statistics


def raid_statistics() -> type[IntEnum]:
    names = [*Statistic.__members__, *(f"{group}_{item}" for group in ("loot", "extra_loot") for item in ITEM_NAMES)]
    return cast(type[IntEnum], IntEnum("RaidStatistic", [name.upper() for name in names], start=0))
