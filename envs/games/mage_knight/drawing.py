"""The picture: the map with warriors, settlements and chests, and the armies beside it."""

import math
from collections.abc import Sequence

from meeplegym.envs.games.mage_knight.state import ARMY_LETTERS
from meeplegym.envs.games.mage_knight.tables.board import HEX_NAMES, PLACES
from meeplegym.envs.games.mage_knight.tables.figures import FACTIONS
from meeplegym.envs.games.mage_knight.text import card_line, chest_line, prompt, warrior_line
from meeplegym.envs.kit import DIRECTION_NAMES, Action, Data, Picture, hexes, palette, pieces

WIDTH, HEIGHT = 1240, 760
_MAP_WIDTH, _MAP_MIDDLE = 720, (366, 366)
_SIDE, _SIDE_WIDTH = 740, 488
_FOOT = 690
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


class _Map:
    def __init__(self, picture: Picture, data: Data, legal: Sequence[Action]) -> None:
        self.picture, self.data = picture, data
        across = 2 * data.radius + 1
        self.size = min(_MAP_WIDTH / across / math.sqrt(3), 630 / (1.5 * across + 0.5))
        self.clicks: dict[str | None, list[int]] = {}
        for action in legal:
            self.clicks.setdefault(_hex_of(action), []).append(action.id)

    def centre(self, q: int, r: int) -> tuple[float, float]:
        x, y = pieces.hex_centre(q, r, self.size)
        return _MAP_MIDDLE[0] + x, _MAP_MIDDLE[1] + y

    def ground(self) -> None:
        for number, place in PLACES.items():
            if hexes.distance(place, hexes.ORIGIN) <= self.data.radius:
                name, (x, y) = HEX_NAMES[number], self.centre(*place)
                terrain = self.data.terrain.get(name)
                colour, icon = _GROUNDS[terrain]
                tip = f"{name}: {(terrain or 'clear').replace('_', ' ')}"
                pieces.hexagon(self.picture, x, y, self.size, colour, actions=self.clicks.get(name, ()), tip=tip)
                if icon:
                    pieces.icon(self.picture, x, y, icon, self.size * 0.8, palette.mix(colour, palette.INK, 0.4))
                self.picture.text(x, y - self.size * 0.7, name, max(self.size * 0.22, 7), palette.FADED, align="center")

    def settlement(self, one: Data) -> None:
        (x, y), size = self.centre(one.q, one.r), self.size
        colour = palette.BROWN if one.holder is None else palette.SEATS[one.holder]
        tip, clicks = f"{one.kind.capitalize()} at {one.hex}: {one.faction}", self.clicks.get(one.hex, ())
        pieces.hexagon(self.picture, x, y, size - 2, palette.SAND, colour, 3, actions=clicks, tip=tip)
        if any(warrior.hex == one.hex for warrior in self.data.warriors):
            pieces.icon(self.picture, x, y - size * 0.68, _SETTLEMENT_ICONS[one.kind], size * 0.36, colour)
        else:
            pieces.icon(self.picture, x, y - size * 0.05, _SETTLEMENT_ICONS[one.kind], size * 0.75, colour)
            label = f"{one.hex} {ARMY_LETTERS[one.holder]}" if one.token else one.hex
            self.picture.text(x, y - size * 0.62, label, max(size * 0.22, 7), align="center")
        faction = _SHORT_FACTIONS[FACTIONS.index(one.faction)]
        self.picture.text(x, y + size * 0.6, faction, max(size * 0.22, 7), align="center", fit=size * 1.05)

    def _pointer(self, x: float, y: float, facing: str, colour: str) -> None:
        angle = DIRECTION_NAMES.index(facing) * math.tau / 6
        corners = ((angle - 0.6, 0.42), (angle, 0.8), (angle + 0.6, 0.42))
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
            x, y, size = x - size * 0.5, y + size * 0.3, size * 0.6
        else:
            self._pointer(x, y, one.facing, palette.WHITE)
        pieces.token(
            self.picture,
            x,
            y,
            size * 0.43,
            one.id,
            colour,
            shape=pieces.SEAT_SHAPES[one.seat],
            active=one.id in (self.data.pending.warrior, *self.data.pending.followers),
            actions=self.clicks.get(one.hex, ()),
            tip=warrior_line(one),
        )
        if one.captain:
            pieces.token(self.picture, x - size * 0.48, y - size * 0.36, size * 0.19, "star", palette.PAPER)


def _warrior_row(picture: Picture, x: float, y: float, width: float, size: float, one: Data) -> None:
    rank = f" L{one.level}" if one.level else " (captain)" * one.captain
    picture.text(x, y, f"{one.id} {one.name}{rank}", size, face="bold" if one.captain else "regular", fit=width * 0.4)
    for column, (icon, field) in enumerate(_DIAL_ICONS):
        pieces.stat(picture, x + width * (0.42 + 0.108 * column), y, icon, one[field], size * 0.9)
    if one.captor or one.fatigue or one.protected:
        mark = "anchor" if one.captor else "hourglass" if one.fatigue else "tower"
        pieces.icon(picture, x + width - size / 2, y, mark, size, palette.FADED)
    picture.rect(x, y - size / 2, width, size, tip=warrior_line(one))


def _armies(picture: Picture, data: Data) -> None:
    columns = 1 if len(data.players) == 2 else 2
    width, height = (_SIDE_WIDTH + 8) / columns - 8, 228
    for player in data.players:
        row, column = divmod(player.seat, columns)
        x, y = _SIDE + column * (width + 8), 54 + row * (height + 8)
        name = f"Seat {player.seat}{' (you)' * (player.seat == data.seat)}{', out' * player.out}"
        top = pieces.panel(picture, x, y, width, height, name, palette.SEATS[player.seat])
        shape, colour = pieces.SEAT_SHAPES[player.seat], palette.SEATS[player.seat]
        pieces.token(picture, x + width - 122, y + 15, 8, ARMY_LETTERS[player.seat], colour, shape=shape)
        after = pieces.stat(picture, x + width - 104, y + 15, "coin", player.gold, 13, palette.GOLD)
        pieces.stat(picture, after, y + 15, "house", player.settlements, 13, palette.BROWN)
        for line, one in enumerate(one for one in data.warriors if one.seat == player.seat):
            _warrior_row(picture, x + 10, top + 12 + 19.5 * line, width - 18, 13 if columns == 1 else 9, one)


def draw_game(data: Data, legal: Sequence[Action], events: Sequence[Data]) -> Picture:
    picture = Picture(WIDTH, HEIGHT)
    stage = f"round {data.round} of {data.rounds}" if data.round else "set-up"
    pieces.heading(picture, f"Hero Captains, {stage}", prompt(data))
    board = _Map(picture, data, legal)
    board.ground()
    for settlement in data.settlements:
        board.settlement(settlement)
    for warrior in sorted(data.warriors, key=lambda one: one.captor is not None):
        board.warrior(warrior)
    for chest in data.chests:
        board.chest(chest)
    _armies(picture, data)
    pieces.event_log(picture, _SIDE, 526, _SIDE_WIDTH, 224, events)
    turn = f"Seat {data.turn}'s turn" + f", actions left: {data.actions}" * (data.round > 0) + ", night" * data.night
    top = pieces.panel(picture, 12, _FOOT, _MAP_WIDTH, HEIGHT - 10 - _FOOT, turn, palette.SEATS[data.turn])
    picture.text(22, top + 12, card_line(data), 13, fit=_MAP_WIDTH - 20)
    return picture
