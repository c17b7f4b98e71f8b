"""What the rules announce and count."""

from enum import IntEnum

from meeplegym.envs.games.mage_knight.parameters import MOST_CHESTS
from meeplegym.envs.games.mage_knight.state import WARRIOR_NAMES, Walls
from meeplegym.envs.games.mage_knight.tables.board import HEX_NAMES
from meeplegym.envs.games.mage_knight.tables.deck import CARD_NAMES, CHEST_DIAL
from meeplegym.envs.games.mage_knight.tables.figures import figure_rows, title
from meeplegym.envs.kit import DIRECTION_NAMES, Events, event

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
