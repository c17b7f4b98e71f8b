"""Scenarios: the terrain, the armies and the banners that win."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from meeplegym.envs.games.battlelore.state import ARMY_SIZE, HEX_NAMES, SIDE_NAMES
from meeplegym.envs.games.battlelore.tables.board import hex_named
from meeplegym.envs.games.battlelore.tables.councils import spelled_council
from meeplegym.envs.games.battlelore.tables.figures import DATA, kinds, terrains
from meeplegym.envs.games.battlelore.tables.records import MOST_OBJECTIVES
from meeplegym.envs.kit import (
    BadInput,
    match_name,
    name_or_document,
    read_data,
)

SCENARIO_VERSION = 1
BUILT_IN = ("skirmish", "river_crossing", "the_redoubt", "grand_battle")
Hexes = tuple[str, ...]


def _hexes(given: object) -> Hexes:
    names = re.findall(r"[^\s,;]+", given) if isinstance(given, str) else given
    if not isinstance(names, list | tuple):
        raise BadInput(f'give a list of hexes, as in ["c2", "d2"], not {given!r}')
    return tuple(HEX_NAMES[hex_named(name)] for name in names)


def _hexes_by_name(given: object, known: Iterable[str], what: str) -> dict[str, Hexes]:
    """In the order of `known`, so that the units' numbers don't depend on the order of a file's keys."""
    if not isinstance(given, Mapping):
        raise BadInput(f"give a table with a list of hexes for each {what}")
    found = {match_name(name, known, what): _hexes(spots) for name, spots in given.items()}
    if len(found) < len(given):
        raise BadInput(f"a {what} is given twice")
    return {name: found[name] for name in known if found.get(name)}


def _check_distinct(spots: Iterable[str], what: str) -> None:
    for spot, count in Counter(spots).items():
        if count > 1:
            raise BadInput(f"{spot} has more than one {what}")


class Army(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    council: str | None = None
    units: dict[str, Hexes]

    _spell_council = field_validator("council", mode="before")(spelled_council)

    @field_validator("units", mode="before")
    @classmethod
    def _spell_units(cls, given: object) -> dict[str, Hexes]:
        units = _hexes_by_name(given, kinds(), "kind of unit")
        if not 1 <= (size := sum(map(len, units.values()))) <= ARMY_SIZE:
            raise BadInput(f"an army has 1 to {ARMY_SIZE} units, not {size}")
        return units

    @property
    def placed(self) -> list[tuple[str, str]]:
        """Each unit's kind and hex, by slot."""
        return [(kind, spot) for kind, spots in self.units.items() for spot in spots]


class Scenario(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    version: int = SCENARIO_VERSION
    name: str = Field("Unnamed", max_length=80)
    description: str = Field("", max_length=2000)
    banners: int = Field(ge=1, le=ARMY_SIZE + MOST_OBJECTIVES)
    first: Literal["south", "north", "drawn"] = "drawn"
    objectives: Hexes = Field((), max_length=MOST_OBJECTIVES)
    terrain: dict[str, Hexes] = {}
    south: Army
    north: Army

    _spell_objectives = field_validator("objectives", mode="before")(_hexes)

    @field_validator("terrain", mode="before")
    @classmethod
    def _spell_terrain(cls, given: object) -> dict[str, Hexes]:
        return _hexes_by_name(given, terrains(), "kind of terrain")

    @model_validator(mode="after")
    def _playable(self) -> Self:
        held = [[spot for _, spot in army.placed] for army in self.armies]
        _check_distinct((spot for spots in self.terrain.values() for spot in spots), "kind of terrain")
        _check_distinct([*held[0], *held[1]], "unit")
        _check_distinct(self.objectives, "objective")
        for spot in (*held[0], *held[1], *self.objectives):
            if spot in self.terrain.get("river", ()):
                raise BadInput(f"{spot} is a river, which no unit can enter")
        for name, spots in zip(SIDE_NAMES, held, strict=True):
            if len(set(spots) & set(self.objectives)) >= self.banners:
                raise BadInput(f"the {name} starts on enough objectives to have won already")
        return self

    @property
    def armies(self) -> tuple[Army, Army]:
        return self.south, self.north

    def __hash__(self) -> int:
        return hash(self.model_dump_json())


@cache
def built_in(name: str) -> Scenario:
    return read_data(DATA / "scenarios" / f"{name}.toml", Scenario)


def chosen_scenario(given: object) -> str | Scenario:
    return name_or_document(given, BUILT_IN, Scenario, SCENARIO_VERSION)
