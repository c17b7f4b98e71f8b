"""The map: its fields, flags and heroes."""

from meeplegym.envs.games.homm3.adventure import actions
from meeplegym.envs.games.homm3.adventure.state.terms import SIDES, SPOTS
from meeplegym.envs.games.homm3.adventure.text.overview import field_text
from meeplegym.envs.games.homm3.adventure.text.questions import LEVEL_NUMERALS
from meeplegym.envs.kit import Data, Picture, hexes, palette, pieces, spoken, text_width

SMALL = 10  # the least size of text
_SMALL_ICON = 8.5  # some icons are letters of a font, and this draws them at that size
_KEY_LINE = 14
_ROOMY = 26  # the least radius at which a field has room for both its icon and its guard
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


def seat_token(
    picture: Picture, x: float, y: float, radius: float, label: str, seat: int, active: bool = False
) -> None:
    pieces.token(picture, x, y, radius, label, palette.SEATS[seat], shape=pieces.SEAT_SHAPES[seat], active=active)


def _caption(field: Data) -> str:
    name = field.bank or field.location
    return _CAPTIONS.get(name, spoken(name)) if field.location in _ICON_OF else ""


def _fitting(caption: str, radius: float) -> str:
    """Whole, or else abbreviated to what a field has room for."""
    forms = (caption, *(f"{caption[:letters]}." for letters in (4, 3, 2)))
    return next((form for form in forms if text_width(form, SMALL) <= 1.65 * radius), caption[:1])


def draw_ground(
    picture: Picture, field: Data, kind: str, x: float, y: float, radius: float, flooded: bool = False
) -> None:
    fill = palette.ROCK if field.location == "blocked" else palette.WATER if flooded else _GROUND[kind]
    hidden = palette.mix(palette.SLATE, _GROUND[kind], 0.25)
    pieces.hexagon(picture, x, y, radius, hidden if field.location == "unknown" else fill, palette.RULE)


def draw_site(picture: Picture, field: Data, x: float, y: float, radius: float) -> None:
    """What is on a field. It may reach over the edge, so all the ground is drawn first."""
    caption_y, roomy = y + 0.38 * radius, radius >= _ROOMY
    if field.location in _ICON_OF:
        ink = palette.mix(palette.RED, palette.INK, 0.3) if field.bank else palette.INK
        if roomy or not field.guard:
            colour = palette.GREY if field.used or field.location == "blocked" else ink
            middle = min(y - 0.15 * radius, caption_y - 9.5)
            pieces.icon(picture, x, middle, _ICON_OF[field.location], max(0.6 * radius, _SMALL_ICON), colour)
        caption = _fitting(_caption(field), radius)
        picture.text(x, caption_y, caption, SMALL, palette.FADED if field.used else ink, align="center")
    if field.guard:
        numeral, middle = LEVEL_NUMERALS[field.guard], y - 0.7 * radius if roomy else caption_y - 11
        width = text_width(numeral, SMALL, "bold") + 5
        picture.rect(x - width / 2, middle - 6, width, 12, palette.BROWN, radius=4)
        picture.text(x, middle, numeral, SMALL, palette.WHITE, face="bold", align="center")
    if field.used:
        picture.rect(x + 0.38 * radius, y - 0.4 * radius, 0.26 * radius, 0.26 * radius, palette.INK)
    for index, seat in enumerate([field.owner] if field.owner is not None else field.cubes):
        seat_token(picture, x + 0.56 * radius, y + (0.2 * index - 0.3) * radius, 0.2 * radius, "flag", seat)


def _clicks(data: Data, field: Data, here: Data) -> list[int]:
    step = hexes.Hex(field.q - here.q, field.r - here.r)
    side = [hexes.DIRECTIONS.index(step)] if step in hexes.DIRECTIONS else []
    named = [
        at for at, one in enumerate(data.options) if field.name == one.get("field") or field.name[0] == one.get("tile")
    ]
    return [first + one for first in (actions.STEP, actions.DISCOVER) for one in side] + [
        actions.CHOOSE + at for at in named
    ]


def _key(fields: list[Data], radius: float, width: int) -> Picture:
    """The captions that the fields have no room for, in full."""
    icons = {_caption(field): _ICON_OF[field.location] for field in fields if _caption(field)}
    key, x = Picture(width, 0, None), float(width)
    for caption in sorted(caption for caption in icons if _fitting(caption, radius) != caption):
        if x + text_width(caption, SMALL) + 14 > width:
            x, key.height = 0.0, key.height + _KEY_LINE
        pieces.icon(key, x + 6, key.height - _KEY_LINE / 2, icons[caption], 11, palette.INK)
        x += 24 + key.text(x + 14, key.height - _KEY_LINE / 2, caption, SMALL)
    return key


def draw_map(data: Data, width: int, height: int) -> Picture:
    picture, units = Picture(width, height, None), [pieces.hex_centre(one.q, one.r, 1) for one in data.fields]
    (left, right), (top, bottom) = ((min(axis) - 1.05, max(axis) + 1.05) for axis in zip(*units, strict=True))
    turning = (
        {f"{data.new_tile.name}.{spot}": one for spot, one in data.new_tile.fields.items()} if data.new_tile else {}
    )
    shown = [turning.get(field.name, field) for field in data.fields]
    radius, key = min(width / (right - left), height / (bottom - top)), Picture(width, 0, None)
    while (needed := _key(shown, radius, width)).height > key.height:  # the key takes its room from the map
        radius, key = min(radius, (height - needed.height) / (bottom - top)), needed
    picture.paste(needed, 0, 0)
    middle_x, middle_y = width / 2 - (left + right) / 2 * radius, (height + key.height - (top + bottom) * radius) / 2
    centres = {
        field.name: (middle_x + x * radius, middle_y + y * radius)
        for field, (x, y) in zip(data.fields, units, strict=True)
    }
    for number, field in enumerate(data.fields):
        kind = data.tiles[number // SPOTS].kind
        draw_ground(picture, shown[number], kind, *centres[field.name], radius, data.flood and field.edge)
    here = next(field for field in data.fields if field.name == data.players[data.seat].field)
    for number, field in enumerate(data.fields):
        corners, spot = pieces.hex_corners(*centres[field.name], radius), number % SPOTS
        rim = [corners[(spot - 2 + step) % SIDES] for step in range(4 * bool(spot))]
        picture.line(rim, palette.GOLD if field.sealed else palette.SLATE, 4 if field.sealed else 1.6)
        tip = f"{field.name}: {field_text(shown[number])}"
        pieces.hexagon(picture, *centres[field.name], radius, None, None, actions=_clicks(data, field, here), tip=tip)
    for field, site in zip(data.fields, shown, strict=True):
        draw_site(picture, site, *centres[field.name], radius)
    for tile in data.tiles:
        x, y = centres[f"{tile.name}.c"]
        if tile.face:
            picture.text(
                x - max(0.6 * radius, 10),
                y - 0.3 * radius,
                tile.name,
                SMALL,
                palette.SLATE,
                face="bold",
                align="center",
            )
        else:
            picture.text(x, y, f"{tile.name}: {tile.kind}", 12, palette.WHITE, face="bold", align="center")
    for player in data.players:
        x, y = centres[player.field]
        seat_token(
            picture, x - 0.42 * radius, y - 0.3 * radius, 0.36 * radius, "person", player.seat, player.seat == data.turn
        )
    return picture
