"""The 5 by 4 combat board. A set of spaces is a whole number, with a bit for each space."""

from meeplegym.envs.games.homm3.combat.state import ATTACKER, COLUMNS, ROWS, SPACES, Board
from meeplegym.envs.kit import holds, only, rule

NOWHERE = -1


def spaces(*places: tuple[int, int]) -> int:
    return sum(1 << row * COLUMNS + column for row, column in places)


EVERYWHERE = (1 << SPACES) - 1
GAP = spaces((2, 1), (2, 2))
ATTACKER_ZONE = spaces(*((row, column) for row in (0, 1) for column in range(COLUMNS)))
DEFENDER_ZONE = spaces(*((row, column) for row in (3, 4) for column in range(COLUMNS)))
BANK_ZONE = spaces(*((row, column) for row in (1, 2, 3) for column in (1, 2)))
# The project's ruling: the two ends of the middle row replace the two spaces that the gap takes.
NAVAL_BANK_ZONE = BANK_ZONE & ~GAP | spaces((2, 0), (2, 3))
CORNERS = (0, COLUMNS - 1, SPACES - COLUMNS, SPACES - 1)
_LEFT_EDGE = spaces(*((row, 0) for row in range(ROWS)))
_RIGHT_EDGE = _LEFT_EDGE << COLUMNS - 1


@rule
def row_of(space: int) -> int:
    return space >> 2  # there are four columns, and `//` costs a correction for negative numbers


@rule
def column_of(space: int) -> int:
    return space & COLUMNS - 1


@rule
def row_bits(area: int, side: int, row: int) -> int:
    """The part of an area in one row, counted from that side's back line."""
    return area >> COLUMNS * (row if side == ATTACKER else ROWS - 1 - row) & (1 << COLUMNS) - 1


@rule
def existing(board: Board) -> int:
    return EVERYWHERE & ~GAP if board == Board.NAVAL else EVERYWHERE


@rule
def around(area: int) -> int:
    """The spaces that are orthogonally next to any of these."""
    sideways = (area & ~_LEFT_EDGE) >> 1 | (area & ~_RIGHT_EDGE) << 1
    return (sideways | area >> COLUMNS | area << COLUMNS) & EVERYWHERE


@rule
def nearest(start: int, goals: int, open_spaces: int) -> int:
    """The goals that are the fewest steps from a space, through the open ones. Empty if none can be reached."""
    area = only(start)
    while area & goals == 0:
        wider = area | around(area) & (open_spaces | goals)
        if wider == area:
            break
        area = wider
    return area & goals


@rule
def distance(start: int, end: int) -> int:
    return abs(row_of(start) - row_of(end)) + abs(column_of(start) - column_of(end))


@rule
def adjacent(first: int, second: int) -> bool:
    return holds(around(only(first)), second)


@rule
def behind(attacker: int, target: int) -> int:
    """The space on the far side of an adjacent target."""
    space = 2 * target - attacker
    return space if 0 <= space < SPACES and adjacent(attacker, target) and adjacent(target, space) else NOWHERE


@rule
def back_line_to_back_line(start: int, end: int) -> bool:
    return abs(row_of(start) - row_of(end)) == ROWS - 1
