"""How the `heuristic` agent fights, in every Heroes III game.

It starts from the ratings of automatic combat, which belong to the scenarios' rules. Improve on them here.
"""

from meeplegym.envs.games.homm3.combat.rules.automatic.cards import rate_automatically
from meeplegym.envs.games.homm3.combat.state import Combat
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.heroes.state import Hero
from meeplegym.envs.kit import Array, Mask, Values, rule


@rule
def rate_fight(
    combat: Combat, heroes: Array[Hero], tables: CombatTables, first_card: int, mask: Mask, values: Values
) -> None:
    rate_automatically(combat, heroes, tables, first_card, mask, values)
