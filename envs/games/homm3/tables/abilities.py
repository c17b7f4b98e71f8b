"""Unit abilities: their keywords in units.csv, and what each does."""

from dataclasses import dataclass
from enum import IntEnum, auto

from meeplegym.envs.io.errors import BadInput, match_name

ALL = 99  # stands for "all" as an amount


class Ability(IntEnum):
    """The abilities that act in a fight."""

    IGNORE_RETALIATION = 0
    UNLIMITED_RETALIATION = auto()
    WEAKEN_RETALIATION = auto()
    RETALIATION_WORST_OF_TWO = auto()
    DEFENSE_VS_RETALIATION = auto()
    RETALIATION_PARALYZE = auto()
    RETALIATION_PARALYZE_ON_EXTRA_ROLL = auto()
    BEST_OF_TWO = auto()
    BEST_OF_TWO_ALWAYS = auto()
    SUM_TWO_DICE = auto()
    ALWAYS_REROLL = auto()
    MAY_REROLL = auto()
    REROLL_ONCE = auto()
    REROLL_IF_MOVED = auto()
    DIE_BONUS = auto()
    ATTACK_BONUS_ON_DIE = auto()
    IGNORE_OWN_DIE = auto()
    FORCE_ATTACKER_DIE = auto()
    NO_ADJACENT_PENALTY = auto()
    NO_RANGED_PENALTY = auto()
    PIERCE = auto()
    IGNORE_PRINTED_DEFENSE = auto()
    DEFENSE_ON_DIE = auto()
    DEFENSE_TOKEN_AURA = auto()
    CANCEL_LETHAL_ATTACK = auto()
    REBIRTH = auto()
    DOUBLE_SHOT = auto()
    DOUBLE_SHOT_ON_DIE = auto()
    DOUBLE_STRIKE = auto()
    LINE_ATTACK = auto()
    SECOND_ATTACK_NEAR_TARGET = auto()
    LIGHTNING = auto()
    PARALYZE_ON_DIE = auto()
    CORRODE = auto()
    ATTACK_TOKEN = auto()
    IMMUNE_PARALYSIS = auto()
    REGENERATE = auto()
    HEAL_AFTER_ATTACK = auto()
    HEAL_ALLY_OR_ATTACK_BONUS = auto()
    STRIKE_AND_RETURN = auto()
    ROOT_ADJACENT = auto()
    PUSH_ON_EXTRA_ROLL = auto()
    STACKED_ATTACK_BONUS = auto()
    STACKED_DEFENSE_TOKEN = auto()
    STACKED_PARALYZE = auto()
    SPELL_DAMAGE_REDUCTION = auto()
    SPELL_DAMAGE_REDUCTION_AURA = auto()
    IMMUNE_SPELLS = auto()
    IMMUNE_MAGIC_ARROW = auto()
    RESIST_CARD_ON_ROLL = auto()
    POWER_DRAIN = auto()
    STACKED_POWER_DRAIN = auto()
    STACKED_SPELL_LOCK = auto()
    DISCARD_ON_ATTACK = auto()
    ACTIVATION_DISCARD_RANDOM = auto()
    STRIP_MORALE = auto()
    DISCARD_TO_CANCEL_DIE = auto()
    DRAW_AT_START = auto()
    DRAW_ON_DIE = auto()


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


@dataclass(frozen=True)
class Meaning:
    """`{faces}`, `{amount}` and `{second}` in the text are the keyword's parameters, in that order."""

    text: str
    trait: Trait
    level: float


A, T = Ability, Trait
MEANINGS = {
    A.IGNORE_RETALIATION: Meaning("its attacks draw no retaliation", T.AVOIDS_RETALIATION, 1),
    A.UNLIMITED_RETALIATION: Meaning("retaliates against every attack", T.RETALIATES, 1),
    A.WEAKEN_RETALIATION: Meaning("retaliations against it have -{amount} Attack", T.AVOIDS_RETALIATION, 0.3),
    A.RETALIATION_WORST_OF_TWO: Meaning(
        "retaliations against it keep the lower of two dice", T.AVOIDS_RETALIATION, 0.2
    ),
    A.DEFENSE_VS_RETALIATION: Meaning("+{amount} Defense against retaliations", T.AVOIDS_RETALIATION, 0.4),
    A.RETALIATION_PARALYZE: Meaning("its retaliation paralyses", T.PARALYSES, -1),
    A.RETALIATION_PARALYZE_ON_EXTRA_ROLL: Meaning(
        "its retaliation paralyses on an extra roll of {faces}", T.PARALYSES, -0.3
    ),
    A.BEST_OF_TWO: Meaning("attacks with the higher of two dice", T.DICE, 0.4),
    A.BEST_OF_TWO_ALWAYS: Meaning("attacks and retaliates with the higher of two dice", T.DICE, 0.5),
    A.SUM_TWO_DICE: Meaning("attacks with the sum of two dice", T.DICE, 0.5),
    A.ALWAYS_REROLL: Meaning("always rerolls {faces}", T.DICE, 0.5),
    A.MAY_REROLL: Meaning("may reroll {faces} when it attacks, as often as it shows", T.DICE, 0.1),
    A.REROLL_ONCE: Meaning("rerolls {faces} once when it attacks", T.DICE, 0.3),
    A.REROLL_IF_MOVED: Meaning("may reroll once if it moved before attacking", T.DICE, 0.2),
    A.DIE_BONUS: Meaning("its attack die counts {amount} higher", T.DICE, 0.9),
    A.ATTACK_BONUS_ON_DIE: Meaning("on {faces} its attack has +{amount} Attack", T.DICE, 0.35),
    A.IGNORE_OWN_DIE: Meaning("attacks without a die", T.DICE, -0.5),
    A.FORCE_ATTACKER_DIE: Meaning("a first roll against it is always {faces}", T.SHIELDED, 1),
    A.NO_ADJACENT_PENALTY: Meaning("no penalty against adjacent units", T.AIM, 0.5),
    A.NO_RANGED_PENALTY: Meaning("its attacks have no ranged penalty", T.AIM, 1),
    A.PIERCE: Meaning("its target has -{amount} Defense", T.PIERCES, 0.3),
    A.IGNORE_PRINTED_DEFENSE: Meaning("ignores its target's printed Defense", T.PIERCES, 1),
    A.DEFENSE_ON_DIE: Meaning("when the attacker's die is {faces}, +{amount} Defense", T.SHIELDED, 0.3),
    A.DEFENSE_TOKEN_AURA: Meaning("adjacent allies roll as if Defending", T.HELPS_ALLIES, -0.3),
    A.CANCEL_LETHAL_ATTACK: Meaning(
        "once a fight, may cancel an attack that would bring an ally to 0 HP", T.HELPS_ALLIES, -1
    ),
    A.REBIRTH: Meaning("once a fight, stays at 1 HP instead of dying", T.HEALS, 1),
    A.DOUBLE_SHOT: Meaning("shoots a non-adjacent target twice", T.ATTACKS_TWICE, 1),
    A.DOUBLE_SHOT_ON_DIE: Meaning("on {faces} shoots a non-adjacent target again", T.ATTACKS_TWICE, 0.33),
    A.DOUBLE_STRIKE: Meaning("strikes again after any retaliation", T.ATTACKS_TWICE, 0.8),
    A.LINE_ATTACK: Meaning("also attacks whoever is behind the target, with Attack {amount}", T.SPLASHES, 0.3),
    A.SECOND_ATTACK_NEAR_TARGET: Meaning(
        "must also attack a unit next to the target, with Attack {amount}", T.SPLASHES, -0.3
    ),
    A.LIGHTNING: Meaning("after each strike, an extra roll of {faces} deals {amount} damage", T.PIERCES, 0.1),
    A.PARALYZE_ON_DIE: Meaning("on {faces} its attack paralyses", T.PARALYSES, 0.3),
    A.CORRODE: Meaning("its target keeps -1 Defense for the rest of the fight", T.PIERCES, 0.3),
    A.ATTACK_TOKEN: Meaning(
        "may instead give a ground or flying ally +{amount} Attack for two rounds", T.HELPS_ALLIES, 0.3
    ),
    A.IMMUNE_PARALYSIS: Meaning("cannot be paralysed", T.RETALIATES, -0.3),
    A.REGENERATE: Meaning("heals {amount} when it activates", T.HEALS, 0.25),
    A.HEAL_AFTER_ATTACK: Meaning("heals {amount} after it attacks", T.HEALS, -0.25),
    A.HEAL_ALLY_OR_ATTACK_BONUS: Meaning(
        "on activating heals an ally by {amount}, or else has +{second} Attack", T.HELPS_ALLIES, 0.5
    ),
    A.STRIKE_AND_RETURN: Meaning("may go back to where it started after attacking", T.MOVES, 1),
    A.ROOT_ADJACENT: Meaning("an enemy that activates next to it cannot move", T.MOVES, -1),
    A.PUSH_ON_EXTRA_ROLL: Meaning("on an extra roll of {faces} its target is pushed away", T.MOVES, -0.5),
    A.STACKED_ATTACK_BONUS: Meaning("+{amount} Attack while Stacked", T.PIERCES, -0.2),
    A.STACKED_DEFENSE_TOKEN: Meaning("rolls as if Defending while Stacked", T.SHIELDED, 0.2),
    A.STACKED_PARALYZE: Meaning("its attack paralyses while Stacked", T.PARALYSES, 1),
}
# These act only on heroes and their cards, and have no part in a unit's traits.
_AGAINST_HEROES = {
    A.SPELL_DAMAGE_REDUCTION: "Spells deal it {amount} less damage",
    A.SPELL_DAMAGE_REDUCTION_AURA: "Spells deal it and adjacent allies {amount} less damage",
    A.IMMUNE_SPELLS: "Spells do nothing to it",
    A.IMMUNE_MAGIC_ARROW: "Magic Arrow does nothing to it",
    A.RESIST_CARD_ON_ROLL: "a Spell or Specialty aimed at it fails on an extra roll of {faces}",
    A.POWER_DRAIN: "enemy Spells have -{amount} Power",
    A.STACKED_POWER_DRAIN: "enemy Spells have -{amount} Power while it is Stacked",
    A.STACKED_SPELL_LOCK: "the enemy casts no Spells while it is Stacked",
    A.DISCARD_ON_ATTACK: "each of its strikes costs the enemy hero {amount} card",
    A.ACTIVATION_DISCARD_RANDOM: "when it activates, the enemy hero loses {amount} random card",
    A.STRIP_MORALE: "when it activates, the enemy hero loses positive morale",
    A.DISCARD_TO_CANCEL_DIE: "its hero may discard a card to void a die rolled against it",
    A.DRAW_AT_START: "its hero draws {amount} as the fight opens",
    A.DRAW_ON_DIE: "its hero draws a card when it attacks with {faces}",
}
MEANINGS |= {ability: Meaning(text, T.SHIELDED, 0) for ability, text in _AGAINST_HEROES.items()}

# Printed abilities that need the map, a siege, or a card or unit from another box, so do nothing in a fight.
DORMANT = (
    *("bonus_vs", "demolish", "immune_specialty_damage", "map_extra_step", "map_income", "map_peek_deck"),
    *("map_stables_discount", "necropolis_reinforce_on_death"),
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
        return MEANINGS[self.ability].text.format(faces=faces, amount=amount, second=self.second)

    @property
    def level(self) -> float:
        return MEANINGS[self.ability].level * min(self.amount, 4) * max(len(self.faces), 1)


def parse_abilities(text: str) -> tuple[Printed, ...]:
    """`keyword:parameter;keyword`, with `|` between faces. Dormant abilities are checked by name and left out."""
    by_name = {ability.name.lower(): ability for ability in Ability}
    found = []
    for entry in filter(None, text.split(";")):
        keyword, *given = entry.split(":")
        keyword = match_name(keyword, [*by_name, *DORMANT], "ability")
        if keyword in DORMANT:
            continue
        wanted = [name for name in ("faces", "amount", "second") if f"{{{name}}}" in MEANINGS[by_name[keyword]].text]
        if len(given) != len(wanted):
            raise BadInput(f"the ability {keyword} takes {len(wanted)} parameters")
        values = dict(zip(wanted, given, strict=True))
        faces = tuple(int(face) for face in values.pop("faces").split("|")) if "faces" in values else ()
        amounts = {name: ALL if value == "all" else int(value) for name, value in values.items()}
        if not set(faces) <= {-1, 0, 1} or not all(1 <= amount <= ALL for amount in amounts.values()):
            raise BadInput(f"in {entry!r}, faces are -1, 0 or 1, and amounts from 1 to {ALL}")
        found.append(Printed(by_name[keyword], faces, **amounts))
    return tuple(found)
