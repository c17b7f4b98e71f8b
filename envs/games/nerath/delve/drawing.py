"""The picture of a campaign, from what `data` holds."""

import math
from collections.abc import Sequence

from meeplegym.envs.games.nerath.combat.actions import STRIKE
from meeplegym.envs.games.nerath.combat.drawing import (
    GAP,
    HEIGHT,
    MAIN,
    TILE_WIDTH,
    WIDTH,
    battle_buttons,
    battle_clicks,
    blank_tile,
    draw_buttons,
    draw_log,
    draw_tray,
    side_title,
    troop_tiles,
)
from meeplegym.envs.games.nerath.delve.actions import DELVE, ENTER, RECRUIT, REST, SEND, SEND_ALL, SWAP
from meeplegym.envs.games.nerath.delve.text import guardian_traits
from meeplegym.envs.games.nerath.tables.figures import DUNGEONS, HERO_TYPES
from meeplegym.envs.games.nerath.tables.pieces import piece_rows
from meeplegym.envs.games.nerath.tables.troops import FRESH
from meeplegym.envs.kit import Data, Pack, Picture, palette, pieces, spoken

_TREASURE_LINES = 12


def _guard_tile(guard: Data) -> Picture:
    colour, tip = palette.RED if guard.dice else palette.GREY, f"{spoken(guard.name)}: {guardian_traits(guard)}"
    tile = blank_tile(184, 78, tip, [STRIKE + guard.number - 1], colour)
    tile.text(8, 13, f"{guard.number}. {spoken(guard.name)}", 12, face="bold", fit=168)
    pieces.token(tile, 26, 40, 16, f"d{guard.die}" if guard.dice else "cross", colour, shape="square")
    pieces.stat(tile, pieces.stat(tile, 50, 33, "shield", f"{guard.armor}+", 12), 33, "coin", guard.gold, 12)
    tile.text(50, 49, "First Strike" * guard.first_strike, 11, palette.PURPLE)
    pieces.pips(tile, 90, 65, guard.dice, guard.full_dice, palette.RED)
    return tile


def _dungeon(picture: Picture, dungeon: Data, chosen: bool) -> None:
    pitch = (MAIN + GAP) / DUNGEONS
    x, width = GAP + (dungeon.number - 1) * pitch, pitch - GAP
    title = f"Dungeon {dungeon.number}" + (": chosen" if chosen else ": visited" * dungeon.visited)
    top = pieces.panel(picture, x, 50, width, 152, title, palette.BLUE if chosen else palette.FADED)
    room = 120 / max(len(dungeon.guardians), 2)
    for index, one in enumerate(dungeon.guardians):
        box = (x + 6, top + index * room, width - 12, room - 3)
        if one.face_down:
            pieces.card_back(picture, *box, "?", palette.GREY if dungeon.visited and not chosen else palette.SLATE)
        else:
            traits = guardian_traits(one)
            pieces.card(picture, *box, spoken(one.name), traits, palette.RED, dimmed=dungeon.visited and not chosen)
    if not dungeon.guardians:
        pieces.icon(picture, x + width / 2, top + 48, "sword" if chosen else "chest", 48, palette.BLUE)
    edge = palette.BLUE if chosen else None
    picture.rect(x, 50, width, 152, None, edge, 2, radius=8, actions=DELVE + dungeon.number - 1)


def _company(picture: Picture, data: Data) -> None:
    x, width = MAIN + 2 * GAP, WIDTH - MAIN - 3 * GAP
    top = pieces.panel(picture, x, 50, width, 272, "A single fight" if data.single_fight else "The company")
    after = pieces.stat(picture, x + 10, top + 10, "hourglass", f"{data.round}/{data.rounds}", 13)
    after = pieces.stat(picture, after, top + 10, "crown", f"{data.points}/{data.target}", 13)
    pieces.stat(picture, after, top + 10, "coin", f"{data.gold} (+{data.income})", 13)
    pieces.meter(picture, x + 10, top + 26, width - 20, 10, data.points, data.target, palette.GOLD)
    lines = [(f"{one.count} x {spoken(one.name)}", one.effect) for one in data.treasures]
    if len(lines) > _TREASURE_LINES:
        rest = lines[_TREASURE_LINES - 1 :]
        lines[_TREASURE_LINES - 1 :] = [(f"and {len(rest)} more kinds", "; ".join(map(": ".join, rest)))]
    for index, (text, tip) in enumerate(lines):
        pieces.icon(picture, x + 16, top + 52 + 16 * index, "gem", 11, palette.PURPLE)
        picture.text(x + 27, top + 52 + 16 * index, text, 12, fit=width - 36)
        picture.rect(x, top + 44 + 16 * index, width, 16, tip=tip)


def _camp_buttons(data: Data, pack: Pack) -> list[tuple[str, int]]:
    if data.decision == "party":
        return [("Send all", SEND_ALL), ("Enter", ENTER)]
    if data.decision not in ("swap", "camp"):
        return battle_buttons(data.decision)
    swaps = [("Swap in rogue", SWAP), ("Swap in priest", SWAP + 1)] * (data.decision == "swap")
    recruits = [(f"+ {row.piece} ({row.cost})", RECRUIT + piece) for piece, row in piece_rows(pack).items()][
        :HERO_TYPES
    ]
    return [*swaps, *recruits * (not any(dungeon.visited for dungeon in data.dungeons)), ("Rest", REST)]


def draw(data: Data, pack: Pack, events: Sequence[Data]) -> Picture:
    picture = Picture(WIDTH, HEIGHT)
    pieces.heading(picture, "Nerath: the dungeons", f"You have {data.result}." if data.result else data.prompt)
    for dungeon in data.dungeons:
        _dungeon(picture, dungeon, dungeon.number == data.dungeon)
    draw_tray(
        picture, (GAP, 208, MAIN, 114), "Guardians in the battle", list(map(_guard_tile, data.guards)), palette.RED
    )
    title = side_title("The party", data.party) + f"   wards: {data.wards}" * (data.wards > 0)
    draw_tray(
        picture, (GAP, 328, MAIN, 130), title, troop_tiles(data.party.troops, palette.BLUE, battle_clicks), palette.BLUE
    )
    ready = troop_tiles(data.ready, palette.BLUE, lambda troop: [SEND + troop.row - FRESH])
    # Each tray has three rows, and the two share five columns as they need them.
    columns = min(max(3, math.ceil(len(ready) / 3)), max(5 - math.ceil(len(data.spent) / 3), 1), 4)
    split, spent = columns * TILE_WIDTH + 60, troop_tiles(data.spent, palette.BLUE)
    draw_tray(picture, (GAP, 464, split, 178), "Ready", ready)
    draw_tray(picture, (GAP + split + 6, 464, MAIN - split - 6, 178), "Back from a delve", spent)
    draw_buttons(picture, _camp_buttons(data, pack))
    _company(picture, data)
    draw_log(picture, 328, events)
    return picture
