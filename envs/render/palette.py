"""The colours that all drawings share, as "#rrggbb" or "#rrggbbaa". The strong ones suit colour-blind readers."""

from functools import lru_cache

__all__ = [
    "BLUE",
    "FADED",
    "GOLD",
    "GRASS",
    "GREEN",
    "GREY",
    "INK",
    "PAPER",
    "RED",
    "ROCK",
    "SAND",
    "SEATS",
    "TABLE",
    "WATER",
    "WHITE",
    "mix",
]

TABLE = "#efe7d6"  # behind everything
PAPER = "#fffcf5"
INK = "#25221e"
FADED = "#6b6357"  # secondary text
RULE = "#c4b89f"  # thin lines and borders
WHITE = "#ffffff"
SLATE = "#33404d"

BLUE = "#1f66a8"
RED = "#bf4517"
GREEN = "#12795b"
PURPLE = "#84489b"
GOLD = "#e3a81c"
BROWN = "#80593a"
GREY = "#8d8a84"
SEATS = (BLUE, RED, GREEN, PURPLE)

# Grounds, pale enough for ink to be read on them.
GRASS = "#c9dba2"
FOREST = "#8fb885"
HILL = "#d8c08a"
SAND = "#f0dfae"
ROCK = "#b9b4ad"
SWAMP = "#a3b39a"
WATER = "#9cc8e0"
WOOD = "#dcbf94"


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:7])


@lru_cache(maxsize=1024)
def mix(colour: str, other: str, share: float) -> str:
    """The colour, moved this share of the way to the other: `mix(RED, WHITE, 0.8)` is a pale red."""
    pairs = zip(_channels(colour), _channels(other), strict=True)
    return "#" + bytes(round(ours + (theirs - ours) * share) for ours, theirs in pairs).hex()


def sheer(colour: str, opacity: float) -> str:
    """The colour, letting what is under it show through."""
    return f"{colour[:7]}{round(255 * opacity):02x}"


@lru_cache(maxsize=1024)
def ink_on(colour: str) -> str:
    """Ink or white, whichever reads better on this colour."""
    red, green, blue = _channels(colour)
    return INK if 0.299 * red + 0.587 * green + 0.114 * blue > 135 else WHITE
