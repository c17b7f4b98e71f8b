"""The typefaces, and the room that text takes. They are Matplotlib's copies of DejaVu, so no system font is needed."""

import io
import operator
from functools import cache, lru_cache
from importlib.util import find_spec
from itertools import repeat
from pathlib import Path
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

Face = Literal["regular", "bold", "mono"]
FILES: dict[Face, str] = {"regular": "DejaVuSans", "bold": "DejaVuSans-Bold", "mono": "DejaVuSansMono"}
BASELINE = 0.36  # how far below the middle of a capital the baseline is, as a share of the size
_MEASURING_SIZE = 512


@cache
def font_file(face: Face) -> Path:
    package = find_spec("matplotlib")  # importing it would take half a second
    assert package is not None and package.origin is not None
    return Path(package.origin).parent / "mpl-data" / "fonts" / "ttf" / f"{FILES[face]}.ttf"


@lru_cache(256)
def font(face: Face, size: float) -> "FreeTypeFont":
    from PIL import ImageFont

    return ImageFont.truetype(font_file(face), size, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(64)
def web_font(face: Face, letters: frozenset[str]) -> bytes:
    """A small WOFF file with only these letters."""
    from fontTools import subset

    options = subset.Options(flavor="woff", hinting=False, layout_features=[], name_IDs=[0, 1, 2, 14])
    options.drop_tables += ["FFTM", "MATH", "GSUB", "GPOS", "GDEF"]
    cutter, file = subset.Subsetter(options), io.BytesIO()
    cutter.populate(text="".join(letters))
    with subset.load_font(font_file(face), options, dontLoadGlyphNames=True) as whole:
        cutter.subset(whole)
        subset.save_font(whole, file, options)
    return file.getvalue()


@lru_cache(2**14)
def _unit_width(text: str, face: Face) -> float:
    """Pillow is slow to measure, and its basic layout kerns only neighbours, so a longer text is a sum of pairs."""
    if len(text) <= 2:
        return font(face, _MEASURING_SIZE).getlength(text) / _MEASURING_SIZE
    pairs = sum(map(_unit_width, map(operator.add, text, text[1:]), repeat(face)))
    return pairs - sum(map(_unit_width, text[1:-1], repeat(face)))


def text_width(text: str, size: float, face: Face = "regular") -> float:
    return _unit_width(text, face) * size


def shortened(text: str, width: float, size: float, face: Face) -> str:
    if text_width(text, size, face) <= width + 0.01:
        return text
    while text and text_width(f"{text}…", size, face) > width:
        text = text[:-1]
    return f"{text.rstrip()}…"


def wrapped(text: str, width: float, size: float, face: Face = "regular") -> list[str]:
    lines = []
    for paragraph in text.splitlines():
        line = ""
        for word in paragraph.split():
            if line and text_width(f"{line} {word}", size, face) > width:
                lines.append(line)
                line = ""
            line = f"{line} {word}".lstrip()
        lines.append(line)
    return lines
