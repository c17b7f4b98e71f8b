"""The pictures of both games, from what a seat's `data` holds."""

import math
from collections.abc import Callable, Sequence

from meeplegym.envs.games.nerath.combat.state import ATTACK, DROWN, HEAL, HIT, MEND, PRESS, RETREAT, STRIKE
from meeplegym.envs.games.nerath.combat.words import dice_text
from meeplegym.envs.games.nerath.delve.state import DELVE, DUNGEONS, ENTER, RECRUIT, REST, SEND, SEND_ALL, SWAP
from meeplegym.envs.games.nerath.delve.words import guardian_traits
from meeplegym.envs.games.nerath.figures import HERO_TYPES, Piece, piece_rows, spoken
from meeplegym.envs.games.nerath.pitched_battle import BUY
from meeplegym.envs.games.nerath.troops import FRESH, HERO_TROOPS, TROOP_NAMES
from meeplegym.envs.kit import Data, Picture, palette, pieces

_WIDTH, _HEIGHT, _MAIN, _GAP = 1040, 640, 760, 10
_TILE_WIDTH, _TILE_HEIGHT = 122, 78
_ICONS = dict(
    zip(
        Piece,
        ("sword", "flame", "boot", "plus", "person", "arrow", "mountain", "tower", "bolt", "wing", "ship"),
        strict=True,
    )
)
_SHAPES: dict[str, pieces.TokenShape] = {palette.BLUE: "circle", palette.RED: "square"}
Box = tuple[float, float, float, float]
Clicks = Callable[[Data], list[int]]


def _tile(tip: str, actions: Sequence[int], edge: str) -> Picture:
    tile = Picture(_TILE_WIDTH, _TILE_HEIGHT, palette.PAPER)
    tile.rect(2, 2, _TILE_WIDTH - 6, _TILE_HEIGHT - 6, palette.WHITE, edge, radius=6, actions=actions, tip=tip)
    return tile


def _troop_tile(troop: Data, colour: str, actions: Sequence[int], badge: str) -> Picture:
    piece, dice = Piece[troop.piece.upper()], dice_text(troop.dice)
    tile = _tile(f"{troop.name}: {dice}, {troop.hp} HP" + ", First Strike" * troop.first_strike, actions, colour)
    tile.text(9, 14, spoken(troop.piece) + f" L{troop.level}" * (piece < HERO_TYPES), 12, face="bold", fit=104)
    pieces.token(tile, 26, 41, 16, _ICONS[piece], colour, shape=_SHAPES[colour])
    tile.text(48, 34, badge, 15, face="bold", fit=64)
    tile.text(48, 51, dice, 11, fit=66)
    pieces.pips(tile, 26, 65, troop.hp, troop.hp + troop.wounds, palette.RED)
    tile.text(48, 65, "First Strike" * troop.first_strike, 10, palette.PURPLE)
    return tile


def _guard_tile(guard: Data) -> Picture:
    colour = palette.RED if guard.dice else palette.GREY
    tile = _tile(f"{spoken(guard.name)}: {guardian_traits(guard)}", [STRIKE + guard.number - 1], colour)
    tile.text(9, 14, f"{guard.number}. {spoken(guard.name)}", 12, face="bold", fit=104)
    pieces.token(tile, 26, 39, 15, f"d{guard.die}" if guard.dice else "slain", colour, shape="square")
    pieces.stat(tile, pieces.stat(tile, 47, 33, "shield", f"{guard.armor}+", 11) - 4, 33, "coin", guard.gold, 11)
    tile.text(48, 49, "First Strike" * guard.first_strike, 10, palette.PURPLE)
    pieces.pips(tile, 60, 64, guard.dice, guard.full_dice, palette.RED)
    return tile


def _tray(picture: Picture, box: Box, title: str, tiles: Sequence[Picture], colour: str = palette.FADED) -> None:
    """A panel of tiles, as large as will fit."""
    x, y, width, height = box
    top = pieces.panel(picture, x, y, width, height, title, colour)

    def scale_for(columns: int) -> float:
        rows = math.ceil(max(len(tiles), 1) / columns)
        return min(1.5, (width - 14) / (columns * _TILE_WIDTH), (y + height - top - 4) / (rows * _TILE_HEIGHT))

    columns = max(range(max(len(tiles), 1), 0, -1), key=scale_for)
    scale = scale_for(columns)
    for index, tile in enumerate(tiles):
        row, column = divmod(index, columns)
        picture.paste(tile, x + 8 + column * _TILE_WIDTH * scale, top + row * _TILE_HEIGHT * scale, scale)


def _tiles(troops: Sequence[Data], colour: str, clicks: Clicks = lambda troop: []) -> list[Picture]:
    return [_troop_tile(troop, colour, clicks(troop), f"x {troop.count}") for troop in troops]


def _in_battle(troop: Data) -> list[int]:
    number = TROOP_NAMES.index(troop.name)
    return [HIT + number] + [MEND + number] * (number < FRESH) + [HEAL + troop.level - 1] * (troop.piece == "priest")


def _afloat(troop: Data) -> list[int]:
    number = TROOP_NAMES.index(troop.name)
    return _in_battle(troop) + [DROWN + number] * (number < HERO_TROOPS)


def _side_title(name: str, side: Data) -> str:
    healers = ", ".join(f"priest L{level}" for level in side.healers)
    notes = {"gold": side.get("gold"), "hits to take": side.hits, "healing": healers, "wounds to heal": side.mends}
    return "   ".join([name, *(f"{label}: {value}" for label, value in notes.items() if value)])


def _buttons(picture: Picture, buttons: Sequence[tuple[str, int]]) -> None:
    pitch = min(_MAIN / max(len(buttons), 1), 150)
    for index, (label, action) in enumerate(buttons):
        pieces.button(picture, _GAP + index * pitch, _HEIGHT - 40, pitch - 6, 30, label, action)


def _battle_buttons(decision: str | None) -> list[tuple[str, int]]:
    buttons = {"press": [("Press on", PRESS), ("Retreat", RETREAT)], "declare": [("The rest attack", ATTACK)]}
    return buttons.get(decision or "", [])


def _log(picture: Picture, top: float, events: Sequence[Data]) -> None:
    pieces.event_log(picture, _MAIN + 2 * _GAP, top, _WIDTH - _MAIN - 3 * _GAP, _HEIGHT - top - _GAP, events)


def battle_picture(data: Data, market: Sequence[Data], events: Sequence[Data]) -> Picture:
    sea, attacking = data.ground == "sea", data.side == "attacker"
    picture = Picture(_WIDTH, _HEIGHT, palette.WATER if sea else palette.GRASS)
    waiting = f"The attacker has {data.result}." if data.result else f"The {data.mover} is to move."
    title = "Nerath: a battle " + ("at sea" if sea else "on land")
    pieces.heading(picture, title, data.prompt if data.mover == data.side else waiting)
    ours, theirs = (palette.BLUE, palette.RED) if attacking else (palette.RED, palette.BLUE)
    height = 140 if data.decision == "buy" else 262
    enemy = _side_title(f"The {'defender' if attacking else 'attacker'}", data.enemy)
    _tray(picture, (_GAP, 54, _MAIN, height), enemy, _tiles(data.enemy.troops, theirs), theirs)
    own = _side_title(f"You, the {data.side}", data.own)
    _tray(picture, (_GAP, 64 + height, _MAIN, height), own, _tiles(data.own.troops, ours, _afloat), ours)
    if data.decision == "buy":
        offers = [
            _troop_tile(troop, ours, [BUY + TROOP_NAMES.index(troop.name) - FRESH], f"{troop.worth} gold")
            for troop in market
        ]
        _tray(picture, (_GAP, 354, _MAIN, 276), "For sale", offers)
    elif not data.result:
        health = f"The attacker has {data.attacker_health} of {data.attacker_starting_health} hit points"
        retreat = f"{health}: a retreat {'draws' if data.retreat_draws else 'loses'}."
        picture.text(_MAIN + _GAP, _HEIGHT - 25, retreat, 13, align="right")
    _buttons(picture, _battle_buttons(data.decision) if data.mover == data.side else [])
    _log(picture, 54, events)
    return picture


def _dungeon(picture: Picture, dungeon: Data, chosen: bool) -> None:
    pitch = (_MAIN + _GAP) / DUNGEONS
    x, width = _GAP + (dungeon.number - 1) * pitch, pitch - _GAP
    title = f"Dungeon {dungeon.number}" + (": your party" if chosen else ": visited" * dungeon.visited)
    top = pieces.panel(picture, x, 54, width, 138, title, palette.BLUE if chosen else palette.FADED)
    room = (width - 12) / max(len(dungeon.guardians), 2)
    for index, one in enumerate(dungeon.guardians):
        box = (x + 8 + index * room, top, room - 4, 102)
        if one.face_down:
            pieces.card_back(picture, *box, "?", palette.GREY if dungeon.visited and not chosen else palette.SLATE)
        else:
            traits = guardian_traits(one).replace(", ", "\n")
            pieces.card(picture, *box, spoken(one.name), traits, palette.RED, dimmed=dungeon.visited and not chosen)
    if not dungeon.guardians:
        pieces.icon(picture, x + width / 2, top + 48, "sword" if chosen else "chest", 48, palette.BLUE)
    edge = palette.BLUE if chosen else None
    picture.rect(x, 54, width, 138, None, edge, 2, radius=8, actions=DELVE + dungeon.number - 1)


def _purse(picture: Picture, data: Data) -> None:
    x, width = _MAIN + 2 * _GAP, _WIDTH - _MAIN - 3 * _GAP
    top = pieces.panel(picture, x, 54, width, 268, "A single fight" if data.single_fight else "The company")
    after = pieces.stat(picture, x + 10, top + 10, "hourglass", f"{data.round}/{data.rounds}", 14)
    after = pieces.stat(picture, after, top + 10, "crown", f"{data.points}/{data.target}", 14)
    pieces.stat(picture, after, top + 10, "coin", f"{data.gold} (+{data.income})", 14)
    pieces.meter(picture, x + 10, top + 26, width - 20, 10, data.points, data.target, palette.GOLD)
    for index, one in enumerate(data.treasures):
        pieces.icon(picture, x + 16, top + 52 + 16 * index, "gem", 11, palette.PURPLE)
        picture.text(x + 27, top + 52 + 16 * index, f"{one.count} x {spoken(one.name)}", 12, fit=width - 36)
        picture.rect(x, top + 44 + 16 * index, width, 16, tip=one.effect)


def _camp_buttons(data: Data) -> list[tuple[str, int]]:
    if data.decision == "party":
        return [("Send all", SEND_ALL), ("Enter", ENTER)]
    if data.decision not in ("swap", "camp"):
        return _battle_buttons(data.decision)
    swaps = [("Swap in rogue", SWAP), ("Swap in priest", SWAP + 1)] * (data.decision == "swap")
    recruits = [(f"+ {row.piece} ({row.cost})", RECRUIT + piece) for piece, row in piece_rows().items()][:HERO_TYPES]
    return [*swaps, *recruits * (not any(dungeon.visited for dungeon in data.dungeons)), ("Rest", REST)]


def delve_picture(data: Data, events: Sequence[Data]) -> Picture:
    picture = Picture(_WIDTH, _HEIGHT)
    pieces.heading(picture, "Nerath: the dungeons", f"You have {data.result}." if data.result else data.prompt)
    for dungeon in data.dungeons:
        _dungeon(picture, dungeon, dungeon.number == data.dungeon)
    _tray(picture, (_GAP, 202, _MAIN, 126), "Guardians in the battle", list(map(_guard_tile, data.guards)), palette.RED)
    title = _side_title("The party", data.party) + f"   wards: {data.wards}" * (data.wards > 0)
    _tray(picture, (_GAP, 336, _MAIN, 126), title, _tiles(data.party.troops, palette.BLUE, _in_battle), palette.BLUE)
    ready = _tiles(data.ready, palette.BLUE, lambda troop: [SEND + TROOP_NAMES.index(troop.name) - FRESH])
    _tray(picture, (_GAP, 470, 450, 122), "Ready", ready)
    _tray(picture, (_GAP + 458, 470, _MAIN - 458, 122), "Back from a delve", _tiles(data.spent, palette.BLUE))
    _buttons(picture, _camp_buttons(data))
    _purse(picture, data)
    _log(picture, 332, events)
    return picture
