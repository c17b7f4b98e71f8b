"""What a raid adds to a fight's events and statistics: its loot."""

from enum import IntEnum
from typing import cast

from meeplegym.envs.games.homm3.bank.tables import ITEM_NAMES, ITEMS
from meeplegym.envs.games.homm3.combat.events import Event, Statistic
from meeplegym.envs.kit import Events, event

LOOT, EXTRA_LOOT = len(Statistic), len(Statistic) + ITEMS  # where the itemised loot starts among the statistics


class RaidEvent(Events, after=Event):
    LOOT = event("Loot: {item:spoken} {amount:+}.", item=ITEM_NAMES, amount=int)


def raid_statistics() -> type[IntEnum]:
    names = [*Statistic.__members__, *(f"{group}_{item}" for group in ("loot", "extra_loot") for item in ITEM_NAMES)]
    return cast(type[IntEnum], IntEnum("RaidStatistic", [name.upper() for name in names], start=0))
