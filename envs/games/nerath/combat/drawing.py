"""The parts of a picture that both games have."""

import math
from collections.abc import Callable, Sequence

from meeplegym.envs.games.nerath.combat.actions import ATTACK, HEAL, HIT, MEND, PRESS, RETREAT
from meeplegym.envs.games.nerath.combat.text import dice_text
from meeplegym.envs.games.nerath.tables.figures import HERO_TYPES, Piece, spoken
from meeplegym.envs.games.nerath.tables.troops import FRESH, TROOP_NAMES
from meeplegym.envs.kit import Data, Picture, palette, pieces

WIDTH, HEIGHT, MAIN, GAP = 1040, 640, 760, 10
_TILE_WIDTH, _TILE_HEIGHT = 122, 78
_ICONS = dict(
    zip(
        Piece,
        ("sword", "flame", "boot", "plus", "person", "arrow", "mountain", "tower", "bolt", "wing", "ship"),
        strict=True,
    )
)
_SHAPES: dict[str, pieces.TokenShape] = {palette.BLUE: "circle", palette.RED: "square"}
Box = tuple[float, float, float, float]
Clicks = Callable[[Data], list[int]]


def blank_tile(tip: str, actions: Sequence[int], edge: str) -> Picture:
    tile = Picture(_TILE_WIDTH, _TILE_HEIGHT, palette.PAPER)
    tile.rect(2, 2, _TILE_WIDTH - 6, _TILE_HEIGHT - 6, palette.WHITE, edge, radius=6, actions=actions, tip=tip)
    return tile


def troop_tile(troop: Data, colour: str, actions: Sequence[int], badge: str) -> Picture:
    piece, dice = Piece[troop.piece.upper()], dice_text(troop.dice)
    tile = blank_tile(f"{troop.name}: {dice}, {troop.hp} HP" + ", First Strike" * troop.first_strike, actions, colour)
    tile.text(9, 14, spoken(troop.piece) + f" L{troop.level}" * (piece < HERO_TYPES), 12, face="bold", fit=104)
    pieces.token(tile, 26, 41, 16, _ICONS[piece], colour, shape=_SHAPES[colour])
    tile.text(48, 34, badge, 15, face="bold", fit=64)
    tile.text(48, 51, dice, 11, fit=66)
    pieces.pips(tile, 26, 65, troop.hp, troop.hp + troop.wounds, palette.RED)
    tile.text(48, 65, "First Strike" * troop.first_strike, 10, palette.PURPLE)
    return tile


def draw_tray(picture: Picture, box: Box, title: str, tiles: Sequence[Picture], colour: str = palette.FADED) -> None:
    """A panel of tiles, as large as will fit."""
    x, y, width, height = box
    top = pieces.panel(picture, x, y, width, height, title, colour)

    def scale_for(columns: int) -> float:
        rows = math.ceil(max(len(tiles), 1) / columns)
        return min(1.5, (width - 14) / (columns * _TILE_WIDTH), (y + height - top - 4) / (rows * _TILE_HEIGHT))

    columns = max(range(max(len(tiles), 1), 0, -1), key=scale_for)
    scale = scale_for(columns)
    for index, tile in enumerate(tiles):
        row, column = divmod(index, columns)
        picture.paste(tile, x + 8 + column * _TILE_WIDTH * scale, top + row * _TILE_HEIGHT * scale, scale)


def troop_tiles(troops: Sequence[Data], colour: str, clicks: Clicks = lambda troop: []) -> list[Picture]:
    return [troop_tile(troop, colour, clicks(troop), f"x {troop.count}") for troop in troops]


def battle_clicks(troop: Data) -> list[int]:
    number = TROOP_NAMES.index(troop.name)
    return [HIT + number] + [MEND + number] * (number < FRESH) + [HEAL + troop.level - 1] * (troop.piece == "priest")


def side_title(name: str, side: Data) -> str:
    healers = ", ".join(f"priest L{level}" for level in side.healers)
    notes = {"gold": side.get("gold"), "hits to take": side.hits, "healing": healers, "wounds to heal": side.mends}
    return "   ".join([name, *(f"{label}: {value}" for label, value in notes.items() if value)])


def draw_buttons(picture: Picture, buttons: Sequence[tuple[str, int]]) -> None:
    pitch = min(MAIN / max(len(buttons), 1), 150)
    for index, (label, action) in enumerate(buttons):
        pieces.button(picture, GAP + index * pitch, HEIGHT - 40, pitch - 6, 30, label, action)


def battle_buttons(decision: str | None) -> list[tuple[str, int]]:
    buttons = {"press": [("Press on", PRESS), ("Retreat", RETREAT)], "declare": [("The rest attack", ATTACK)]}
    return buttons.get(decision or "", [])


def draw_log(picture: Picture, top: float, events: Sequence[Data]) -> None:
    pieces.event_log(picture, MAIN + 2 * GAP, top, WIDTH - MAIN - 3 * GAP, HEIGHT - top - GAP, events)
