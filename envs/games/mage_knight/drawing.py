"""The picture: the map with warriors, settlements and chests, and the armies beside it."""

import math
from collections.abc import Sequence
from typing import Literal

from meeplegym.envs.games.mage_knight.state import ARMY_LETTERS
from meeplegym.envs.games.mage_knight.tables.board import HEX_NAMES, PLACES
from meeplegym.envs.games.mage_knight.tables.catalogue import Catalogue
from meeplegym.envs.games.mage_knight.tables.figures import FACTIONS
from meeplegym.envs.games.mage_knight.text.position import card_line, chest_line, prompt, warrior_line
from meeplegym.envs.kit import DIRECTION_NAMES, Action, Data, Picture, hexes, palette, pieces, text_width

WIDTH, HEIGHT = 1000, 684  # the browser table shows it at full size on a screen of 1366 by 768
SMALLEST_TEXT = 10
_MAP_WIDTH, _MAP_HEIGHT, _MAP_MIDDLE = 616, 572, (314, 336)
_SIDE, _SIDE_WIDTH, _DIAL_WIDTH = 630, 364, 166
_TOP, _FOOT, _BOTTOM = 50, 628, 678
_GAP, _PANEL_MARGINS, _LEAST_LOG = 4, 30, 70
_GROUNDS = {
    None: (palette.GRASS, ""),
    "hindering": (palette.FOREST, "tree"),
    "elevated": (palette.HILL, "hill"),
    "shallow_water": (palette.mix(palette.WATER, palette.WHITE, 0.4), "drop"),
    "deep_water": (palette.mix(palette.WATER, palette.BLUE, 0.25), "waves"),
    "blocking": (palette.ROCK, "mountain"),
}
_SHORT_FACTIONS = ("League", "Sect", "Rebels", "Orcs", "Knights", "Guild", "Spawn")
_SETTLEMENT_ICONS = {"town": "house", "fort": "tower", "castle": "crown"}
_DIAL_ICONS = (("heart", "life"), ("boot", "speed"), ("sword", "attack"), ("shield", "defense"), ("bolt", "damage"))


def _hex_of(action: Action) -> str | None:
    """The hex on which an action is clicked, if it has one."""
    for subject in (action.arguments, *(value for value in action.arguments.values() if isinstance(value, Data))):
        if "hex" in subject:
            return str(subject["hex"])
    return None


def _label(picture: Picture, x: float, y: float, radius: float, name: str, colour: str) -> None:
    """A token that is too small for a warrior's name has its number alone: the shape tells the army."""
    shown = name if 2 * radius > text_width("W10", SMALLEST_TEXT, "bold") else name[1:] or name
    size = min(radius, 1.7 * radius / text_width(shown, 1, "bold"))
    picture.text(x, y, shown, max(size, SMALLEST_TEXT), palette.ink_on(colour), face="bold", align="center")


class _Map:
    def __init__(self, picture: Picture, data: Data, legal: Sequence[Action]) -> None:
        self.picture, self.data = picture, data
        across = 2 * data.radius + 1
        self.size = min(_MAP_WIDTH / across / math.sqrt(3), _MAP_HEIGHT / (1.5 * across + 0.5))
        self.small = max(self.size * 0.26, SMALLEST_TEXT)
        self.centres = {
            HEX_NAMES[number]: self.centre(*place)
            for number, place in PLACES.items()
            if hexes.distance(place, hexes.ORIGIN) <= data.radius
        }
        self.clicks: dict[str | None, list[int]] = {}
        for action in legal:
            self.clicks.setdefault(_hex_of(action), []).append(action.id)

    def centre(self, q: int, r: int) -> tuple[float, float]:
        x, y = pieces.hex_centre(q, r, self.size)
        return _MAP_MIDDLE[0] + x, _MAP_MIDDLE[1] + y

    def ground(self) -> None:
        for name, (x, y) in self.centres.items():
            terrain = self.data.terrain.get(name)
            colour, icon = _GROUNDS[terrain]
            tip = f"{name}: {(terrain or 'clear').replace('_', ' ')}"
            pieces.hexagon(self.picture, x, y, self.size, colour, actions=self.clicks.get(name, ()), tip=tip)
            if icon:
                pieces.icon(self.picture, x, y, icon, self.size * 0.8, palette.mix(colour, palette.INK, 0.4))

    def settlement(self, one: Data) -> None:
        (x, y), size = self.centre(one.q, one.r), self.size
        colour = palette.BROWN if one.holder is None else palette.SEATS[one.holder]
        tip, clicks = f"{one.kind.capitalize()} at {one.hex}: {one.faction}", self.clicks.get(one.hex, ())
        pieces.hexagon(self.picture, x, y, size - 2, palette.SAND, colour, 3, actions=clicks, tip=tip)
        if any(warrior.hex == one.hex for warrior in self.data.warriors):
            pieces.icon(self.picture, x, y - size * 0.68, _SETTLEMENT_ICONS[one.kind], size * 0.36, colour)
        else:
            pieces.icon(self.picture, x, y - size * 0.03, _SETTLEMENT_ICONS[one.kind], size * 0.7, colour)
            label = f"{one.hex} {ARMY_LETTERS[one.holder]}" if one.token else one.hex
            self.picture.text(x, y - size * 0.62, label, self.small, align="center")

    def names(self) -> None:
        """Of the factions and the hexes. They come last, so that no piece covers them."""
        plates, settled = [], {one.hex for one in self.data.settlements}
        for one in self.data.settlements:
            (x, y), faction = self.centre(one.q, one.r), _SHORT_FACTIONS[FACTIONS.index(one.faction)]
            half, middle = text_width(faction, self.small) / 2 + 2, y + self.size * 0.74
            self.picture.rect(x - half, middle - 6, 2 * half, 12, palette.PAPER, radius=3)
            self.picture.text(x, middle, faction, self.small, align="center")
            plates.append((x, middle, half))
        for name, (x, y) in self.centres.items():
            if name not in settled:
                y, own_half = y - self.size * 0.66, text_width(name, self.small) / 2
                for plate_x, plate_y, half in plates:  # on a small map, a plate reaches into the hexes below it
                    if abs(y - plate_y) < self.small and abs(x - plate_x) < half + own_half:
                        x = plate_x + math.copysign(half + own_half, x - plate_x)
                self.picture.text(x, y, name, self.small, palette.FADED, align="center")

    def _pointer(self, x: float, y: float, facing: str, colour: str) -> None:
        angle = DIRECTION_NAMES.index(facing) * math.tau / 6
        corners = ((angle - 0.6, 0.42), (angle, 0.72), (angle + 0.6, 0.42))
        points = [(x + far * self.size * math.cos(turn), y + far * self.size * math.sin(turn)) for turn, far in corners]
        self.picture.polygon(points, colour, palette.INK)

    def chest(self, one: Data) -> None:
        (x, y), size = self.centre(one.q, one.r), self.size
        if one.holder or any(warrior.hex == one.hex for warrior in self.data.warriors):
            x, y, size = x + size * 0.5, y - size * 0.38, size * 0.5
        else:
            self._pointer(x, y, one.facing, palette.GOLD)
        clicks, label = self.clicks.get(one.hex, ()), "gem" if one.contents else "chest"
        pieces.token(self.picture, x, y, size * 0.42, label, palette.GOLD, actions=clicks, tip=chest_line(one))

    def warrior(self, one: Data) -> None:
        (x, y), size, colour = self.centre(one.q, one.r), self.size, palette.SEATS[one.seat]
        if one.captor:
            x, y, size = x - size * 0.62, y + size * 0.3, size * 0.6
        else:
            self._pointer(x, y, one.facing, palette.WHITE)
        radius, shape = max(size * 0.43, 8), pieces.SEAT_SHAPES[one.seat]
        active = one.id in (self.data.pending.warrior, *self.data.pending.followers)
        clicks, tip = self.clicks.get(one.hex, ()), warrior_line(one)
        pieces.token(self.picture, x, y, radius, "", colour, shape=shape, active=active, actions=clicks, tip=tip)
        _label(self.picture, x, y, radius, one.id, colour)
        if one.captain:
            star = x - radius - 4, y - radius + 3
            self.picture.circle(*star, self.small * 0.6, palette.PAPER, palette.FADED)
            pieces.icon(self.picture, *star, "star", self.small)


def _warrior_row(picture: Picture, x: float, y: float, width: float, one: Data) -> None:
    size, level = SMALLEST_TEXT if one.captain else 11, f" L{one.level}" * (one.level > 0)
    face: Literal["bold", "regular"] = "bold" if one.captain else "regular"
    room = width - _DIAL_WIDTH - 2 - text_width(level, size, face)  # a long name is cut, but never the level
    picture.text(x + picture.text(x, y, f"{one.id} {one.name}", size, face=face, fit=room), y, level, size, face=face)
    for column, (icon, field) in enumerate(_DIAL_ICONS):
        pieces.stat(picture, x + width - _DIAL_WIDTH + 32 * column, y, icon, one[field], 11)
    if one.captor or one.fatigue or one.protected:
        mark = "anchor" if one.captor else "hourglass" if one.fatigue else "tower"
        pieces.icon(picture, x + width - 5, y, mark, 11, palette.FADED)
    picture.rect(x, y - 6, width, 12, tip=warrior_line(one))


def _armies(picture: Picture, data: Data) -> float:
    """Each panel is as tall as its army. Gives the y below the last."""
    x, y, room = _SIDE, float(_TOP), _BOTTOM - _TOP - len(data.players) * (_PANEL_MARGINS + _GAP)
    pitch = min(17, room / max(len(data.warriors), 1))
    for player in data.players:
        own = [one for one in data.warriors if one.seat == player.seat]
        shape, colour = pieces.SEAT_SHAPES[player.seat], palette.SEATS[player.seat]
        name = f"Seat {player.seat}{' (you)' * (player.seat == data.seat)}{', out' * player.out}"
        pieces.panel(picture, x, y, _SIDE_WIDTH, _PANEL_MARGINS + pitch * len(own), name, colour)
        pieces.token(picture, x + _SIDE_WIDTH - 132, y + 15, 8, "", colour, shape=shape)
        _label(picture, x + _SIDE_WIDTH - 132, y + 15, 8, ARMY_LETTERS[player.seat], colour)
        after = pieces.stat(picture, x + _SIDE_WIDTH - 114, y + 15, "coin", player.gold, 13, palette.GOLD)
        pieces.stat(picture, after, y + 15, "house", player.settlements, 13, palette.BROWN)
        for line, one in enumerate(own):
            _warrior_row(picture, x + 8, y + 26 + pitch * (line + 0.5), _SIDE_WIDTH - 14, one)
        y += _PANEL_MARGINS + pitch * len(own) + _GAP
    return y


def draw_game(data: Data, content: Catalogue, legal: Sequence[Action], events: Sequence[Data]) -> Picture:
    picture = Picture(WIDTH, HEIGHT)
    stage = f"round {data.round} of {data.rounds}" if data.round else "set-up"
    pieces.heading(picture, f"Hero Captains, {stage}", prompt(data, content))
    board = _Map(picture, data, legal)
    board.ground()
    for settlement in data.settlements:
        board.settlement(settlement)
    for warrior in sorted(data.warriors, key=lambda one: one.captor is not None):
        board.warrior(warrior)
    for chest in data.chests:
        board.chest(chest)
    board.names()
    below = _armies(picture, data)
    if _BOTTOM - below >= _LEAST_LOG:
        pieces.event_log(picture, _SIDE, below, _SIDE_WIDTH, _BOTTOM - below, events)
    turn = f"Seat {data.turn}'s turn" + f", actions left: {data.actions}" * (data.round > 0) + ", night" * data.night
    top = pieces.panel(picture, 6, _FOOT, _MAP_WIDTH, _BOTTOM - _FOOT, turn, palette.SEATS[data.turn])
    picture.text(16, top + 7, card_line(data, content), 12, fit=_MAP_WIDTH - 20)
    return picture
