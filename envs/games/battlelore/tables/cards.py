"""The tactical cards, which are the project's own: their data file, and what each says."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import Field, ValidationInfo, field_validator

from meeplegym.envs.games.battlelore.state import MOST_AMOUNT, MOST_COPIES, MOST_LEVEL, Effect, Leader, Phase
from meeplegym.envs.games.battlelore.tables.records import Fight, Tactic
from meeplegym.envs.kit import BadInput, Row, match_keys

MOST_COST = 30
Amount = Annotated[int, Field(ge=0, le=MOST_AMOUNT)]
Amounts = Amount | tuple[Amount, Amount, Amount]

_MOMENT_WORDS = {
    "command": "before your command card",
    "order": "while you give orders",
    "move": "on an ordered {unit}, before it moves",
    "attack": "on an ordered {unit}, before its {attack}",
    "answer_command": "reaction to a command card",
    "answer_tactic": "reaction to a tactical card",
    "answer_attack": "reaction, before the dice of an enemy {attack} on your {unit}",
    "answer_roll": "reaction, after the dice of an enemy {attack} on your {unit}",
}
_EFFECT_WORDS = {
    Effect.MOVE: "+{n} movement",
    Effect.MOBILE: "fights unhindered after any move",
    Effect.SUREFOOTED: "is not stopped by terrain",
    Effect.DICE: "+{n} dice",
    Effect.RANGE: "+{n} range",
    Effect.INDIRECT: "needs no line of sight",
    Effect.IGNORE_COVER: "ignores terrain's caps on dice",
    Effect.LORE_HITS: "lore faces hit instead of paying",
    Effect.FLAG_HITS: "flags hit instead of driving back",
    Effect.EXTRA_ATTACK: "attacks once more",
    Effect.UNANSWERED: "meets no battle back",
    Effect.BOLD: "is bold, and may ignore {n} more flags",
    Effect.GUARD: "attacks on it roll {n} fewer dice",
    Effect.ARMOUR: "cancels {n} hits of each roll",
    Effect.ORDER_CAP: "the card orders at most {n} units",
    Effect.DELAY: "enemy units have {n} less movement",
    Effect.ORDERS: "order {n} more of your {units}",
    Effect.RALLY: "one {unit} regains {n} figures",
    Effect.BARRAGE: "roll {n} dice at an enemy in range of one of your guns, seen or not; helmets and shields hit",
    Effect.GAIN_LORE: "gain {n} lore",
    Effect.TAKE_LORE: "take up to {n} lore from the enemy",
    Effect.FIRST_STRIKE: "battles back first, bold or not; an attacker that is driven off does not roll",
    Effect.EVADE: "falls back up to {n} hexes; the attacker may gain ground, but neither rolls nor pursues",
    Effect.REROLL: "the enemy rolls again",
    Effect.CANCEL: "that card has no effect, and stays paid for",
}
_SINGULARS = {"dice": "die", "figures": "figure", "hits": "hit", "hexes": "hex", "units": "unit"}
_ON_A_UNIT = ("dice", "range", "mobile", "surefooted", "indirect", "ignore_cover", "lore_hits", "flag_hits")
_ATTACKING = (*_ON_A_UNIT, "extra_attack", "unanswered", "bold", "guard", "armour")
_DEFENDING = ("bold", "armour", "dice", "ignore_cover", "lore_hits", "flag_hits")
_ALLOWED = {
    "command": ("rally", "barrage", "gain_lore", "take_lore"),
    "order": ("orders", "move", *_ATTACKING),
    "move": ("move", *_ATTACKING),
    "attack": _ATTACKING,
    "answer_command": ("order_cap", "delay"),
    "answer_tactic": ("cancel",),
    "answer_attack": ("first_strike", "evade", "guard", *_DEFENDING),
    "answer_roll": ("reroll", *_DEFENDING),
}
_STEPS = ("orders", "rally", "barrage", "first_strike", "evade")  # each leads to a step of its own
MOMENT_GLOSSARY = {
    moment: f"{words.format(unit='unit', attack='attack')}. Its effects: {', '.join(_ALLOWED[moment])}"
    for moment, words in _MOMENT_WORDS.items()
}
EFFECT_GLOSSARY = {
    effect.name.lower(): words.format(n="N", unit="unit", units="units") for effect, words in _EFFECT_WORDS.items()
}


def _with_singulars(text: str) -> str:
    for plural, singular in _SINGULARS.items():
        text = re.sub(rf"(?<!/)\b1 (fewer )?{plural}", rf"1 \1{singular}", text)
    return text.replace(" 1 more flags", " 1 more flag")


def lasting_effects(amounts: Mapping[str, int]) -> str:
    """What a card in force still does, in the words of the cards. Those that act once are left out."""
    lasting = {effect: amounts.get(effect.name.lower()) for effect in Effect if effect <= Effect.ORDERS}
    return _with_singulars("; ".join(_EFFECT_WORDS[key].format(n=n, units="units") for key, n in lasting.items() if n))


def _amounts(given: Amounts) -> tuple[int, ...]:
    return (given,) * MOST_LEVEL if isinstance(given, int) else given


def _check_effects(effects: Mapping[str, Amounts], moment: str, fight: str) -> None:
    for name, given in effects.items():
        if name not in _ALLOWED[moment]:
            raise BadInput(f"{name} does nothing at the moment {moment!r}, which takes {', '.join(_ALLOWED[moment])}")
        if "{n}" not in _EFFECT_WORDS[Effect[name.upper()]] and max(_amounts(given)) > 1:
            raise BadInput(f"{name} is either on or off, so its amount is 1 or 0")
        if name in _STEPS and min(_amounts(given)) == 0:
            raise BadInput(f"{name} needs an amount of 1 or more at every level")
        if name in ("first_strike", "evade") and fight != "melee":
            raise BadInput(f'{name} needs fight = "melee"')
    if len(steps := [name for name in effects if name in _STEPS]) > 1:
        raise BadInput(f"a card has only one of {' and '.join(steps)}")
    if not any(_amounts(given)[0] for given in effects.values()):
        raise BadInput("a card needs an effect at level 1")


class Card(Row):
    leader: Literal["commander", "infantry", "cavalry", "artillery"] = Field(
        description="Whose level it acts at. A general's card suits only his branch."
    )
    cost: int = Field(ge=0, le=MOST_COST, description="In lore.")
    copies: int = Field(1, ge=0, le=MOST_COPIES, description="In the pile.")
    moment: Literal[
        "command", "order", "move", "attack", "answer_command", "answer_tactic", "answer_attack", "answer_roll"
    ] = Field(description="When it is played.")
    fight: Literal["any", "melee", "ranged"] = Field("any", description="The attacks that it is for.")
    effects: dict[str, Amounts] = Field(
        description=f"Each with an amount from 0 to {MOST_AMOUNT}, or with three, for levels 1 to 3."
    )

    @field_validator("fight")
    @classmethod
    def _needs_an_attack(cls, fight: str, info: ValidationInfo) -> str:
        if fight != "any" and "{attack}" not in _MOMENT_WORDS[info.data.get("moment", "attack")]:
            raise BadInput(f"there is no attack at the moment {info.data['moment']!r}, so the fight is 'any'")
        return fight

    @field_validator("effects", mode="before")
    @classmethod
    def _spell_effects(cls, given: Any) -> Any:
        return match_keys(given, EFFECT_GLOSSARY, "effect") if isinstance(given, Mapping) else given

    @field_validator("effects")
    @classmethod
    def _suit_the_moment(cls, effects: dict[str, Amounts], info: ValidationInfo) -> dict[str, Amounts]:
        if "moment" in info.data and "fight" in info.data:
            _check_effects(effects, info.data["moment"], info.data["fight"])
        return effects

    def likeness(self, other: "Card") -> tuple[int, ...]:
        shared = len(self.effects.keys() & other.effects.keys())
        return self.moment == other.moment, shared, self.leader == other.leader, -abs(self.cost - other.cost)

    @property
    def reaction(self) -> bool:
        return self.moment.startswith("answer")

    def amounts(self, level: int) -> dict[Effect, int]:
        """In the order of `Effect`, since a stored pack may have its keys sorted."""
        return dict(sorted((Effect[name.upper()], _amounts(given)[level - 1]) for name, given in self.effects.items()))

    def record(self) -> Tactic:
        tactic = Tactic(leader=Leader[self.leader.upper()], copies=self.copies, cost=self.cost)
        tactic.moment, tactic.fight = Phase[self.moment.upper()], Fight[self.fight.upper()]
        for level in range(MOST_LEVEL):
            for effect, amount in self.amounts(level + 1).items():
                tactic.levels[level][effect] = amount
        return tactic

    def _worded(self, template: str, amount: object = "") -> str:
        unit = "unit" if self.leader == "commander" else f"{self.leader} unit"
        attack = "attack" if self.fight == "any" else f"{self.fight} attack"
        return template.format(n=amount, unit=unit, units=f"{unit}s", attack=attack)

    @property
    def when(self) -> str:
        return self._worded(_MOMENT_WORDS[self.moment])

    def text(self, level: int | None = None) -> str:
        """The effects at one level, or else at all three, as in "+1/2/3 dice"."""
        levels = [self.amounts(one) for one in ([level] if level else range(1, MOST_LEVEL + 1))]
        parts, whom = [], "each of your {units}: " if self.moment == "order" else ""
        for effect in sorted(levels[0], key=lambda effect: effect < Effect.ORDERS):
            amounts = [one[effect] for one in levels]
            if any(amounts):
                figure = amounts[0] if len(set(amounts)) == 1 else "/".join(map(str, amounts))
                lead, whom = ("", whom) if effect == Effect.ORDERS else (whom, "")
                parts.append(self._worded(lead + _EFFECT_WORDS[effect], figure))
        return _with_singulars("; ".join(parts))
