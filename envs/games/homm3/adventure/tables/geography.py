"""Tiles and layouts: read from the data files or a parameter, and laid out for compiled rules."""

from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache
from string import ascii_uppercase
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict

from meeplegym.envs.games.homm3.adventure.state.records import Field
from meeplegym.envs.games.homm3.adventure.state.terms import MOST_FIELDS, MOST_TILES, SIDES, SPOTS, Location
from meeplegym.envs.games.homm3.combat.parameters import entries
from meeplegym.envs.games.homm3.tables.units import DATA, FactionName
from meeplegym.envs.kit import (
    Array,
    BadInput,
    Int8,
    Int32,
    Record,
    fill,
    hexes,
    laying_out,
    match_name,
    read_table,
    read_toml,
)

MOST_FACES, MOST_COORDINATE = 24, 30
SPOT_NAMES = ("c", "e", "se", "sw", "w", "nw", "ne")
DIRECTION_NAMES = SPOT_NAMES[1:]
TILE_NAMES = ascii_uppercase[:MOST_TILES]
FIELD_NAMES = tuple(f"{tile}.{spot}" for tile in TILE_NAMES for spot in SPOT_NAMES)


class TileKind(IntEnum):
    FAR = 0
    NEAR = auto()
    START = auto()
    ENEMY = auto()


class TileRow(BaseModel):
    """Each spot is a location, with its guards' level after a colon."""

    model_config = ConfigDict(frozen=True)

    tile: str
    kind: Literal["starting", "far", "near"]
    faction: FactionName = ""
    c: str
    e: str
    se: str
    sw: str
    w: str
    nw: str
    ne: str


class Face(Record):
    fields: Annotated[Array[Field], SPOTS]
    blocked: Int8  # its spot


class Site(Record):
    """Where a tile lies."""

    kind: TileKind
    facing: Int8  # the direction of a starting tile's blocked field
    touching: Int32  # a bit for each neighbouring tile


class Geography(Record):
    tiles: Int8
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


@cache
def tile_rows() -> dict[int, TileRow]:
    """Each face by its number, which starts at 1."""
    return dict(enumerate(read_table(DATA / "tiles.csv", TileRow), 1))


@cache
def face_names() -> list[str]:
    return ["hidden", *(row.tile for row in tile_rows().values())]


def faces_named(*names: str) -> int:
    return sum(1 << face_names().index(match_name(name, face_names(), "tile in tiles.csv:")) for name in names)


@laying_out("tiles.csv")
def _face(row: TileRow) -> Face:
    face = Face()
    for spot, name in enumerate(SPOT_NAMES):
        location, _, guard = getattr(row, name).partition(":")
        kind = Location[match_name(location, Location.__members__, "location")]
        face.fields[spot] = Field(location=kind, guard=int(guard or 0))
        face.blocked = spot if kind == Location.BLOCKED else face.blocked
    if row.kind == "starting":  # its only exits flank the blocked field
        for across in (2, 3, 4):
            face.fields[1 + (face.blocked - 1 + across) % SIDES].sealed = True
    return face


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


def default_layout(scenario: str, players: int) -> list[Placement]:
    layouts = read_toml(DATA / "maps.toml").get(scenario)
    if not isinstance(layouts, dict) or str(players) not in layouts:
        raise BadInput(f"maps.toml needs a layout named {players} under [{scenario}]")
    return read_layout(layouts[str(players)])


def places(layout: list[Placement]) -> list[hexes.Hex]:
    return [place for tile in layout for place in (tile.centre, *hexes.neighbours(tile.centre))]


def check_layout(layout: list[Placement], printed: list[Placement]) -> None:
    counts = [{kind: sum(tile.kind == kind for tile in one) for kind in TileKind} for one in (layout, printed)]
    if counts[0] != counts[1]:
        wanted = ", ".join(f"{count} {kind.name.lower()}" for kind, count in counts[1].items() if count)
        raise BadInput(f"the layout needs these tiles: {wanted}")
    if len(set(places(layout))) < len(places(layout)):
        raise BadInput("two tiles of the layout overlap")
    sites, joined = geography(layout).sites, 1
    for tile in [*range(len(layout))] * len(layout):
        joined |= sites[tile].touching * (joined >> tile & 1)
    if joined != (1 << len(layout)) - 1:
        raise BadInput("the layout's tiles do not all join up")


def geography(layout: list[Placement]) -> Geography:
    table = Geography(tiles=len(layout))
    for tile, placement in enumerate(layout):
        table.sites[tile] = Site(kind=placement.kind, facing=placement.facing)
    for field, around in enumerate(hexes.neighbour_table(places(layout))):
        fill(table.neighbours[field], around)
        table.edge[field] = hexes.NO_HEX in around
        for other in around:
            if other != hexes.NO_HEX and other // SPOTS != field // SPOTS:
                table.sites[field // SPOTS].touching |= 1 << other // SPOTS
    for number, row in tile_rows().items():
        table.faces[number] = _face(row)
    return table
