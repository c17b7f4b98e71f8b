"""The canvas that a game draws on. Pixels count from the top left, and later shapes cover earlier ones."""

import operator
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Literal, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.render import fonts, palette, svg
from meeplegym.envs.render.fonts import Face
from meeplegym.envs.render.shapes import Box, Path, Point, Shape, Spot, Text, moved, moved_outline

ActionIds = SupportsIndex | Iterable[SupportsIndex]
Align = Literal["left", "center", "right"]
LEADING = 1.3
SMALLEST_TEXT = 8.0
_COLOUR = re.compile(r"#([0-9a-fA-F]{2}){3,4}")
_CONTROLS = re.compile(r"[\x00-\x1f]")
_NO_ACTIONS = ()  # as most shapes have
_LEFT_SHARE = {"left": 0.0, "center": 0.5, "right": 1.0}


@lru_cache(maxsize=1024)
def _check_colours(*colours: str | None) -> None:
    for colour in colours:
        if colour is not None and not _COLOUR.fullmatch(colour):
            raise ValueError(f'a colour is "#rrggbb" or "#rrggbbaa", not {colour!r}')


@lru_cache(maxsize=2**12, typed=True)  # most words stay from one move's picture to the next
def _fitted(text: str, size: float, face: Face, fit: float | None) -> tuple[str, float, float]:
    """The words that are shown, their size and their width."""
    words = _CONTROLS.sub(" ", text)
    if fit is not None and fonts.text_width(words, size, face) > fit:
        size = max(fit / fonts.text_width(words, 1, face), 0.7 * size, min(size, SMALLEST_TEXT))
        words = fonts.shortened(words, fit, size, face)
    return words, size, fonts.text_width(words, size, face)


@lru_cache(maxsize=2**10, typed=True)
def _wrapped_to_fit(
    text: str, width: float, height: float | None, size: float, face: Face
) -> tuple[tuple[str, ...], float]:
    """The lines that are shown, and their size."""
    lines = fonts.wrapped(text, width, size, face)
    while height is not None and len(lines) * size * LEADING > height and size - 0.5 >= SMALLEST_TEXT:
        size -= 0.5
        lines = fonts.wrapped(text, width, size, face)
    if height is not None and len(lines) > (room := max(int(height / (size * LEADING) + 0.01), 1)):
        lines = [*lines[: room - 1], fonts.shortened(" ".join(lines[room - 1 :]), width, size, face)]
    return tuple(lines), size


@dataclass(repr=False)
class Picture:
    """A drawing, for every back end.

    A shape's `actions` are the ids that a click on it stands for. Name all that could apply: only the legal ones
    are offered. Its `tip` shows under the pointer.
    """

    width: int
    height: int
    background: str | None = palette.TABLE
    shapes: list[Shape] = field(default_factory=list, init=False)
    spots: list[Spot] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        _check_colours(self.background)

    def __repr__(self) -> str:
        return f"<Picture {self.width}x{self.height}>"

    def _add(self, shape: Box | Path, actions: ActionIds = (), tip: str = "") -> None:
        _check_colours(shape.fill, shape.stroke)
        if shape.fill or shape.stroke:
            self.shapes.append(shape)
        if actions is _NO_ACTIONS and not tip:
            return
        ids = tuple(map(operator.index, actions if isinstance(actions, Iterable) else [actions]))
        if ids or tip:
            self.spots.append(Spot(shape, ids, tip))

    def rect(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        fill: str | None = None,
        stroke: str | None = None,
        thickness: float = 1,
        *,
        radius: float = 0,
        actions: ActionIds = (),
        tip: str = "",
    ) -> None:
        """From its top left corner. With no fill and no stroke, it is only an area to click."""
        if width > 0 and height > 0:
            radius = min(radius, width / 2, height / 2)
            self._add(Box(x, y, width, height, radius, fill, stroke, thickness), actions, tip)

    def circle(
        self,
        x: float,
        y: float,
        radius: float,
        fill: str | None = None,
        stroke: str | None = None,
        thickness: float = 1,
        *,
        actions: ActionIds = (),
        tip: str = "",
    ) -> None:
        side = 2 * radius
        self.rect(x - radius, y - radius, side, side, fill, stroke, thickness, radius=radius, actions=actions, tip=tip)

    def polygon(
        self,
        points: Iterable[Point],
        fill: str | None = None,
        stroke: str | None = None,
        thickness: float = 1,
        *,
        actions: ActionIds = (),
        tip: str = "",
    ) -> None:
        if len(corners := tuple(points)) > 2:
            self._add(Path(corners, True, fill, stroke, thickness), actions, tip)

    def line(
        self, points: Iterable[Point], stroke: str = palette.INK, thickness: float = 1, *, dash: float = 0
    ) -> None:
        """Through the points in turn. `dash` is the length of its dashes and gaps."""
        path = tuple(points)
        if dash <= 0:
            if len(path) > 1:
                self._add(Path(path, False, None, stroke, thickness))
            return
        for start, end in pairwise(path):
            dashes = max(1, round((float(np.hypot(*np.subtract(end, start))) / dash + 1) / 2))
            cuts = [(x, y) for x, y in np.linspace(start, end, 2 * dashes).tolist()]
            for index in range(0, len(cuts), 2):
                self.line(cuts[index : index + 2], stroke, thickness)

    def text(
        self,
        x: float,
        y: float,
        text: object,
        size: float = 14,
        colour: str = palette.INK,
        *,
        face: Face = "regular",
        align: Align = "left",
        fit: float | None = None,
    ) -> float:
        """One line, with `y` at its middle. To `fit` a width it shrinks a little, and then is cut. Gives its width."""
        _check_colours(colour)
        words, size, width = _fitted(str(text), size, face, fit)
        if words.strip():
            self.shapes.append(Text(x - width * _LEFT_SHARE[align], y, width, words, size, face, colour))
        return width

    def paragraph(
        self,
        x: float,
        y: float,
        width: float,
        text: str,
        size: float = 12,
        colour: str = palette.INK,
        *,
        face: Face = "regular",
        align: Align = "left",
        height: float | None = None,
    ) -> float:
        """Wrapped text, from its top left. To fit a `height` it shrinks, and then is cut. Gives the y below it."""
        lines, size = _wrapped_to_fit(text, width, height, size, face)
        anchor = x + width * _LEFT_SHARE[align]
        for index, line in enumerate(lines):
            self.text(anchor, y + (index + 0.5) * size * LEADING, line, size, colour, face=face, align=align, fit=width)
        return y + len(lines) * size * LEADING

    def paste(self, other: "Picture", x: float, y: float, scale: float = 1) -> None:
        """Draw another picture here, from its top left corner, with its actions and tips."""
        self.rect(x, y, other.width * scale, other.height * scale, other.background)
        self.shapes += [moved(shape, x, y, scale) for shape in other.shapes]
        self.spots += [Spot(moved_outline(outline, x, y, scale), ids, tip) for outline, ids, tip in other.spots]

    def svg(self) -> str:
        """A complete SVG image, which carries its own fonts."""
        return svg.document(self, with_fonts=True)

    def _repr_svg_(self) -> str:
        return self.svg()

    def rgb(self, scale: float = 1) -> NDArray[np.uint8]:
        """The pixels, as (height, width, 3)."""
        from meeplegym.envs.render import raster

        return np.array(raster.image(self, scale))

    def save(self, path: str | os.PathLike[str], scale: float = 1) -> None:
        """Write an .svg or a .png file."""
        from meeplegym.envs.render import raster

        if os.fspath(path).lower().endswith(".svg"):
            with open(path, "w", encoding="utf-8") as file:
                file.write(self.svg())
        else:
            raster.image(self, scale).save(path)
