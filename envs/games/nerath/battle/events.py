"""What can happen in `NerathBattle` besides the battle, and what is tallied."""

from enum import IntEnum, auto

from meeplegym.envs.games.nerath.combat.events import Event, Statistic, by_side
from meeplegym.envs.games.nerath.combat.tables import SIDE_NAMES
from meeplegym.envs.kit import Events, Named, event


class BattleEvent(Events, after=Event):
    LEVY = event(by_side(" levies a {who}."), side=SIDE_NAMES, who=Named("troop"))
    BUY = event(by_side(" buys {count} x {who}."), side=SIDE_NAMES, who=Named("troop"), count=int)


class BattleStatistic(IntEnum):
    """These follow a battle's. The heroes are in the order of `Piece`."""

    FIGHTERS_BOUGHT = len(Statistic)
    WIZARDS_BOUGHT = auto()
    ROGUES_BOUGHT = auto()
    PRIESTS_BOUGHT = auto()
    OTHERS_BOUGHT = auto()
