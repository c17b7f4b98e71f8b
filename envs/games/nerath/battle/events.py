"""What can happen in `NerathBattle` besides the battle."""

from meeplegym.envs.games.nerath.combat.events import Event, by_side
from meeplegym.envs.games.nerath.combat.tables import SIDE_NAMES
from meeplegym.envs.games.nerath.tables.troops import TROOP_NAMES
from meeplegym.envs.kit import Events, event


class BattleEvent(Events, after=Event):
    LEVY = event(by_side(" levies a {who}."), side=SIDE_NAMES, who=TROOP_NAMES)
    BUY = event(by_side(" buys a {who}."), side=SIDE_NAMES, who=TROOP_NAMES)
