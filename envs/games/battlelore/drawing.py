"""The battle as a picture, from one side of the table."""

import math
from collections.abc import Sequence

from meeplegym.envs.games.battlelore import actions
from meeplegym.envs.games.battlelore.state import ARMY_SIZE, COLUMNS, HEX_NAMES, ROWS, SIDE_NAMES, UNIT_NAMES
from meeplegym.envs.games.battlelore.tables.board import ON_BOARD, hex_named, turned
from meeplegym.envs.games.battlelore.tables.figures import commands
from meeplegym.envs.games.battlelore.tables.names import card_title, names
from meeplegym.envs.games.battlelore.text import prompt
from meeplegym.envs.kit import Data, Picture, palette, pieces

WIDTH, HEIGHT = 1200, 780
RADIUS = 39
PITCH = RADIUS * math.sqrt(3)
LEFT, TOP = 14, 56
SIDEBAR, SIDEBAR_WIDTH = 904, 284
HANDS, CARD_HEIGHT = 626, 140

_GROUNDS = {
    "open": (palette.GRASS, ""),
    "woods": (palette.FOREST, "tree"),
    "hill": (palette.HILL, "hill"),
    "river": (palette.WATER, "waves"),
    "ford": (palette.mix(palette.WATER, palette.SAND, 0.5), "boot"),
    "bridge": (palette.WOOD, "waves"),
    "rampart": (palette.ROCK, "tower"),
}
_WEIGHTS = {"light": palette.GREEN, "medium": palette.BLUE, "heavy": palette.RED}
_LEADERS = {
    "commander": ("crown", palette.PURPLE),
    "infantry": ("sword", palette.BROWN),
    "cavalry": ("horse", palette.GREEN),
    "artillery": ("target", palette.SLATE),
}
# Dark against pale, because the banners have the strong colours.
_ARMIES = {"south": palette.SLATE, "north": palette.PAPER}


def _seen(spot: int, data: Data) -> int:
    return spot if data.own.side == SIDE_NAMES[0] else turned(spot)


def _centre(name: str, data: Data) -> tuple[float, float]:
    row, column = divmod(_seen(hex_named(name), data), COLUMNS)
    return LEFT + PITCH * (column + 0.5 + row % 2 / 2), TOP + RADIUS * (1 + 1.5 * (ROWS - 1 - row))


def _draw_field(picture: Picture, data: Data) -> None:
    occupied = {unit.hex for unit in (*data.own.units, *data.enemy.units)}
    for spot in ON_BOARD:
        name, terrain = HEX_NAMES[spot], data.terrain.get(HEX_NAMES[spot], "open")
        (x, y), (colour, sign) = _centre(name, data), _GROUNDS[terrain]
        dark, action = palette.mix(colour, palette.INK, 0.45), actions.MOVE + _seen(spot, data)
        pieces.hexagon(picture, x, y, RADIUS, colour, dark, 0.8, actions=action, tip=f"{name}: {terrain}")
        if sign:
            pieces.icon(picture, *((x, y - 31, sign, 10) if name in occupied else (x, y - 2, sign, 26)), dark)
        if name not in occupied:
            label = name if terrain in ("open", "woods", "hill") else f"{name} {terrain}"
            on_the_line = spot // COLUMNS % 2 == 1 and spot % COLUMNS in (3, 8)
            picture.text(x + 12 * on_the_line, y + 21, label, 9, dark, align="center")
    for name in data.objectives:
        x, y = _centre(name, data)
        pieces.hexagon(picture, x, y, RADIUS - 3, None, palette.GOLD, 4)
        pieces.icon(picture, x - 19, y - 17, "star", 14, palette.INK)
    for column in (4, 9):
        x = LEFT + column * PITCH
        picture.line([(x, TOP), (x, TOP + RADIUS * (2 + 1.5 * (ROWS - 1)))], palette.INK, 1.5, dash=7)


def _draw_unit(picture: Picture, data: Data, unit: Data) -> None:
    (x, y), seat = _centre(unit.hex, data), SIDE_NAMES.index(unit.side)
    place, ours = UNIT_NAMES.index(unit.name) % ARMY_SIZE, unit.side == data.own.side
    clicks = [actions.ORDER + place, actions.SELECT + place] if ours else [actions.ATTACK + place]
    sign = "arrow" if unit.branch == "infantry" and unit.range > 1 else _LEADERS[unit.branch][0]
    tip = f"{unit.name}: {unit.kind} at {unit.hex}\n{unit.dice} dice, move {unit.move}, range {unit.range}"
    acting = unit.name == data.unit or (data.strike is not None and unit.name == data.strike.attacker)
    fill, shape = _ARMIES[unit.side], pieces.SEAT_SHAPES[seat]
    pieces.token(picture, x, y - 1, 21, "", fill, shape=shape, active=acting, actions=clicks, tip=tip)
    pieces.icon(picture, x, y - 6, sign, 19, palette.ink_on(fill))
    picture.text(x, y + 11, unit.name, 10, palette.ink_on(fill), face="bold", align="center")
    pieces.token(picture, x + 21, y - 14, 8, unit.weight[0].upper(), _WEIGHTS[unit.weight])
    pieces.pips(picture, x, y + 27, unit.figures, unit.full_figures, radius=2.8)
    if unit.duty in ("to_move", "to_fight"):
        pieces.token(picture, x - 22, y + 10, 8, "boot" if unit.duty == "to_move" else "swords", palette.GOLD)
    if unit.inspired or not unit.may_fight:
        pieces.token(picture, x + 22, y + 10, 8, "spark" if unit.inspired else "hourglass", palette.PURPLE)


def _draw_arrows(picture: Picture, data: Data, events: Sequence[Data]) -> None:
    for event in [event for event in events if event.kind == "move"][-6:]:
        start, end = _centre(event.start, data), _centre(event.end, data)
        pieces.arrow(picture, start, end, palette.FADED, 2, margin=20, dash=5)


def _draw_strike(picture: Picture, data: Data) -> None:
    places = {unit.name: _centre(unit.hex, data) for unit in (*data.own.units, *data.enemy.units)}
    if data.strike and data.strike.attacker and data.strike.target in places:
        pieces.arrow(picture, places[data.strike.attacker], places[data.strike.target], palette.RED, 4, margin=20)


def _draw_side(picture: Picture, data: Data, side: Data, y: float, whose: str) -> None:
    top = pieces.panel(picture, SIDEBAR, y, SIDEBAR_WIDTH, 100, f"{whose}, the {side.side}", palette.INK)
    shape = pieces.SEAT_SHAPES[SIDE_NAMES.index(side.side)]
    pieces.token(picture, SIDEBAR + SIDEBAR_WIDTH - 18, y + 16, 8, "", _ARMIES[side.side], shape=shape)
    x = pieces.stat(picture, SIDEBAR + 10, top + 10, "flag", f"{side.banners}/{data.banners_to_win}", 14, palette.RED)
    x = pieces.stat(picture, x, top + 10, "spark", f"{side.lore} lore", 14, palette.PURPLE)
    pieces.stat(picture, x, top + 10, "card", f"{side.tactic_count}/{side.hand_limit}", 14)
    x = SIDEBAR + 10 + picture.text(SIDEBAR + 10, top + 35, "Levels", 12, palette.FADED) + 10
    for leader, level in side.council.items():
        picture.rect(x, top + 26, 34, 18, tip=f"{leader}, level {level}")
        x = pieces.stat(picture, x, top + 35, _LEADERS[leader][0], level, 14, _LEADERS[leader][1])
    effects = ", ".join(f"{card_title(effect).lower()} {amount}" for effect, amount in side.in_force.items())
    picture.text(SIDEBAR + 10, top + 58, effects and f"In force: {effects}", 11, palette.FADED, fit=SIDEBAR_WIDTH - 20)


def _draw_hands(picture: Picture, data: Data) -> None:
    shown = data.scouted or [card.name for card in data.commands]
    pitch = min((WIDTH - 2 * LEFT - 16) / max(len(shown) + len(data.tactics), 1), 132)
    picture.text(LEFT, HANDS - 11, "Scouted" if data.scouted else "Command cards", 12, palette.FADED, face="bold")
    for place, name in enumerate(shown):
        click = (actions.KEEP if data.scouted else actions.COMMAND) + names("command").index(name)
        x, text = LEFT + place * pitch, commands()[name].text
        body = f"{text[0].upper()}{text[1:]}."
        body += " N is the size of your command hand." * (" N " in text)
        pieces.card(picture, x, HANDS, pitch - 6, CARD_HEIGHT, card_title(name), body, actions=click)
    start = WIDTH - LEFT + 6 - len(data.tactics) * pitch
    picture.text(start, HANDS - 11, "Tactical cards" * bool(data.tactics), 12, palette.FADED, face="bold")
    for place, card in enumerate(data.tactics):
        index = names("tactic").index(card.name)
        pieces.card(
            picture,
            start + place * pitch,
            HANDS,
            pitch - 6,
            CARD_HEIGHT,
            card_title(card.name),
            f"{card.when.capitalize()}: {card.text}.",
            _LEADERS[card.leader][1],
            corner=card.cost,
            dimmed=card.cost > data.own.lore,
            actions=[actions.PLAY + index] + [actions.DISCARD + index] * (data.phase == "discard"),
        )


def _with_faces(event: Data) -> Data:
    if event.kind != "roll":
        return event
    faces = ["sword"] * event.hits + ["flag"] * event.flags + ["spark"] * event.lore
    return Data(event, dice=faces + [""] * (event.dice - len(faces)))


def draw_battle(data: Data, title: str, events: Sequence[Data]) -> Picture:
    picture = Picture(WIDTH, HEIGHT)
    pieces.heading(picture, f"{title}, turn {data.turn}", prompt(data))
    _draw_field(picture, data)
    _draw_arrows(picture, data, events)
    for unit in (*data.own.units, *data.enemy.units):
        _draw_unit(picture, data, unit)
    _draw_strike(picture, data)
    _draw_side(picture, data, data.enemy, TOP, "The enemy")
    pieces.event_log(picture, SIDEBAR, TOP + 108, SIDEBAR_WIDTH, 330, [_with_faces(event) for event in events])
    _draw_side(picture, data, data.own, TOP + 446, "You")
    _draw_hands(picture, data)
    return picture
