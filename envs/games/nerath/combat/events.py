"""What can happen in a battle, and what is tallied."""

from collections.abc import Callable
from enum import IntEnum, auto
from functools import partial
from typing import Any, cast

from meeplegym.envs.games.nerath.combat.state import Result
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, SIDE_NAMES
from meeplegym.envs.games.nerath.tables.troops import CASTLE, TROOP_NAMES
from meeplegym.envs.kit import Data, Events, Game, Named, counted, event, spoken

_ENDINGS = {"won": "wins the battle", "lost": "is defeated", "retreated": "retreats"}
_ROLLED: dict[str, Any] = {"side": SIDE_NAMES, "count": int, "die": int, "hits": int, "needed": int}


def _title(game: Game[Any, Any, Any], side: str) -> str:
    return game.names("side")[SIDE_NAMES.index(side)]


def by_side(deed: str) -> Callable[..., str]:
    """The text of an event whose sentence begins with the game's name for the side."""
    return lambda game, side, **fields: _title(game, side).capitalize() + deed.format(**fields)


def _traps(traps: int, disarmed: int, hits: int) -> str:
    return f"{counted(traps, 'trap')}, {disarmed} disarmed: {counted(hits, 'hit')}."


def _roll(volley: str, game: Game[Any, Any, Any], **roll: Any) -> Data:
    text = _title(game, roll["side"]) + " rolls {count}d{die}, {hits} at {needed}+.".format(**roll)
    text = f"First Strike: {text}" if volley == "first_strike" else text.capitalize()
    return Data(roll, kind="roll", text=text, volley=volley)


def _strike(guardian: str, dice_left: int) -> str:
    fate = f"is down to {counted(dice_left, 'die', 'dice')}" if dice_left else "is slain"
    return f"{spoken(guardian).capitalize()} {fate}."


def _hit(game: Game[Any, Any, Any], side: str, who: str, killed: bool) -> Data:
    fate = ("silenced" if who == TROOP_NAMES[CASTLE] else "killed") if killed else "wounded"
    return Data(text=f"{_title(game, side).capitalize()}'s {who} is {fate}.", side=side, who=who)


class Event(Events):
    TRAPS = event(_traps, traps=int, disarmed=int, hits=int)
    DECLARE = event(by_side("'s priest L{level} will heal."), side=SIDE_NAMES, level=int)
    HEAL = event(by_side(" rolls {count}d8 to heal, {successes} at 6+."), side=SIDE_NAMES, count=int, successes=int)
    MEND = event(by_side("'s {who} loses a wound."), side=SIDE_NAMES, who=Named("troop"))
    FIRST_STRIKE_ROLL = event(partial(_roll, "first_strike"), **_ROLLED)
    ROLL = event(partial(_roll, "main"), **_ROLLED)
    PIERCE = event("Of those, {hits} at {needed}+.", hits=int, needed=int)
    WARD = event(lambda hits: f"A ward stops {counted(hits, 'hit')}.", hits=int)
    STRIKE = event(_strike, guardian=Named("guardian"), dice_left=int)
    HIT = event(_hit, side=SIDE_NAMES, who=Named("troop"), killed=bool)
    WIPED_OUT = event(by_side(" loses everything."), side=SIDE_NAMES)
    DROWN = event(by_side("'s {who} drowns."), side=SIDE_NAMES, who=Named("troop"))
    PRESS = event(by_side(" presses on."), side=SIDE_NAMES)
    RECOVER = event(by_side("'s survivors lose their wounds."), side=SIDE_NAMES)
    END = event(lambda game, result: f"{game.names('side')[ATTACKER].capitalize()} {_ENDINGS[result]}.", result=Result)


class Statistic(IntEnum):
    BATTLE_ROUNDS = 0
    HITS_TAKEN = auto()
    WOUNDS_HEALED = auto()
    PIECES_LOST = auto()
    RETREATS = auto()


def statistics_with(own: type[IntEnum]) -> type[IntEnum]:
    return cast(type[IntEnum], IntEnum("Statistics", [*Statistic.__members__, *own.__members__], start=0))
