"""The battle as a picture, from one side of the table."""

import math
from collections import Counter
from collections.abc import Sequence

from meeplegym.envs.games.battlelore import actions
from meeplegym.envs.games.battlelore.rules.piles import add_card
from meeplegym.envs.games.battlelore.rules.places import place_in
from meeplegym.envs.games.battlelore.state import (
    ARMY_SIZE,
    COLUMNS,
    HAND_SIZE,
    HEX_NAMES,
    ROWS,
    SIDE_NAMES,
    UNIT_NAMES,
    Hand,
)
from meeplegym.envs.games.battlelore.tables.board import ON_BOARD, hex_named, turned
from meeplegym.envs.games.battlelore.tables.cards import lasting_effects
from meeplegym.envs.games.battlelore.tables.content import TERRAIN, commands
from meeplegym.envs.games.battlelore.tables.figures import OPEN
from meeplegym.envs.games.battlelore.tables.names import card_title, names
from meeplegym.envs.games.battlelore.tables.records import Place, Tables
from meeplegym.envs.games.battlelore.text.battle import prompt
from meeplegym.envs.kit import Array, Data, Picture, pack_of, palette, pieces

# In a window of 1366 by 768 the browser shows it at full size, where no text is under 10 px.
WIDTH, HEIGHT = 1008, 694
RADIUS = 31
PITCH = RADIUS * math.sqrt(3)
LEFT, TOP, BOTTOM = 8, 76, 76 + 14 * RADIUS
SIDEBAR, SIDEBAR_TOP, SIDEBAR_WIDTH = 714, 50, 286
TACTICS_TOP = BOTTOM + 32
CARDS_IN_A_ROW, GAP = 6, 4
LEAST_LOG = 80  # in height
SMALL, BODY = 10, 11

_GROUNDS = {
    "grass": (palette.GRASS, ""),
    "trees": (palette.FOREST, "tree"),
    "slope": (palette.HILL, "hill"),
    "water": (palette.WATER, "waves"),
    "shallows": (palette.mix(palette.WATER, palette.SAND, 0.5), "boot"),
    "planks": (palette.WOOD, "waves"),
    "wall": (palette.ROCK, "tower"),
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


def _draw_field(picture: Picture, data: Data, tables: Tables) -> None:
    occupied = {unit.hex for unit in (*data.own.units, *data.enemy.units)}
    for spot in ON_BOARD:
        name, terrain = HEX_NAMES[spot], data.terrain.get(HEX_NAMES[spot], OPEN)
        (x, y), (colour, sign) = _centre(name, data), _GROUNDS[pack_of(tables)[TERRAIN][terrain].look]
        dark, action = palette.mix(colour, palette.INK, 0.65), actions.MOVE + _seen(spot, data)
        pieces.hexagon(picture, x, y, RADIUS, colour, dark, 0.6, actions=action, tip=f"{name}: {terrain}")
        if sign:
            pieces.icon(picture, *((x, y - 24, sign, 11) if name in occupied else (x, y - 12, sign, 18)), dark)
        if name not in occupied:
            on_the_line = spot // COLUMNS % 2 == 1 and spot % COLUMNS in (3, 8)
            picture.text(x, y + 4, terrain * (terrain != OPEN), SMALL, palette.INK, align="center", fit=PITCH - 4)
            picture.text(x + 11 * on_the_line, y + 16, name, SMALL, dark, align="center")
    for name in data.objectives:
        x, y = _centre(name, data)
        pieces.hexagon(picture, x, y, RADIUS - 3, None, palette.GOLD, 4)
        pieces.icon(picture, x - 17, y - 13, "star", 12, palette.INK)
    for column in (4, 9):
        # A section's line breaks for the name of the terrain that it crosses.
        x = LEFT + column * PITCH
        crossed = sorted(y for at, y in (_centre(name, data) for name in data.terrain) if abs(at - x) < 1)
        for start, end in zip([TOP, *(y + 10 for y in crossed)], [*(y - 2 for y in crossed), BOTTOM], strict=True):
            picture.line([(x, start), (x, end)], palette.INK, 1.5, dash=7)


def _draw_unit(picture: Picture, data: Data, unit: Data) -> None:
    (x, y), seat = _centre(unit.hex, data), SIDE_NAMES.index(unit.side)
    place, ours = UNIT_NAMES.index(unit.name) % ARMY_SIZE, unit.side == data.own.side
    clicks = [actions.ORDER + place, actions.SELECT + place] if ours else [actions.ATTACK + place]
    sign = "arrow" if unit.branch == "infantry" and unit.range > 1 else _LEADERS[unit.branch][0]
    tip = f"{unit.name}: {unit.kind} at {unit.hex}\n{unit.dice} dice, move {unit.move}, range {unit.range}"
    acting = unit in (data.unit, data.strike and data.strike.attacker)
    fill, shape = _ARMIES[unit.side], pieces.SEAT_SHAPES[seat]
    pieces.token(picture, x, y - 1, 18, "", fill, shape=shape, active=acting, actions=clicks, tip=tip)
    pieces.icon(picture, x - 1, y - 7, sign, 15, palette.ink_on(fill))
    picture.text(x, y + 8, unit.name, SMALL, palette.ink_on(fill), face="bold", align="center")
    picture.circle(x + 17, y - 13, 7.5, _WEIGHTS[unit.weight])
    picture.text(x + 17, y - 13, unit.weight[0].upper(), SMALL, palette.WHITE, face="bold", align="center")
    pieces.pips(picture, x, y + 22, unit.figures, unit.full_figures, radius=2.5)
    if unit.duty in ("to_move", "to_fight"):
        pieces.token(picture, x - 19, y + 6, 8, "boot" if unit.duty == "to_move" else "swords", palette.GOLD)
    if unit.inspired or not unit.may_fight:
        pieces.token(picture, x + 19, y + 6, 8, "spark" if unit.inspired else "hourglass", palette.PURPLE)


def _draw_arrows(picture: Picture, data: Data, events: Sequence[Data]) -> None:
    for event in [event for event in events if event.kind == "move"][-6:]:
        start, end = _centre(event.start, data), _centre(event.end, data)
        pieces.arrow(picture, start, end, palette.FADED, 2, margin=16, dash=5)


def _draw_strike(picture: Picture, data: Data) -> None:
    if data.strike and data.strike.attacker and data.strike.target:
        start, end = _centre(data.strike.attacker.hex, data), _centre(data.strike.target.hex, data)
        pieces.arrow(picture, start, end, palette.RED, 4, margin=16)


def _draw_side(picture: Picture, data: Data, side: Data, y: float, whose: str) -> None:
    """One line along that side's edge of the board."""
    shape = pieces.SEAT_SHAPES[SIDE_NAMES.index(side.side)]
    pieces.token(picture, LEFT + 8, y, 8, "", _ARMIES[side.side], shape=shape)
    picture.text(LEFT + 22, y, f"{whose}, the {side.side}", 12, face="bold")
    x = pieces.stat(picture, LEFT + 180, y, "flag", f"{side.banners}/{data.banners_to_win} banners", 12, palette.RED)
    x = pieces.stat(picture, x, y, "spark", f"{side.lore} lore", 12, palette.PURPLE)
    x = pieces.stat(picture, x, y, "card", f"{side.tactic_count}/{side.hand_limit} cards", 12)
    x += picture.text(x, y, "Levels", 12, palette.FADED) + 8
    for leader, level in side.council.items():
        picture.rect(x, y - 9, 30, 18, tip=f"{leader}, level {level}")
        x = pieces.stat(picture, x, y, _LEADERS[leader][0], level, 12, _LEADERS[leader][1])


def _places(held: Sequence[str], known: Sequence[str], places: Array[Place]) -> dict[str, int]:
    """Among the actions, for each card of a hand."""
    hand = Hand()
    for name in held:
        add_card(hand, known.index(name))
    return {name: place_in(hand, places, known.index(name)) for name in held}


def _draw_commands(picture: Picture, data: Data, tables: Tables) -> float:
    """Down the sidebar, each as tall as its text. Gives the y below them."""
    y, held = float(SIDEBAR_TOP), Counter(data.scouted or [card.name for card in data.commands])
    places = _places(list(held), names(tables, "command"), tables.command_places)
    for name, copies in held.items():
        click = (actions.KEEP if data.scouted else actions.COMMAND) + places[name]
        text = commands(pack_of(tables))[name].text
        body = f"{text[0].upper()}{text[1:]}." + " N is your hand's size." * (" N " in text)
        height = Picture(WIDTH, HEIGHT).paragraph(0, 28, SIDEBAR_WIDTH - 10, body, BODY)
        corner = "scouted" if data.scouted else f"{copies} copies" * (copies > 1)
        pieces.card(picture, SIDEBAR, y, SIDEBAR_WIDTH, height, card_title(name), body, corner=corner, actions=click)
        y += height + GAP
    return y


def _draw_tactics(picture: Picture, data: Data, tables: Tables) -> None:
    """Under the board. A hand that needs a second row has its moments only in the tips."""
    rows = max(math.ceil(len(data.tactics) / CARDS_IN_A_ROW), 1)
    columns = CARDS_IN_A_ROW if rows == 1 else HAND_SIZE // 2
    width, height = (WIDTH - 2 * LEFT + GAP) / columns, (HEIGHT - TACTICS_TOP) / rows
    if not data.tactics:
        picture.text(LEFT, TACTICS_TOP + 12, "You hold no tactical card.", 12, palette.FADED)
    places = _places([card.name for card in data.tactics], names(tables, "tactic"), tables.tactic_places)
    for place, card in enumerate(data.tactics):
        index, full = places[card.name], f"{card.when.capitalize()}: {card.text}."
        pieces.card(
            picture,
            LEFT + place % columns * width,
            TACTICS_TOP + place // columns * height,
            width - GAP,
            height - GAP,
            card_title(card.name),
            full if rows == 1 else card.text,
            _LEADERS[card.leader][1],
            corner=card.cost,
            dimmed=card.cost > data.own.lore,
            actions=[actions.PLAY + index] + [actions.DISCARD + index] * (data.phase == "discard"),
            tip=f"{card_title(card.name)}, {card.cost} lore\n{full}",
        )


def _draw_sidebar(picture: Picture, data: Data, tables: Tables, events: Sequence[Data]) -> None:
    y = _draw_commands(picture, data, tables)
    for side in (data.enemy, data.own):
        if effects := lasting_effects(side.in_force):
            y = picture.paragraph(SIDEBAR, y, SIDEBAR_WIDTH, f"For the {side.side}: {effects}.", BODY) + GAP
    height = TACTICS_TOP - GAP - y
    if height >= LEAST_LOG:
        pieces.event_log(picture, SIDEBAR, y, SIDEBAR_WIDTH, height, [_with_faces(event) for event in events])


def _with_faces(event: Data) -> Data:
    if event.kind != "roll":
        return event
    faces = ["sword"] * event.hits + ["flag"] * event.flags + ["spark"] * event.lore
    return Data(event, dice=faces + [""] * (event.dice - len(faces)))


def draw_battle(data: Data, tables: Tables, title: str, events: Sequence[Data]) -> Picture:
    picture = Picture(WIDTH, HEIGHT)
    pieces.heading(picture, f"{title}, turn {data.turn}", prompt(data))
    _draw_field(picture, data, tables)
    _draw_arrows(picture, data, events)
    for unit in (*data.own.units, *data.enemy.units):
        _draw_unit(picture, data, unit)
    _draw_strike(picture, data)
    _draw_side(picture, data, data.enemy, TOP - 16, "The enemy")
    _draw_side(picture, data, data.own, BOTTOM + 16, "You")
    _draw_sidebar(picture, data, tables, events)
    _draw_tactics(picture, data, tables)
    return picture
