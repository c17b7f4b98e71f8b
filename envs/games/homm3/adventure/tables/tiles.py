"""The faces of the map's tiles: the rows of tiles.csv, and each as compiled rules read it."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, field_validator, model_validator

from meeplegym.envs.games.homm3.adventure.state import records
from meeplegym.envs.games.homm3.adventure.state.terms import HIGHEST_GUARD, SIDES, SPOTS, Location
from meeplegym.envs.games.homm3.tables.cells import FACTIONS, Name, amount_in
from meeplegym.envs.kit import Array, BadInput, Int8, Pack, Record, Row, Sheet, find_name, fold, match_name, per_pack

MOST_FACES = 63  # with HIDDEN, a bit for each
MOST_HOLDINGS = 3  # mines and settlements on a tile
SPOT_NAMES = ("c", "e", "se", "sw", "w", "nw", "ne")
_LOCATIONS = [one.name.lower() for one in Location if one not in (Location.UNKNOWN, Location.ENEMY_TOWN, Location.BANK)]


def _read_spot(text: str) -> tuple[Location, int]:
    name, colon, guard = (part.strip() for part in text.partition(":"))
    location = Location[match_name(name, _LOCATIONS, "location").upper()]
    if colon and location in (Location.BLOCKED, Location.TOWN):
        raise BadInput(f"a {location.name.lower()} field has no guards")
    return location, amount_in(guard, 1, HIGHEST_GUARD, "its guards' level") if colon else 0


def _spelled_spot(text: str) -> str:
    location, guard = _read_spot(text)
    return location.name.lower() + f":{guard}" * bool(guard)


Spot = Annotated[str, AfterValidator(_spelled_spot)]


class TileRow(Row):
    tile: Name = Field(description="Its code.")
    kind: Literal["starting", "far", "near"] = Field(description="The places on a map where it can lie.")
    faction: str = Field("", description=f"Whose starting tile it is: {', '.join(FACTIONS)}.")
    c: Spot = Field(description="The centre: a location, and perhaps its guards' level, as in gold_mine:3.")
    e: Spot = Field(description="The field to the east.")
    se: Spot = Field(description="The south-east.")
    sw: Spot = Field(description="The south-west.")
    w: Spot = Field(description="The west.")
    nw: Spot = Field(description="The north-west.")
    ne: Spot = Field(description="The north-east.")

    @property
    def spots(self) -> list[tuple[Location, int]]:
        return [_read_spot(getattr(self, name)) for name in SPOT_NAMES]

    @field_validator("tile")
    @classmethod
    def _not_hidden(cls, name: str) -> str:
        if fold(name) == "hidden":
            raise BadInput("positions write 'hidden' for a tile that lies face down, so choose another code")
        return name

    @field_validator("faction")
    @classmethod
    def _spell_faction(cls, name: str) -> str:
        return name and match_name(name, FACTIONS, "faction")

    @model_validator(mode="after")
    def _is_a_tile(self) -> Self:
        centre, *ring = (location for location, _ in self.spots)
        if (blocked := [centre, *ring].count(Location.BLOCKED)) != 1:
            raise BadInput(f"a tile has one blocked field, where a bank can go, and this has {blocked}")
        if not (self.kind == "starting") == (centre == Location.TOWN) == bool(self.faction) or Location.TOWN in ring:
            raise BadInput("a starting tile, and no other, has a faction, and a town at its centre")
        if Location.OBELISK in ring or (centre == Location.OBELISK and self.kind != "near"):
            raise BadInput("an obelisk stands only at the centre of a near tile")
        if sum(Location.SETTLEMENT <= one <= Location.VALUABLES_MINE for one in (centre, *ring)) > MOST_HOLDINGS:
            raise BadInput(f"a tile has room for {MOST_HOLDINGS} mines and settlements: take one out")
        return self


TILES = Sheet(
    "tiles",
    TileRow,
    key=("tile",),
    most=MOST_FACES - 1,
    about="A row is a tile of seven fields, one of them blocked. A new far or near tile is dealt like the others, and "
    f"a faction starts on its last starting tile. Guards are of level 1 to {HIGHEST_GUARD}. The locations are "
    f"{', '.join(_LOCATIONS)}; scripts.toml says what most of them do.",
)


class Face(Record):
    fields: Annotated[Array[records.Field], SPOTS]
    blocked: Int8  # its spot


@per_pack
def face_names(pack: Pack) -> tuple[str, ...]:
    """By number."""
    return ("hidden", *pack[TILES])


def faces_named(names: Iterable[str], pack: Pack) -> int:
    """As a set. A name that the pack has removed is left out."""
    found = {find_name(name, pack[TILES]) for name in names}
    return sum(1 << number for number, name in enumerate(pack[TILES], 1) if name in found)


def _face(row: TileRow) -> Face:
    face = Face()
    for spot, (location, guard) in enumerate(row.spots):
        face.fields[spot] = records.Field(location=location, guard=guard)
        face.blocked = spot if location == Location.BLOCKED else face.blocked
    if row.kind == "starting":  # its only exits flank the blocked field
        for across in (2, 3, 4):
            face.fields[1 + (face.blocked - 1 + across) % SIDES].sealed = True
    return face


@per_pack
def faces(pack: Pack) -> list[Face]:
    """By number."""
    return [Face(), *map(_face, pack[TILES].values())]
