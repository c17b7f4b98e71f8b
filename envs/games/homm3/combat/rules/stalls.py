"""What follows `stall_rounds` rounds in a row without damage. It is the project's own: the printed game has no draw.

A walker can circle the naval gap for ever, but on the open board a pursuer in the middle reaches every space. So the
first stall between two players closes the gap, and only a stall on an open board ends the fight.
"""

from meeplegym.envs.games.homm3.combat.rules.units import army, card_of, fighting
from meeplegym.envs.games.homm3.combat.state import ATTACKER, DEFENDER, Board, Combat
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.kit import rule


@rule
def would_grapple(combat: Combat, tables: CombatTables) -> bool:
    """The rulebook's AI never runs away, so its fights keep their gap."""
    return tables.grapple and combat.board == Board.NAVAL and not combat.guarded


@rule
def goes_to_stronger(combat: Combat, tables: CombatTables) -> bool:
    """Guards that the AI runs, and a town's walls, have to be beaten."""
    return tables.stronger_wins_stall and not combat.guarded and combat.siege.walls == 0


@rule
def _worth_on_board(combat: Combat, tables: CombatTables, side: int) -> int:
    worth = 0
    for unit in army(combat, side):
        worth += card_of(tables, unit).worth * fighting(unit)
    return worth


@rule
def stall_winner(combat: Combat, tables: CombatTables) -> int:
    if not goes_to_stronger(combat, tables):
        return DEFENDER
    ahead = _worth_on_board(combat, tables, ATTACKER) > _worth_on_board(combat, tables, DEFENDER)
    return ATTACKER if ahead else DEFENDER
