"""What can happen in `NerathBattle` besides the battle."""

from meeplegym.envs.games.nerath.combat.events import Event, by_side
from meeplegym.envs.games.nerath.tables.troops import TROOP_NAMES
from meeplegym.envs.kit import Events, event


class BattleEvent(Events, after=Event):
    LEVY = event(by_side(" levies a {troop}."), side=int, troop=TROOP_NAMES)
    BUY = event(by_side(" buys a {troop}."), side=int, troop=TROOP_NAMES)
