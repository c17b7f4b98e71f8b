"""The tactical cards, which are the project's own: their data file, and what each says."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from meeplegym.envs.games.battlelore.state import MOST_AMOUNT, MOST_LEVEL, TACTICS, Effect, Leader, Phase
from meeplegym.envs.games.battlelore.tables.figures import DATA
from meeplegym.envs.games.battlelore.tables.records import Fight, Tactic
from meeplegym.envs.kit import BadInput, match_keys, read_data, validated

Amount = Annotated[int, Field(ge=0, le=MOST_AMOUNT)]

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
    Effect.ORDER_CAP: "the card orders at most {n} unit",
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


def _with_singulars(text: str) -> str:
    for plural, singular in (("dice", "die"), ("figures", "figure"), ("hits", "hit"), ("hexes", "hex")):
        text = re.sub(rf"(?<!/)\b1 (fewer )?{plural}", rf"1 \1{singular}", text)
    return text.replace(" 1 more flags", " 1 more flag")


def lasting_effects(amounts: Mapping[str, int]) -> str:
    """What a card in force still does, in the words of the cards. Those that act once are left out."""
    lasting = {effect: amounts.get(effect.name.lower()) for effect in Effect if effect <= Effect.ORDERS}
    return _with_singulars("; ".join(_EFFECT_WORDS[key].format(n=n, units="units") for key, n in lasting.items() if n))


class Card(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    leader: Literal["commander", "infantry", "cavalry", "artillery"]
    cost: int = Field(ge=0, le=9)
    copies: int = Field(1, ge=1, le=2)
    moment: Literal[
        "command", "order", "move", "attack", "answer_command", "answer_tactic", "answer_attack", "answer_roll"
    ]
    fight: Literal["any", "melee", "ranged"] = "any"
    effects: dict[str, Amount | tuple[Amount, Amount, Amount]]

    @field_validator("effects")
    @classmethod
    def _spell_effects(cls, given: dict[str, Any]) -> dict[str, Any]:
        return match_keys(given, [effect.name.lower() for effect in _EFFECT_WORDS], "effect")

    @property
    def reaction(self) -> bool:
        return self.moment.startswith("answer")

    def amounts(self, level: int) -> dict[Effect, int]:
        return {
            Effect[name.upper()]: amount if isinstance(amount, int) else amount[level - 1]
            for name, amount in self.effects.items()
        }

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
        for effect in levels[0]:
            amounts = [one[effect] for one in levels]
            if any(amounts):
                figure = amounts[0] if len(set(amounts)) == 1 else "/".join(map(str, amounts))
                lead, whom = ("", whom) if effect == Effect.ORDERS else (whom, "")
                parts.append(self._worded(lead + _EFFECT_WORDS[effect], figure))
        return _with_singulars("; ".join(parts))


class _Decks(BaseModel):
    commander: dict[str, dict[str, Any]]
    infantry: dict[str, dict[str, Any]]
    cavalry: dict[str, dict[str, Any]]
    artillery: dict[str, dict[str, Any]]


@cache
def tactics() -> dict[str, Card]:
    cards = {
        name: validated(Card, {"name": name, "leader": leader, **card}, f"{name}'s")
        for leader, own in read_data(DATA / "tactics.toml", _Decks)
        for name, card in own.items()
    }
    if len(cards) != TACTICS:
        raise BadInput(f"tactics.toml must have {TACTICS} cards, each with its own name")
    return cards
