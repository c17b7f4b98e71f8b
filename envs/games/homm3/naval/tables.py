"""The data files, and the parameters as compiled rules read them."""

from typing import Annotated

from meeplegym.envs.games.homm3.combat.state import Board
from meeplegym.envs.games.homm3.combat.tables import FIGHT_TABLES, Army, CombatTables, fight_mistakes
from meeplegym.envs.games.homm3.heroes.state import Hero
from meeplegym.envs.games.homm3.naval.state import SIDES
from meeplegym.envs.games.homm3.tables.cells import DATA
from meeplegym.envs.kit import Array, Content, Int16, Record

CONTENT = Content(DATA, FIGHT_TABLES, fight_mistakes)


class Tables(Record):
    combat: CombatTables
    board: Board
    armies: Annotated[Array[Army], SIDES]
    budget: Int16
    has_heroes: bool
    heroes: Annotated[Array[Hero], SIDES]
