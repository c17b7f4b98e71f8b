"""What a Citadel's Walls, Gate and Arrow Tower change in a fight. The adventure's rules/siege.py does the rest."""

from meeplegym.envs.games.homm3.combat.rules.board import column_of, row_of
from meeplegym.envs.games.homm3.combat.state import COLUMNS, DEFENDER, ROWS, TOWER_INITIATIVE, Combat
from meeplegym.envs.kit import holds, rule

WALL_ROW = ROWS // 2
FIRST_WALL = WALL_ROW * COLUMNS


@rule
def walled(combat: Combat) -> int:
    """The spaces of the Walls and the Gate that still stand."""
    return combat.siege.walls << FIRST_WALL


@rule
def gate(combat: Combat) -> int:
    """Its space as a set, which is empty once it has fallen."""
    return walled(combat) & 1 << FIRST_WALL + combat.siege.gate


@rule
def covers(combat: Combat, start: int, target: int) -> bool:
    """Whether a shot from the attacker's half meets a Wall or the Gate in front of its target."""
    return holds(combat.siege.walls, column_of(target)) and row_of(start) < WALL_ROW < row_of(target)


@rule
def tower_comes_before(combat: Combat, side: int, initiative: int) -> bool:
    """Whether the Arrow Tower activates before such a unit. It is the first of its own side in a tie."""
    if combat.siege.tower_hp == 0 or combat.siege.tower_activated:
        return False
    defenders_turn = side == DEFENDER or combat.defender_next_at == TOWER_INITIATIVE
    return initiative < TOWER_INITIATIVE + defenders_turn
