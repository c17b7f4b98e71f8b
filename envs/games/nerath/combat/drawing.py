"""The parts of a picture that both games have."""

import math
from collections.abc import Callable, Sequence

from meeplegym.envs.games.nerath.combat.actions import ATTACK, HEAL, HIT, MEND, PRESS, RETREAT
from meeplegym.envs.games.nerath.combat.text import dice_text, troop_traits
from meeplegym.envs.games.nerath.tables.figures import Piece
from meeplegym.envs.games.nerath.tables.troops import ALL_TROOPS, FRESH
from meeplegym.envs.kit import Data, Picture, palette, pieces, spoken

# The browser table shows this size unscaled on a screen of 1366 by 768, so 10 is the smallest text.
WIDTH, HEIGHT, MAIN, GAP = 1010, 690, 750, 10
TILE_WIDTH, _TILE_HEIGHT = 122, 48
_ICONS = dict(
    zip(
        (piece.name.lower() for piece in Piece),
        ("sword", "flame", "boot", "plus", "person", "arrow", "mountain", "tower", "bolt", "wing", "ship"),
        strict=True,
    )
)
Box = tuple[float, float, float, float]
Clicks = Callable[[Data], list[int]]


def blank_tile(width: int, height: int, tip: str, actions: Sequence[int], edge: str) -> Picture:
    tile = Picture(width, height, palette.PAPER)
    tile.rect(1, 1, width - 4, height - 4, palette.WHITE, edge, radius=6, actions=actions, tip=tip)
    return tile


def troop_tile(troop: Data, colour: str, actions: Sequence[int], badge: str) -> Picture:
    tile = blank_tile(TILE_WIDTH, _TILE_HEIGHT, f"{troop.name}: {troop_traits(troop)}", actions, colour)
    pieces.icon(tile, 12, 10, _ICONS.get(troop.piece, "shield"), 12, colour)
    name = spoken(troop.piece) + f" L{troop.level}" * ALL_TROOPS[troop.row].is_hero
    tile.text(21, 10, name, 10, face="bold", fit=TILE_WIDTH - 27)
    tile.text(6, 24, badge, 11, face="bold")
    tile.text(114, 24, "First Strike" * troop.first_strike, 10, palette.PURPLE, align="right")
    tile.text(6, 37, dice_text(troop.dice), 10)
    pieces.pips(tile, 98, 37, troop.hp, troop.hp + troop.wounds, palette.RED)
    return tile


def draw_tray(picture: Picture, box: Box, title: str, tiles: Sequence[Picture], colour: str = palette.FADED) -> None:
    """A panel of tiles, as large as will fit."""
    x, y, width, height = box
    top = pieces.panel(picture, x, y, width, height, title, colour)

    if not tiles:
        return

    def scale_for(columns: int) -> float:
        rows = math.ceil(len(tiles) / columns)
        return min(1.5, (width - 14) / (columns * tiles[0].width), (y + height - top - 4) / (rows * tiles[0].height))

    columns = max(range(len(tiles), 0, -1), key=scale_for)
    scale = scale_for(columns)
    for index, tile in enumerate(tiles):
        row, column = divmod(index, columns)
        picture.paste(tile, x + 8 + column * tile.width * scale, top + row * tile.height * scale, scale)


def troop_tiles(troops: Sequence[Data], colour: str, clicks: Clicks = lambda troop: []) -> list[Picture]:
    return [troop_tile(troop, colour, clicks(troop), f"x {troop.count}") for troop in troops]


def battle_clicks(troop: Data) -> list[int]:
    number = troop.row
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
