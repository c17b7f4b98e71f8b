"""What a picture is made of. The back ends know these and nothing else."""

from typing import NamedTuple, Protocol

from meeplegym.envs.render.fonts import Face

Point = tuple[float, float]


class Box(NamedTuple):
    """A rectangle with rounded corners. A circle is one too."""

    x: float
    y: float
    width: float
    height: float
    radius: float
    fill: str | None
    stroke: str | None
    thickness: float


class Path(NamedTuple):
    points: tuple[Point, ...]
    closed: bool
    fill: str | None
    stroke: str | None
    thickness: float


class Text(NamedTuple):
    """One line, from its left end. `y` is the middle of its capitals."""

    x: float
    y: float
    width: float
    text: str
    size: float
    face: Face
    colour: str


class Spot(NamedTuple):
    """An area that stands for some actions, or has a tip to show."""

    outline: Box | Path
    actions: tuple[int, ...]
    tip: str


Shape = Box | Path | Text


class Drawn(Protocol):
    """A picture, as a back end sees it."""

    width: int
    height: int
    background: str | None
    shapes: list[Shape]
    spots: list[Spot]


def moved_outline(shape: Box | Path, x: float, y: float, scale: float) -> Box | Path:
    if isinstance(shape, Path):
        corners, closed, fill, stroke, thickness = shape
        points = [(x + across * scale, y + down * scale) for across, down in corners]
        return Path(tuple(points), closed, fill, stroke, thickness * scale)
    left, top, width, height, radius, fill, stroke, thickness = shape
    x, y = x + left * scale, y + top * scale
    return Box(x, y, width * scale, height * scale, radius * scale, fill, stroke, thickness * scale)


def moved(shape: Shape, x: float, y: float, scale: float) -> Shape:
    if not isinstance(shape, Text):
        return moved_outline(shape, x, y, scale)
    left, middle, width, text, size, face, colour = shape
    return Text(x + left * scale, y + middle * scale, width * scale, text, size * scale, face, colour)
