"""The parameters as compiled rules read them."""

from typing import Annotated

from meeplegym.envs.games.homm3.combat.state import Board
from meeplegym.envs.games.homm3.combat.tables import Army, CombatTables
from meeplegym.envs.games.homm3.heroes.state import Hero
from meeplegym.envs.games.homm3.naval.state import SIDES
from meeplegym.envs.kit import Array, Int16, Record


class Tables(Record):
    combat: CombatTables
    board: Board
    armies: Annotated[Array[Army], SIDES]
    budget: Int16
    has_heroes: bool
    heroes: Annotated[Array[Hero], SIDES]
