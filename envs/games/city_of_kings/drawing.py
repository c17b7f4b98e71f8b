"""The picture: the map on the left, the heroes in the middle, and the story and the creatures on the right."""

import math
from collections.abc import Sequence

from meeplegym.envs.games.city_of_kings import actions
from meeplegym.envs.games.city_of_kings.tables import terms
from meeplegym.envs.games.city_of_kings.tables.content import ITEMS
from meeplegym.envs.games.city_of_kings.tables.figures import skills_of
from meeplegym.envs.games.city_of_kings.tables.grid import SIDE, TILE_NAMES
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.games.city_of_kings.tables.terms import Charge, Stat, Time
from meeplegym.envs.games.city_of_kings.tables.words import words_of
from meeplegym.envs.games.city_of_kings.text.rulebook import goods_text, item_text, skill_cost, skill_effect
from meeplegym.envs.games.city_of_kings.view import PASSES
from meeplegym.envs.kit import Data, Picture, pack_of, palette, pieces

# The browser table shows this size unscaled on a screen of 1366 by 768, so 10 is the smallest text.
_WIDTH, _HEIGHT, _TILE = 1010, 690, 80
_LEFT, _TOP = 8, 100
_MIDDLE, _COLUMN, _HERO_HEIGHT = 412, 312, 290
_RIGHT, _RIGHT_COLUMN = 730, 272
_GROUNDS = {
    "unexplored": (palette.mix(palette.SLATE, palette.WHITE, 0.62), "", "?"),
    "plains": (palette.GRASS, "", ""),
    "city": (palette.SAND, "crown", "City"),
    "pit": (palette.SLATE, "cross", "Pit"),
    "stable": (palette.WOOD, "horse", "Stable"),
    "lair": (palette.SWAMP, "", "Lair"),
    "den": (palette.SWAMP, "", "Den"),
    "forest": (palette.FOREST, "tree", "wood"),
    "mine": (palette.ROCK, "mountain", "ore"),
    "lake": (palette.WATER, "waves", "fish"),
    "field": (palette.HILL, "hill", "linen"),
}
_ELEMENTS = {"fire": ("flame", palette.RED), "frost": ("snow", palette.BLUE), "poison": ("drop", palette.GREEN)}
_CHARGE_ICONS = {"attack": "sword", "heal": "plus", "shield": "shield"}
_STAT_ICONS = ("heart", "sword", "plus", "target", "boot", "star", "person", "hammer")  # by Stat
_BAR_ICONS = {
    "attack": "sword",
    "attack_all": "swords",
    "range": "target",
    "chase": "boot",
    "heal": "plus",
    "shield": "shield",
    "reflect": "again",
}
_TILE_ACTIONS = (actions.MOVE, actions.WORKER, actions.CHELON, actions.PLACE, actions.ABSORB)


def _spoken(word: str) -> str:
    return word.replace("_", " ")


def _on_tile(tile: str) -> list[int]:
    return [first + TILE_NAMES.index(tile) for first in _TILE_ACTIONS]


def _heroes(data: Data) -> list[Data]:
    return sorted(filter(None, (data.hero, data.ally)), key=lambda hero: hero.seat)


def _mover(data: Data) -> Data | None:
    """The viewer's hero, when the actions in the picture are theirs."""
    return data.hero if data.mover == data.hero.seat else None


def _heal(data: Data, hero: Data) -> int:
    return actions.HEAL + int(hero.seat != data.hero.seat)


def _draw_clock(picture: Picture, data: Data) -> None:
    width = SIDE * _TILE / len(Time)
    for index, word in enumerate(words_of(Time)):
        x, now = _LEFT + index * width, word == data.time
        picture.rect(x, 50, width - 3, 46, palette.GOLD if now else palette.PAPER, palette.INK if now else palette.RULE)
        picture.paragraph(x, 53, width - 3, _spoken(word), 10, face="bold" if now else "regular", align="center")
        picture.text(x + 6, 86, terms.DIRECTIONS[index].name.lower(), 10, palette.INK if now else palette.FADED)
        icon, colour = _ELEMENTS[terms.NEOBA_PLACES[index].name.lower()]
        pieces.icon(picture, x + width - 15, 86, icon, 12, colour)


def _standing_on(data: Data, tile: str) -> list[Data]:
    """The pieces on a tile, each as the arguments of its token."""
    found = []
    for hero in _heroes(data):
        look = Data(fill=palette.SEATS[2 * hero.seat], shape=pieces.SEAT_SHAPES[hero.seat])
        if hero.tile == tile:
            own = [actions.EXPLORE] * (hero is data.hero) + [_heal(data, hero)]
            found.append(Data(look, label=hero.name[0], active=hero.seat == data.mover, actions=own, tip=hero.name))
        if hero.worker.tile == tile:
            own = [actions.EXPLORE + 1, actions.GATHER, actions.TOWER] * (hero is data.hero)
            label = "tower" if hero.worker.has_tower else "hammer"
            found.append(Data(look, label=label, actions=own, tip=f"{hero.name}'s worker"))
    if data.chelon and data.chelon.tile == tile:
        found.append(Data(label="C", fill=palette.BROWN, shape="hexagon", actions=[], tip="Chelon"))
    for creature in (one for one in data.creatures if one.tile == tile):
        look = Data(fill=palette.PURPLE if creature.boss else palette.RED, shape="diamond")
        tip = f"Creature {creature.number}: {creature.hp}/{creature.max_hp} health"
        found.append(Data(look, label=creature.number, actions=[actions.ATTACK + creature.number - 1], tip=tip))
    marks = [(data.tower, "tower", "The tower"), (data.site, "flag", "Its site"), (data.lookout, "target", "Lookout")]
    for where, label, tip in marks:
        found += [Data(label=label, fill=palette.PAPER, shape="square", actions=[], tip=tip)] * (where == tile)
    for quest in (one for one in data.quests if one.tile == tile):
        meet, tip = actions.MEET + "AB".index(quest.npc), f"NPC {quest.npc} wants {goods_text(quest.wants)}"
        found.append(Data(label=quest.npc, fill=palette.GOLD, actions=[meet], tip=tip))
    return found


def _draw_tile(picture: Picture, data: Data, tile: Data) -> None:
    x, y, side = _LEFT + tile.column * _TILE, _TOP + tile.row * _TILE, _TILE - 3
    ground, icon, label = _GROUNDS[tile.terrain]
    ink, clicks = palette.ink_on(ground), _on_tile(tile.tile)
    picture.rect(x, y, side, side, ground, palette.FADED, radius=6, actions=clicks, tip=f"{tile.tile}: {tile.terrain}")
    if icon:
        pieces.icon(picture, x + 10, y + 9, icon, 12, ink)
    picture.text(x + (18 if icon else 5), y + 9, label, 10, ink, face="bold")
    picture.text(x + side - 3, y + 9, "!" * tile.attention, 11, ink, face="bold", align="right")
    picture.text(x + side - 3, y + side - 8, tile.tile, 10, ink, align="right")
    for index, (element, strength) in enumerate(tile.tokens.items()):
        sign, colour = _ELEMENTS[element]
        centre, strong = (x + 9 + 16 * index, y + side - 9), strength == "strong"
        picture.circle(*centre, 7.5 if strong else 6.5, colour if strong else palette.WHITE, colour, 1.2)
        pieces.icon(picture, *centre, sign, 11 if strong else 9, palette.WHITE if strong else colour)
    standing = _standing_on(data, tile.tile)
    across = max(3, math.ceil(len(standing) / 2))  # in a crowd they overlap, and keep their size
    rows = [standing[start : start + across] for start in range(0, len(standing), across)]
    for down, row in enumerate(rows):
        for along, token in enumerate(row):
            left, middle = (along - (len(row) - 1) / 2) * 75 / across, (down - (len(rows) - 1) / 2) * 22
            pieces.token(
                picture, x + side / 2 + left, y + 38 + middle, 9.6, **Data(token, actions=token.actions + clicks)
            )


def _draw_skills(picture: Picture, tables: Tables, hero: Data, top: float, acting: bool) -> None:
    """The root across the top, and its twelve skills below. Those held are filled and ticked."""
    width = (_COLUMN - 16) / 3
    for index, row in skills_of(tables, hero.seat).items():
        down, along = divmod(index + 2, 3) if index else (0, 0)
        x, y, held = _MIDDLE + 10 + along * width, top + down * 23, row.name in hero.skills
        fill = palette.SEATS[2 * hero.seat] if held else palette.WHITE
        clicks = [actions.USE + index, actions.LEARN + index] * acting
        tip = f"{_spoken(row.name)} ({skill_cost(row)}): {skill_effect(row)}"
        picture.rect(x, y, width - 4, 20, fill, palette.RULE, radius=4, actions=clicks, tip=tip)
        ink = palette.WHITE if held else palette.FADED
        picture.text(x + 4, y + 10, _spoken(row.name), 10, ink, face="bold" if held else "regular", fit=width - 18)
        if held:
            pieces.icon(picture, x + width - 10, y + 10, "tick", 9, ink)
    if hero.name == "Neoba":
        x = _MIDDLE + 10 + 2 * width
        picture.rect(x, top, width - 4, 20, palette.WHITE, palette.RULE, radius=4, actions=[actions.RESET] * acting)
        picture.text(x + 5, top + 10, "has reset" if hero.has_reset else "skill reset", 10, palette.FADED)


def _draw_charges(picture: Picture, chelon: Data, y: float) -> None:
    held = [charge for charge, count in chelon.charges.items() for _ in range(count)]
    picture.text(_MIDDLE + 182, y, "Chelon", 11, palette.FADED)
    for slot in range(terms.CHARGE_SLOTS):
        x = _MIDDLE + 238 + 26 * slot
        picture.circle(x, y, 10, palette.WHITE, palette.RULE)
        if slot < len(held):
            spend, icon = actions.SPEND + Charge[held[slot].upper()], _CHARGE_ICONS[held[slot]]
            pieces.token(picture, x, y, 10, icon, palette.BROWN, actions=spend, tip=f"{held[slot]} token")


def _draw_hero(picture: Picture, tables: Tables, data: Data, hero: Data, y: float) -> None:
    acting, colour, x = hero is _mover(data), palette.SEATS[2 * hero.seat], _MIDDLE + 10
    top = pieces.panel(picture, _MIDDLE, y, _COLUMN, _HERO_HEIGHT, hero.name + " (you)" * (hero is data.hero), colour)
    if data.turn.seat == hero.seat:
        picture.text(_MIDDLE + _COLUMN - 10, y + 15, f"{data.turn.tokens} Action tokens", 12, align="right")
    pieces.meter(picture, x, top, 90, 14, hero.hp, hero.stats.health)
    marks = f", {hero.poison} poison" * (hero.poison != "none") + f", ward {hero.ward}" * bool(hero.ward)
    picture.text(x + 96, top + 7, f"{hero.hp}/{hero.stats.health}{marks}", 11, face="bold")
    picture.rect(x, top, 90, 14, actions=_heal(data, hero))
    for which, (name, value) in zip(Stat, hero.stats.items(), strict=True):
        left, middle = x + which % 4 * 74, top + 30 + which // 4 * 33
        picture.rect(left - 4, middle - 12, 74, 33, actions=[actions.RAISE + which] * acting, tip=_spoken(name))
        pieces.stat(picture, left, middle, _STAT_ICONS[which], value)
        picture.text(left, middle + 12, _spoken(name), 10, palette.FADED)
    _draw_skills(picture, tables, hero, top + 88, acting)
    if data.chelon and hero.name == "Rapuil":
        _draw_charges(picture, data.chelon, top + 98)
    for index, (name, item) in enumerate(pack_of(tables)[ITEMS].items()):
        owned, left = name in hero.equipment, x + index * 74
        tip = f"{name} ({item_text(item)})"
        fill = palette.GOLD if owned else palette.PAPER
        picture.rect(left, top + 208, 70, 20, fill, palette.RULE, actions=[actions.BUY + index] * acting, tip=tip)
        label, ink = (name, palette.INK) if owned else (f"no {name}", palette.FADED)
        picture.text(left + 5, top + 218, label, 11, ink, fit=62)
    worker = hero.worker
    load = "the tower" if worker.has_tower else goods_text(worker.cargo)
    picture.text(x, top + 245, f"Worker with {load}" + ", trapped" * worker.trapped, 11, fit=_COLUMN - 20)


def _draw_story(picture: Picture, data: Data) -> None:
    top = pieces.panel(picture, _RIGHT, 50, _RIGHT_COLUMN, 156, f"Chapter {data.chapter} of {data.chapters}")
    x, width, to_do = _RIGHT + 10.0, _RIGHT_COLUMN - 20, "; ".join(data.objectives) or "nothing is left to do"
    picture.paragraph(x, top - 4, width, f"{data.chapter_name}: {to_do}.", 12, height=76)
    picture.text(x, top + 101, f"Rounds after this one: {data.rounds_left}", 11)
    picture.text(x, top + 116, f"Old Barn: {goods_text(data.barn)}", 11, fit=width)
    trackers = {"sun": f"Hope {data.hope}", "flag": f"Morale {data.morale}", "star": f"XP {data.experience}"}
    for icon, label in trackers.items():
        x = pieces.stat(picture, x, top + 84, icon, label, 12)


def _draw_creature(picture: Picture, creature: Data, y: float) -> None:
    colour, attack = palette.PURPLE if creature.boss else palette.RED, actions.ATTACK + creature.number - 1
    picture.rect(_RIGHT, y, _RIGHT_COLUMN, 76, palette.PAPER, palette.RULE, radius=8, actions=attack)
    pieces.token(picture, _RIGHT + 20, y + 18, 11, creature.number, colour, shape="diamond")
    title = _spoken(creature.boss or "creature").title() + f", bar {creature.bar}" + ", objective" * creature.objective
    picture.text(_RIGHT + 40, y + 11, title, 11, face="bold", fit=_RIGHT_COLUMN - 48)
    pieces.meter(picture, _RIGHT + 40, y + 20, 70, 10, creature.hp, creature.max_hp, colour)
    marks = f", {creature.poison} poison" * (creature.poison != "none") + ", idle" * creature.idle
    picture.text(_RIGHT + 116, y + 25, f"{creature.hp}/{creature.max_hp}{marks}", 11)
    x = _RIGHT + 10.0
    for name in (name for name in _BAR_ICONS if creature[name]):
        picture.rect(x, y + 33, 32, 16, tip=_spoken(name))
        x = pieces.stat(picture, x, y + 41, _BAR_ICONS[name], creature[name], 12)
    abilities = _spoken(", ".join(creature.abilities))
    picture.paragraph(_RIGHT + 10, y + 49, _RIGHT_COLUMN - 20, abilities, 10, palette.FADED)


def draw(data: Data, tables: Tables, events: Sequence[Data]) -> Picture:
    picture = Picture(_WIDTH, _HEIGHT)
    pieces.heading(picture, f"The City of Kings: {data.story}", data.prompt)
    _draw_clock(picture, data)
    for tile in data.tiles:
        _draw_tile(picture, data, tile)
    for hero in _heroes(data):
        _draw_hero(picture, tables, data, hero, 50 + hero.seat * (_HERO_HEIGHT + 6))
    _draw_story(picture, data)
    for index, creature in enumerate(data.creatures):
        _draw_creature(picture, creature, 210 + index * 79)
    below = _TOP + SIDE * _TILE
    legend = "Solid tokens are strong, and hollow ones weak. Each ! is an Attention token. North is up."
    picture.paragraph(_LEFT, below + 2, SIDE * _TILE, legend, 10, palette.FADED)
    pieces.event_log(picture, _LEFT, below + 32, SIDE * _TILE - 3, _HEIGHT - below - 38, events)
    if data.decision in PASSES:
        # Each has its own place, so that a double click on one does not land on the next.
        x = _MIDDLE + 160 * (data.decision != "act")
        pieces.button(picture, x, _HEIGHT - 46, 152, 40, PASSES[data.decision].capitalize(), actions.PASS)
    return picture
