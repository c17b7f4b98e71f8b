"""A scenario's parameters and figures, as compiled rules read them."""

from typing import Annotated

from meeplegym.envs.games.homm3.adventure.state.records import NeutralDeck, SharedDeck
from meeplegym.envs.games.homm3.adventure.state.terms import (
    MOST_TILES,
    NEUTRAL_TIERS,
    Building,
    Deck,
    Location,
    Resource,
    Structure,
)
from meeplegym.envs.games.homm3.adventure.tables.codes import FieldCodes, field_codes
from meeplegym.envs.games.homm3.adventure.tables.content import neutral_deck, shared_deck
from meeplegym.envs.games.homm3.adventure.tables.geography import Geography
from meeplegym.envs.games.homm3.adventure.tables.maps import SCENARIO_NAMES, SCENARIOS, Pool, Scenario
from meeplegym.envs.games.homm3.adventure.tables.scripts import PARAGRAPHS, SCRIPTS, Scripts, library
from meeplegym.envs.games.homm3.adventure.tables.tiles import TILES
from meeplegym.envs.games.homm3.adventure.tables.towns import BUILDINGS, town_units
from meeplegym.envs.games.homm3.bank.tables import DIFFICULTIES, MOST_BANKS, Banks, bank_rows, bank_table
from meeplegym.envs.games.homm3.combat.rules.automatic.cards import card_worth
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.heroes.state import Hero, new_hero
from meeplegym.envs.games.homm3.heroes.tables.cards import card_names, card_number, catalogue, hero_rows
from meeplegym.envs.games.homm3.heroes.tables.rows import MOST_HERO_CARDS, SPECIALTIES
from meeplegym.envs.games.homm3.tables.cells import FACTIONS
from meeplegym.envs.games.homm3.tables.units import (
    MOST_CARDS,
    SIDE_SIZE,
    UNITS_PER_FACTION,
    Tier,
    card_numbers,
    card_rows,
)
from meeplegym.envs.kit import MOST_SEATS, Array, Byte, Int8, Int16, Int32, Pack, Record, fill, match_name, per_pack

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


class Faction(Record):
    hero: Hero
    ability: Byte
    specialties: Annotated[Array[Byte], 8]  # by the level that gives each
    recruits: Annotated[Array[Byte], UNITS_PER_FACTION]  # its Few cards, by army slot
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
    demolishes: Int8  # a bit for each `Structure`


class Tables(Record):
    scenario: Scenario
    players: Int8
    rounds: Int8
    stacks: Int8
    auto: bool
    minor_choices: bool
    restack: bool
    town_defences: bool
    flooded_capture_pays: bool
    resources: Amounts
    gold_income: Int8  # in steps
    city_hall: bool
    seated: Annotated[Array[Int8], MOST_SEATS]  # each seat's faction, or DRAWN
    enemy: Int8  # a faction that no player may have, or DRAWN
    flood_rounds: Int32  # a bit for each
    pools: Annotated[Array[Pool], 2]
    mines_to_end: Int8
    far_bank: Int8  # these two are for Island of Fire
    near_banks: Annotated[Array[Int8], MOST_TILES]  # in the order of discovery
    garrison: Annotated[Array[Byte], SIDE_SIZE]
    guards: Annotated[Array[Annotated[Array[Int8], NEUTRAL_TIERS]], len(GUARDS) + 1]
    visits: Annotated[Array[Int16], Location]
    paragraphs: Annotated[Array[Int16], PARAGRAPHS + 1]
    rewards: Annotated[Array[Int16], MOST_BANKS]
    bonus: Int16
    captured_settlement: Int16
    treasure_die: Int16
    necromancy: Byte
    factions: Annotated[Array[Faction], len(FACTIONS)]
    terms: Annotated[Array[UnitTerms], MOST_CARDS]
    field_codes: FieldCodes
    card_worths: Annotated[Array[float], MOST_HERO_CARDS]
    decks: Annotated[Array[SharedDeck], Deck]
    neutrals: Annotated[Array[NeutralDeck], NEUTRAL_TIERS]
    map: Geography
    scripts: Scripts
    banks: Banks
    combat: CombatTables


def _faction(name: str, numbers: dict[str, int], pack: Pack) -> Faction:
    *_, key = (key for key, row in hero_rows(pack).items() if row.faction == name)
    *_, face = (number for number, tile in enumerate(pack[TILES].values(), 1) if tile.faction == name)
    row = hero_rows(pack)[key]
    faction = Faction(hero=new_hero(key, 1, pack), ability=card_number(row.ability, pack), face=face)
    faction.hero.to_draw, faction.hall = 0, numbers[f"{name}_hall"]
    fill(faction.recruits, town_units(pack, name))
    for level, numeral in SPECIALTIES.items():
        faction.specialties[level] = card_number(f"{row.name} {numeral}", pack)
    for one in (one for one in pack[BUILDINGS].values() if one.faction == name):
        fill(faction.costs[Building[one.building.upper()]], (one.gold, one.materials, one.valuables))
        faction.spell_price += one.spell_price * (one.building == "mage_guild")
    return faction


def _fill_units(tables: Tables, pack: Pack) -> None:
    for number, row in card_rows(pack).items():
        terms = tables.terms[number]
        fill(terms.cost, (row.gold, 0, row.valuables))
        for keyword, *given in (entry.split(":") for entry in row.abilities.split(";")):
            if keyword == "map_income":
                terms.income[Resource[given[0].upper()]] = int(given[1])
            elif keyword == "demolish":
                terms.demolishes = sum(1 << one for one in Structure if one.name.lower() in "".join(given))
            terms.stables_discount += int(given[0]) if keyword == "map_stables_discount" else 0
            terms.strolls |= keyword == "map_extra_step"
    for tier, deck in enumerate(tables.neutrals):
        fill(deck.cards, neutral_deck(pack, Tier(tier)))


def _fill_scripts(tables: Tables, difficulty: str, pack: Pack) -> None:
    scripts = library(pack, tables.stacks)
    numbers, visited = scripts.numbers, pack.content.built_in[SCRIPTS]
    tables.scripts, tables.captured_settlement = scripts.table, numbers["captured_settlement"]
    tables.bonus, tables.treasure_die = numbers[f"{difficulty}_bonus"], numbers["treasure_die"]
    fill(tables.visits, (numbers[one.name.lower()] if one.name.lower() in visited else 0 for one in Location))
    fill(tables.paragraphs, (numbers.get(str(paragraph), 0) for paragraph in range(PARAGRAPHS + 1)))
    fill(tables.rewards, (numbers[name] for name in bank_rows(pack)))
    fill(tables.factions, (_faction(name, numbers, pack) for name in FACTIONS))


def _fill_scenario(tables: Tables, pack: Pack) -> None:
    row, banks = pack[SCENARIOS][SCENARIO_NAMES[tables.scenario]], list(bank_rows(pack))
    tables.rounds, tables.gold_income, tables.city_hall = row.rounds, row.gold_income, row.city_hall
    tables.flood_rounds, tables.mines_to_end = sum(1 << number for number in set(row.flood_rounds)), row.mines
    fill(tables.resources, (row.gold, row.materials, row.valuables))
    if tables.scenario == Scenario.ISLAND:
        tables.far_bank, *near = (
            banks.index(match_name(one, banks, "bank")) for one in (row.far_bank, *row.near_banks)
        )
        fill(tables.near_banks, near + near[-1:] * (MOST_TILES - len(near)))
    elif tables.scenario == Scenario.BREAKOUT:
        fill(tables.garrison, (card_numbers(pack)[match_name(one, card_numbers(pack), "unit")] for one in row.garrison))


@per_pack
def common_tables(pack: Pack, scenario: Scenario, difficulty: str) -> Tables:
    """All that depends on no other parameter. Copy it before filling in the rest."""
    tables = Tables(scenario=scenario, stacks=DIFFICULTIES.index(difficulty) + 1, banks=bank_table(pack))
    tables.field_codes = field_codes(tables.banks)
    tables.necromancy = card_number("Necromancy", pack) if "Necromancy" in card_names(pack) else 0
    for level, tiers in enumerate(GUARDS, 1):
        fill(tables.guards[level], (tiers[tables.stacks - 1].count(letter) for letter in "bsga"))
    for deck in Deck:
        fill(tables.decks[deck].cards, shared_deck(pack, deck))
    fill(tables.card_worths, (card_worth(catalogue(pack), card) for card in range(len(card_names(pack)))))
    _fill_scripts(tables, difficulty, pack)
    _fill_units(tables, pack)
    _fill_scenario(tables, pack)
    return tables
