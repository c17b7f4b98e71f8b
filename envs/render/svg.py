"""A picture as SVG."""

from collections.abc import Collection
from html import escape
from typing import TYPE_CHECKING

from meeplegym.envs.render.fonts import BASELINE, Face
from meeplegym.envs.render.shapes import Box, Path, Shape, Spot, Text

if TYPE_CHECKING:
    from meeplegym.envs.render.picture import Picture

_FACES: dict[Face, str] = {
    "regular": "",
    "bold": ' font-weight="bold"',
    "mono": ' font-family="DejaVu Sans Mono,Menlo,Consolas,monospace"',
}


def _number(value: float) -> str:
    return f"{round(value, 1):g}"


def _geometry(shape: Box | Path) -> tuple[str, str]:
    """An element's name, and the attributes that place it."""
    if isinstance(shape, Path):
        points = " ".join(f"{_number(x)},{_number(y)}" for x, y in shape.points)
        return "polygon" if shape.closed else "polyline", f'points="{points}"'
    x, y, width, height, radius = map(_number, shape[:5])
    return "rect", f'x="{x}" y="{y}" width="{width}" height="{height}"' + f' rx="{radius}"' * (shape.radius > 0)


def _paint(attribute: str, colour: str) -> str:
    opacity = f' {attribute}-opacity="{int(colour[7:], 16) / 255:.2f}"' if colour[7:] else ""
    return f' {attribute}="{colour[:7]}"{opacity}'


def _element(shape: Shape) -> str:
    if isinstance(shape, Text):
        place = f'x="{_number(shape.x)}" y="{_number(shape.y + BASELINE * shape.size)}"'
        look = f'font-size="{_number(shape.size)}"{_FACES[shape.face]}{_paint("fill", shape.colour)}'
        return f'<text {place} textLength="{_number(shape.width)}" {look}>{escape(shape.text)}</text>'
    name, place = _geometry(shape)
    fill = _paint("fill", shape.fill) if shape.fill else ""
    stroke = f'{_paint("stroke", shape.stroke)} stroke-width="{_number(shape.thickness)}"' if shape.stroke else ""
    return f"<{name} {place}{fill}{stroke}/>"


def _spot(spot: Spot, legal: Collection[int]) -> str:
    offered = " ".join(str(action) for action in dict.fromkeys(spot.actions) if action in legal)
    if not offered and not spot.tip:
        return ""
    name, place = _geometry(spot.outline)
    actions = f' data-actions="{offered}"' * bool(offered)
    tip = f"<title>{escape(spot.tip)}</title>" * bool(spot.tip)
    return f'<{name} {place} pointer-events="all"{actions}>{tip}</{name}>'


def document(picture: "Picture", legal: Collection[int] = ()) -> str:
    """Areas that stand for any of the `legal` actions come last, so that nothing keeps a click from them."""
    width, height = picture.width, picture.height
    ground = [Box(0, 0, width, height, 0, picture.background, None, 0)] if picture.background else []
    spots = sorted(picture.spots, key=lambda spot: any(action in legal for action in spot.actions))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" '
        'font-family="DejaVu Sans,Verdana,sans-serif" xml:space="preserve" fill="none" stroke-linejoin="round" '
        f'stroke-linecap="round">{"".join(map(_element, [*ground, *picture.shapes]))}'
        f"{''.join(_spot(spot, legal) for spot in spots)}</svg>"
    )
