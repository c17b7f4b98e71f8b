"""The rules in words."""

from collections.abc import Mapping, Sequence

from meeplegym.envs.games.city_of_kings.tables import content
from meeplegym.envs.games.city_of_kings.tables.figures import skills_of
from meeplegym.envs.games.city_of_kings.tables.records import BAR_FIGURES, Bar, Plot, Tables
from meeplegym.envs.games.city_of_kings.tables.rows import ItemRow, SkillRow
from meeplegym.envs.games.city_of_kings.tables.stories import Chapter, Story, StoryCreature
from meeplegym.envs.games.city_of_kings.tables.terms import MOST_EXPERIENCE, Bag, Character, Effect, Strength
from meeplegym.envs.games.city_of_kings.tables.words import words_of
from meeplegym.envs.kit import members, pack_of

_RULES = """\
Each player has a hero and a worker, who start in the City. All win or lose together, as one party. Finish every \
chapter of the story before Hope or Morale reaches 0. A chapter ends when all its objectives hold at the start of a \
round. A round then advances the Time Tracker, and gives each player a turn: the creatures that they own activate, \
their hero suffers poison and any fire underfoot, and they spend {tokens} Action tokens (one more from {extra} \
experience). The tracker runs midnight (north), early morning and late morning (east), midday (south), afternoon and \
evening (west), and each time has that direction for the creatures' abilities. Each midnight costs 1 Hope and clears \
the map's fire, frost and poison. "More rounds" counts those that Hope allows after this one. A hero at 0 health \
falls: it costs 1 Morale and returns to the City, healed and cured.

Map letters: ? unexplored, - plains, C City, P Pit, S Stable, L Lair, D Den, W wood (a forest), O ore (a mine), F \
fish (a lake), N linen (a field), . gap. r1c2 is row 1, column 2, and r0c0 is the north-west corner: rows grow to the \
south, and columns to the east. Steps and range go along rows and columns; a range of 1 is your own tile and those \
one step away, and range also counts over Pits and gaps. Pieces share tiles freely. Nobody enters a Pit or a gap, and \
only a creature steps from one unexplored tile to another. For heroes all Stables are adjacent.

A player's action spaces are Move, Explore, Attack, Heal, Interact, Special, Worker Move and Work. Each action puts a \
token on its space, and "Used" lists those. A space takes one token a turn; Move takes {moves} and Worker Move \
{worker_moves}. A Move is up to your Move stat in steps, one at a time, and any other action ends it. Its later steps \
are free. A Worker Move is the same with the worker move stat. Explore turns up your tile from the deck ({deck}, less \
those face up); a Lair holds a creature, and a Den one with a further easy ability. Attack deals your Attack stat to \
a creature within your Range, less its shield; a survivor deals its reflect back. Heal restores your Heal stat to a \
hero in range. You roll a Luck die for each point of Luck, and each adds 1 to either, half of the time. Interact \
meets an NPC (a character with a quest) on your tile, or buys an item in the City, one of each at most, paying from \
the party's store, the Old Barn: {items}. The Special space is only for skills.

Work has your worker explore its tile, gather, or pick up or set down the tower. It rolls a Gather die for each point \
of Gather, which gives, as often: 1 of the tile's resource and an Attention token on the tile, 1, or 2. A tile's \
fourth Attention brings a creature. A worker carries 6 resources or else the tower, unloads into the Old Barn on \
entering the City, and takes no damage. On a creature's tile it is trapped, and cannot move or work.

Fire, frost and poison are the elements, and their tokens are weak or strong. Fire deals {weak} (weak) or {strong} \
(strong) to heroes and creatures when it is placed on them, when they enter it, and when their turn starts on it. \
Poison leaves the map with whoever it is placed on or enters it, and deals {weak} or {strong} every turn, the \
stronger if there are two; the City cures a hero, and nothing cures a creature. Frost costs any piece 1 or 2 further \
steps on entering, if that many are left, and takes 1 or 2 off attacks made from it. A tile holds one token of each \
element, and a strong one replaces a weak one.

A creature's figures are one of the numbered stat bars below. One that is found takes the lowest bar out of the pile, \
draws its abilities, and belongs to the finder. At most four are in play besides a chapter's own, which are numbers 1 \
and 2, belong to the seats in turn, and sit out their first activation. If such a creature's bar is in play, it takes \
the next higher in the pile. When it activates, a creature suffers its poison and fire. Unless it sits out, it then \
moves (Patrol, Poison Trail, then up to its chase in steps until the Priority Target is in its range), regains its \
heal, deals its attack to the Priority Target if in range, and its attack_all (a second damage figure) to every hero \
in range, and uses its other abilities. The Priority Target is the nearest hero, then the one with less health, then \
the owner's. Creatures never enter the City, but attack into it. Patrol moves it one tile in the tracker's direction. \
Poison Trail moves it up to {trail} tiles at random and leaves strong poison all the way, and it picks up no poison \
itself. A Fire, Frost or Poison Lance puts strong tokens on every tile from the one beside it to the map's edge in the \
tracker's direction; the Elemental Lance all three kinds. Eerie Howl drives heroes in its range to a nearest tile \
beyond it: they flee step by step, and that flight costs no token. A tile's threat estimates the damage that the \
creatures' next activations would do to a hero there.

Slain creatures, quests and chapters give the party the experience that they show, up to {most_experience}. Reaching \
{skill_levels} gives each hero a Skill token, to learn a skill: the one marked "first", and later any that is \
connected, either way, to one that they hold. Any other point gives each a stat point, which raises a stat one box \
along its track. A skill costs an Action token on each space named. An Absorb skill also removes a token of that \
element in range, and a resource comes from the Old Barn. A passive skill always works. "With +2" adds to the stat of \
a usual Attack, Heal or Move. A skill that lessens damage gives a ward, which is taken off each source of damage."""

_OBJECTIVES = (
    'In a chapter, "at 2" means on a random tile 2 from the City. A marker is a piece that a chapter sets out: a '
    "tower, which does nothing but wait for an empty worker to carry it, the site where it must be set down, or a "
    "lookout on which a worker must stand. An unexplored tile that gets a marker or an NPC "
    "becomes plains. Only what is explored or slain during a chapter counts for it."
)
_HEROES = {
    Character.NEOBA: (
        "Neoba places poison at midnight and midday, frost in the early morning and afternoon, and fire in the late "
        "morning and evening, never where that element already lies. A skill reset gives back his other Skill tokens "
        "and loses Deep Learnin's for good."
    ),
    Character.RAPUIL: (
        "Her turtle Chelon has a Chelon Move with her Move stat, a Load space for skills, and three Charge slots. On "
        "his tile she may spend their tokens: +1 Attack or +1 Heal each (a boost: spend first, then aim), or with a "
        "Shield token 1 less of the damage that is coming. He is never hurt, targeted or trapped, and uses Stables as "
        "a hero does. He cannot Work, but counts as a worker on a lookout."
    ),
}


def goods_text(goods: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {word}" for word, count in goods.items() if count) or "nothing"


def item_text(item: ItemRow) -> str:
    return f"{goods_text(item.cost)}: {item.steps} boxes of {item.stat}"


def skill_cost(row: SkillRow) -> str:
    parts = [f"1 {row.resource}"] if row.resource else []
    parts += [space.title() for space in row.spaces] + ([f"Absorb {row.absorbs.title()}"] if row.absorbs else [])
    return " + ".join(parts) or "passive"


def skill_effect(row: SkillRow) -> str:
    drawn = f" (and {row.per_token} for each other {row.absorbs} token in range, counting four at most)"
    return Effect[row.effect.upper()].text.format(amount=f"{row.amount}{drawn * bool(row.per_token)}")


def _story_creature(creature: StoryCreature) -> str:
    abilities = "".join(f", {ability}" for ability in creature.abilities)
    return f"{creature.boss or 'a creature'} (bar {creature.bar}{abilities}) at {creature.distance}"


def _chapter_text(chapter: Chapter) -> str:
    parts = [f"explore {chapter.explore} tiles, or all that are left"] * bool(chapter.explore)
    parts += [f"slay any {chapter.slay}"] * bool(chapter.slay)
    parts += [f"have {goods_text(chapter.deliver)} in the Old Barn, which pays them"] * bool(chapter.deliver)
    if chapter.tower:
        parts.append(f"carry the tower from its tile at {chapter.tower.start} to its site at {chapter.tower.site}")
    parts += [f"have a worker on the lookout, a marked tile at {chapter.lookout}"] * bool(chapter.lookout)
    for letter, quest in zip("AB", chapter.quests, strict=False):
        price = f"paying {goods_text(quest.wants)} for {quest.experience} experience"
        parts.append(f"meet NPC {letter} at {quest.distance}, {price}")
    parts += [f"slay {_story_creature(creature)}" for creature in chapter.creatures]
    reward = goods_text({"experience": chapter.experience, "Hope": chapter.hope})
    supplies = f" As it begins, the Old Barn gains {chapter.supplies} of one random resource." * bool(chapter.supplies)
    gives = f" It gives {reward}." * bool(chapter.experience or chapter.hope)
    return f"{chapter.name}: {'; '.join(parts)}.{supplies}{gives}"


def _story_text(story: Story, plot: Plot) -> str:
    start = f"Hope {plot.hope}, Morale {plot.morale} and experience {plot.experience}"
    lines = [f"The story {story.name} starts with {start}."]
    return "\n".join(lines + [f"  {number}. {_chapter_text(one)}" for number, one in enumerate(story.chapters, 1)])


def _bar_text(bar: Bar) -> str:
    facts = [f"{name} {getattr(bar, name)}" for name in ("health", *BAR_FIGURES) if getattr(bar, name)]
    draws = goods_text(dict(zip(words_of(Bag), bar.draws, strict=True)))
    return ", ".join(facts) + f"; draws {draws}" * any(bar.draws)


def _creatures_text(tables: Tables) -> str:
    pack = pack_of(tables)
    bags = {row.bag: row.tokens for row in pack[content.BAGS].values()}
    lines = ["Stat bars, with the abilities that each draws from the bags. A figure that is left out is 0:"]
    lines += [f"  {number}: {_bar_text(tables.bars[0][number])}" for number in members(tables.pile)]
    lines += [f"The {name} bag: {goods_text(tokens)}." for name, tokens in bags.items()]
    for name, boss in pack[content.BOSSES].items():
        bonus = goods_text({"health": boss.health, "attack": boss.attack})
        abilities = " and ".join(boss.abilities) or "no abilities"
        lines.append(f"The boss {name} adds {bonus} to its bar, and has {abilities} in place of draws.")
    return "\n".join(lines)


def rules_text(tables: Tables, stories: Sequence[Story]) -> str:
    pack = pack_of(tables)
    given = pack[content.FIGURES]
    items = [f"{name} ({item_text(item)})" for name, item in pack[content.ITEMS].items()]
    parts = [
        _RULES.format(
            tokens=tables.action_tokens,
            extra=given.extra_token_at,
            deck=goods_text(pack[content.DECK].model_dump()),
            moves=given.move_spaces,
            worker_moves=given.worker_move_spaces,
            trail=max(abs(south) + abs(east) for south, east in given.position_cards),
            most_experience=MOST_EXPERIENCE,
            items=", ".join(items) or "none is for sale",
            weak=tables.damage[Strength.WEAK],
            strong=tables.damage[Strength.STRONG],
            skill_levels=", ".join(map(str, given.skill_tokens_at)),
        ),
        "\n".join(
            [
                "Stat tracks, from box 0, where a hero starts:",
                *(f"  {row.stat}: {' '.join(map(str, row.boxes))}" for row in pack[content.TRACKS].values()),
            ]
        ),
        _creatures_text(tables),
    ]
    for seat in range(tables.heroes):
        character = Character(tables.sheets[seat].character)
        lines = [f"Seat {seat} is {character.name.title()}. {_HEROES[character]} Skills:"]
        for row in skills_of(tables, seat).values():
            links = " and ".join(content.followed(pack, row)) or "those that name it"
            when = "first" if row.is_root else f"connected to {links}"
            lines.append(f"  {row.name} ({skill_cost(row)}; {when}): {skill_effect(row)}")
        parts.append("\n".join(lines))
    parts.append(_OBJECTIVES + " One of these stories is played, and the position names it." * (len(stories) > 1))
    return "\n\n".join([*parts, *map(_story_text, stories, tables.plots)])
