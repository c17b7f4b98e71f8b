"""Stretches of the observation that are worked out once and then only copied."""

import math
from functools import cache
from typing import Annotated

from meeplegym.envs.games.mage_knight.tables import board
from meeplegym.envs.games.mage_knight.tables.deck import MOST_TREASURES, Treasure
from meeplegym.envs.games.mage_knight.tables.figures import MOST_CLICKS, MOST_FIGURES, TOP_LEVEL, Figure
from meeplegym.envs.kit import Array, Float32, Int32, Record, fill, hexes, ratio

_MOST_SPEED, _MOST_ATTACK, _MOST_DEFENSE, _MOST_DAMAGE = 12, 13, 19, 5  # anything higher reads as 1 too
_MOST_VALUE, _MOST_BONUS = 1500, 3
_DIAL_ROWS = (MOST_FIGURES + 1) * MOST_CLICKS


class DialFeatures(Record):
    life: Float32
    speed: Float32
    attack: Float32
    defense: Float32
    damage: Float32
    range: Float32


class Offset(Record):
    nearness: Float32
    east: Float32
    south: Float32


class Way(Record):
    """How a hex lies from the focus."""

    distance: Int32
    offset: Offset
    after_step: Annotated[Array[Float32], board.SIDES]  # its nearness after a step in each direction
    # The cosine between each facing there and the way to the focus.
    looking_back: Annotated[Array[Float32], board.SIDES]


class TreasureFeatures(Record):
    value: Float32
    speed: Float32
    attack: Float32
    defense: Float32


class Features(Record):
    dials: Annotated[Array[DialFeatures], _DIAL_ROWS]
    ways: Annotated[Array[Way], board.BEARINGS]
    no_way: Way
    treasures: Annotated[Array[Annotated[Array[TreasureFeatures], 2]], MOST_TREASURES + 1]  # in force, and declined
    ranks: Annotated[Array[Float32], TOP_LEVEL + 2]  # 0 for a troop, and then by one more than a captain's level
    halves: Annotated[Array[Float32], 5]  # half of each number, up to 1


def _way(step: hexes.Hex) -> Way:
    east, south = hexes.centre_of(step, 1 / math.sqrt(3))
    distance = hexes.distance(hexes.ORIGIN, step)
    way = Way(
        distance=distance,
        offset=Offset(nearness=1 / (1 + distance), east=east / board.LINES, south=south / board.LINES),
    )
    fill(way.after_step, (1 / (1 + hexes.distance(start, step)) for start in hexes.DIRECTIONS))
    if step != hexes.ORIGIN:
        back = math.atan2(-south, -east)
        fill(
            way.looking_back,
            (round(math.cos(back - side * math.tau / board.SIDES), 3) + 0.0 for side in range(board.SIDES)),
        )
    return way


def dial_features(figure: Figure, number: int) -> DialFeatures:
    click = figure.clicks[number]
    return DialFeatures(
        life=(figure.length - number) / MOST_CLICKS,
        speed=min(click.speed / _MOST_SPEED, 1),
        attack=min(click.attack / _MOST_ATTACK, 1),
        defense=min(click.defense / _MOST_DEFENSE, 1),
        damage=min(click.damage / _MOST_DAMAGE, 1),
        range=figure.range / board.LONGEST_RANGE,
    )


def treasure_features(treasure: Treasure) -> tuple[TreasureFeatures, TreasureFeatures]:
    """With its bonuses in force, and with them declined."""
    value = ratio(treasure.value, _MOST_VALUE)
    bonuses = {name: min(getattr(treasure, name) * (1 / _MOST_BONUS), 1) for name in ("speed", "attack", "defense")}
    return TreasureFeatures(value=value, **bonuses), TreasureFeatures(value=value)


@cache
def map_features() -> Features:
    """All but the dials and the treasures, which come from the content."""
    features = Features()
    for step in hexes.within(2 * board.MOST_RADIUS):
        features.ways[board.bearing_number(step)] = _way(step)
    fill(features.ranks, (0.0, *((TOP_LEVEL + level) * (0.5 / TOP_LEVEL) for level in range(TOP_LEVEL + 1))))
    fill(features.halves, (min(number / 2, 1.0) for number in range(len(features.halves))))
    return features
