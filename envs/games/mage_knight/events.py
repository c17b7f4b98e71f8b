"""What the rules announce and count."""

from enum import IntEnum

from meeplegym.envs.games.mage_knight.parameters import MOST_CHESTS
from meeplegym.envs.games.mage_knight.state import WARRIOR_NAMES, Special, Walls
from meeplegym.envs.games.mage_knight.tables.board import HEX_NAMES
from meeplegym.envs.kit import DIRECTION_NAMES, Events, Named, event, members

_WHO, _HEX = WARRIOR_NAMES, HEX_NAMES
_CHEST = range(1, MOST_CHESTS + 1)
_CARD, _FIGURE = Named("card title"), Named("figure title")


class Statistic(IntEnum):
    LEVELS = 0
    CAPTURES = 1
    SLAVES_SOLD = 2
    CHESTS_OPENED = 3
    TRAPS = 4
    CHESTS_CASHED = 5
    CHESTS_GIVEN = 6
    CHESTS_SEIZED = 7
    CHESTS_DROPPED = 8
    CHESTS_RECLAIMED = 9
    HIRES = 10
    KILLS = 11


def _how(statistic: int) -> str:
    return Statistic(statistic).name.lower().removeprefix("chests_")


def _seats(bits: int) -> list[int]:
    return list(members(bits))


def result_line(winners: list[int]) -> str:
    seats = " and ".join(map(str, winners))
    return f"Seat {seats} wins." if len(winners) == 1 else f"Seats {seats} draw."


class Event(Events):
    TURN = event("Round {round}: seat {seat}'s turn.", seat=int, round=int)
    CARD = event("Seat {seat} draws {card}.", seat=int, card=_CARD)
    GOLD = event("Seat {seat}'s gold changes by {change:+}, and is now {gold}.", seat=int, change=int, gold=int)
    ENTER = event("{who}, {figure}, enters at {hex}.", who=_WHO, figure=_FIGURE, hex=_HEX)
    STEP = event("{who} steps to {hex}.", who=_WHO, hex=_HEX)
    FACE = event("{who} faces {direction}.", who=_WHO, direction=DIRECTION_NAMES)
    HELD = event("{who} rolls {die} and fails to break away.", who=_WHO, die=int)
    ROLL = event(
        "{who} rolls {roll} on {whom}, needing {needs}: {result}.",
        who=_WHO,
        whom=_WHO,
        roll=int,
        needs=int,
        result=("failure", "success"),
    )
    DODGE = event("{who} dodges.", who=_WHO)
    DAMAGE = event("{who} takes {clicks} damage.", who=_WHO, clicks=int)
    HEAL = event("{who} heals {clicks}.", who=_WHO, clicks=int)
    ELIMINATED = event("{who}, {figure}, is eliminated.", who=_WHO, figure=_FIGURE)
    CAPTURE = event("{who} captures {whom}.", who=_WHO, whom=_WHO)
    FREED = event("{who} is free, at {hex}.", who=_WHO, hex=_HEX)
    SOLD = event("Seat {seat} sells {who} into slavery.", who=_WHO, seat=int)
    LEVEL = event("{who} is at level {level}, fully healed.", who=_WHO, level=int)
    CHEST_PLACED = event(
        "Chest {number} appears at {hex}, facing {direction}.", number=_CHEST, hex=_HEX, direction=DIRECTION_NAMES
    )
    CHEST_OPENED = event("{who} opens chest {number}, worth {value}.", who=_WHO, number=_CHEST, value=int)
    TRAP = event("{who} opens chest {number}: a trap, which is removed.", who=_WHO, number=_CHEST)
    CHEST_TAKEN = event("{who} now has chest {number} ({how}).", who=_WHO, number=_CHEST, how=_how)
    CHEST_DROPPED = event("{who} leaves chest {number} at {hex}.", who=_WHO, number=_CHEST, hex=_HEX)
    CHEST_CASHED = event("{who} cashes in chest {number}.", who=_WHO, number=_CHEST)
    OUT = event("Seat {seat} has no captain left, and is out.", seat=int)
    BATON = event("{who} hands the rank of captain to {whom}.", who=_WHO, whom=_WHO)
    WALLS = event("The settlement at {hex} is now a {walls}.", hex=_HEX, walls=Walls)
    TOKEN = event("Seat {seat} leaves a Ghost Town token at {hex}.", seat=int, hex=_HEX)
    TOKEN_LOST = event("The Ghost Town token at {hex} is removed.", hex=_HEX)
    BREAK_AWAY = event("{who} rolls {die} and breaks away.", who=_WHO, die=int)
    POST = event("{who} is now {post}.", who=_WHO, post=("on watch", "protected"))
    JOIN = event("{who} joins {whom}'s formation.", who=_WHO, whom=_WHO)
    DECLARE = event("{who} declares {special:spoken}.", who=_WHO, special=Special)
    STAND_DOWN = event("{who} stands down for this turn.", who=_WHO)
    PUSH = event("{who} is pushed, for acting on two turns running.", who=_WHO)
    BONUS = event("The bonus of chest {number} is {choice}.", number=_CHEST, choice=("resumed", "declined"))
    ACTIONS = event("Seat {seat}'s actions left: {actions}.", seat=int, actions=int)
    RESTED = event("Seat {seat}'s warriors lose their fatigue.", seat=int)
    NIGHT = event("The night {news}.", news=("ends", "falls"))
    SHUFFLE = event("The deck is reshuffled.")
    END = event(result_line, winners=_seats)
