"""The panels beside the map: the players, and what can be chosen. Each is as high as its text needs."""

from meeplegym.envs.games.homm3.adventure import actions
from meeplegym.envs.games.homm3.adventure.drawing.board import SMALL, draw_ground, draw_site, seat_token
from meeplegym.envs.games.homm3.adventure.state.terms import SIDES
from meeplegym.envs.games.homm3.adventure.tables.tiles import SPOT_NAMES
from meeplegym.envs.kit import Data, Picture, hexes, palette, pieces, spoken

_PREVIEW_RADIUS, _PREVIEW_HEIGHT = 21, 132


def _framed(contents: Picture, title: str, colour: str = palette.FADED) -> Picture:
    picture = Picture(contents.width + 16, contents.height + 32, None)
    picture.paste(contents, 8, pieces.panel(picture, 0, 0, picture.width, picture.height, title, colour) - 2)
    return picture


def player_panel(player: Data, width: int, in_full: bool) -> Picture:
    means = ", ".join(f"{amount} {name} (+{player.income[name]})" for name, amount in player.resources.items())
    counters = f"Movement {player.moves}, experience {player.experience}, morale {player.hero.morale:+}"
    lines = [
        f"{counters}, cards {player.hero.hand_size}, Empowered tokens {player.tokens}",
        f"Army: {', '.join(player.army)}",
    ]
    town = f"Town: {', '.join(map(spoken, player.buildings))}"
    contents = Picture(width - 16, 0, None)
    y = contents.paragraph(2, 0, width - 20, means, SMALL, face="bold")
    for line in [*lines, town, *player.effects] if in_full else lines[1:]:
        y = contents.paragraph(2, y + 1, width - 20, line, SMALL)
    contents.height = int(y)
    title = f"Seat {player.seat}: {player.name} of {player.faction.capitalize()}, level {player.level}"
    picture = _framed(contents, title, palette.SEATS[player.seat])
    seat_token(picture, width - 16, 15, 8, "person", player.seat)
    picture.rect(0, 0, width, picture.height, tip="\n".join([*lines, town, *player.effects]))
    return picture


def choices_panel(title: str, choices: list[Data], width: int, with_details: bool) -> Picture:
    """A button for each choice, which has an `id`, a `name` and perhaps a `detail`. Bare names take two columns."""
    contents, columns = Picture(width - 16, 0, None), 1 if with_details else 2
    wide = contents.width // columns
    for first in range(0, len(choices), columns):
        top, bottom, row = contents.height, 0.0, Picture(width, 0, None)
        for column, choice in enumerate(choices[first : first + columns]):
            ink = palette.INK if choice.get("allowed", True) else palette.FADED
            below = row.paragraph(
                column * wide + 4, 2, wide - 10, choice.name.replace("_", " "), SMALL, ink, face="bold"
            )
            if with_details and "detail" in choice:
                below = row.paragraph(4, below, wide - 10, choice.detail, SMALL, ink)
            bottom = max(bottom, below + 3)
        for column, choice in enumerate(choices[first : first + columns]):
            frame = (column * wide, top, wide - 2, bottom, None, palette.RULE)
            contents.rect(*frame, radius=4, actions=choice.id, tip=choice.get("detail", ""))
        contents.paste(row, 0, top)
        contents.height += int(bottom) + 3
    return _framed(contents, title)


def rotations_panel(data: Data, width: int) -> Picture:
    """The new tile as each option would turn it."""
    fields, kind = data.new_tile.fields, next(tile.kind for tile in data.tiles if tile.name == data.new_tile.name)
    contents, wide = Picture(width - 16, 2 * _PREVIEW_HEIGHT, None), (width - 16) / 3
    for index, option in enumerate(data.options):
        left, top = index % 3 * wide, index // 3 * _PREVIEW_HEIGHT
        x, y = left + wide / 2 - 1, top + _PREVIEW_HEIGHT / 2 + 5
        contents.text(x, top + 9, option.name, SMALL, face="bold", align="center")
        placed = [(fields.c, x, y)]
        for side, spot in enumerate(SPOT_NAMES[1:]):
            across, down = pieces.hex_centre(*hexes.DIRECTIONS[(side + option.turn) % SIDES], _PREVIEW_RADIUS)
            placed.append((fields[spot], x + across, y + down))
        for field, x, y in placed:
            draw_ground(contents, field, kind, x, y, _PREVIEW_RADIUS)
        for field, x, y in placed:
            draw_site(contents, field, x, y, _PREVIEW_RADIUS)
        frame = (left, top, wide - 2, _PREVIEW_HEIGHT - 3, None, palette.RULE)
        contents.rect(*frame, radius=4, actions=actions.CHOOSE + index, tip=option.detail)
    return _framed(contents, f"Tile {data.new_tile.name}, turned")
