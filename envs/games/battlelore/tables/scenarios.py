"""Scenarios: the terrain, the armies and the banners that win."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from meeplegym.envs.games.battlelore.state import ARMY_SIZE, HEX_NAMES, SIDE_NAMES
from meeplegym.envs.games.battlelore.tables.board import hex_named
from meeplegym.envs.games.battlelore.tables.councils import spelled_council
from meeplegym.envs.games.battlelore.tables.figures import TerrainRow, UnitRow
from meeplegym.envs.games.battlelore.tables.records import MOST_OBJECTIVES
from meeplegym.envs.kit import BadInput, Row, find_name, fold, unknown_name

SCENARIO_VERSION = 1
Hexes = tuple[str, ...]


def _hexes(given: object) -> Hexes:
    names = re.findall(r"[^\s,;]+", given) if isinstance(given, str) else given
    if not isinstance(names, list | tuple):
        raise BadInput(f'give a list of hexes, as in ["c2", "d2"], not {given!r}')
    return tuple(HEX_NAMES[hex_named(name)] for name in names)


def _hexes_by_name(given: object, what: str) -> dict[str, Hexes]:
    if not isinstance(given, Mapping):
        raise BadInput(f"give a table with a list of hexes for each {what}")
    if len({fold(str(name)) for name in given}) < len(given):
        raise BadInput(f"a {what} is given twice")
    return {str(name): _hexes(spots) for name, spots in given.items()}


def _in_order(given: Mapping[str, Hexes], known: Iterable[str]) -> dict[str, Hexes]:
    """As `known` has them, so that the units' numbers don't depend on the order of a file's keys."""
    found = {fold(name): spots for name, spots in given.items() if spots}
    return {name: found[fold(name)] for name in known if fold(name) in found}


def _check_distinct(spots: Iterable[str], what: str) -> None:
    for spot, count in Counter(spots).items():
        if count > 1:
            raise BadInput(f"{spot} has more than one {what}")


class Army(Row):
    council: str | None = Field(None, description='As in "commander:1, cavalry:2"; else drawn for each episode.')
    units: dict[str, Hexes] = Field(description=f'The hexes of 1 to {ARMY_SIZE} units, as in light_cavalry = ["g3"].')

    _spell_council = field_validator("council", mode="before")(spelled_council)

    @field_validator("units", mode="before")
    @classmethod
    def _spell_units(cls, given: object) -> dict[str, Hexes]:
        units = _hexes_by_name(given, "kind of unit")
        if not 1 <= (size := sum(map(len, units.values()))) <= ARMY_SIZE:
            raise BadInput(f"an army has 1 to {ARMY_SIZE} units, not {size}")
        return units

    @property
    def placed(self) -> list[tuple[str, str]]:
        """Each unit's kind and hex, by slot."""
        return [(kind, spot) for kind, spots in self.units.items() for spot in spots]


class Scenario(Row):
    version: int = Field(SCENARIO_VERSION, ge=1, le=SCENARIO_VERSION, description="Of the file's format.")
    name: str = Field("Unnamed", max_length=80, description="The title of its pictures.")
    description: str = Field("", max_length=2000, description="It opens the rules text.")
    banners: int = Field(ge=1, le=ARMY_SIZE + MOST_OBJECTIVES, description="The banners that win.")
    first: Literal["south", "north", "drawn"] = Field("drawn", description="Who has the first turn.")
    objectives: Hexes = Field((), max_length=MOST_OBJECTIVES, description="Hexes that are a banner while held.")
    terrain: dict[str, Hexes] = Field({}, description='The hexes of each kind, as in woods = ["f5", "h5"].')
    south: Army = Field(description="Seat 0's army, whose baseline is row 1.")
    north: Army = Field(description="Seat 1's army, whose baseline is row 9.")

    _spell_objectives = field_validator("objectives", mode="before")(_hexes)

    @field_validator("terrain", mode="before")
    @classmethod
    def _spell_terrain(cls, given: object) -> dict[str, Hexes]:
        return _hexes_by_name(given, "kind of terrain")

    @model_validator(mode="after")
    def _playable(self) -> Self:
        held = [[spot for _, spot in army.placed] for army in self.armies]
        _check_distinct((spot for spots in self.terrain.values() for spot in spots), "kind of terrain")
        _check_distinct([*held[0], *held[1]], "unit")
        _check_distinct(self.objectives, "objective")
        for name, spots in zip(SIDE_NAMES, held, strict=True):
            if len(set(spots) & set(self.objectives)) >= self.banners:
                raise BadInput(f"the {name} starts on enough objectives to have won already")
        return self

    @property
    def armies(self) -> tuple[Army, Army]:
        return self.south, self.north

    def mistakes(
        self, kinds: Mapping[str, UnitRow], terrains: Mapping[str, TerrainRow]
    ) -> Iterator[tuple[str, object]]:
        """What does not fit a pack's units and terrain, each with its key."""
        for side, army in zip(SIDE_NAMES, self.armies, strict=True):
            for name in army.units:
                if not find_name(name, kinds):
                    yield f"{side}.units", unknown_name(name, kinds, "kind of unit")
        needed = {*self.objectives, *(spot for army in self.armies for _, spot in army.placed)}
        for name, spots in self.terrain.items():
            if (known := find_name(name, terrains)) is None:
                yield "terrain", unknown_name(name, terrains, "kind of terrain")
            elif terrains[known].entering == "impassable":
                for spot in sorted(needed.intersection(spots)):
                    yield "terrain", f"{spot} is a {known}, which no unit can enter"

    def spelled(self, kinds: Mapping[str, UnitRow], terrains: Mapping[str, TerrainRow]) -> Self:
        """With a pack's spelling and order of units and terrain."""
        armies = zip(SIDE_NAMES, self.armies, strict=True)
        spelled = {side: army.model_copy(update={"units": _in_order(army.units, kinds)}) for side, army in armies}
        return self.model_copy(update={**spelled, "terrain": _in_order(self.terrain, terrains)})

    def __hash__(self) -> int:
        return hash(self.model_dump_json())
