from enum import IntEnum
from typing import Annotated

import pytest

from meeplegym.envs.compiler.records import Byte
from meeplegym.envs.core.ranges import Ranges
from meeplegym.envs.kit import Array, BadInput, Float32, Int8, Int16, Named, Range, Record, positions


class Good(IntEnum):
    WOOD = 0
    ORE = 1


class Tables(Record):
    players: Int8


class Hero(Record):
    owner: Annotated[Int8, Range(0, lambda tables: tables.players - 1)]
    home: Annotated[Int8, Named("town")]
    cargo: Annotated[Array[Int8], Good, Range(0, 6)]


class State(Record):
    unbounded: Int8
    wanted: Good
    debt: Annotated[Int16, Range(-300, 1000)]
    age: Annotated[Byte, Range(0, 200)]
    seen: Annotated[int, Range(0, 2**40)]
    heroes: Annotated[Array[Hero], 2]
    grid: Annotated[Array[Annotated[Array[Int8], 2]], 2, Range(-1, 1)]


def names(kind):
    return ["port", "mine", "farm"]


def complaint(state, players=2):
    return Ranges(State, Tables(players=players), names).complaint(state)


@pytest.mark.parametrize(
    ("field", "least", "most"), [("wanted", 0, 1), ("debt", -300, 1000), ("age", 0, 200), ("seen", 0, 2**40)]
)
def test_both_ends_are_in_range_at_every_width_and_nothing_beyond(field, least, most):
    assert complaint(State(**{field: least}, unbounded=-128)) is None
    assert complaint(State(**{field: most}, unbounded=127)) is None
    for value in (most + 1, 255 if field == "age" else least - 1):
        assert complaint(State(**{field: value})) == f"state.{field} must be from {least:,} to {most:,}, not {value:,}"


def test_ranges_reach_into_records_and_arrays():
    state = State()
    state.grid[1][0] = -2
    assert complaint(state) == "state.grid[1][0] must be from -1 to 1, not -2"
    state.heroes[1].cargo[Good.ORE] = 7
    state.heroes[0].home = 3
    assert complaint(state).splitlines() == [
        "there are 3 mistakes:",
        "- state.heroes[0].home must be from 0 to 2, not 3",
        "- state.heroes[1].cargo.ore must be from 0 to 6, not 7",
        "- state.grid[1][0] must be from -1 to 1, not -2",
    ]


def test_a_bound_follows_the_tables():
    state = State()
    state.heroes[0].owner = 2
    assert complaint(state, players=3) is None
    assert complaint(state, players=2) == "state.heroes[0].owner must be from 0 to 1, not 2"


def test_reading_a_position_keeps_to_the_fixed_bounds():
    with pytest.raises(BadInput, match=r"state.heroes\[0\].cargo.ore must be from 0 to 6, not 300"):
        positions.read(State, {"heroes": [{"cargo": {"ore": 300}}]}, names)


def test_only_whole_numbers_take_a_range():
    class Odd(Record):
        share: Annotated[Float32, Range(0, 1)]

    with pytest.raises(TypeError, match=r"state\.share has a Range"):
        Ranges(Odd, Tables(), names)
