"""Hex geometry, against hand-worked cases and plane geometry."""

import math

import pytest

from meeplegym.envs.core import hexes
from meeplegym.envs.core.hexes import DIRECTIONS, NO_HEX, Hex


def test_directions_run_clockwise_from_the_east():
    for sixths, step in enumerate(DIRECTIONS):
        angle = math.radians(60 * sixths)
        assert hexes.centre_of(step) == pytest.approx((math.sqrt(3) * math.cos(angle), math.sqrt(3) * math.sin(angle)))
        assert hexes.rotated(DIRECTIONS[0], sixths) == step


def test_distance_counts_the_steps_of_a_flood():
    centre = Hex(2, -5)
    reached = {centre}
    for steps in range(1, 6):
        ring = {neighbour for place in reached for neighbour in hexes.neighbours(place)} - reached
        reached |= ring
        assert {hexes.distance(centre, place) for place in ring} == {steps}
        assert sorted(hexes.within(steps, centre)) == sorted(reached)


def test_rotation_about_another_hex():
    assert hexes.rotated((5, 1), 1, centre=(3, 1)) == (3, 3)
    assert hexes.rotated((5, 1), -1, centre=(3, 1)) == (5, -1)
    assert hexes.rotated((5, 1), 3, centre=(3, 1)) == (1, 1)


def test_odd_rows_sit_half_a_hex_to_the_east():
    for column, row in [(0, 0), (0, 1), (4, 2), (3, 7), (2, -1)]:
        place = hexes.from_offset(column, row)
        assert hexes.centre_of(place)[0] == pytest.approx(math.sqrt(3) * (column + row % 2 / 2))


def test_tables_of_a_small_board():
    board = [(0, 0), (1, 0), (1, 1)]
    assert hexes.neighbour_table(board)[1] == [NO_HEX, 2, NO_HEX, 0, NO_HEX, NO_HEX]


def test_short_and_straight_lines():
    assert hexes.line((2, 2), (2, 2)) == hexes.line((2, 2), (3, 2)) == ((), ())
    assert hexes.line((2, 2), (5, 2)) == (((3, 2), (4, 2)), ())


def test_a_line_along_edges_names_the_hexes_on_its_left_and_right():
    due_north = hexes.line((0, 0), (2, -4))
    assert due_north.crossed == ((1, -2),)
    assert due_north.edges == (((0, -1), (1, -1)), ((1, -3), (2, -3)))


def test_lines_cross_the_hexes_that_points_along_them_are_nearest_to():
    for end in hexes.within(5):
        centres = {place: hexes.centre_of(place) for place in hexes.within(6) if hexes.distance(place, end) <= 6}
        x, y = centres[end]
        met = {}
        for step in range(151):
            point = (x * step / 150, y * step / 150)
            (gap, nearest), (next_gap, _) = sorted((math.dist(point, at), place) for place, at in centres.items())[:2]
            if next_gap - gap > 1e-9 and nearest not in ((0, 0), end):
                met[nearest] = None
        assert hexes.line((0, 0), end).crossed == tuple(met), end
