"""Sets of hexes, so that a move or a range is a few operations on bits. The board needs two words."""

from meeplegym.envs.games.battlelore.state import COLUMNS, HEXES, HEXES_PER_WORD, HexSet
from meeplegym.envs.games.battlelore.tables.board import ON_BOARD, hex_set
from meeplegym.envs.games.battlelore.tables.records import Tables
from meeplegym.envs.kit import count_bits, lowest_bit, rule

Area = tuple[int, int]
_WORD = 2**HEXES_PER_WORD - 1
_BOARD = hex_set(ON_BOARD)
_SINGLE_HEXES = tuple(hex_set([spot]) for spot in range(HEXES))
_ODD_ROWS = hex_set(spot for spot in ON_BOARD if spot // COLUMNS % 2)
_FIRST_COLUMN, _LAST_COLUMN = (hex_set(spot for spot in ON_BOARD if spot % COLUMNS == at) for at in (0, COLUMNS - 1))


@rule
def stored(words: HexSet) -> Area:
    return words[0], words[1]


@rule
def store(words: HexSet, area: Area) -> None:
    words[0], words[1] = area


@rule
def just(spot: int) -> Area:
    return _SINGLE_HEXES[spot]


@rule
def within(tables: Tables, spot: int, steps: int) -> Area:
    """The other hexes at most so far away."""
    return stored(tables.geometry.sites[spot].within[steps])


@rule
def both(one: Area, other: Area) -> Area:
    return one[0] & other[0], one[1] & other[1]


@rule
def either(one: Area, other: Area) -> Area:
    return one[0] | other[0], one[1] | other[1]


@rule
def without(one: Area, other: Area) -> Area:
    return one[0] & ~other[0], one[1] & ~other[1]


@rule
def only_if(area: Area, condition: bool) -> Area:
    return area[0] * condition, area[1] * condition


@rule
def size(area: Area) -> int:
    return count_bits(area[0]) + count_bits(area[1])


@rule
def is_empty(area: Area) -> bool:
    return area[0] | area[1] == 0


@rule
def meet(one: Area, other: Area) -> bool:
    return one[0] & other[0] | one[1] & other[1] != 0


@rule
def holds(area: Area, spot: int) -> bool:
    return meet(area, just(spot))


@rule
def take(area: Area) -> tuple[int, Area]:
    """Its first hex, and the rest. There is no branch here, because the processor could not predict it."""
    low, high = area
    in_high = int(low == 0)
    spot = lowest_bit(low | high * in_high) + in_high * HEXES_PER_WORD
    return spot, (low & (low - 1) & _WORD, high & (high - in_high) & _WORD)  # `_WORD` spares a check for overflow


@rule
def _raised(area: Area, step: int) -> Area:
    """Each hex's number, plus a step."""
    return area[0] << step & _WORD, (area[1] << step | area[0] >> HEXES_PER_WORD - step) & _WORD


@rule
def _lowered(area: Area, step: int) -> Area:
    return (area[0] >> step | area[1] << HEXES_PER_WORD - step) & _WORD, area[1] >> step


@rule
def around(area: Area) -> Area:
    """Its hexes and their neighbours. Odd rows sit half a hex to the east."""
    east, west = _raised(without(area, _LAST_COLUMN), 1), _lowered(without(area, _FIRST_COLUMN), 1)
    columns = either(area, either(_raised(both(area, _ODD_ROWS), 1), without(west, _ODD_ROWS)))
    next_rows = either(_raised(columns, COLUMNS), _lowered(columns, COLUMNS))
    return both(either(either(area, next_rows), either(east, west)), _BOARD)
