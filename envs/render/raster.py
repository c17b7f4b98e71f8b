"""A picture as pixels."""

from functools import lru_cache

from PIL import Image, ImageDraw

from meeplegym.envs.render import fonts, palette
from meeplegym.envs.render.shapes import Box, Drawn, Path, Text, moved

_FINENESS = 3  # Pillow's shapes have hard edges, so they are drawn larger and then reduced


def _box(pen: ImageDraw.ImageDraw, box: Box) -> None:
    def draw(margin: float, fill: str | None, stroke: str | None) -> None:
        left, top = round(box.x - margin), round(box.y - margin)
        right, bottom = round(box.x + box.width + margin) - 1, round(box.y + box.height + margin) - 1
        corners, radius = (left, top, max(left, right), max(top, bottom)), box.radius + margin if box.radius else 0
        pen.rounded_rectangle(corners, round(radius), fill, stroke, max(round(box.thickness), 1))

    if box.fill:
        draw(0, box.fill, None)
    if box.stroke:
        draw(box.thickness / 2, None, box.stroke)  # Pillow strokes inside an outline, and SVG astride it


def _path(canvas: Image.Image, pen: ImageDraw.ImageDraw, path: Path) -> None:
    if path.fill:
        pen.polygon([(round(x - 0.5), round(y - 0.5)) for x, y in path.points], path.fill)
    if not path.stroke:
        return
    # Through a stencil, so that a sheer line is no darker where its parts overlap.
    reach, (across, down) = path.thickness / 2, zip(*path.points, strict=True)
    left, top = max(int(min(across) - reach) - 1, 0), max(int(min(down) - reach) - 1, 0)
    right, bottom = min(int(max(across) + reach) + 2, canvas.width), min(int(max(down) + reach) + 2, canvas.height)
    if right <= left or bottom <= top:
        return
    stencil, opacity = Image.new("L", (right - left, bottom - top)), int(path.stroke[7:] or "ff", 16)
    points = [(round(x - left - 0.5), round(y - top - 0.5)) for x, y in path.points]
    cutter = ImageDraw.Draw(stencil)
    cutter.line(points + points[:1] * path.closed, opacity, max(round(path.thickness), 1))
    for point in points if reach > 1.5 else ():
        cutter.circle(point, reach - 0.5, opacity)
    canvas.paste(path.stroke[:7], (left, top), stencil)


@lru_cache(1024)
def _lettering(text: str, face: fonts.Face, size: float, width: int) -> tuple[Image.Image, float, float]:
    """A stencil of the text, and its offset from the start of the baseline."""
    font = fonts.font(face, size)
    left, top, right, bottom = map(int, font.getbbox(text, anchor="ls"))
    stencil = Image.new("L", (max(right - left, 1), max(bottom - top, 1)))
    ImageDraw.Draw(stencil).text((-left, -top), text, 255, font, anchor="ls")
    stretch = width / max(font.getlength(text), 1)  # hinting rounds each letter's width
    return stencil.resize((max(round(stencil.width * stretch), 1), stencil.height)), left * stretch, top


def _text(canvas: Image.Image, text: Text) -> None:
    stencil, left, top = _lettering(text.text, text.face, max(round(text.size, 1), 1), round(text.width))
    if text.colour[7:]:
        stencil = stencil.point([level * int(text.colour[7:], 16) // 255 for level in range(256)])
    canvas.paste(text.colour[:7], (round(text.x + left), round(text.y + fonts.BASELINE * text.size + top)), stencil)


def image(picture: Drawn, scale: float = 1) -> Image.Image:
    size = (round(picture.width * scale) * _FINENESS, round(picture.height * scale) * _FINENESS)
    canvas = Image.new("RGB", size, (picture.background or palette.WHITE)[:7])
    pen = ImageDraw.Draw(canvas, "RGBA")
    for shape in (moved(shape, 0, 0, scale * _FINENESS) for shape in picture.shapes):
        if isinstance(shape, Text):
            _text(canvas, shape)
        elif isinstance(shape, Box):
            _box(pen, shape)
        else:
            _path(canvas, pen, shape)
    return canvas.reduce(_FINENESS)
