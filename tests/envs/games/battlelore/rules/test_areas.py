"""Sets of hexes, against Python's own sets."""

import numpy as np

from meeplegym.envs.games.battlelore.rules import areas
from meeplegym.envs.games.battlelore.state import HEXES
from meeplegym.envs.games.battlelore.tables.board import ON_BOARD, geometry, hex_set


def listed(area):
    spots = []
    while not areas.is_empty(area):
        spot, area = areas.take(area)
        spots.append(spot)
    return spots


def test_an_area_acts_as_a_set():
    rng = np.random.default_rng(0)
    for _ in range(100):
        one, other = (set(rng.choice(HEXES, rng.integers(30)).tolist()) for _ in range(2))
        first, second = hex_set(one), hex_set(other)
        assert listed(areas.both(first, second)) == sorted(one & other)
        assert listed(areas.either(first, second)) == sorted(one | other)
        assert listed(areas.without(first, second)) == sorted(one - other)
        assert (areas.size(first), areas.meet(first, second)) == (len(one), bool(one & other))
        assert {spot for spot in range(HEXES) if areas.holds(first, spot)} == one


def test_around_adds_the_hexes_one_step_away():
    rng, sites = np.random.default_rng(0), geometry().sites
    for spots in [*([spot] for spot in ON_BOARD), *(rng.choice(ON_BOARD, 6, False).tolist() for _ in range(50))]:
        near = [other for other in ON_BOARD if any(sites[spot].distances[other] <= 1 for spot in spots)]
        assert listed(areas.around(hex_set(spots))) == near
