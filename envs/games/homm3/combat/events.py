"""What can happen in a fight, and what is counted."""

from collections.abc import Callable, Sequence
from enum import IntEnum, auto

from meeplegym.envs.games.homm3.combat.state import SPACE_NAMES, UNITS, Blow, Stack
from meeplegym.envs.games.homm3.combat.text import SIDE_NAMES, label
from meeplegym.envs.games.homm3.heroes.events import HeroEvent, describe_hero_event
from meeplegym.envs.games.homm3.tables.units import card_rows
from meeplegym.envs.kit import Data


class Event(IntEnum):
    DEPLOY = 0
    STACK = auto()
    ROUND = auto()
    MOVE = auto()
    DEFEND = auto()
    PASS = auto()
    STRIKE = auto()
    CANCEL = auto()
    LIGHTNING = auto()
    FLIP = auto()
    UNSTACK = auto()
    REBIRTH = auto()
    DEATH = auto()
    PARALYSE = auto()
    SKIP = auto()
    CORRODE = auto()
    HEAL = auto()
    BOOST = auto()
    STALL = auto()
    END = auto()
    HURT = 24  # after the heroes' events
    RESIST = auto()


class Statistic(IntEnum):
    ROUNDS = 0
    DAMAGE_DEALT = auto()
    DAMAGE_TAKEN = auto()
    UNITS_LOST = auto()
    PACKS_FLIPPED = auto()
    WORTH_LOST = auto()


_EVENTS = {
    Event.DEPLOY: "{unit} is placed on {space}.",
    Event.STACK: "{unit} takes the {token} Stack token.",
    Event.ROUND: "A round begins.",
    Event.MOVE: "{unit} moves from {space} to {to}.",
    Event.DEFEND: "{unit} defends.",
    Event.PASS: "{unit} does nothing.",
    Event.CANCEL: "{unit} cancels the attack.",
    Event.LIGHTNING: "Lightning deals {unit} {amount} damage.",
    Event.FLIP: "{unit} drops to its Few side.",
    Event.UNSTACK: "{unit} loses its Stack token.",
    Event.REBIRTH: "{unit} rises again with 1 HP.",
    Event.DEATH: "{unit} perishes.",
    Event.PARALYSE: "{unit} is paralysed.",
    Event.SKIP: "{unit} loses its activation to paralysis.",
    Event.CORRODE: "{unit} loses 1 Defense for the rest of the fight.",
    Event.HEAL: "{unit} heals {amount}.",
    Event.HURT: "{unit} takes {amount} damage.",
    Event.RESIST: "{unit} is unaffected.",
    Event.BOOST: "{unit} gains +{amount} Attack for two rounds.",
}
_VERBS = ("attacks", "shoots again at", "also hits", "retaliates against", "strikes again at")


def unit_title(who: int) -> str:
    return f"{label(who % UNITS)} {card_rows()[who // UNITS].title}"


def _strike_event(values: Sequence[int]) -> Data:
    attacker, target, manner, die, damage = values
    blow, shielded = Blow(manner // 2), bool(manner % 2)
    text = f"{unit_title(attacker)} {_VERBS[blow]} {unit_title(target)}: die {die:+}, "
    text += "+1 Defense, " * shielded + f"{damage} damage."
    labels = Data(unit=label(attacker % UNITS), target=label(target % UNITS))
    return Data(kind="strike", text=text, **labels, blow=blow.name.lower(), die=die, shielded=shielded, damage=damage)


def describe_event(kind: int, values: Sequence[int]) -> Data:
    if kind in tuple(HeroEvent):
        return describe_hero_event(kind, values)
    event, (first, second, third) = Event(kind), values[:3]
    if event == Event.STRIKE:
        return _strike_event(values)
    if event == Event.STALL:
        return Data(kind="stall", text=f"Rounds without damage have reached {first}, so the attacker gives up.")
    if event == Event.END:
        return Data(kind="end", text=f"The {SIDE_NAMES[first]} wins.", winner=first)
    template, details = _EVENTS[event], Data()
    readers: dict[str, Callable[[], object]] = {
        "unit": lambda: label(first % UNITS),
        "space": lambda: SPACE_NAMES[second],
        "to": lambda: SPACE_NAMES[third],
        "token": lambda: Stack(second).name.lower(),
        "amount": lambda: second,
    }
    details.update({name: read() for name, read in readers.items() if f"{{{name}}}" in template})
    text = template.format(**details | {"unit": unit_title(first) if "unit" in details else ""})
    return Data(kind=event.name.lower(), text=text, **details)
