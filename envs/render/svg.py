"""A picture as SVG."""

import re
import string
from base64 import b64encode
from collections.abc import Collection, Iterable
from functools import lru_cache
from html import escape

from meeplegym.envs.render.fonts import BASELINE, Face, web_font
from meeplegym.envs.render.shapes import Box, Drawn, Path, Shape, Spot, Text

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f]")  # XML forbids most of them
_FACES: dict[Face, str] = {
    "regular": "",
    "bold": ' font-weight="bold"',
    "mono": ' font-family="DejaVu Sans Mono,Menlo,Consolas,monospace"',
}


@lru_cache(maxsize=2**13, typed=True)
def _number(value: float) -> str:
    return f"{round(value + 0, 1):g}"  # the cache takes -0.0 for 0.0, and adding 0 makes it so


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
    tip = f"<title>{escape(_CONTROLS.sub(' ', spot.tip))}</title>" * bool(spot.tip)
    return f'<{name} {place} pointer-events="all"{actions}>{tip}</{name}>'


def opening(picture: Drawn) -> str:
    width, height = picture.width, picture.height
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" '
        'preserveAspectRatio="xMidYMin" font-family="DejaVu Sans,Verdana,sans-serif" xml:space="preserve" '
        'fill="none" stroke-linejoin="round" stroke-linecap="round">'
    )


def elements(picture: Drawn, legal: Collection[int] = ()) -> list[str]:
    """Areas that stand for any of the `legal` actions come last, so that nothing keeps a click from them."""
    ground = [Box(0, 0, picture.width, picture.height, 0, picture.background, None, 0)] if picture.background else []
    spots = sorted(picture.spots, key=lambda spot: any(action in legal for action in spot.actions))
    return [*map(_element, [*ground, *picture.shapes]), *filter(None, (_spot(spot, legal) for spot in spots))]


def font_rules(pictures: Iterable[Drawn]) -> str:
    """CSS that carries the letters that these pictures use."""
    letters: dict[Face, set[str]] = {}
    for text in (shape for picture in pictures for shape in picture.shapes if isinstance(shape, Text)):
        letters.setdefault(text.face, set(string.printable)).update(text.text)
    return "".join(
        f'@font-face{{font-family:"DejaVu Sans{" Mono" * (face == "mono")}";{"font-weight:bold;" * (face == "bold")}'
        f"src:url(data:font/woff;base64,{b64encode(web_font(face, frozenset(used))).decode()})}}"
        for face, used in letters.items()
    )


def document(picture: Drawn, legal: Collection[int] = (), *, with_fonts: bool = False) -> str:
    style = f"<style>{font_rules([picture])}</style>" if with_fonts else ""
    return f"{opening(picture)}{style}{''.join(elements(picture, legal))}</svg>"
