"""What can happen in a fight, and what is counted."""

from enum import IntEnum, auto
from typing import Any

from meeplegym.envs.games.homm3.combat.state import SPACE_NAMES, UNITS, Blow, Stack
from meeplegym.envs.games.homm3.combat.text import BLOW_VERBS, SIDE_NAMES, label
from meeplegym.envs.games.homm3.heroes.events import CARD, HeroEvent
from meeplegym.envs.games.homm3.tables.units import card_rows
from meeplegym.envs.kit import Data, Events, Game, Pack, event, pack_of


def unit_title(unit_id: int, pack: Pack) -> str:
    return f"{label(unit_id % UNITS)} {card_rows(pack)[unit_id // UNITS].title}"


def unit_event(text: str, **fields: Any) -> Any:
    """An event whose first field is a `unit_id`: the unit's title in the text, and its label in the data."""

    def told(game: Game[Any, Any, Any], unit: int, **details: object) -> Data:
        title = unit_title(unit, pack_of(game.tables))
        return Data(text=text.format(unit=title, **details), unit=label(unit % UNITS), **details)

    return event(told, unit=int, **fields)


def _strike(game: Game[Any, Any, Any], unit: int, target: int, manner: int, die: int, damage: int) -> Data:
    """`manner` is twice the blow, plus one if a Defense token held: an event has room for five numbers."""
    blow, shielded, pack = Blow(manner // 2), bool(manner % 2), pack_of(game.tables)
    text = f"{unit_title(unit, pack)} {BLOW_VERBS[blow]} {unit_title(target, pack)}: die {die:+}, "
    text += "+1 Defense, " * shielded + f"{damage} damage."
    labels = Data(unit=label(unit % UNITS), target=label(target % UNITS))
    return Data(text=text, **labels, blow=blow.name.lower(), die=die, shielded=shielded, damage=damage)


class Event(Events, after=HeroEvent):
    DEPLOY = unit_event("{unit} is placed on {space}.", space=SPACE_NAMES)
    LEAVE_OUT = unit_event("{unit} is left out of the fight.")
    STACK = unit_event("{unit} takes the {token} Stack token.", token=Stack)
    ROUND = event("A round begins.")
    MOVE = unit_event("{unit} moves from {space} to {to}.", space=SPACE_NAMES, to=SPACE_NAMES)
    DEFEND = unit_event("{unit} defends.")
    PASS = unit_event("{unit} does nothing.")
    STRIKE = event(_strike, unit=int, target=int, manner=int, die=int, damage=int)
    REROLL = unit_event("{unit} rerolls a {was:+}, and the die shows {die:+}.", was=int, die=int)
    VOID = unit_event("The die rolled against {unit} counts as nothing.")
    CANCEL = unit_event("{unit} cancels the attack.")
    LIGHTNING = unit_event("Lightning deals {unit} {amount} damage.", amount=int)
    FLIP = unit_event("{unit} drops to its Few side.")
    UNSTACK = unit_event("{unit} loses its Stack token.")
    REBIRTH = unit_event("{unit} rises again with 1 HP.")
    DEATH = unit_event("{unit} perishes.")
    PARALYSE = unit_event("{unit} is paralysed.")
    WAKE = unit_event("{unit} is no longer paralysed.")
    SKIP = unit_event("{unit} loses its activation to paralysis.")
    CORRODE = unit_event("{unit} loses 1 Defense for the rest of the fight.")
    HEAL = unit_event("{unit} heals {amount}.", amount=int)
    BOOST = unit_event("{unit} gains +{amount} Attack for two rounds.", amount=int)
    BOOST_END = unit_event("{unit} loses its Attack token.")
    BONUS = unit_event("{unit} has nobody to heal, and gains +{amount} Attack for this activation.", amount=int)
    AIM = unit_event("{card} is aimed at {unit}.", card=CARD)
    CAST = event("{card} is cast with Power {power}.", card=CARD, power=int)
    HURT = unit_event("{unit} takes {amount} damage.", amount=int)
    RESIST = unit_event("{unit} is unaffected.")
    GRAPPLE = event("Rounds without damage have reached {rounds}, so the ships grapple and the gap closes.", rounds=int)
    STALL = event("Rounds without damage have reached {rounds}, so the {loser} gives up.", rounds=int, loser=SIDE_NAMES)
    END = event(lambda winner: f"The {SIDE_NAMES[winner]} wins.", winner=int)


class Statistic(IntEnum):
    ROUNDS = 0
    DAMAGE_DEALT = auto()
    DAMAGE_TAKEN = auto()
    UNITS_LOST = auto()
    PACKS_FLIPPED = auto()
    WORTH_LOST = auto()
    GRAPPLES = auto()
    STALLS = auto()  # fights that a stall decided
