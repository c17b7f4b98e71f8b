"""The data files: stat tracks, items, skills, stat bars, bosses, ability bags and map outlines."""

from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from meeplegym.envs.games.city_of_kings.tables import records, terms
from meeplegym.envs.games.city_of_kings.tables.grid import FARTHEST, SIDE, TILES, Direction, beyond, distance
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.games.city_of_kings.tables.terms import (
    NOBODY,
    Ability,
    Bag,
    Character,
    Effect,
    Element,
    Resource,
    Space,
    Stat,
    Terrain,
)
from meeplegym.envs.kit import Array, BadInput, fill, laying_out, mark, match_name, read_data, read_table, record_from

DATA = Path(__file__).parents[1] / "data"
EnumT = TypeVar("EnumT", bound=IntEnum)
Count = Annotated[int, Field(ge=0, le=60)]


def words_of(kind: type[IntEnum]) -> list[str]:
    return [member.name.lower() for member in kind]


def member(kind: type[EnumT], word: object) -> EnumT:
    return kind[match_name(word, words_of(kind), kind.__name__.lower()).upper()]


def bits_of(members: Iterable[int]) -> int:
    return sum({1 << one for one in members})


def fill_counts(array: Array[int], kind: type[IntEnum], counts: Mapping[str, int]) -> None:
    for word, count in counts.items():
        array[member(kind, word)] = count


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


def _split(given: Any) -> Any:
    return given.split() if isinstance(given, str) else given


class SkillRow(Entry):
    hero: str
    name: str
    place: str
    follows: Annotated[tuple[str, ...], BeforeValidator(_split)] = ()
    spaces: Annotated[tuple[str, ...], BeforeValidator(_split)] = ()
    absorbs: str | None = None
    resource: str | None = None
    effect: str
    amount: Count


class BarRow(Entry):
    heroes: int = Field(ge=1, le=terms.MOST_HEROES)
    number: int = Field(ge=1, le=terms.BARS)
    health: int = Field(ge=1, le=60)
    attack: Count
    attack_all: Count
    range: int = Field(ge=0, le=FARTHEST)
    chase: Count
    heal: Count
    shield: Count
    reflect: Count
    experience: Count
    easy: Count
    medium: Count
    hard: Count


class ItemEntry(Entry):
    cost: dict[str, Count]
    stat: str
    steps: Count


class BossEntry(Entry):
    health: Count
    attack: Count
    abilities: tuple[str, ...]


class Figures(Entry):
    skill_tokens_at: tuple[int, ...]
    extra_token_at: Count
    position_cards: tuple[tuple[int, int], ...] = Field(
        min_length=records.POSITION_CARDS, max_length=records.POSITION_CARDS
    )
    tracks: dict[str, tuple[Count, ...]] = Field(min_length=terms.STATS)
    spaces: dict[str, Count]
    deck: dict[str, Count]
    items: dict[str, ItemEntry] = Field(min_length=terms.ITEMS, max_length=terms.ITEMS)
    bags: dict[str, dict[str, Count]]
    bosses: dict[str, BossEntry] = Field(min_length=records.BOSSES, max_length=records.BOSSES)


def _one_city(rows: tuple[str, ...]) -> tuple[str, ...]:
    if [len(row) for row in rows] != [SIDE] * SIDE or "".join(rows).replace(".", "").replace("?", "") != "C":
        raise BadInput(f"an outline is {SIDE} rows of {SIDE} marks: one C, and otherwise ? or a dot")
    return rows


DrawnOutline = Annotated[tuple[str, ...], AfterValidator(_one_city)]


class Maps(Entry):
    standard: tuple[DrawnOutline, ...] = Field(min_length=1)
    held_out: tuple[DrawnOutline, ...] = Field(min_length=1)


@cache
def figures() -> Figures:
    return read_data(DATA / "figures.toml", Figures)


@cache
def skill_rows(character: Character) -> list[SkillRow]:
    return [row for row in read_table(DATA / "skills.csv", SkillRow) if member(Character, row.hero) == character]


def skill_names(character: Character) -> list[str]:
    return [row.name for row in skill_rows(character)]


@cache
def bar_rows(heroes: int) -> list[BarRow]:
    return [row for row in read_table(DATA / "bars.csv", BarRow) if row.heroes == heroes]


def boss_names() -> list[str]:
    return ["none", *figures().bosses]


@cache
def outlines(family: str) -> list[tuple[int, int]]:
    """The land and the City's tile of each outline, in all its turns and mirror images."""
    found = set()
    for drawn in getattr(read_data(DATA / "maps.toml", Maps), family):
        rows = list(drawn)
        for _ in range(4):
            rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
            for marks in ("".join(rows), "".join(reversed(rows))):
                found.add((bits_of(tile for tile in range(SIDE * SIDE) if marks[tile] != "."), marks.index("C")))
    return sorted(found)


def _fill_sheet(sheet: records.Sheet, character: Character) -> None:
    names = skill_names(character)
    sheet.character = character
    for index, row in enumerate(skill_rows(character)):
        skill = sheet.skills[index]
        skill.effect, skill.amount = member(Effect, row.effect), row.amount
        skill.spaces = bits_of(member(Space, word) for word in row.spaces)
        skill.absorbs = NOBODY if row.absorbs is None else member(Element, row.absorbs)
        skill.resource = NOBODY if row.resource is None else member(Resource, row.resource)
        sheet.piercing |= (skill.effect == Effect.PIERCE) << index
        for other in (names.index(match_name(name, names, "skill in skills.csv:")) for name in row.follows):
            skill.links |= 1 << other
            sheet.skills[other].links |= 1 << index


def _fill_heroes(tables: Tables, characters: tuple[Character, ...]) -> None:
    given = figures()
    tables.heroes, tables.extra_token_at = len(characters), given.extra_token_at
    for seat, character in enumerate(characters):
        _fill_sheet(tables.sheets[seat], character)
    for word, values in given.tracks.items():
        track = tables.tracks[member(Stat, word)]
        fill(track.values, values)
        track.steps = len(values) - 1
    fill_counts(tables.spaces, Space, dict.fromkeys(words_of(Space), 1) | given.spaces)
    for level in given.skill_tokens_at:
        tables.gives_skill[level] = True
    for item, entry in zip(tables.items, given.items.values(), strict=True):
        fill_counts(item.cost, Resource, entry.cost)
        item.stat, item.steps = member(Stat, entry.stat), entry.steps


def _fill_creatures(tables: Tables, extra_health: int) -> None:
    given = figures()
    for boss, template in enumerate([BossEntry(health=0, attack=0, abilities=()), *given.bosses.values()]):
        for row in bar_rows(tables.heroes):
            bar = records.Bar(**row.model_dump(exclude={"heroes", "number", *words_of(Bag)}))
            bar.health = max(row.health + template.health + extra_health, 1)
            bar.attack += template.attack
            fill(bar.draws, (0, 0, 0) if boss else (row.easy, row.medium, row.hard))  # a template has its own
            tables.bars[boss][row.number] = bar
    for word, tokens in given.bags.items():
        fill_counts(tables.bags[member(Bag, word)], Ability, tokens)
    fill(tables.position_cards, [records.PositionCard(south=south, east=east) for south, east in given.position_cards])


@cache
def _grid_tables() -> Tables:
    """The tables that follow from the grid alone."""
    tables, reaches = Tables(), range(FARTHEST + 1)
    for tile in range(TILES):
        fill(tables.within[tile], (bits_of(t for t in range(TILES) if distance(tile, t) <= far) for far in reaches))
        fill(tables.beyond[tile], (beyond(tile, direction) for direction in Direction))
        fill(tables.distances[tile], (distance(tile, other) for other in range(TILES)))
        tables.rows[tile], tables.columns[tile] = (place / (SIDE - 1) for place in divmod(tile, SIDE))
    for byte, octet in enumerate(tables.octets):
        mark(octet, byte)
    return tables


@laying_out("figures.toml, skills.csv or bars.csv")
def figure_tables(characters: tuple[Character, ...], family: str, extra_health: int) -> Tables:
    """All of the tables but the stories and the plain parameters."""
    tables = record_from(Tables, _grid_tables())
    tables.outline_count = len(outlines(family))
    fill(tables.outlines, [records.Outline(land=land, city=city) for land, city in outlines(family)])
    fill_counts(tables.deck, Terrain, figures().deck)
    _fill_heroes(tables, characters)
    _fill_creatures(tables, extra_health)
    return tables
