"""An adventure's picture, from its data: the map or the fight, the players, the hand and the pending question."""

from collections.abc import Sequence

from meeplegym.envs.games.homm3.adventure import actions
from meeplegym.envs.games.homm3.adventure.state.terms import SPOTS
from meeplegym.envs.games.homm3.adventure.text import LEVEL_NUMERALS, field_text, spoken
from meeplegym.envs.games.homm3.combat.drawing import BOARD_HEIGHT, BOARD_WIDTH, fight_board, with_dice
from meeplegym.envs.games.homm3.heroes.state import HAND_SLOTS
from meeplegym.envs.kit import Data, Picture, hexes, palette, pieces, text_width

WIDTH, HEIGHT, MAP_WIDTH, MAP_HEIGHT = 1200, 800, 780, 630
_GROUND = {"start": palette.GRASS, "enemy": palette.HILL, "far": palette.SAND, "near": palette.SWAMP}
_ICONS = {
    "mountain": "blocked",
    "crown": "town enemy_town",
    "house": "settlement witch_hut",
    "tower": "obelisk redwood_observatory",
    "coin": "gold_mine trading_post",
    "hammer": "materials_mine resource",
    "gem": "valuables_mine",
    "horse": "stables",
    "skull": "bank warriors_tomb",
    "chest": "treasure treasure_chest pandoras_box",
    "sword": "artifact",
    "spark": "gesture_shrine incantation_shrine",
    "gear": "water_wheel windmill",
    "tree": "mystical_garden tree_of_knowledge",
    "star": "learning_stone",
    "sun": "temple sanctuary",
    "drop": "fountain_of_youth magic_spring",
}
_ICON_OF = {location: icon for icon, locations in _ICONS.items() for location in locations.split()}
# A field has room for one word. Its tip has the full name.
_CAPTIONS = {
    "blocked": "",
    "enemy_town": "enemy",
    "gold_mine": "gold",
    "materials_mine": "materials",
    "valuables_mine": "valuables",
    "trading_post": "trader",
    "treasure_chest": "chest",
    "pandoras_box": "Pandora",
    "gesture_shrine": "gesture",
    "incantation_shrine": "incantation",
    "water_wheel": "wheel",
    "mystical_garden": "garden",
    "learning_stone": "learning",
    "tree_of_knowledge": "knowledge",
    "fountain_of_youth": "fountain",
    "warriors_tomb": "tomb",
    "magic_spring": "spring",
    "redwood_observatory": "redwood",
    "imp_cache": "imps",
    "dragon_fly_hive": "hive",
    "medusa_stores": "medusas",
    "dwarven_treasury": "dwarves",
    "griffin_conservatory": "griffins",
    "derelict_ship": "derelict",
    "naga_bank": "nagas",
    "cyclops_stockpile": "cyclopes",
    "dragon_utopia": "dragons",
}


def _seat_token(
    picture: Picture, x: float, y: float, radius: float, label: str, seat: int, active: bool = False
) -> None:
    pieces.token(picture, x, y, radius, label, palette.SEATS[seat], shape=pieces.SEAT_SHAPES[seat], active=active)


def _draw_field(picture: Picture, field: Data, kind: str, x: float, y: float, radius: float, flooded: bool) -> None:
    hidden = field.location == "unknown"
    fill = palette.ROCK if field.location == "blocked" else palette.WATER if flooded else _GROUND[kind]
    pieces.hexagon(
        picture, x, y, radius, palette.mix(palette.SLATE, _GROUND[kind], 0.25) if hidden else fill, palette.RULE
    )
    if field.location in _ICON_OF:
        ink = palette.GREY if field.used or field.location == "blocked" else palette.RED if field.bank else palette.INK
        pieces.icon(picture, x, y - 0.12 * radius, _ICON_OF[field.location], 0.6 * radius, ink)
        name = field.bank or field.location
        caption = _CAPTIONS.get(name, spoken(name))
        size = min(10.5, radius / 3, 1.62 * radius / max(text_width(caption, 1), 1))
        picture.text(x, y + 0.38 * radius, caption, size, palette.FADED if field.used else ink, align="center")
    if field.guard:
        pieces.token(picture, x, y - 0.68 * radius, 0.23 * radius, LEVEL_NUMERALS[field.guard], palette.BROWN)
    if field.used:
        picture.rect(x + 0.38 * radius, y - 0.4 * radius, 0.26 * radius, 0.26 * radius, palette.INK)
    for index, seat in enumerate([field.owner] if field.owner is not None else field.cubes):
        _seat_token(picture, x + 0.56 * radius, y + (0.2 * index - 0.3) * radius, 0.2 * radius, "flag", seat)


def _clicks(data: Data, field: Data, here: Data) -> list[int]:
    around = hexes.neighbours((here.q, here.r))
    side = [around.index(hexes.Hex(field.q, field.r))] if (field.q, field.r) in around else []
    named = [
        at for at, one in enumerate(data.options) if field.name == one.get("field") or field.name[0] == one.get("tile")
    ]
    return [first + one for first in (actions.STEP, actions.DISCOVER) for one in side] + [
        actions.CHOOSE + at for at in named
    ]


def _draw_map(data: Data) -> Picture:
    picture, units = Picture(MAP_WIDTH, MAP_HEIGHT, None), [pieces.hex_centre(one.q, one.r, 1) for one in data.fields]
    (left, right), (top, bottom) = ((min(axis) - 1.05, max(axis) + 1.05) for axis in zip(*units, strict=True))
    radius = min(MAP_WIDTH / (right - left), MAP_HEIGHT / (bottom - top))
    middle_x, middle_y = (left + right) / 2, (top + bottom) / 2
    centres = [(MAP_WIDTH / 2 + (x - middle_x) * radius, MAP_HEIGHT / 2 + (y - middle_y) * radius) for x, y in units]
    by_name = {field.name: number for number, field in enumerate(data.fields)}
    here = data.fields[by_name[data.players[data.seat].field]]
    for number, field in enumerate(data.fields):
        tile = data.tiles[number // SPOTS]
        turning = data.new_tile and data.new_tile.name == tile.name
        shown = data.new_tile.fields[field.name[2:]] if turning else field
        _draw_field(picture, shown, tile.kind, *centres[number], radius, data.flood and field.edge)
        if not tile.face and number % SPOTS == 0:
            picture.text(
                *centres[number], f"{tile.name}: {tile.kind}", radius / 2.6, palette.WHITE, face="bold", align="center"
            )
    for number, field in enumerate(data.fields):
        corners, spot = pieces.hex_corners(*centres[number], radius), number % SPOTS
        rim = [corners[(spot - 2 + step) % 6] for step in range(4 * bool(spot))]
        picture.line(rim, palette.GOLD if field.sealed else palette.SLATE, 4 if field.sealed else 1.6)
        tip = f"{field.name}: {field_text(field)}"
        pieces.hexagon(picture, *centres[number], radius, None, None, actions=_clicks(data, field, here), tip=tip)
    for player in data.players:
        x, y = centres[by_name[player.field]]
        _seat_token(
            picture, x - 0.42 * radius, y - 0.2 * radius, 0.36 * radius, "person", player.seat, player.seat == data.turn
        )
    return picture


def _draw_player(picture: Picture, player: Data, x: float, y: float, width: float) -> None:
    title = f"{player.name} of {player.faction.capitalize()}, level {player.level}"
    top = pieces.panel(picture, x, y, width, 92, title, palette.SEATS[player.seat])
    _seat_token(picture, x + width - 16, y + 15, 9, str(player.seat), player.seat)
    left = x + 10
    for icon, (name, amount) in zip(("coin", "hammer", "gem"), player.resources.items(), strict=True):
        left = pieces.stat(picture, left, top + 6, icon, f"{amount} +{player.income[name]}", 12)
    for icon, figure in (
        ("boot", player.moves),
        ("card", player.hero.hand_size),
        ("sun", player.hero.morale),
        ("star", player.tokens),
    ):
        left = pieces.stat(picture, left, top + 6, icon, figure, 12)
    picture.paragraph(x + 10, top + 16, width - 20, ", ".join(player.army), 10.5, height=29)
    picture.text(x + 10, top + 54, ", ".join(map(spoken, player.buildings)), 10, palette.FADED, fit=width - 20)


def _draw_hand(picture: Picture, data: Data, top: float) -> None:
    hand = data.players[data.seat].hero.hand
    width = min(130, MAP_WIDTH / max(len(hand), 1))
    for slot, card in enumerate(hand):
        ids = [actions.CARDS + slot, actions.CARDS + HAND_SLOTS + slot]
        ids += [actions.CHOOSE + at for at, option in enumerate(data.options) if option.get("card") == card.name]
        pieces.card(picture, 12 + slot * width, top, width - 5, HEIGHT - top - 8, card.name, card.text, actions=ids)


def draw_adventure(data: Data, events: Sequence[Data], title: str, goal: str) -> Picture:
    picture, top, left = Picture(WIDTH, HEIGHT), pieces.HEADING + 8, MAP_WIDTH + 22
    progress = f"{goal.lower()} {data.progress.done} of {data.progress.needed}"
    pieces.heading(picture, f"{title}: round {data.round} of {data.rounds}, {progress}", data.prompt)
    if data.decision in ("fight", "extend"):
        board = fight_board(data.fight, events)
        picture.paste(board, 12 + (MAP_WIDTH - BOARD_WIDTH) / 2, top + (MAP_HEIGHT - BOARD_HEIGHT) / 2)
    else:
        picture.paste(_draw_map(data), 12, top)
    _draw_hand(picture, data, top + MAP_HEIGHT + 6)
    width, y = WIDTH - left - 12, float(top)
    for player in data.players:
        _draw_player(picture, player, left, y, width)
        y += 98
    for index, option in enumerate(data.options):
        place = (left + index % 2 * (width / 2 + 2), y + index // 2 * 26)
        pieces.button(picture, *place, width / 2 - 2, 23, option.name, actions.CHOOSE + index)
    y += (len(data.options) + 1) // 2 * 26
    pieces.event_log(picture, left, y, width, HEIGHT - y - 8, with_dice(events))
    return picture
