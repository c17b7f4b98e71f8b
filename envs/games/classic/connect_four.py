"""Connect Four. Each seat's discs are bits of one number, column by column, with a spare bit above each column."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from meeplegym.envs.games.classic.connect_four_drawing import draw_connect_four
from meeplegym.envs.kit import (
    OVER,
    Actions,
    Array,
    BadInput,
    Chance,
    Compiled,
    Data,
    Events,
    Float32,
    Game,
    Grid,
    Mask,
    Picture,
    Range,
    Record,
    Rules,
    announce,
    count_bits,
    event,
    fill,
    ratio,
    require,
    rule,
)

ROWS, COLUMNS = 6, 7
HEIGHT = ROWS + 1
DIRECTIONS = (1, HEIGHT - 1, HEIGHT, HEIGHT + 1)
BOTTOM = sum(1 << column * HEIGHT for column in range(COLUMNS))
COLUMN = (1 << ROWS) - 1
BOARD = BOTTOM * COLUMN
MARKS = "xo"
ACTIONS = Actions()
ACTIONS.add("drop", "Drop a disc into this column.", range(COLUMNS))


class Event(Events):
    DROP = event(lambda seat, column: f"{MARKS[seat]} drops in {column}.", seat=int, column=int)


class ConnectFourRules(Rules):
    pass


class Tables(Record):
    bits: Annotated[Array[int], ROWS * COLUMNS]  # each cell's, row by row


class State(Record):
    discs: Annotated[Array[int], 2, Range(0, BOARD)]


class Planes(Record):
    own: Annotated[Array[Float32], ROWS * COLUMNS]
    other: Annotated[Array[Float32], ROWS * COLUMNS]


class Observation(Record):
    board: Annotated[Planes, Grid(ROWS, COLUMNS), "The discs, with the bottom row as row 0."]


@rule
def has_four(discs: int) -> bool:
    fours = 0
    for step in DIRECTIONS:
        pairs = discs & discs >> step
        fours |= pairs & pairs >> 2 * step
    return fours != 0


@rule
def mover(state: State) -> int:
    return count_bits(state.discs[0] | state.discs[1]) & 1


@rule
def landings(state: State) -> int:
    """The lowest empty cell of each column."""
    return ((state.discs[0] | state.discs[1]) + BOTTOM) & BOARD


@rule
def winning_cells(discs: int, empty: int) -> int:
    cells = 0
    for step in DIRECTIONS:
        below, above = discs << step & discs << 2 * step, discs >> step & discs >> 2 * step
        cells |= below & (discs << 3 * step | discs >> step) | above & (discs >> 3 * step | discs << step)
    return cells & empty


@rule
def player(state: State, tables: Tables) -> int:
    return OVER if has_four(state.discs[1 - mover(state)]) or landings(state) == 0 else mover(state)


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    for column in range(COLUMNS):
        mask[column] = landings(state) >> column * HEIGHT & COLUMN != 0


@rule
def apply(state: State, tables: Tables, action: int, chance: Chance) -> None:
    announce(chance, Event.DROP, mover(state), action)
    state.discs[mover(state)] |= landings(state) & COLUMN << action * HEIGHT


@rule
def observe(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    own, other = state.discs[seat], state.discs[1 - seat]
    for cell in range(ROWS * COLUMNS):
        seen.board.own[cell] = 1.0 if own & tables.bits[cell] else 0.0
        seen.board.other[cell] = 1.0 if other & tables.bits[cell] else 0.0


@rule
def outcome(state: State, tables: Tables, seat: int) -> float:
    return int(has_four(state.discs[seat])) - int(has_four(state.discs[1 - seat]))


@rule
def score(state: State, tables: Tables, seat: int) -> float:
    """Who has more cells that would complete a four."""
    empty = BOARD & ~(state.discs[0] | state.discs[1])
    lead = count_bits(winning_cells(state.discs[seat], empty)) - count_bits(winning_cells(state.discs[1 - seat], empty))
    return 0.9 * ratio(lead, 4)


@rule
def invariants(state: State, tables: Tables) -> None:
    filled = state.discs[0] | state.discs[1]
    require((filled + BOTTOM) & filled == 0, "a disc floats above an empty cell")
    require(count_bits(state.discs[0]) - count_bits(state.discs[1]) in (0, 1), "x moves first, and turns alternate")
    require(not has_four(state.discs[mover(state)]), "the game went on after four in a row")


class ConnectFour(Game[ConnectFourRules, State, Tables]):
    """Connect Four, on the usual board of seven columns and six rows."""

    compiled = Compiled(player, legal, apply, observe, outcome, score, invariants)
    players = 2
    actions = ACTIONS
    events = Event

    def build_tables(self) -> Tables:
        tables = Tables()
        fill(tables.bits, (1 << column * HEIGHT + row for row in range(ROWS) for column in range(COLUMNS)))
        return tables

    def rules_text(self) -> str:
        return "Take turns to drop a disc into a column, x first. Four in a line win, and a full board is a draw."

    def write_position(self, state: State) -> dict[str, Any]:
        def mark(cell: int) -> str:
            return next((mark for mark, discs in zip(MARKS, state.discs, strict=True) if discs >> cell & 1), ".")

        return {
            "rows": ["".join(mark(column * HEIGHT + row) for column in range(COLUMNS)) for row in range(ROWS)][::-1]
        }

    def read_position(self, written: Mapping[str, Any]) -> State:
        rows, state = {str(key).lower(): value for key, value in written.items()}.get("rows"), State()
        if len(written) != 1 or not isinstance(rows, list) or len(rows) > ROWS:
            raise BadInput(f'the state is {{"rows": [...]}}: up to {ROWS} rows, the bottom one last')
        for row, given in enumerate(reversed(rows)):
            line = "".join(str(given).lower().split())
            if len(line) != COLUMNS or set(line) - {*MARKS, "."}:
                raise BadInput(f"a row is {COLUMNS} of x, o and '.', not {given!r}")
            for seat, mark in enumerate(MARKS):
                state.discs[seat] |= sum((cell == mark) << column * HEIGHT + row for column, cell in enumerate(line))
        return state

    def data(self, state: State, seat: int) -> Data:
        return Data(mark=MARKS[seat], **self.write_position(state))

    def text(self, state: State, seat: int) -> str:
        rows = [*self.write_position(state)["rows"], "0123456"]
        return "\n".join([f"You are {MARKS[seat]}.", *(" ".join(row) for row in rows)])

    def draw(self, state: State, seat: int, events: Sequence[Data]) -> Picture:
        return draw_connect_four(self.data(state, seat), events)
