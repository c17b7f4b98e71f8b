"""Small signs, so that nothing need be told by colour alone."""

from functools import lru_cache

from meeplegym.envs.io.errors import match_name
from meeplegym.envs.render import palette
from meeplegym.envs.render.picture import Picture

# Each is a few polygons in a square from -10 to 10, written as x y x y ...
_OUTLINES = {
    "sword": ("10 -10 9 -5 -1 5 -5 1 5 -9", "-7 -2 2 7 0 9 -9 0", "-5 2 -2 5 -7 10 -10 7"),
    "shield": ("0 -10 4 -8 8 -8 8 1 5 7 0 10 -5 7 -8 1 -8 -8 -4 -8",),
    "bolt": ("4 -10 1 -2 7 -2 -4 10 -1 2 -7 2",),
    "arrow": ("10 -10 7 0 0 -7", "5 -7 7 -5 -6 8 -8 6", "-4 1 -4 4 -1 4 -6 10 -6 6 -10 6"),
    "wing": ("-9 8 -7 -1 -1 -6 10 -9 8 -3 4 -2 7 -1 4 3 0 3 3 5 -2 8",),
    "boot": ("-6 -9 2 -9 2 1 9 4 9 9 -7 9",),
    "tree": ("0 -10 5 -3 3 -3 8 5 2 5 2 10 -2 10 -2 5 -8 5 -3 -3 -5 -3",),
    "hill": ("-10 6 -7 0 -4 -3 -1 -3 2 1 4 -1 7 0 10 6",),
    "mountain": ("-10 8 -3 -9 2 1 5 -3 10 8",),
    "waves": (
        "-10 -4 -5 -8 0 -4 5 -8 10 -4 10 -1 5 -5 0 -1 -5 -5 -10 -1",
        "-10 5 -5 1 0 5 5 1 10 5 10 8 5 4 0 8 -5 4 -10 8",
    ),
    "house": ("0 -10 10 0 7 0 7 9 2 9 2 3 -2 3 -2 9 -7 9 -7 0 -10 0",),
    "tower": (
        "-8 -9 -4 -9 -4 -6 -2 -6 -2 -9 2 -9 2 -6 4 -6 4 -9 8 -9 8 -3 6 -1 6 10 2 10 2 4 -2 4 -2 10 -6 10 -6 -1 -8 -3",
    ),
    "crown": ("-10 -6 -5 0 0 -8 5 0 10 -6 8 7 -8 7",),
    "gem": ("-5 -8 5 -8 10 -2 0 10 -10 -2",),
    "flame": ("1 -10 3 -4 7 1 7 6 3 10 -3 10 -7 6 -7 1 -4 -4 -2 0 -2 -6",),
    "drop": ("0 -10 6 1 7 5 4 9 0 10 -4 9 -7 5 -6 1",),
    "chest": ("-9 -2 -7 -7 7 -7 9 -2", "-9 0 -2 0 -2 3 2 3 2 0 9 0 9 8 -9 8"),
    "ship": ("-10 4 10 4 6 9 -6 9", "1 -10 8 2 1 2", "-1 -7 -1 2 -7 2"),
    "card": ("-7 -9 7 -9 7 9 -7 9",),
    "flag": ("-7 -10 -4 -10 -4 -9 9 -4 -4 2 -4 10 -7 10",),
    "hourglass": ("-7 -9 7 -9 1 0 7 9 -7 9 -1 0",),
    "person": ("-2 -10 2 -10 4 -7 3 -3 9 -1 9 2 4 2 8 10 2 10 0 6 -2 10 -8 10 -4 2 -9 2 -9 -1 -3 -3 -4 -7",),
}
_GLYPHS = {
    "heart": "♥", "star": "★", "sun": "☀", "moon": "☾", "skull": "☠", "swords": "⚔", "horse": "♞",
    "coin": "◉", "spark": "✦", "gear": "⚙", "anchor": "⚓", "hammer": "⚒", "snow": "❄", "tick": "✔", "cross": "✖",
    "plus": "✚", "again": "↺", "target": "◎",
}  # fmt: skip
ICONS = (*_OUTLINES, *_GLYPHS)


@lru_cache(maxsize=1024)
def _corners(outline: str, size: float) -> list[tuple[float, float]]:
    steps = [int(number) * size / 20 for number in outline.split()]
    return list(zip(steps[::2], steps[1::2], strict=True))


def icon(picture: Picture, x: float, y: float, name: str, size: float = 16, colour: str = palette.INK) -> None:
    """One of `ICONS`, around its centre."""
    name = name if name in ICONS else match_name(name, ICONS, "icon")
    if name in _GLYPHS:
        picture.text(x, y, _GLYPHS[name], size * 1.2, colour, align="center")
    for outline in _OUTLINES.get(name, ()):
        picture.polygon([(x + across, y + down) for across, down in _corners(outline, size)], colour)
