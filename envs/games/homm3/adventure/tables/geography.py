"""Where a map's tiles lie: read from a layout, and laid out for compiled rules."""

from dataclasses import dataclass
from enum import IntEnum, auto
from string import ascii_uppercase
from typing import Annotated

from meeplegym.envs.games.homm3.adventure.state.terms import MOST_FIELDS, MOST_TILES, SIDES, SPOTS
from meeplegym.envs.games.homm3.adventure.tables.tiles import MOST_FACES, SPOT_NAMES, Face
from meeplegym.envs.games.homm3.combat.parameters import entries
from meeplegym.envs.kit import Array, BadInput, Int8, Int32, Record, fill, hexes, match_name

MOST_COORDINATE = 30
DIRECTION_NAMES = SPOT_NAMES[1:]
TILE_NAMES = ascii_uppercase[:MOST_TILES]
FIELD_NAMES = tuple(f"{tile}.{spot}" for tile in TILE_NAMES for spot in SPOT_NAMES)


class TileKind(IntEnum):
    FAR = 0
    NEAR = auto()
    START = auto()
    ENEMY = auto()


class Site(Record):
    """Where a tile lies."""

    kind: TileKind
    facing: Int8  # the direction of a starting tile's blocked field
    touching: Int32  # a bit for each neighbouring tile


class Geography(Record):
    tiles: Int8
    near_tiles: Int8
    sites: Annotated[Array[Site], MOST_TILES]
    neighbours: Annotated[Array[Annotated[Array[Int8], SIDES]], MOST_FIELDS]
    edge: Annotated[Array[bool], MOST_FIELDS]
    faces: Annotated[Array[Face], MOST_FACES]


@dataclass(frozen=True)
class Placement:
    kind: TileKind
    centre: hexes.Hex
    facing: int

    def __str__(self) -> str:
        facing = f" {DIRECTION_NAMES[self.facing]}" * (self.kind >= TileKind.START)
        return f"{self.kind.name.lower()} {self.centre.q} {self.centre.r}{facing}"


def _placement(entry: str) -> Placement:
    word, *rest = entry.split()
    kind = TileKind[match_name(word, [kind.name.lower() for kind in TileKind], "kind of tile").upper()]
    try:
        q, r = map(int, rest[:2])
        if len(rest) != 2 + (kind >= TileKind.START) or max(abs(q), abs(r)) > MOST_COORDINATE:
            raise ValueError
    except ValueError:
        raise BadInput(f'{entry!r} should read like "far 2 1" or "start 1 4 nw", within {MOST_COORDINATE}') from None
    facing = DIRECTION_NAMES.index(match_name(rest[2], DIRECTION_NAMES, "direction")) if rest[2:] else 0
    return Placement(kind, hexes.Hex(q, r), facing)


def read_layout(given: object) -> list[Placement]:
    """The starting tiles come first, in the order of their seats."""
    return sorted(map(_placement, entries(given)), key=lambda placement: placement.kind != TileKind.START)


def places(layout: list[Placement]) -> list[hexes.Hex]:
    return [place for tile in layout for place in (tile.centre, *hexes.neighbours(tile.centre))]


def check_shape(layout: list[Placement]) -> None:
    if not 0 < len(layout) <= MOST_TILES:
        raise BadInput(f"a layout has 1 to {MOST_TILES} tiles, not {len(layout)}")
    if len(set(places(layout))) < len(places(layout)):
        raise BadInput("two tiles of the layout overlap")
    sites, joined = geography(layout).sites, 1
    for tile in [*range(len(layout))] * len(layout):
        joined |= sites[tile].touching * (joined >> tile & 1)
    if joined != (1 << len(layout)) - 1:
        raise BadInput("the layout's tiles do not all join up")


def geography(layout: list[Placement]) -> Geography:
    table = Geography(tiles=len(layout), near_tiles=sum(tile.kind == TileKind.NEAR for tile in layout))
    for tile, placement in enumerate(layout):
        table.sites[tile] = Site(kind=placement.kind, facing=placement.facing)
    for field, around in enumerate(hexes.neighbour_table(places(layout))):
        fill(table.neighbours[field], around)
        table.edge[field] = hexes.NO_HEX in around
        for other in around:
            if other != hexes.NO_HEX and other // SPOTS != field // SPOTS:
                table.sites[field // SPOTS].touching |= 1 << other // SPOTS
    return table
