"""What the rules announce and count."""

from enum import IntEnum

from meeplegym.envs.games.mage_knight.parameters import MOST_CHESTS
from meeplegym.envs.games.mage_knight.state import WARRIOR_NAMES, Special, Walls
from meeplegym.envs.games.mage_knight.tables.board import HEX_NAMES
from meeplegym.envs.games.mage_knight.tables.deck import CARD_NAMES, CHEST_DIAL
from meeplegym.envs.games.mage_knight.tables.figures import figure_rows, title
from meeplegym.envs.kit import DIRECTION_NAMES, Events, event, members

_WHO, _HEX = WARRIOR_NAMES, HEX_NAMES
_CHEST = range(1, MOST_CHESTS + 1)
_CARD = [title(name) for name in CARD_NAMES]
_VALUE = [treasure.value for treasure in CHEST_DIAL]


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


def _figure(number: int) -> str:
    return figure_rows()[number].name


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
    GOLD = event("Seat {seat}: {change:+} gold, making {gold}.", seat=int, change=int, gold=int)
    ENTER = event("{warrior}, {figure}, enters at {hex}.", warrior=_WHO, figure=_figure, hex=_HEX)
    STEP = event("{warrior} steps to {hex}.", warrior=_WHO, hex=_HEX)
    FACE = event("{warrior} faces {direction}.", warrior=_WHO, direction=DIRECTION_NAMES)
    HELD = event("{warrior} rolls {die} and fails to break away.", warrior=_WHO, die=int)
    ROLL = event(
        "{warrior} rolls {roll} on {target}, needing {needs}: {result}.",
        warrior=_WHO,
        target=_WHO,
        roll=int,
        needs=int,
        result=("failure", "success"),
    )
    DODGE = event("{warrior} dodges.", warrior=_WHO)
    DAMAGE = event("{warrior} takes {clicks} damage.", warrior=_WHO, clicks=int)
    HEAL = event("{warrior} heals {clicks}.", warrior=_WHO, clicks=int)
    ELIMINATED = event("{warrior}, {figure}, is eliminated.", warrior=_WHO, figure=_figure)
    CAPTURE = event("{warrior} captures {target}.", warrior=_WHO, target=_WHO)
    FREED = event("{warrior} is free, at {hex}.", warrior=_WHO, hex=_HEX)
    SOLD = event("Seat {seat} sells {warrior} into slavery.", warrior=_WHO, seat=int)
    LEVEL = event("{warrior} is at level {level}, fully healed.", warrior=_WHO, level=int)
    CHEST_PLACED = event(
        "Chest {chest} appears at {hex}, facing {direction}.", chest=_CHEST, hex=_HEX, direction=DIRECTION_NAMES
    )
    CHEST_OPENED = event("{warrior} opens chest {chest}, worth {value}.", warrior=_WHO, chest=_CHEST, value=_VALUE)
    TRAP = event("{warrior} opens chest {chest}: a trap, which is removed.", warrior=_WHO, chest=_CHEST)
    CHEST_TAKEN = event("{warrior} now has chest {chest} ({how}).", warrior=_WHO, chest=_CHEST, how=_how)
    CHEST_DROPPED = event("{warrior} leaves chest {chest} at {hex}.", warrior=_WHO, chest=_CHEST, hex=_HEX)
    CHEST_CASHED = event("{warrior} cashes in chest {chest}.", warrior=_WHO, chest=_CHEST)
    OUT = event("Seat {seat} has no captain left, and is out.", seat=int)
    BATON = event("{warrior} hands the rank of captain to {target}.", warrior=_WHO, target=_WHO)
    WALLS = event("The settlement at {hex} is now a {walls}.", hex=_HEX, walls=Walls)
    TOKEN = event("Seat {seat} leaves a Ghost Town token at {hex}.", seat=int, hex=_HEX)
    TOKEN_LOST = event("The Ghost Town token at {hex} is removed.", hex=_HEX)
    BREAK_AWAY = event("{warrior} rolls {die} and breaks away.", warrior=_WHO, die=int)
    POST = event("{warrior} is now {post}.", warrior=_WHO, post=("on watch", "protected"))
    JOIN = event("{warrior} joins {target}'s formation.", warrior=_WHO, target=_WHO)
    DECLARE = event("{warrior} declares {special:spoken}.", warrior=_WHO, special=Special)
    STAND_DOWN = event("{warrior} stands down for this turn.", warrior=_WHO)
    PUSH = event("{warrior} is pushed, for acting on two turns running.", warrior=_WHO)
    BONUS = event("The bonus of chest {chest} is {choice}.", chest=_CHEST, choice=("resumed", "declined"))
    ACTIONS = event("Seat {seat}'s actions left: {actions}.", seat=int, actions=int)
    RESTED = event("Seat {seat}'s warriors lose their fatigue.", seat=int)
    NIGHT = event("The night {news}.", news=("ends", "falls"))
    SHUFFLE = event("The deck is reshuffled.")
    END = event(result_line, winners=_seats)
