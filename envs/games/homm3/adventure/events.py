"""What can happen on the map, and what is counted."""

from enum import IntEnum
from typing import Any, cast

from meeplegym.envs.games.homm3.adventure.state.steps import Choice, Do
from meeplegym.envs.games.homm3.adventure.state.terms import (
    Building,
    Deck,
    Ending,
    Foe,
    Keyword,
    Location,
    Resource,
    Structure,
)
from meeplegym.envs.games.homm3.adventure.text.effects import price_text
from meeplegym.envs.games.homm3.adventure.text.questions import choice_name
from meeplegym.envs.games.homm3.bank.text import bank_title
from meeplegym.envs.games.homm3.combat.events import Event, Statistic, unit_event
from meeplegym.envs.kit import Data, Events, Game, Named, event, pack_of

_COUNTED = ("FIGHTS_WON", "FIGHTS_LOST", "BANKS_WON", "TILES_REVEALED", "WINS_BY_MINES")
FIGHTS_WON, FIGHTS_LOST, BANKS_WON, TILES_REVEALED, WINS_BY_MINES = range(
    len(Statistic), len(Statistic) + len(_COUNTED)
)


def adventure_statistics() -> type[IntEnum]:
    names = ["COMBAT_ROUNDS", *list(Statistic.__members__)[1:], *_COUNTED]
    return cast(type[IntEnum], IntEnum("AdventureStatistic", names, start=0))


def _gain_of(what: str) -> Any:
    def told(seat: int, amount: int) -> str:
        return f"Seat {seat} {'gains' if amount > 0 else 'loses'} {abs(amount)} {what}."

    return event(told, seat=int, amount=int)


def _unit(seat: int, unit: str, stacked: bool) -> str:
    return f"Seat {seat} gains {'Stacked ' * stacked}{unit}."


def _note(seat: int, keyword: str) -> str:
    return f'Seat {seat} notes down "{keyword.capitalize()}".'


def _answer(game: Game[Any, Any, Any], seat: int, question: Do, subject: int, qualifier: int) -> Data:
    choice = Choice(**dict(zip(question.choice_fields, (subject, qualifier), strict=False)))
    name = choice_name(question, choice, pack_of(game.tables))
    return Data(text=f"Seat {seat} chooses: {name.replace('_', ' ')}.", seat=seat)


def _pay(seat: int, gold: int, materials: int, valuables: int) -> str:
    return f"Seat {seat} pays {price_text((gold, materials, valuables))}."


def _bank(seat: int, field: str, bank: str) -> str:
    return f"Seat {seat} places the {bank_title(bank)} on {field}."


def _bet(seat: int, first: int, second: int, won: bool) -> str:
    return f"Seat {seat} rolls {first:+} and {second:+}, and {'wins' if won else 'loses'} the bet."


_FIELD, _UNIT = Named("field"), Named("unit title")


class AdventureEvent(Events, after=Event):
    FACTION = event("Seat {seat} takes the {faction} faction.", seat=int, faction=Named("faction"))
    TURN = event("Seat {seat}'s turn begins.", seat=int)
    GOLD = _gain_of("gold")  # these three are in the order of `Resource`
    MATERIALS = _gain_of("materials")
    VALUABLES = _gain_of("valuables")
    MOVEMENT = _gain_of("movement")
    EXPERIENCE = _gain_of("experience")
    TOKEN = event("Seat {seat} gains an Empowered token.", seat=int)
    UNIT = event(_unit, seat=int, unit=_UNIT, stacked=bool)
    GAIN = event("Seat {seat} gains {card}.", seat=int, card=Named("hero card"))
    SETTLE = event("Seat {seat} raises its {resource} income.", seat=int, resource=Resource)
    NOTE = event(_note, seat=int, keyword=Keyword)
    REOPEN_HUT = event("Seat {seat} may visit the old witch again.", seat=int)
    DELIVER = event("Seat {seat} reports on the job, and shuffles all its cards.", seat=int)
    RUN = event("Seat {seat} resolves: {script}.", seat=int, script=Named("script title"))
    ENGAGE = event(lambda seat, foe: f"Seat {seat} attacks {Foe[foe.upper()].text}.", seat=int, foe=Foe)
    ANSWER = event(_answer, seat=int, question=lambda number: Do(number), subject=int, qualifier=int)
    STEP = event("Seat {seat} goes to {field}.", seat=int, field=_FIELD)
    TILE = event(
        "Seat {seat} reveals tile {tile}, whose printed code is {face}.",
        seat=int,
        tile=Named("tile letter"),
        face=Named("tile"),
    )
    BANK = event(_bank, seat=int, field=_FIELD, bank=Named("bank"))
    DIE = event("Seat {seat} rolls {face}.", seat=int, face=Named("script label"))
    BET = event(_bet, seat=int, first=int, second=int, won=bool)
    BUILD = event("Seat {seat} builds the {building:spoken}.", seat=int, building=Building)
    RECRUIT = event("Seat {seat} now has {unit}.", seat=int, unit=_UNIT)
    GAME_ROUND = event("Round {round} begins.", round=int)
    FLAG = event("Seat {seat} flags the {location:spoken} on {field}.", seat=int, field=_FIELD, location=Location)
    LEVEL = event("Seat {seat} reaches level {level}.", seat=int, level=int)
    QUICK = event("Seat {seat} wins a quick combat.", seat=int)
    FALL_BACK = event("Seat {seat} retreats to {field}.", seat=int, field=_FIELD)
    SURRENDER = event("Seat {seat} surrenders.", seat=int)
    PAY = event(_pay, seat=int, gold=int, materials=int, valuables=int)
    RANSOM = event("Seat {seat} pays its enemy {amount} gold.", seat=int, amount=int)
    INCOME_LOST = event("Seat {seat} loses a step of its {resource} income.", seat=int, resource=Resource)
    NEW_ARMY = event("Seat {seat} has no unit left, and gets its starting units again.", seat=int)
    TURN_UP = event("{card} is turned onto the discards of the {deck}.", card=Named("hero card"), deck=Deck)
    SEE = event("Seat {seat} turns up {card}.", seat=int, card=Named("hero card"))
    NEUTRAL = event("{unit} is drawn.", unit=_UNIT)
    FLOOD = event("The edges are flooded in this round.")
    FINAL_ROUND = event("A player holds enough mines, so the next round is the last.")
    HOMELESS = event("Seat {seat} ends the round without a town or a settlement.", seat=int)
    TOWER_SHOT = unit_event("The Arrow Tower shoots {unit}: die {die:+}, {damage} damage.", die=int, damage=int)
    TOWER_HIT = unit_event("{unit} shoots the Arrow Tower: die {die:+}, {damage} damage.", die=int, damage=int)
    DESTROY = unit_event("{unit} destroys the {structure}.", structure=Structure)
    TOWER_FALLS = event("The Arrow Tower falls.")
    GAME_OVER = event("The game is over: {ending:spoken}.", ending=Ending)
