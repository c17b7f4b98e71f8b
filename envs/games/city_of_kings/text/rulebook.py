"""The rules in words."""

from collections.abc import Mapping, Sequence

from meeplegym.envs.games.city_of_kings.tables.figures import SkillRow, figures, skill_rows
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.games.city_of_kings.tables.stories import Chapter, Story
from meeplegym.envs.games.city_of_kings.tables.terms import Character, Strength

_EFFECTS = {
    "strike": "attack with +{amount}",
    "snare": "attack with +{amount}; unless it is a boss, the target sits out its next activation",
    "bolt": "{amount} damage to a creature in range, ignoring shield and reflect",
    "sweep": "attack every creature in range with +{amount}",
    "mend": "heal with +{amount}, and cure poison",
    "dash": "Move with +{amount}",
    "ward": "take {amount} less from each source of damage until your next actions",
    "charge_attack": "up to {amount} Attack tokens in free Charge slots",
    "charge_heal": "up to {amount} Heal tokens in free Charge slots",
    "charge_shield": "up to {amount} Shield tokens in free Charge slots",
    "deep_learnins": "up to five weak tokens of the time of day, on different tiles in range",
    "chelon": "Chelon appears on your tile",
    "pierce": "your attacks ignore shields",
}

_RULES = """\
Finish every chapter before Hope or Morale reaches 0. A round checks the chapter's objectives, advances the Time \
Tracker, and gives each player a turn: their creatures activate, their hero suffers poison and any fire underfoot, \
and they spend {tokens} Action tokens (one more from {extra} experience). The tracker runs midnight (north), early \
morning and late morning (east), midday (south), afternoon and evening (west). Each midnight costs 1 Hope and clears \
the map's fire, frost and poison. A hero at 0 health costs 1 Morale and returns to the City, healed.

Map letters: ? unexplored, - plains, C City, P Pit, S Stable, L Lair, D Den, W wood, O ore, F fish, N linen, . gap. \
r0c0 is the north-west corner. Steps and range go along rows and columns. Nobody enters a Pit or steps from one \
unexplored tile to another. For heroes and Chelon all Stables are adjacent.

Each action takes a token, and can be taken once a turn; Move and Worker Move twice. A Move is taken a step at a \
time, and any other action ends it. Explore turns up your tile; a Lair or a Den holds a creature. Attack deals your \
Attack, less the creature's shield; a survivor deals its reflect back. Heal restores your Heal to a hero in range. \
Each Luck die adds 1 to either, half of the time. Interact meets an NPC on your tile, or buys an item in the City: \
{items}. Work has your worker explore, gather, or pick up or set down the tower. A Gather die gives 1 and Attention, \
1, or 2; a tile's fourth Attention brings a creature. A worker carries 6 resources or the tower, unloads into the Old \
Barn in the City, takes no damage, and cannot act on a creature's tile.

Fire deals {weak} (weak) or {strong} (strong) to heroes and creatures when it is placed on them, when they enter it, \
and when their turn starts on it. Poison leaves the map with whoever it is placed on or enters it, and deals {weak} or \
{strong} every turn; the City cures a hero. Frost costs 1 or 2 further steps to enter, and takes 1 or 2 off attacks \
made from it. A tile holds one token of each element.

A creature suffers its poison and fire, moves (Patrol, Poison Trail, then up to its chase towards the Priority \
Target), heals, attacks the Priority Target and then, with attack_all, every hero in range, and uses its other \
abilities. The Priority Target is the nearest hero, then the one with less health. Creatures never enter the City. \
Patrol moves it one tile in the tracker's direction. Poison Trail moves it up to two tiles at random and leaves strong \
poison all the way. A lance puts strong tokens on every tile from it to the map's edge in the tracker's direction; the \
Elemental Lance all three kinds. Eerie Howl drives heroes in its range to a nearest tile beyond it.

The party shares experience. Reaching {skill_levels} gives each hero a Skill token, for a skill connected to one that \
they hold; any other point raises a stat by one box. An Absorb skill removes a token in range; a resource comes from \
the Old Barn."""

_HEROES = {
    Character.NEOBA: (
        "Neoba places poison at midnight and midday, frost in the early morning and afternoon, and fire in the late "
        "morning and evening, never where that element already lies. A skill reset gives back his other Skill tokens "
        "and loses Deep Learnin's for good."
    ),
    Character.RAPUIL: (
        "Chelon has a Move with Rapuil's Move stat, a Load action for skills, and three Charge slots. On his tile she "
        "may spend their tokens: +1 Attack or +1 Heal each (spend first, then aim), or 1 less damage of any kind. He "
        "is never hurt, targeted or trapped, and otherwise counts as a worker."
    ),
}


def goods_text(goods: Mapping[str, int]) -> str:
    return ", ".join(f"{count} {word}" for word, count in goods.items() if count) or "nothing"


def skill_cost(row: SkillRow) -> str:
    parts = [f"1 {row.resource}"] if row.resource else []
    parts += [space.title() for space in row.spaces] + ([f"Absorb {row.absorbs.title()}"] if row.absorbs else [])
    return " + ".join(parts) or "passive"


def skill_effect(row: SkillRow) -> str:
    return _EFFECTS[row.effect].format(amount=row.amount)


def _objectives(chapter: Chapter) -> str:
    parts = [f"explore {chapter.explore}"] * bool(chapter.explore) + [f"slay {chapter.slay}"] * bool(chapter.slay)
    parts += [f"deliver {goods_text(chapter.deliver)}"] * bool(chapter.deliver)
    parts += ["construct the tower"] * bool(chapter.tower) + ["a worker on the lookout"] * bool(chapter.lookout)
    for letter, quest in zip("AB", chapter.quests, strict=False):
        parts.append(f"meet NPC {letter}" + f" with {goods_text(quest.wants)}" * bool(quest.wants))
    parts += [f"slay {creature.boss or 'a creature'} (bar {creature.bar})" for creature in chapter.creatures]
    return ", ".join(parts)


def chapters_text(story: Story) -> str:
    return " ".join(f"{number}: {_objectives(chapter)}." for number, chapter in enumerate(story.chapters, 1))


def rules_text(tables: Tables, stories: Sequence[Story]) -> str:
    given = figures()
    items = [f"{name} ({goods_text(one.cost)}: {one.steps} boxes of {one.stat})" for name, one in given.items.items()]
    parts = [
        _RULES.format(
            tokens=tables.action_tokens,
            extra=given.extra_token_at,
            items=", ".join(items),
            weak=tables.damage[Strength.WEAK],
            strong=tables.damage[Strength.STRONG],
            skill_levels=", ".join(map(str, given.skill_tokens_at)),
        ),
        "\n".join(["Stat tracks:", *(f"  {name}: {' '.join(map(str, row))}" for name, row in given.tracks.items())]),
    ]
    for seat in range(tables.heroes):
        character = Character(tables.sheets[seat].character)
        lines = [f"Seat {seat} is {character.name.title()}. {_HEROES[character]} Skills:"]
        for row in skill_rows(character):
            when = f"after {' or '.join(row.follows)}" if row.follows else "first"
            lines.append(f"  {row.name} ({skill_cost(row)}; {when}): {skill_effect(row)}")
        parts.append("\n".join(lines))
    return "\n\n".join([*parts, *(f"The story {story.name}. {chapters_text(story)}" for story in stories)])
