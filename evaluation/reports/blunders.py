"""A blunder as a picture, with both moves marked on it."""

from meeplegym.envs.core.data import Data
from meeplegym.envs.io.errors import BadInput, find_name
from meeplegym.envs.render import palette
from meeplegym.envs.render.picture import Picture
from meeplegym.envs.render.shapes import Box, Path
from meeplegym.envs.runtime.registry import game_names
from meeplegym.evaluation.matches.games import load_with_position

PLAYED, BETTER = palette.RED, palette.GREEN


def _bounds(outline: Box | Path) -> tuple[float, float, float, float]:
    if isinstance(outline, Box):
        return outline.x, outline.y, outline.x + outline.width, outline.y + outline.height
    across, down = zip(*outline.points, strict=True)
    return min(across), min(down), max(across), max(down)


def picture_of(blunder: Data) -> bytes | None:
    """As SVG. None for a game that is not registered, since stored results run no code, or that has changed."""
    game = find_name(blunder.position.get("game"), game_names())
    try:
        model, state = load_with_position(game or "", None, blunder.position)
        view = model.view(state)
        moves = {view.action_id(blunder.played): ("played", PLAYED), view.action_id(blunder.best): ("better", BETTER)}
    except BadInput:
        return None
    picture: Picture = view.picture
    for action, (label, colour) in moves.items():
        for outline in [spot.outline for spot in picture.spots if action in spot.actions][-1:]:
            left, top, right, bottom = _bounds(outline)
            middle, edge = (left + right) / 2, top if label == "played" else bottom
            picture.rect(left, top, right - left, bottom - top, None, colour, 4)
            picture.rect(middle - 26, edge - 9, 52, 18, colour)
            picture.text(middle, edge, label, 13, palette.WHITE, align="center")
    return picture.svg().encode()
