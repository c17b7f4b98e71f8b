"""The rows of maps.toml and scenarios.toml: each scenario's map, its deal of tiles, and its printed figures."""

from collections.abc import Iterator
from enum import IntEnum, auto
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, field_validator

from meeplegym.envs.games.homm3.adventure.state.terms import MOST_TILES
from meeplegym.envs.games.homm3.adventure.tables.geography import Placement, TileKind, check_shape, read_layout
from meeplegym.envs.games.homm3.adventure.tables.tiles import TILES, faces_named
from meeplegym.envs.games.homm3.bank.tables import bank_rows
from meeplegym.envs.games.homm3.tables.cells import listed
from meeplegym.envs.games.homm3.tables.units import SIDE_SIZE, UNIT_CARDS
from meeplegym.envs.kit import BadInput, Entries, Int8, Mistake, Pack, Record, Row, count_bits, find_name, unknown_name

MOST_ROUNDS = 29  # a final round may follow, and each has a bit


class Scenario(IntEnum):
    ISLAND = 0
    BREAKOUT = auto()
    SWAMPLAND = auto()


ScenarioName = Literal["island_of_fire", "barbarian_breakout", "tentacle_swampland"]
SCENARIO_NAMES = ("island_of_fire", "barbarian_breakout", "tentacle_swampland")
_PLAYERS = ((1,), (2, 3, 4), (2,))  # by scenario
Names = Annotated[tuple[str, ...], BeforeValidator(lambda given: listed(given) if isinstance(given, str) else given)]


def spelled_layout(given: object) -> str:
    layout = read_layout(given)
    check_shape(layout)
    return ", ".join(map(str, layout))


class MapRow(Row):
    scenario: ScenarioName = Field(description="The scenario that is played on it.")
    layout: str = Field(
        description=f'Up to {MOST_TILES} tiles, as in "start 1 4 nw, far 2 1": a kind (start, enemy, far or near) and '
        "the axial q and r of its centre. A start, or the enemy's, also has the direction of its blocked field, on "
        "either side of which are its two exits."
    )
    without: Names = Field((), description="Tiles that are not dealt.")
    far_wanted: Names = Field((), description="Far tiles of which the deal must have some.")
    far_least: int = Field(0, ge=0, le=MOST_TILES, description="How many of those.")
    near_wanted: Names = Field((), description="Near tiles of which the deal must have some.")
    near_least: int = Field(0, ge=0, le=MOST_TILES, description="How many of those.")

    _spell_layout = field_validator("layout", mode="before")(spelled_layout)

    @property
    def players(self) -> int:
        return _count(read_layout(self.layout), TileKind.START)


class ScenarioRow(Row):
    rounds: int = Field(ge=1, le=MOST_ROUNDS, description="How long it lasts.")
    gold: int = Field(ge=0, le=99, description="What each player starts with.")
    materials: int = Field(ge=0, le=99, description="Likewise.")
    valuables: int = Field(ge=0, le=99, description="Likewise.")
    gold_income: int = Field(0, ge=0, le=7, description="The steps of 5 gold by which its income starts above 10.")
    city_hall: bool = Field(False, description="Whether each player starts with one.")
    flood_rounds: tuple[Annotated[int, Field(ge=1, le=MOST_ROUNDS + 1)], ...] = Field(
        (), description="The rounds in which the map's edge is flooded."
    )
    far_bank: str = Field("", description="Island of Fire: the bank on each Far tile.")
    near_banks: Names = Field(
        (), max_length=MOST_TILES, description="Island of Fire: those on the Near tiles, in turn. The last is repeated."
    )
    garrison: Names = Field(
        (), max_length=SIDE_SIZE, description="Barbarian Breakout: the ids of the Enemy Town's units."
    )
    mines: int = Field(6, ge=1, le=30, description="Tentacle Swampland: the mines that bring the final round.")


MAPS = Entries(
    "maps",
    MapRow,
    most=100,
    about="A table is a map, with a starting tile for each player. A scenario is played on the last of its maps "
    "that has the right number, so one that you add replaces ours. Barbarian Breakout's has the enemy's tile too, and "
    "is dealt only Near tiles with an obelisk.",
)
SCENARIOS = Entries("scenarios", ScenarioRow, most=len(Scenario), about="A table is one scenario's figures.")


class Pool(Record):
    """The faces from which tiles of one kind are dealt, a bit for each."""

    faces: int
    wanted: int  # the deal has at least `least` of these
    least: Int8


def _count(layout: list[Placement], kind: TileKind) -> int:
    return sum(tile.kind == kind for tile in layout)


def map_for(pack: Pack, scenario: Scenario, players: int) -> MapRow | None:
    rows = reversed(list(pack[MAPS].values()))
    return next((row for row in rows if (row.scenario, row.players) == (SCENARIO_NAMES[scenario], players)), None)


def deal(row: MapRow, kind: TileKind, layout: list[Placement], pack: Pack) -> Pool:
    needs_obelisk = kind == TileKind.NEAR and row.scenario == SCENARIO_NAMES[Scenario.BREAKOUT]
    tiles = {name: tile for name, tile in pack[TILES].items() if tile.kind == kind.name.lower()}
    suited = (name for name, tile in tiles.items() if tile.c.startswith("obelisk") or not needs_obelisk)
    faces = faces_named(suited, pack) & ~faces_named(row.without, pack)
    wanted, least = (row.far_wanted, row.far_least) if kind == TileKind.FAR else (row.near_wanted, row.near_least)
    return Pool(faces=faces, wanted=faces & faces_named(wanted, pack), least=min(least, _count(layout, kind)))


def check_layout(layout: list[Placement], row: MapRow, pack: Pack) -> None:
    """Whether the map's scenario can be played on this layout, with the map's deal."""
    scenario = SCENARIO_NAMES.index(row.scenario)
    if _count(layout, TileKind.START) != row.players or row.players not in _PLAYERS[scenario]:
        wanted = [row.players] if row.players in _PLAYERS[scenario] else _PLAYERS[scenario]
        raise BadInput(f"the layout needs a start for each player, so {' or '.join(map(str, wanted))}")
    if _count(layout, TileKind.ENEMY) != (scenario == Scenario.BREAKOUT):
        raise BadInput("Barbarian Breakout's layout has one enemy tile, and the others have none")
    if len(layout) == 1:
        raise BadInput("the layout needs a far or a near tile, for a bank")
    for kind in (TileKind.FAR, TileKind.NEAR):
        dealt, name = deal(row, kind, layout, pack), kind.name.lower()
        if count_bits(dealt.faces) < _count(layout, kind):
            raise BadInput(
                f"the layout has {_count(layout, kind)} {name} tiles, and only {count_bits(dealt.faces)} can be dealt: "
                "take some out, or add some to tiles.csv"
            )
        if count_bits(dealt.wanted) < dealt.least:
            raise BadInput(
                f"{name}_least is {dealt.least}, and {count_bits(dealt.wanted)} of {name}_wanted can be dealt"
            )


def map_mistakes(pack: Pack) -> Iterator[Mistake]:
    known = {**pack.content.built_in[TILES], **pack[TILES]}  # so that removing a tile needs no change here
    for key, row in pack[MAPS].items():
        for column in ("without", "far_wanted", "near_wanted"):
            for name in (one for one in getattr(row, column) if find_name(one, known) is None):
                yield Mistake(MAPS, key, column, unknown_name(name, pack[TILES], "tile"))
        try:
            check_layout(read_layout(row.layout), row, pack)
        except BadInput as error:
            yield Mistake(MAPS, key, "layout", error)
    for scenario in Scenario:
        for players in (count for count in _PLAYERS[scenario] if map_for(pack, scenario, count) is None):
            yield Mistake(MAPS, None, None, f"{SCENARIO_NAMES[scenario]} needs a map with {players} starting tiles")


def scenario_mistakes(pack: Pack) -> Iterator[Mistake]:
    rows = pack[SCENARIOS]
    if set(rows) != set(SCENARIO_NAMES):
        yield Mistake(
            SCENARIOS, None, None, f"its tables are {', '.join(SCENARIO_NAMES)}: none can be removed or added"
        )
        return
    island, breakout, _ = SCENARIO_NAMES
    for key, column, names, known, what in (
        (island, "far_bank", [rows[island].far_bank], bank_rows(pack), "bank"),
        (island, "near_banks", rows[island].near_banks, bank_rows(pack), "bank"),
        (breakout, "garrison", rows[breakout].garrison, pack[UNIT_CARDS], "unit"),
    ):
        if not names:
            yield Mistake(SCENARIOS, key, column, f"it needs at least one {what}")
        for name in (one for one in names if find_name(one, known) is None):
            yield Mistake(SCENARIOS, key, column, unknown_name(name, known, what))
