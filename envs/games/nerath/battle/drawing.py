"""The picture of a battle, from what a seat's `data` holds."""

from collections.abc import Sequence

from meeplegym.envs.games.nerath.battle.actions import BUY
from meeplegym.envs.games.nerath.combat.actions import DROWN
from meeplegym.envs.games.nerath.combat.drawing import (
    GAP,
    HEIGHT,
    MAIN,
    WIDTH,
    battle_buttons,
    battle_clicks,
    draw_buttons,
    draw_log,
    draw_tray,
    side_title,
    troop_tile,
    troop_tiles,
)
from meeplegym.envs.games.nerath.tables.troops import FRESH, HERO_TROOPS
from meeplegym.envs.kit import Data, Picture, palette, pieces


def _afloat(troop: Data) -> list[int]:
    return battle_clicks(troop) + [DROWN + troop.row] * (troop.row < HERO_TROOPS)


def _offer_tile(lot: Data, colour: str) -> Picture:
    badge = f"{lot.count} for {lot.price}" if lot.count > 1 else f"{lot.price} gold"
    return troop_tile(lot, colour if lot.can_buy else palette.GREY, [BUY + lot.row - FRESH], badge)


def draw(data: Data, events: Sequence[Data]) -> Picture:
    sea, attacking = data.ground == "sea", data.side == "attacker"
    picture = Picture(WIDTH, HEIGHT, palette.WATER if sea else palette.GRASS)
    waiting = f"The attacker has {data.result}." if data.result else f"The {data.mover} is to move."
    title = "Nerath: a battle " + ("at sea" if sea else "on land")
    pieces.heading(picture, title, data.prompt if data.mover == data.side else waiting)
    ours, theirs = (palette.BLUE, palette.RED) if attacking else (palette.RED, palette.BLUE)
    height = 180 if data.decision == "buy" else 286
    enemy = side_title(f"The {'defender' if attacking else 'attacker'}", data.enemy)
    draw_tray(picture, (GAP, 54, MAIN, height), enemy, troop_tiles(data.enemy.troops, theirs), theirs)
    own = side_title(f"You, the {data.side}", data.own)
    draw_tray(picture, (GAP, 64 + height, MAIN, height), own, troop_tiles(data.own.troops, ours, _afloat), ours)
    if data.decision == "buy":
        draw_tray(picture, (GAP, 434, MAIN, 246), "For sale", [_offer_tile(lot, ours) for lot in data.market])
    elif not data.result:
        health = f"The attacker has {data.attacker_health} of {data.attacker_starting_health} hit points"
        retreat = f"{health}: a retreat {'draws' if data.retreat_draws else 'loses'}."
        picture.text(MAIN + GAP, HEIGHT - 25, retreat, 13, align="right")
    draw_buttons(picture, battle_buttons(data.decision) if data.mover == data.side else [])
    draw_log(picture, 54, events)
    return picture
