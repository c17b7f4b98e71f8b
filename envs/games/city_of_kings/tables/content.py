"""The data files that a pack can change, and what must hold across their rows."""

from collections.abc import Iterator
from pathlib import Path

from meeplegym.envs.games.city_of_kings.tables import records, rows, terms
from meeplegym.envs.games.city_of_kings.tables.rows import SkillRow
from meeplegym.envs.games.city_of_kings.tables.stories import STORY_VERSION, Story
from meeplegym.envs.games.city_of_kings.tables.terms import Ability, Bag, Character, Effect, Space, Stat
from meeplegym.envs.games.city_of_kings.tables.words import listed, words_of
from meeplegym.envs.kit import (
    Content,
    Document,
    Entries,
    Folder,
    Mistake,
    Pack,
    Pieces,
    Sheet,
    find_name,
    per_pack,
    unknown_name,
)

DATA = Path(__file__).parents[1] / "data"
NO_BOSS = "none"

SKILLS = Sheet(
    "skills",
    SkillRow,
    key=("hero", "name"),
    pieces=Pieces(benefits=("amount", "per_token"), cosmetic=("name", "number", "place")),
    about=f"The skill trees. The actions have room for {terms.SKILLS} skills a hero, and both trees are full, so "
    "remove a skill for each that you add. Each skill connects to its tree's root, directly or through others.",
    glossary={
        "Effects": {word: text.format(amount="`amount`") for word, text in Effect.glossary().items()},
        "Spaces": Space.glossary(),
    },
)
BARS = Sheet(
    "bars",
    rows.BarRow,
    key=("heroes", "number"),
    most=terms.MOST_HEROES * terms.MOST_BAR,
    about=f"Creatures' stat bars, in two piles of {terms.CREATURES} or more. A bar that a story names is in both.",
)
BOSSES = Entries(
    "bosses",
    rows.BossRow,
    most=records.MOST_BOSSES,
    about="Templates that a story can lay on a stat bar. A boss cannot be snared.",
    glossary={"Abilities": Ability.glossary()},
)
BAGS = Sheet("bags", rows.BagRow, key=("bag",), most=terms.BAGS, about="The bags of ability tokens.")
ITEMS = Entries(
    "items",
    rows.ItemRow,
    most=terms.ITEMS,
    about="What the City sells. The actions have room for no more than these.",
    pieces=Pieces(benefits=("steps",)),
)
TRACKS = Sheet(
    "tracks",
    rows.TrackRow,
    key=("stat",),
    most=terms.STATS,
    about="The stat tracks. A stat point moves a hero one box along one.",
    glossary={"Stats": {stat: f"From {least} to {most}." for stat, (least, most) in rows.STAT_RANGES.items()}},
)
DECK = Document("deck", rows.Deck, about=f"What exploring turns up: {rows.FEWEST_CARDS} tiles or more in all.")
FIGURES = Document("figures", rows.Figures, about="The experience track, the action spaces and the Position cards.")
MAPS = Entries(
    "maps",
    rows.OutlineRow,
    most=records.MOST_OUTLINES,
    about=f"Outlines of {rows.FEWEST_TILES} tiles or more. Each is used in all its turns and mirror images.",
)
STORIES = Folder(
    "stories",
    Story,
    version=STORY_VERSION,
    about="Play one with `story=NAME`. A file with a built-in story's name takes its place.",
)


def _rows_of(pack: Pack, hero: str) -> dict[str, SkillRow]:
    return {key: row for key, row in pack[SKILLS].items() if row.hero == hero}


@per_pack
def skill_rows(pack: Pack, character: Character) -> dict[int, SkillRow]:
    """By number, in order. Removing a skill renumbers no other, so that a trained policy still knows them."""
    tree = _rows_of(pack, Character(character).name.lower()).values()
    found = {row.number or terms.ROOT: row for row in tree if row.number or row.is_root}
    free = (number for number in range(terms.ROOT + 1, terms.SKILLS) if number not in found)
    found |= dict(zip(free, (row for row in tree if not row.number and not row.is_root), strict=False))
    return dict(sorted(found.items()))


def followed(pack: Pack, skill: SkillRow) -> list[str]:
    """The skills that it connects to. A built-in one that the pack has removed stands for those that it followed."""
    names = [row.name for row in _rows_of(pack, skill.hero).values()]
    built_in = {row.name: row for row in _rows_of(pack.content.built_in, skill.hero).values()}
    found = []
    for word in listed(skill.follows, [*names, *built_in]):
        name, removed = find_name(word, names), find_name(word, built_in)
        found += followed(pack, built_in[removed]) if removed and not name else [name or word]
    return [name for name in dict.fromkeys(found) if name != skill.name]


def _link_mistakes(pack: Pack, tree: dict[str, SkillRow]) -> Iterator[Mistake]:
    links = {row.name: set(followed(pack, row)) for row in tree.values()}
    unknown = [(key, name) for key, row in tree.items() for name in sorted(links[row.name] - links.keys())]
    for key, name in unknown:
        yield Mistake(SKILLS, key, "follows", unknown_name(name, links, "skill"))
    joined = {row.name for row in tree.values() if row.is_root}
    for _ in links:
        joined |= {name for name in links if links[name] & joined}.union(*(links.get(name, ()) for name in joined))
    for key in (key for key, row in tree.items() if row.name not in joined and not unknown):
        yield Mistake(SKILLS, key, "follows", "nothing connects it to its tree's root, so it could never be learnt")


def _tree_mistakes(pack: Pack, hero: str) -> Iterator[Mistake]:
    tree = _rows_of(pack, hero)
    if (extra := len(tree) - terms.SKILLS) > 0:
        others = ", ".join(row.name for row in list(tree.values())[: terms.SKILLS] if not row.is_root)
        limit = f"{hero} would have {len(tree)} skills, and the actions have room for {terms.SKILLS}"
        yield Mistake(SKILLS, list(tree)[-1], None, f"{limit}: give `remove` to {extra} of {others}")
        return
    if sum(row.is_root for row in tree.values()) != 1:
        yield Mistake(SKILLS, None, "effect", f"{hero} needs exactly one root, with effect {rows.ROOT_EFFECTS[hero]}")
        return
    numbered: dict[int, str] = {}
    for key, row in tree.items():
        if row.number is not None and numbered.setdefault(row.number, row.name) != row.name:
            yield Mistake(SKILLS, key, "number", f"{numbered[row.number]} has that number: leave the cell empty")
    yield from _link_mistakes(pack, tree)


def pile(pack: Pack, heroes: int) -> dict[int, rows.BarRow]:
    return dict(sorted({row.number: row for row in pack[BARS].values() if row.heroes == heroes}.items()))


def _pile_mistakes(pack: Pack, heroes: int) -> Iterator[Mistake]:
    bars = pile(pack, heroes)
    for key, row in pack[BARS].items():
        if row.heroes == heroes and bars[row.number] is not row:
            yield Mistake(BARS, key, "number", f"bar {row.number} is given twice")
    if len(bars) < terms.CREATURES:
        needed = f"it needs {terms.CREATURES}, one for each creature that can be in play"
        yield Mistake(BARS, None, None, f"the pile with heroes={heroes} has {len(bars)} bars, and {needed}")


def story_mistakes(pack: Pack, story: Story) -> Iterator[str]:
    for number, chapter in enumerate(story.chapters, 1):
        for index, creature in enumerate(chapter.creatures, 1):
            place = f"chapter {number}: creature {index}"
            if creature.boss is not None and not find_name(creature.boss, pack[BOSSES]):
                yield f"{place}: {unknown_name(creature.boss, pack[BOSSES], 'boss')}"
            for heroes in range(1, terms.MOST_HEROES + 1):
                if (bars := pile(pack, heroes)) and creature.bar not in bars:
                    nearest = min(bars, key=lambda one: abs(one - creature.bar))
                    yield f"{place}: bars.csv has no bar {creature.bar} with heroes={heroes}. The nearest is {nearest}"
                    break


def _check(pack: Pack) -> Iterator[Mistake]:
    for hero in words_of(Character):
        yield from _tree_mistakes(pack, hero)
    for heroes in range(1, terms.MOST_HEROES + 1):
        yield from _pile_mistakes(pack, heroes)
    if name := find_name(NO_BOSS, pack[BOSSES]):
        yield Mistake(BOSSES, name, None, "positions use that word for a creature that is no boss: choose another")
    for family in ("standard", "held_out"):
        if all(row.family != family for row in pack[MAPS].values()):
            yield Mistake(MAPS, None, "family", f"the {family} family needs one outline at least")
    needed = ((TRACKS, words_of(Stat)), (BAGS, words_of(Bag)), (STORIES, list(pack.content.built_in[STORIES])))
    for table, keys in needed:
        for key in (key for key in keys if key not in pack.rows[table.name]):
            yield Mistake(table, key, None, "the games need it, so it can be changed but not removed")
    for key, story in pack[STORIES].items():
        yield from (Mistake(STORIES, key, "chapters", message) for message in story_mistakes(pack, story))


CONTENT = Content(DATA, [SKILLS, BARS, BOSSES, BAGS, ITEMS, TRACKS, DECK, FIGURES, MAPS, STORIES], _check)
