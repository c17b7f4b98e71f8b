"""A scenario's parameters and figures, as compiled rules read them."""

from enum import IntEnum, auto
from functools import cache
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from meeplegym.envs.games.homm3.adventure.state.records import NeutralDeck, SharedDeck
from meeplegym.envs.games.homm3.adventure.state.terms import NEUTRAL_TIERS, Building, Deck, Location, Resource
from meeplegym.envs.games.homm3.adventure.tables.geography import Geography, TileKind, tile_rows
from meeplegym.envs.games.homm3.adventure.tables.scripts import PARAGRAPHS, Scripts, library
from meeplegym.envs.games.homm3.bank.tables import BANKS, DIFFICULTIES, Banks, bank_rows, bank_table
from meeplegym.envs.games.homm3.combat.rules.automatic.cards import card_worth
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.heroes.state import Hero, new_hero
from meeplegym.envs.games.homm3.heroes.tables.cards import (
    MOST_HERO_CARDS,
    SPECIALTIES,
    card_number,
    catalogue,
    hero_rows,
)
from meeplegym.envs.games.homm3.heroes.tables.rows import HERO_CARDS
from meeplegym.envs.games.homm3.tables.cells import BUILT_IN
from meeplegym.envs.games.homm3.tables.units import DATA, FACTIONS, MOST_CARDS, SIDE_SIZE, FactionName, Tier, card_rows
from meeplegym.envs.kit import (
    MOST_SEATS,
    Array,
    BadInput,
    Byte,
    Int8,
    Int16,
    Int32,
    Record,
    fill,
    laying_out,
    match_name,
    read_table,
)

DRAWN = -1
# The tiers of a field's guards, by level and then by difficulty. No tile in use is above level V.
GUARDS = (
    ("b", "b", "bb", "bbb"),
    ("bb", "bb", "bbb", "bbs"),
    ("bs", "bbs", "bss", "sss"),
    ("bbs", "bss", "sss", "ssg"),
    ("bbsg", "bssg", "ssgg", "sggg"),
)
Amounts = Annotated[Array[Int8], Resource]


class Scenario(IntEnum):
    ISLAND = 0
    BREAKOUT = auto()
    SWAMPLAND = auto()


class BuildingRow(BaseModel):
    model_config = ConfigDict(frozen=True)

    faction: FactionName
    building: str
    gold: int = Field(ge=0, le=99)
    materials: int = Field(ge=0, le=99)
    valuables: int = Field(ge=0, le=99)
    spell_price: int = Field(0, ge=0, le=99)


class Faction(Record):
    hero: Hero
    ability: Byte
    specialties: Annotated[Array[Byte], 8]  # by the level that gives each
    face: Int8
    hall: Int16
    spell_price: Int8
    costs: Annotated[Array[Amounts], Building]


class UnitTerms(Record):
    """A unit card on the map."""

    cost: Amounts
    income: Amounts
    stables_discount: Int8
    strolls: bool


class Pool(Record):
    """The faces from which tiles of one kind are dealt, a bit for each."""

    faces: Int32
    wanted: Int32  # the deal has at least `least` of these
    least: Int8


class Tables(Record):
    scenario: Scenario
    players: Int8
    rounds: Int8
    stacks: Int8
    auto: bool
    resources: Amounts
    gold_income: Int8  # in steps
    city_hall: bool
    seated: Annotated[Array[Int8], MOST_SEATS]  # each seat's faction, or DRAWN
    enemy: Int8  # a faction that no player may have, or DRAWN
    flood_rounds: Int32  # a bit for each
    pools: Annotated[Array[Pool], 2]
    bank_order: Annotated[Array[Int8], SIDE_SIZE]  # where banks are compulsory: the Far one, then the Near ones
    garrison: Annotated[Array[Byte], SIDE_SIZE]
    guards: Annotated[Array[Annotated[Array[Int8], NEUTRAL_TIERS]], len(GUARDS) + 1]
    visits: Annotated[Array[Int16], Location]
    paragraphs: Annotated[Array[Int16], PARAGRAPHS + 1]
    rewards: Annotated[Array[Int16], BANKS]
    bonus: Int16
    captured_settlement: Int16
    treasure_die: Int16
    necromancy: Byte
    factions: Annotated[Array[Faction], len(FACTIONS)]
    terms: Annotated[Array[UnitTerms], MOST_CARDS]
    card_worths: Annotated[Array[float], MOST_HERO_CARDS]
    decks: Annotated[Array[SharedDeck], Deck]
    neutrals: Annotated[Array[NeutralDeck], NEUTRAL_TIERS]
    map: Geography
    scripts: Scripts
    banks: Banks
    combat: CombatTables


@cache
def building_rows() -> list[BuildingRow]:
    return read_table(DATA / "buildings.csv", BuildingRow)


def _faction(name: str, numbers: dict[str, int]) -> Faction:
    key = next((key for key, row in hero_rows().items() if row.faction == name), None)
    face = next((number for number, tile in tile_rows().items() if tile.faction == name), None)
    if key is None or face is None:
        raise BadInput(f"the faction {name} needs a hero in heroes.csv and a starting tile in tiles.csv")
    row = hero_rows()[key]
    faction = Faction(hero=new_hero(key, 1), ability=card_number(row.ability), face=face, hall=numbers[f"{name}_hall"])
    faction.hero.to_draw = 0
    for level, numeral in SPECIALTIES.items():
        faction.specialties[level] = card_number(f"{row.name} {numeral}")
    for one in (one for one in building_rows() if one.faction == name):
        building = Building[match_name(one.building, Building.__members__, "building")]
        fill(faction.costs[building], (one.gold, one.materials, one.valuables))
        faction.spell_price += one.spell_price
    return faction


def _fill_units(tables: Tables) -> None:
    for number, row in card_rows().items():
        terms = tables.terms[number]
        fill(terms.cost, (row.gold, 0, row.valuables))
        for keyword, *given in (entry.split(":") for entry in row.abilities.split(";")):
            if keyword == "map_income":
                terms.income[Resource[given[0].upper()]] = int(given[1])
            terms.stables_discount += int(given[0]) if keyword == "map_stables_discount" else 0
            terms.strolls |= keyword == "map_extra_step"
    for tier, deck in enumerate(tables.neutrals):
        rows = {n: row for n, row in card_rows().items() if row.side == "neutral" and Tier[row.tier.upper()] == tier}
        fill(deck.cards, (number for number, row in rows.items() for _ in range(row.copies)))


@cache
@laying_out("one of the HoMM3 data files")
def common_tables(difficulty: str) -> Tables:
    """All that does not depend on the scenario. Copy it before filling in the rest."""
    stacks = DIFFICULTIES.index(difficulty) + 1
    scripts = library(stacks)
    numbers = scripts.numbers
    tables = Tables(stacks=stacks, scripts=scripts.table, banks=bank_table(), necromancy=card_number("Necromancy"))
    tables.bonus, tables.treasure_die = numbers[f"{difficulty}_bonus"], numbers["treasure_die"]
    tables.captured_settlement = numbers["captured_settlement"]
    fill(tables.visits, (numbers.get(location.name.lower(), 0) for location in Location))
    fill(tables.paragraphs, (numbers.get(str(paragraph), 0) for paragraph in range(PARAGRAPHS + 1)))
    fill(tables.rewards, (numbers[name] for name in bank_rows()))
    fill(tables.factions, (_faction(name, numbers) for name in FACTIONS))
    for level, tiers in enumerate(GUARDS, 1):
        fill(tables.guards[level], (tiers[stacks - 1].count(letter) for letter in "bsga"))
    for kind, deck in enumerate(tables.decks):
        copies = {number: row.copies for number, row in enumerate(BUILT_IN[HERO_CARDS].values(), 1)}
        fill(deck.cards, (n for n, count in copies.items() if catalogue().cards[n].kind == kind for _ in range(count)))
    for kind in (TileKind.FAR, TileKind.NEAR):
        tables.pools[kind].faces = sum(1 << n for n, row in tile_rows().items() if row.kind == kind.name.lower())
    fill(tables.card_worths, (card_worth(catalogue(), card) for card in range(MOST_HERO_CARDS)))
    _fill_units(tables)
    return tables
