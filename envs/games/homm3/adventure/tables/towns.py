"""The rows of buildings.csv, and what each faction needs before it can be played."""

from collections.abc import Iterator
from typing import Literal

from pydantic import Field

from meeplegym.envs.games.homm3.adventure.state.terms import STARTING_UNITS, Building
from meeplegym.envs.games.homm3.adventure.tables.tiles import TILES
from meeplegym.envs.games.homm3.heroes.tables.rows import HEROES
from meeplegym.envs.games.homm3.tables.cells import FACTIONS, FactionName
from meeplegym.envs.games.homm3.tables.units import UNIT_CARDS, UNITS_PER_FACTION, Tier, card_rows, recruits
from meeplegym.envs.kit import Mistake, Pack, Row, Sheet

BuildingName = Literal["bronze_dwelling", "silver_dwelling", "gold_dwelling", "citadel", "city_hall", "mage_guild"]


class BuildingRow(Row):
    faction: FactionName = Field(description=f"One of {', '.join(FACTIONS)}.")
    building: BuildingName = Field(description="Which one.")
    gold: int = Field(ge=0, le=99, description="Its price in gold.")
    materials: int = Field(ge=0, le=99, description="In materials.")
    valuables: int = Field(ge=0, le=99, description="In valuables.")
    spell_price: int = Field(0, ge=0, le=99, description="For a Mage Guild, the gold that a Spell costs.")


BUILDINGS = Sheet(
    "buildings",
    BuildingRow,
    key=("faction", "building"),
    most=len(FACTIONS) * len(Building),
    about="A row is the price of one of a faction's six buildings. In a scenario a faction has up to "
    f"{UNITS_PER_FACTION} units, starts with its first {STARTING_UNITS} bronze ones, and is led by its last hero in "
    "heroes.csv.",
)


def town_units(pack: Pack, faction: str) -> list[int]:
    """Its Few cards, by army slot."""
    return sorted(recruits(pack, faction), key=lambda number: Tier[card_rows(pack)[number].tier.upper()])


def town_mistakes(pack: Pack) -> Iterator[Mistake]:
    for faction in FACTIONS:
        built = {row.building for row in pack[BUILDINGS].values() if row.faction == faction}
        for name in (one.name.lower() for one in Building if one.name.lower() not in built):
            yield Mistake(BUILDINGS, None, None, f"{faction} needs its {name}: it can be changed, but not removed")
        if not any(row.faction == faction for row in pack[HEROES].values()):
            yield Mistake(HEROES, None, None, f"{faction} needs a hero")
        if not any(row.faction == faction for row in pack[TILES].values()):
            yield Mistake(TILES, None, None, f"{faction} needs a starting tile")
        units = [card_rows(pack)[number] for number in recruits(pack, faction)]
        if len(units) > UNITS_PER_FACTION:
            message = (
                f"{faction} has {len(units)} units, and a scenario has `recruit` actions for {UNITS_PER_FACTION}: "
                f"remove the Few and the Pack of {len(units) - UNITS_PER_FACTION}, among "
                f"{', '.join(unit.creature for unit in units)}, or make yours a neutral"
            )
            yield Mistake(UNIT_CARDS, units[-1].id, None, message)
        if sum(unit.tier == "bronze" for unit in units) < STARTING_UNITS:
            yield Mistake(UNIT_CARDS, None, None, f"{faction} needs {STARTING_UNITS} bronze units to start with")
