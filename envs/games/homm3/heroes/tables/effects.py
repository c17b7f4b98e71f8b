"""The keywords of hero_cards.csv: what each does, when it can be played, and whom it is aimed at."""

from enum import IntEnum, auto
from typing import Self

from meeplegym.envs.kit import spoken


class Moment(IntEnum):
    """When a card can be played."""

    NONE = 0
    OPENING = auto()  # before a fight's first activation
    ACTIVATION = auto()
    STRIKING = auto()  # before the roll, for the side that strikes
    STRUCK = auto()
    ROLLED = auto()
    ROLLED_AGAINST = auto()
    LETHAL = auto()
    EMPOWER = auto()  # together with a Spell
    COUNTER = auto()
    MAP = auto()
    AFTER_WIN = auto()
    EQUAL_GUARD = auto()  # on meeting guards of the hero's own level


class Aim(IntEnum):
    NONE = 0
    ALLY = auto()
    ENEMY = auto()


TIERS = ("bronze", "silver", "gold")
ANY_TIME = (Moment.MAP, Moment.ACTIVATION, Moment.STRIKING, Moment.STRUCK)

M = Moment
_ACTIVE, _MAP, _STRIKING, _STRUCK = (M.ACTIVATION,), (M.MAP,), (M.STRIKING,), (M.STRUCK,)


class Effect(IntEnum):
    """`{n}` in the text is the amount, and `{word}` the tier or the creature that it stands for."""

    text: str | tuple[str, str]  # two texts are for the amounts 1 and 2
    moments: tuple[Moment, ...]  # empty for a keyword that goes along with the others
    aim: Aim

    def __new__(cls, text: str | tuple[str, str], moments: tuple[Moment, ...] = (), aim: Aim = Aim.NONE) -> Self:
        member = int.__new__(cls, len(cls.__members__))
        member._value_, member.text, member.moments, member.aim = int(member), text, moments, aim
        return member

    PAY = "first discard {n}"
    KEEP_SELF = "keep this card"
    REMOVE_SELF = "Remove this card"
    DRAW = "draw {n}"
    DISCARD = "then discard {n}"
    DRAW_IF_SPELL = "draw 1 if that was a Spell"
    MORALE = "gain morale"
    MORALE_ON_ZERO = "gain morale if a die shows 0"
    LUCK = (("reroll one treasure and one resource die this turn", "reroll each die once this turn"), ())
    ENEMY_DISCARD = "the enemy hero loses {n} random card"
    STRIP_ENEMY_MORALE = "the enemy hero loses positive morale"
    POWER = "+{n} Power", (M.EMPOWER,)
    RECALL_SPELL = ("take the Spell back", "take back the Spell and the cards played with it"), (M.EMPOWER,)
    SPELL_LIMIT = "{n} more Spell this round"
    EARLY_SPELL = ("cast a Spell as the fight opens", "cast an extra Spell as the fight opens"), (M.OPENING,)
    COUNTER_SPELL = "void an enemy Spell of Power up to {n}", (M.COUNTER,)
    ATTACK = "{n:+} Attack for one strike", _STRIKING
    DEFENSE = "{n:+} Defense for one strike", _STRUCK
    ANY_STAT = "+{n} Attack or Defense for one strike, or Initiative", (M.STRIKING, M.STRUCK, *_ACTIVE), Aim.ALLY
    NON_RANGED = "not for ranged units"
    NO_DIE = "roll no die", _STRIKING
    DIE_TIMES = "the die counts {n} times", _STRIKING
    CANCEL_DIE = "void a die rolled against you", (M.ROLLED_AGAINST,)
    CANCEL_LETHAL = "cancel a strike that brings a unit up to {word} to 0 HP", (M.LETHAL,)
    READY_RETALIATION = "a unit up to {word} may retaliate again", _STRUCK
    CARDS_FOR_ATTACK = "discard cards for +1 Attack each", _STRIKING
    CARDS_FOR_DEFENSE = "discard cards for +1 Defense each", _STRUCK
    CARDS_AS_ATTACK = "in this fight, discard cards for +1 Attack each", _ACTIVE
    ARCHERY = ("+1 Attack for shots this round", "+1 Attack and Initiative for shooters for two rounds"), _ACTIVE
    NO_ESCAPE = "the enemy hero cannot surrender", (M.OPENING,)
    DOUBLE = "twice that for {word}"
    DAMAGE = "{n} damage", _ACTIVE, Aim.ENEMY
    CHAIN = "{n} and 1 to the two units nearest it"
    BLAST = "the same to a unit next to it"
    MIGHT = "+{n} Attack for the fight", _ACTIVE, Aim.ALLY
    HEALTH = "+{n} HP for the fight", _ACTIVE, Aim.ALLY
    INITIATIVE = "{n:+} Initiative for the fight", _ACTIVE, Aim.ALLY
    FIRE_SHIELD = "adjacent attackers take {n} damage this round", _ACTIVE, Aim.ALLY
    HEAL = "heal {n}", (M.STRUCK, *_ACTIVE), Aim.ALLY
    CLEANSE = "end paralysis, corrosion and hostile Spells"
    PARALYSE = "paralyse a unit up to {word}", _ACTIVE, Aim.ENEMY
    SILENCE = "a unit up to {word} loses its abilities", _ACTIVE, Aim.ENEMY
    SPELL_IMMUNE = "no Spell affects a unit up to {word}", _ACTIVE, Aim.ALLY
    TELEPORT = "move a unit up to {word} anywhere", _ACTIVE, Aim.ALLY
    SWAP_UNITS = "two of your units change places", _ACTIVE, Aim.ALLY
    SWAP_AT_START = "two of your units change places as the fight opens", (M.OPENING,), Aim.ALLY
    GOLD = "{n} gold", _MAP
    MATERIALS = "{n} materials", _MAP
    VALUABLES = "{n} valuables", _MAP
    MOVE = "+{n} movement", _MAP
    FLY = "cross any field this turn", _MAP
    END_TURN_STEP = "step to a quiet field as the turn ends", _MAP
    TOWN_PORTAL = "go to your town or settlement", _MAP
    REVEAL_TILE = "reveal a tile next to yours", _MAP
    UNIT_DISCOUNT = "your next unit this turn costs {n} gold less", _MAP
    WISDOM = "this turn's Spell purchase costs 2 gold less and Searches {n}", _MAP
    RECOVER_SPELL = "take back a discarded Spell, and reshuffle", _MAP
    RECRUIT_NEUTRAL = "draw a neutral unit for each dwelling, and buy one if you wish", _MAP
    NECROMANCY = "after a won fight, Necropolis reinforces a unit up to {word} for half the gold", (M.AFTER_WIN,)
    SKIP_EQUAL_GUARD = "pass guards of your own level without a fight", (M.EQUAL_GUARD,)


# A negative amount of these is meant for the enemy, and so has other moments and another aim.
AGAINST_ENEMY = {
    Effect.ATTACK: (_STRUCK, Aim.NONE),
    Effect.DEFENSE: (_STRIKING, Aim.NONE),
    Effect.INITIATIVE: (_ACTIVE, Aim.ENEMY),
}


E = Effect
_MOST = {
    **dict.fromkeys((E.MOVE, E.SPELL_LIMIT, E.DIE_TIMES), 3),
    **dict.fromkeys((E.PAY, E.DRAW, E.DISCARD, E.ENEMY_DISCARD, E.WISDOM), 5),
    **dict.fromkeys((E.GOLD, E.UNIT_DISCOUNT), 30),
    E.COUNTER_SPELL: 99,
}


def names_a_tier(effect: Effect) -> bool:
    return "up to {word}" in effect.text


def amount_range(effect: Effect) -> tuple[int, int]:
    most = _MOST.get(effect, len(effect.text) if isinstance(effect.text, tuple) else 9 if "{n" in effect.text else 1)
    return -most if effect in AGAINST_ENEMY else most if effect == E.DIE_TIMES else 1, most


def timing(effect: Effect, amount: int) -> tuple[tuple[Moment, ...], Aim]:
    return AGAINST_ENEMY[effect] if amount < 0 else (effect.moments, effect.aim)


def effect_text(effect: Effect, amount: int, favourite: str = "") -> str:
    if isinstance(effect.text, tuple):
        return effect.text[amount - 1]
    return effect.text.format(n=amount, word=TIERS[amount - 1] if names_a_tier(effect) else spoken(favourite))


def _explained(effect: Effect) -> tuple[str, str]:
    keyword, (least, most) = effect.name.lower(), amount_range(effect)
    if isinstance(effect.text, tuple):
        return f"{keyword}:N", f"1: {effect.text[0]}; 2: {effect.text[1]}"
    if effect == E.DOUBLE:
        return f"{keyword}:CREATURE", "twice that for each unit whose `creature` ends so, such as dragons"
    text = effect.text.replace("{n:+}", "+{n}").format(n=most if least == most else "N", word="TIER")
    if names_a_tier(effect):
        return f"{keyword}:TIER", f"{text} ({', '.join(TIERS)})"
    if least == most:
        return keyword + f":{most}" * (most > 1), text
    return f"{keyword}:N", f"{text} (N is {least} to {most}{'; below 0 it is for an enemy' * (least < 0)})"


GLOSSARY = dict(map(_explained, Effect))
