"""A pack's rows, laid out as the tables that compiled code reads."""

from functools import cache

from meeplegym.envs.games.city_of_kings.tables import content, records, stories, terms
from meeplegym.envs.games.city_of_kings.tables.content import followed, pile, skill_rows
from meeplegym.envs.games.city_of_kings.tables.grid import FARTHEST, SIDE, TILES, Direction, beyond, distance
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.games.city_of_kings.tables.rows import BossRow, SkillRow, land_of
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
from meeplegym.envs.games.city_of_kings.tables.words import bits_of, fill_counts, member, words_of
from meeplegym.envs.kit import Pack, fill, mark, match_name, pack_of, per_pack, record_from


def skills_of(tables: Tables, seat: int) -> dict[int, SkillRow]:
    return skill_rows(pack_of(tables), Character(tables.sheets[seat].character))


def skill_names(tables: Tables, seat: int) -> list[str]:
    """One for each number, taken or not."""
    tree = skills_of(tables, seat)
    return [tree[number].name if number in tree else f"no skill {number}" for number in range(terms.SKILLS)]


def item_names(pack: Pack) -> list[str]:
    names = list(pack[content.ITEMS])
    return names + [f"no item {number}" for number in range(len(names), terms.ITEMS)]


def boss_names(pack: Pack) -> list[str]:
    return [content.NO_BOSS, *pack[content.BOSSES]]


@per_pack
def _outlines(pack: Pack, family: str) -> list[tuple[int, int]]:
    """The land and the City's tile of each outline, in all its turns and mirror images."""
    found = set()
    for rows in (list(drawn.rows) for drawn in pack[content.MAPS].values() if drawn.family == family):
        for _ in range(4):
            rows = ["".join(column) for column in zip(*reversed(rows), strict=True)]
            found |= {(land_of(marks), marks.index("C")) for marks in ("".join(rows), "".join(reversed(rows)))}
    return sorted(found)


def _fill_sheet(sheet: records.Sheet, pack: Pack, character: Character) -> None:
    numbers = {row.name: number for number, row in skill_rows(pack, character).items()}
    sheet.character = character
    for skill in sheet.skills:
        skill.absorbs = skill.resource = NOBODY
    for index, row in skill_rows(pack, character).items():
        skill = sheet.skills[index]
        skill.effect, skill.amount, skill.per_token = member(Effect, row.effect), row.amount, row.per_token
        skill.spaces = bits_of(member(Space, word) for word in row.spaces)
        skill.absorbs = NOBODY if row.absorbs is None else member(Element, row.absorbs)
        skill.resource = NOBODY if row.resource is None else member(Resource, row.resource)
        sheet.piercing |= (skill.effect == Effect.PIERCE) << index
        for other in (numbers[name] for name in followed(pack, row)):
            skill.links |= 1 << other
            sheet.skills[other].links |= 1 << index


def _fill_heroes(tables: Tables, pack: Pack, characters: tuple[Character, ...]) -> None:
    given = pack[content.FIGURES]
    tables.heroes, tables.extra_token_at = len(characters), given.extra_token_at
    for seat, character in enumerate(characters):
        _fill_sheet(tables.sheets[seat], pack, character)
    for row in pack[content.TRACKS].values():
        track = tables.tracks[member(Stat, row.stat)]
        fill(track.values, row.boxes)
        track.steps = len(row.boxes) - 1
    fill(tables.spaces, [1] * terms.SPACES)
    tables.spaces[Space.MOVE], tables.spaces[Space.WORKER_MOVE] = given.move_spaces, given.worker_move_spaces
    for level in given.skill_tokens_at:
        tables.gives_skill[level] = True
    for item, entry in zip(tables.items, pack[content.ITEMS].values(), strict=False):
        fill_counts(item.cost, Resource, entry.cost)
        item.stat, item.steps = member(Stat, entry.stat), entry.steps


def _fill_creatures(tables: Tables, pack: Pack, extra_health: int) -> None:
    bars, cards = pile(pack, tables.heroes), pack[content.FIGURES].position_cards
    tables.pile, tables.position_card_count = bits_of(bars), len(cards)
    for boss, template in enumerate([BossRow(), *pack[content.BOSSES].values()]):
        for number, row in bars.items():
            bar = records.Bar(**row.model_dump(exclude={"heroes", "number", *words_of(Bag)}))
            bar.health = max(row.health + template.health + extra_health, 1)
            bar.attack += template.attack
            fill(bar.draws, (0, 0, 0) if boss else (row.easy, row.medium, row.hard))  # a template has its own
            tables.bars[boss][number] = bar
    for bag in pack[content.BAGS].values():
        fill_counts(tables.bags[member(Bag, bag.bag)], Ability, bag.tokens)
    fill(tables.position_cards, [records.PositionCard(south=south, east=east) for south, east in cards])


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


def figure_tables(pack: Pack, characters: tuple[Character, ...], family: str, extra_health: int) -> Tables:
    """All of the tables but the stories and the plain parameters."""
    tables, outlines = record_from(Tables, _grid_tables()), _outlines(pack, family)
    tables.outline_count = len(outlines)
    fill(tables.outlines, [records.Outline(land=land, city=city) for land, city in outlines])
    fill_counts(tables.deck, Terrain, pack[content.DECK].model_dump())
    _fill_heroes(tables, pack, characters)
    _fill_creatures(tables, pack, extra_health)
    return tables


def _fill_chapter(record: records.Chapter, pack: Pack, chapter: stories.Chapter) -> None:
    record.explore, record.slay, record.lookout = chapter.explore, chapter.slay, chapter.lookout or 0
    record.experience, record.hope, record.supplies = chapter.experience, chapter.hope, chapter.supplies
    fill_counts(record.deliver, Resource, chapter.deliver)
    if chapter.tower is not None:
        record.tower, record.site = chapter.tower.start, chapter.tower.site
    for card, quest in zip(record.quests, chapter.quests, strict=False):
        card.distance, card.experience = quest.distance, quest.experience
        fill_counts(card.wants, Resource, quest.wants)
    for summons, creature in zip(record.creatures, chapter.creatures, strict=False):
        boss = match_name(creature.boss or content.NO_BOSS, boss_names(pack), "boss")
        template = pack[content.BOSSES].get(boss, BossRow())
        summons.bar, summons.distance, summons.boss = creature.bar, creature.distance, boss_names(pack).index(boss)
        summons.abilities = bits_of(member(Ability, word) for word in (*template.abilities, *creature.abilities))


def plot_of(pack: Pack, story: stories.Story, hope: int | None, morale: int | None) -> records.Plot:
    plot = records.Plot(
        hope=hope or story.hope, morale=morale or story.morale, experience=story.experience, length=len(story.chapters)
    )
    for record, chapter in zip(plot.chapters, story.chapters, strict=False):
        _fill_chapter(record, pack, chapter)
    return plot
