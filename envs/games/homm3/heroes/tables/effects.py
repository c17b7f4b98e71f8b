"""The keywords of hero_cards.csv: what each does, when it can be played, and whom it is aimed at."""

from dataclasses import dataclass
from enum import IntEnum, auto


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


class Effect(IntEnum):
    PAY = 0
    KEEP_SELF = auto()
    REMOVE_SELF = auto()
    DRAW = auto()
    DISCARD = auto()
    DRAW_IF_SPELL = auto()
    MORALE = auto()
    MORALE_ON_ZERO = auto()
    LUCK = auto()
    ENEMY_DISCARD = auto()
    STRIP_ENEMY_MORALE = auto()
    POWER = auto()
    RECALL_SPELL = auto()
    SPELL_LIMIT = auto()
    EARLY_SPELL = auto()
    COUNTER_SPELL = auto()
    ATTACK = auto()
    DEFENSE = auto()
    ANY_STAT = auto()
    NON_RANGED = auto()
    NO_DIE = auto()
    DIE_TIMES = auto()
    CANCEL_DIE = auto()
    CANCEL_LETHAL = auto()
    READY_RETALIATION = auto()
    CARDS_FOR_ATTACK = auto()
    CARDS_FOR_DEFENSE = auto()
    CARDS_AS_ATTACK = auto()
    ARCHERY = auto()
    NO_ESCAPE = auto()
    DOUBLE = auto()
    DAMAGE = auto()
    CHAIN = auto()
    BLAST = auto()
    MIGHT = auto()
    HEALTH = auto()
    INITIATIVE = auto()
    FIRE_SHIELD = auto()
    HEAL = auto()
    CLEANSE = auto()
    PARALYSE = auto()
    SILENCE = auto()
    SPELL_IMMUNE = auto()
    TELEPORT = auto()
    SWAP_UNITS = auto()
    SWAP_AT_START = auto()
    GOLD = auto()
    MATERIALS = auto()
    VALUABLES = auto()
    MOVE = auto()
    FLY = auto()
    END_TURN_STEP = auto()
    TOWN_PORTAL = auto()
    REVEAL_TILE = auto()
    UNIT_DISCOUNT = auto()
    WISDOM = auto()
    RECOVER_SPELL = auto()
    RECRUIT_NEUTRAL = auto()
    NECROMANCY = auto()
    SKIP_EQUAL_GUARD = auto()


@dataclass(frozen=True)
class Meaning:
    """`{n}` in the text is the amount, and `{word}` the tier or the creature that it stands for."""

    text: str | tuple[str, str]  # two texts are for the amounts 1 and 2
    moments: tuple[Moment, ...] = ()  # empty for a keyword that goes along with the others
    aim: Aim = Aim.NONE


TIERS = ("bronze", "silver", "gold")
FAVOURITES = ("crusaders", "dragons", "dread_knights")
ANY_TIME = (Moment.MAP, Moment.ACTIVATION, Moment.STRIKING, Moment.STRUCK)

E, M = Effect, Moment
_ACTIVE, _MAP, _STRIKING, _STRUCK = (M.ACTIVATION,), (M.MAP,), (M.STRIKING,), (M.STRUCK,)
MEANINGS = {
    E.PAY: Meaning("first discard {n}"),
    E.KEEP_SELF: Meaning("keep this card"),
    E.REMOVE_SELF: Meaning("Remove this card"),
    E.DRAW: Meaning("draw {n}"),
    E.DISCARD: Meaning("then discard {n}"),
    E.DRAW_IF_SPELL: Meaning("draw 1 if that was a Spell"),
    E.MORALE: Meaning("gain morale"),
    E.MORALE_ON_ZERO: Meaning("gain morale if a die shows 0"),
    E.LUCK: Meaning(("reroll one treasure and one resource die this turn", "reroll each die once this turn")),
    E.ENEMY_DISCARD: Meaning("the enemy hero loses {n} random card"),
    E.STRIP_ENEMY_MORALE: Meaning("the enemy hero loses positive morale"),
    E.POWER: Meaning("+{n} Power", (M.EMPOWER,)),
    E.RECALL_SPELL: Meaning(("take the Spell back", "take back the Spell and the cards played with it"), (M.EMPOWER,)),
    E.SPELL_LIMIT: Meaning("{n} more Spell this round"),
    E.EARLY_SPELL: Meaning(("cast a Spell as the fight opens", "cast an extra Spell as the fight opens"), (M.OPENING,)),
    E.COUNTER_SPELL: Meaning("void an enemy Spell of Power up to {n}", (M.COUNTER,)),
    E.ATTACK: Meaning("{n:+} Attack for one strike", _STRIKING),
    E.DEFENSE: Meaning("{n:+} Defense for one strike", _STRUCK),
    E.ANY_STAT: Meaning(
        "+{n} Attack or Defense for one strike, or Initiative", (M.STRIKING, M.STRUCK, *_ACTIVE), Aim.ALLY
    ),
    E.NON_RANGED: Meaning("not for ranged units"),
    E.NO_DIE: Meaning("roll no die", _STRIKING),
    E.DIE_TIMES: Meaning("the die counts {n} times", _STRIKING),
    E.CANCEL_DIE: Meaning("void a die rolled against you", (M.ROLLED_AGAINST,)),
    E.CANCEL_LETHAL: Meaning("cancel a strike that brings a unit up to {word} to 0 HP", (M.LETHAL,)),
    E.READY_RETALIATION: Meaning("a unit up to {word} may retaliate again", _STRUCK),
    E.CARDS_FOR_ATTACK: Meaning("discard cards for +1 Attack each", _STRIKING),
    E.CARDS_FOR_DEFENSE: Meaning("discard cards for +1 Defense each", _STRUCK),
    E.CARDS_AS_ATTACK: Meaning("in this fight, discard cards for +1 Attack each", _ACTIVE),
    E.ARCHERY: Meaning(
        ("+1 Attack for shots this round", "+1 Attack and Initiative for shooters for two rounds"), _ACTIVE
    ),
    E.NO_ESCAPE: Meaning("the enemy hero cannot surrender", (M.OPENING,)),
    E.DOUBLE: Meaning("twice that for {word}"),
    E.DAMAGE: Meaning("{n} damage", _ACTIVE, Aim.ENEMY),
    E.CHAIN: Meaning("{n} and 1 to the two units nearest it"),
    E.BLAST: Meaning("the same to a unit next to it"),
    E.MIGHT: Meaning("+{n} Attack for the fight", _ACTIVE, Aim.ALLY),
    E.HEALTH: Meaning("+{n} HP for the fight", _ACTIVE, Aim.ALLY),
    E.INITIATIVE: Meaning("{n:+} Initiative for the fight", _ACTIVE, Aim.ALLY),
    E.FIRE_SHIELD: Meaning("adjacent attackers take {n} damage this round", _ACTIVE, Aim.ALLY),
    E.HEAL: Meaning("heal {n}", (M.STRUCK, *_ACTIVE), Aim.ALLY),
    E.CLEANSE: Meaning("end paralysis, corrosion and hostile Spells"),
    E.PARALYSE: Meaning("paralyse a unit up to {word}", _ACTIVE, Aim.ENEMY),
    E.SILENCE: Meaning("a unit up to {word} loses its abilities", _ACTIVE, Aim.ENEMY),
    E.SPELL_IMMUNE: Meaning("no Spell affects a unit up to {word}", _ACTIVE, Aim.ALLY),
    E.TELEPORT: Meaning("move a unit up to {word} anywhere", _ACTIVE, Aim.ALLY),
    E.SWAP_UNITS: Meaning("two of your units change places", _ACTIVE, Aim.ALLY),
    E.SWAP_AT_START: Meaning("two of your units change places as the fight opens", (M.OPENING,), Aim.ALLY),
    E.GOLD: Meaning("{n} gold", _MAP),
    E.MATERIALS: Meaning("{n} materials", _MAP),
    E.VALUABLES: Meaning("{n} valuables", _MAP),
    E.MOVE: Meaning("+{n} movement", _MAP),
    E.FLY: Meaning("cross any field this turn", _MAP),
    E.END_TURN_STEP: Meaning("step to a quiet field as the turn ends", _MAP),
    E.TOWN_PORTAL: Meaning("go to your town or settlement", _MAP),
    E.REVEAL_TILE: Meaning("reveal a tile next to yours", _MAP),
    E.UNIT_DISCOUNT: Meaning("your next unit this turn costs {n} gold less", _MAP),
    E.WISDOM: Meaning("this turn's Spell purchase costs 2 gold less and Searches {n}", _MAP),
    E.RECOVER_SPELL: Meaning("take back a discarded Spell, and reshuffle", _MAP),
    E.RECRUIT_NEUTRAL: Meaning("draw a neutral unit for each dwelling, and buy one if you wish", _MAP),
    E.NECROMANCY: Meaning(
        "after a won fight, Necropolis reinforces a unit up to {word} for half the gold", (M.AFTER_WIN,)
    ),
    E.SKIP_EQUAL_GUARD: Meaning("pass guards of your own level without a fight", (M.EQUAL_GUARD,)),
}
# A negative amount of these is meant for the enemy.
AGAINST_ENEMY = {
    E.ATTACK: Meaning("", _STRUCK),
    E.DEFENSE: Meaning("", _STRIKING),
    E.INITIATIVE: Meaning("", _ACTIVE, Aim.ENEMY),
}


def effect_text(effect: Effect, amount: int) -> str:
    text, words = MEANINGS[effect].text, FAVOURITES if effect == E.DOUBLE else TIERS
    word = words[amount - 1].replace("_", " ") if 0 < amount <= len(words) else ""
    return text.format(n=amount, word=word) if isinstance(text, str) else text[amount - 1]
