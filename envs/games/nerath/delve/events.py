"""What can happen in a campaign besides its battles, and what is tallied."""

from enum import IntEnum, auto
from typing import Any

from meeplegym.envs.games.nerath.combat.events import Event, Statistic
from meeplegym.envs.games.nerath.delve.text import effect_text
from meeplegym.envs.games.nerath.tables.content import TREASURES
from meeplegym.envs.games.nerath.tables.figures import Piece
from meeplegym.envs.games.nerath.tables.troops import TROOP_NAMES
from meeplegym.envs.kit import Data, Events, Game, Named, counted, event, spoken


def _search(dice: int, found: bool) -> Data:
    return Data(
        text=f"The rogue searches with {dice}d6 and finds {'a' if found else 'no'} second treasure.", found=found
    )


def _treasure(game: Game[Any, Any, Any], name: str) -> Data:
    row = game.rules.content[TREASURES][name]
    text = f"Treasure: {spoken(row.name)}, {counted(row.points, 'point')}; {effect_text(row)}."
    return Data(text=text, treasure=row.name, points=row.points)


def _level(piece: str, level: int, count: int) -> str:
    return f"Level {level} is reached by {counted(count, piece)}."


class DelveEvent(Events, after=Event):
    SWAP = event(
        lambda piece: f"A {piece} is swapped for a {'rogue' if piece == 'fighter' else 'priest'}.", piece=Piece
    )
    RECRUIT = event("A {piece} is recruited.", piece=Piece)
    DELVE = event("A party gathers for dungeon {dungeon}.", dungeon=int)
    SEND = event("{count} x {who} joins the party.", who=TROOP_NAMES, count=int)
    REVEAL = event("Dungeon {dungeon} reveals: {guardian:spoken}.", dungeon=int, guardian=Named("guardian"))
    REGAIN = event("The {guardian:spoken} is back at {full_dice} dice.", guardian=Named("guardian"), full_dice=int)
    RESTOCK = event("{count} face-down guardians move into dungeon {dungeon}.", dungeon=int, count=int)
    JOIN = event("A {piece} joins your heroes.", piece=Piece)
    GOLD = event("The slain yield {gold} gold.", gold=int)
    LEVEL = event(_level, piece=Piece, level=int, count=int)
    SEARCH = event(_search, dice=int, found=bool)
    TREASURE = event(_treasure, name=Named("treasure"))
    ROUND = event("Round {round} begins, with {income} more gold.", round=int, income=int)


class DelveStatistic(IntEnum):
    """These follow a battle's."""

    DELVES = len(Statistic)
    DUNGEONS_CLEARED = auto()
    BONUS_GOLD = auto()
    LEVELS_GAINED = auto()
    TREASURES = auto()
    POINTS = auto()
