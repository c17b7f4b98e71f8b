"""A replay as a GIF, or as one HTML file that needs nothing else."""

import html
import io
import json
from collections.abc import Callable, Iterable, Sequence
from importlib.resources import files
from string import Template

from PIL import Image

from meeplegym.envs.render import raster, svg
from meeplegym.envs.render.picture import Picture
from meeplegym.evaluation.replays.files import Replay
from meeplegym.evaluation.replays.playback import Playback

MOST_FRAMES = 2000  # which are all held in memory
_PALETTE_SAMPLES = 6
_LAST_FRAME_MS = 3000


def gif(pictures: Sequence[Picture], fps: float, progress: Callable[[int], None] | None = None) -> bytes:
    # One palette for all frames keeps colours steady, so that each frame need store only what changed.
    samples = [raster.image(one) for one in pictures[:: -(len(pictures) // _PALETTE_SAMPLES + 1)]]
    width, height = samples[0].size
    sheet = Image.new("RGB", (width, height * len(samples)))
    for index, sample in enumerate(samples):
        sheet.paste(sample, (0, height * index))
    colours, frames = sheet.quantize(255, Image.Quantize.FASTOCTREE), []
    for picture in pictures:
        frames.append(raster.image(picture).quantize(palette=colours, dither=Image.Dither.NONE))
        if progress is not None:
            progress(1)
    durations, file = [round(1000 / fps)] * (len(frames) - 1) + [_LAST_FRAME_MS], io.BytesIO()
    frames[0].save(file, "GIF", save_all=True, append_images=frames[1:], duration=durations, loop=0)
    return file.getvalue()


def _numbered(elements: Iterable[str], numbers: dict[str, int]) -> list[int]:
    return [numbers.setdefault(element, len(numbers)) for element in elements]


def viewer(replay: Replay, playback: Playback, moments: Sequence[int], seat: int, fps: float) -> str:
    """The page holds only what the seat saw. Frames share most of their elements, so each is stored once.

    A frame has the notes on the seat's next move, which were made about that picture.
    """
    pictures, elements = [playback.picture(number, seat) for number in moments], dict[str, int]()
    frames = [
        {
            "move": number,
            "elements": _numbered(svg.elements(picture), elements),
            "log": "\n".join(playback.log(range(before + 1, number + 1), seat)),
            "notes": [one.entries for one in replay.notes if one.seat == seat and number < one.move <= after],
        }
        for before, number, after, picture in zip(
            [0, *moments], moments, [*moments[1:], moments[-1] + 1], pictures, strict=False
        )
    ]
    if moments[-1] == len(replay.moves):
        frames[-1]["log"] = f"{frames[-1]['log']}\n\n{replay.verdict()}"
    data = {"opening": svg.opening(pictures[0]), "elements": list(elements), "frames": frames, "fps": fps}
    static = files("meeplegym.play") / "static"
    return Template((static / "viewer.html").read_text("utf-8")).substitute(
        title=html.escape(f"{replay.game}: {', '.join(replay.agents)}"),
        seat=seat,
        style=svg.font_rules(pictures) + (static / "style.css").read_text("utf-8"),
        data=json.dumps(data, separators=(",", ":")).replace("<", r"\u003c"),  # so that no text can end the script
        script=(static / "viewer.js").read_text("utf-8"),
    )
