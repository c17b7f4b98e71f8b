"""Unit abilities: their keywords in units.csv, and what each does."""

from dataclasses import dataclass
from enum import IntEnum, auto
from typing import Self

from meeplegym.envs.games.homm3.tables.cells import amount_in, listed
from meeplegym.envs.kit import BadInput, match_name

ALL = 99  # stands for "all" as an amount


class Trait(IntEnum):
    """The families into which an observation folds the abilities, each at its own level."""

    AVOIDS_RETALIATION = 0
    RETALIATES = auto()
    DICE = auto()
    AIM = auto()
    PIERCES = auto()
    SHIELDED = auto()
    ATTACKS_TWICE = auto()
    SPLASHES = auto()
    PARALYSES = auto()
    HEALS = auto()
    HELPS_ALLIES = auto()
    MOVES = auto()


T = Trait


class Ability(IntEnum):
    """The abilities that act in a fight. `{faces}`, `{amount}` and `{second}` are its parameters, in that order."""

    text: str
    trait: Trait
    level: float

    def __new__(cls, text: str, trait: Trait = T.SHIELDED, level: float = 0) -> Self:
        member = int.__new__(cls, len(cls.__members__))
        member._value_, member.text, member.trait, member.level = int(member), text, trait, level
        return member

    IGNORE_RETALIATION = "its attacks draw no retaliation", T.AVOIDS_RETALIATION, 1
    UNLIMITED_RETALIATION = "retaliates against every attack", T.RETALIATES, 1
    WEAKEN_RETALIATION = "retaliations against it have -{amount} Attack", T.AVOIDS_RETALIATION, 0.3
    RETALIATION_WORST_OF_TWO = "retaliations against it keep the lower of two dice", T.AVOIDS_RETALIATION, 0.2
    DEFENSE_VS_RETALIATION = "+{amount} Defense against retaliations", T.AVOIDS_RETALIATION, 0.4
    RETALIATION_PARALYZE = "its retaliation paralyses", T.PARALYSES, -1
    RETALIATION_PARALYZE_ON_EXTRA_ROLL = "its retaliation paralyses on an extra roll of {faces}", T.PARALYSES, -0.3
    BEST_OF_TWO = "attacks with the higher of two dice", T.DICE, 0.4
    BEST_OF_TWO_ALWAYS = "attacks and retaliates with the higher of two dice", T.DICE, 0.5
    SUM_TWO_DICE = "attacks with the sum of two dice", T.DICE, 0.5
    ALWAYS_REROLL = "always rerolls {faces}", T.DICE, 0.5
    MAY_REROLL = "may reroll {faces} when it attacks, as often as it shows", T.DICE, 0.1
    REROLL_ONCE = "rerolls {faces} once when it attacks", T.DICE, 0.3
    REROLL_IF_MOVED = "may reroll once if it moved before attacking", T.DICE, 0.2
    DIE_BONUS = "its attack die counts {amount} higher", T.DICE, 0.9
    ATTACK_BONUS_ON_DIE = "on {faces} its attack has +{amount} Attack", T.DICE, 0.35
    IGNORE_OWN_DIE = "attacks without a die", T.DICE, -0.5
    FORCE_ATTACKER_DIE = "a first roll against it is always {faces}", T.SHIELDED, 1
    NO_ADJACENT_PENALTY = "no penalty against adjacent units", T.AIM, 0.5
    NO_RANGED_PENALTY = "its attacks have no ranged penalty", T.AIM, 1
    PIERCE = "its target has -{amount} Defense", T.PIERCES, 0.3
    IGNORE_PRINTED_DEFENSE = "ignores its target's printed Defense", T.PIERCES, 1
    DEFENSE_ON_DIE = "when the attacker's die is {faces}, +{amount} Defense", T.SHIELDED, 0.3
    DEFENSE_TOKEN_AURA = "adjacent allies roll as if Defending", T.HELPS_ALLIES, -0.3
    CANCEL_LETHAL_ATTACK = "once a fight, may cancel an attack that would bring an ally to 0 HP", T.HELPS_ALLIES, -1
    REBIRTH = "once a fight, stays at 1 HP instead of dying", T.HEALS, 1
    DOUBLE_SHOT = "shoots a non-adjacent target twice", T.ATTACKS_TWICE, 1
    DOUBLE_SHOT_ON_DIE = "on {faces} shoots a non-adjacent target again", T.ATTACKS_TWICE, 0.33
    DOUBLE_STRIKE = "strikes again after any retaliation", T.ATTACKS_TWICE, 0.8
    LINE_ATTACK = "also attacks whoever is behind the target, with Attack {amount}", T.SPLASHES, 0.3
    SECOND_ATTACK_NEAR_TARGET = "must also attack a unit next to the target, with Attack {amount}", T.SPLASHES, -0.3
    LIGHTNING = "after each strike, an extra roll of {faces} deals {amount} damage", T.PIERCES, 0.1
    PARALYZE_ON_DIE = "on {faces} its attack paralyses", T.PARALYSES, 0.3
    CORRODE = "its target keeps -1 Defense for the rest of the fight", T.PIERCES, 0.3
    ATTACK_TOKEN = "may instead give a ground or flying ally +{amount} Attack for two rounds", T.HELPS_ALLIES, 0.3
    IMMUNE_PARALYSIS = "cannot be paralysed", T.RETALIATES, -0.3
    REGENERATE = "heals {amount} when it activates", T.HEALS, 0.25
    HEAL_AFTER_ATTACK = "heals {amount} after it attacks", T.HEALS, -0.25
    HEAL_ALLY_OR_ATTACK_BONUS = (
        "on activating heals an ally by {amount}, or else has +{second} Attack",
        T.HELPS_ALLIES,
        0.5,
    )
    STRIKE_AND_RETURN = "may go back to where it started after attacking", T.MOVES, 1
    ROOT_ADJACENT = "an enemy that activates next to it cannot move", T.MOVES, -1
    PUSH_ON_EXTRA_ROLL = "on an extra roll of {faces} its target is pushed away", T.MOVES, -0.5
    STACKED_ATTACK_BONUS = "+{amount} Attack while Stacked", T.PIERCES, -0.2
    STACKED_DEFENSE_TOKEN = "rolls as if Defending while Stacked", T.SHIELDED, 0.2
    STACKED_PARALYZE = "its attack paralyses while Stacked", T.PARALYSES, 1
    # These act only on heroes and their cards, and have no part in a unit's traits.
    SPELL_DAMAGE_REDUCTION = "Spells deal it {amount} less damage"
    SPELL_DAMAGE_REDUCTION_AURA = "Spells deal it and adjacent allies {amount} less damage"
    IMMUNE_SPELLS = "Spells do nothing to it"
    IMMUNE_MAGIC_ARROW = "Magic Arrow does nothing to it"
    RESIST_CARD_ON_ROLL = "a Spell or Specialty aimed at it fails on an extra roll of {faces}"
    POWER_DRAIN = "enemy Spells have -{amount} Power"
    STACKED_POWER_DRAIN = "enemy Spells have -{amount} Power while it is Stacked"
    STACKED_SPELL_LOCK = "the enemy casts no Spells while it is Stacked"
    DISCARD_ON_ATTACK = "each of its strikes costs the enemy hero {amount} card"
    ACTIVATION_DISCARD_RANDOM = "when it activates, the enemy hero loses {amount} random card"
    STRIP_MORALE = "when it activates, the enemy hero loses positive morale"
    DISCARD_TO_CANCEL_DIE = "its hero may discard a card to void a die rolled against it"
    DRAW_AT_START = "its hero draws {amount} as the fight opens"
    DRAW_ON_DIE = "its hero draws a card when it attacks with {faces}"


A = Ability
_HEALING = (A.REGENERATE, A.HEAL_AFTER_ATTACK, A.HEAL_ALLY_OR_ATTACK_BONUS)
_COSTING_CARDS = (A.DISCARD_ON_ATTACK, A.ACTIVATION_DISCARD_RANDOM, A.DRAW_AT_START)
_USUAL_MOST = 9
_MOST = dict.fromkeys(_COSTING_CARDS, 3) | dict.fromkeys((*_HEALING, A.LINE_ATTACK, A.SECOND_ATTACK_NEAR_TARGET), 20)
_RESOURCES = ("gold", "materials", "valuables")

# Printed abilities that do nothing in a fight, with their parameters.
_ON_THE_MAP = {
    "map_extra_step": "in a scenario, its hero may step to a quiet field as the turn ends",
    "map_income:resource:amount": "in a scenario, earns that much gold, materials or valuables with each income",
    "map_stables_discount:amount": "in a scenario, reinforcing it at Stables costs that much less gold",
}
DORMANT = (
    *(usage.partition(":")[0] for usage in _ON_THE_MAP),
    *("bonus_vs", "demolish", "immune_specialty_damage", "map_peek_deck", "necropolis_reinforce_on_death"),
)


@dataclass(frozen=True)
class Printed:
    """An ability as one card has it."""

    ability: Ability
    faces: tuple[int, ...] = ()
    amount: int = 1
    second: int = 0

    @property
    def text(self) -> str:
        faces = " or ".join(f"{face:+}" if face else "0" for face in self.faces)
        amount = "fully" if self.amount == ALL else self.amount
        return self.ability.text.format(faces=faces, amount=amount, second=self.second)

    @property
    def level(self) -> float:
        return self.ability.level * min(self.amount, 4) * max(len(self.faces), 1)


def _parameters(ability: Ability) -> list[str]:
    return [name for name in ("faces", "amount", "second") if f"{{{name}}}" in ability.text]


def _usage(ability: Ability) -> str:
    return ":".join([ability.name.lower(), *_parameters(ability)])


def _split(entry: str) -> list[str]:
    """Its keyword, and then its parameters."""
    keyword, *given = (part.strip().lower() for part in entry.split(":"))
    return [match_name(keyword, [*(one.name.lower() for one in Ability), *DORMANT], "ability"), *given]


def _faces(text: str, ability: Ability) -> tuple[int, ...]:
    written = [face.strip().removeprefix("+") for face in text.split("|")]
    if not set(written) <= {"-1", "0", "1"}:
        raise BadInput(f"the faces of {ability.name.lower()} are -1, 0 or 1, with | between them, not {text!r}")
    faces = tuple(dict.fromkeys(map(int, written)))
    most = {A.ALWAYS_REROLL: 2, A.MAY_REROLL: 2, A.FORCE_ATTACKER_DIE: 1}.get(ability, 3)
    if len(faces) > most:
        raise BadInput(f"{ability.name.lower()} takes at most {most} of the die's faces")
    return faces


def _printed(ability: Ability, given: list[str]) -> Printed:
    keyword, wanted = ability.name.lower(), _parameters(ability)
    if len(given) != len(wanted):
        raise BadInput(f"write the ability {keyword} as {_usage(ability)}")
    values = dict(zip(wanted, given, strict=True))
    faces = _faces(values["faces"], ability) if "faces" in values else ()
    amount, most = values.get("amount", "1"), _MOST.get(ability, _USUAL_MOST)
    return Printed(
        ability,
        faces,
        ALL if amount == "all" and ability in _HEALING else amount_in(amount, 1, most, keyword),
        amount_in(values["second"], 1, _USUAL_MOST, keyword) if "second" in values else 0,
    )


def parse_abilities(text: str) -> tuple[Printed, ...]:
    """`keyword:parameter;keyword`, with `|` between faces. Those that do nothing in a fight are left out."""
    entries = map(_split, listed(text))
    return tuple(_printed(Ability[keyword.upper()], given) for keyword, *given in entries if keyword not in DORMANT)


def _check_on_the_map(keyword: str, given: list[str]) -> None:
    for usage in (one for one in _ON_THE_MAP if one.partition(":")[0] == keyword):
        if len(given) != usage.count(":"):
            raise BadInput(f"write the ability {keyword} as {usage}")
        if given:
            amount_in(given[-1], 1, _USUAL_MOST, keyword)
        if len(given) > 1:
            given[0] = match_name(given[0], _RESOURCES, "resource")


def spelled_abilities(text: str) -> str:
    """The cell, checked and in its one standard spelling."""
    parse_abilities(text)
    entries: dict[str, str] = {}
    for keyword, *given in map(_split, listed(text)):
        if keyword in entries:
            raise BadInput(f"the ability {keyword} is given twice")
        _check_on_the_map(keyword, given)
        entries[keyword] = ":".join([keyword, *given])
    if {"always_reroll", "may_reroll"} <= entries.keys():
        raise BadInput("always_reroll with may_reroll could roll for ever: keep one of them")
    return ";".join(entries.values())


def _explained(ability: Ability) -> str:
    text = ability.text.format(faces="FACES", amount="AMOUNT", second="SECOND")
    limit = f" (AMOUNT is 1 to {_MOST.get(ability, _USUAL_MOST)}{', or `all`' * (ability in _HEALING)})"
    return text + limit * ("amount" in _parameters(ability))


GLOSSARY = {
    **{_usage(ability): _explained(ability) for ability in Ability},
    **_ON_THE_MAP,
    **dict.fromkeys(DORMANT[len(_ON_THE_MAP) :], "printed on a card, and has no effect here"),
}
