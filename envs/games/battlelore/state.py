"""All that can change in a battle."""

from enum import IntEnum
from typing import Annotated

from meeplegym.envs.kit import Array, Int8, Int16, Named, Range, Record

ROWS, COLUMNS = 9, 13
HEXES = ROWS * COLUMNS  # a hex is `row * COLUMNS + column`, with row 0 the south's baseline
HEXES_PER_WORD = 60  # of a `HexSet`
SOUTH, NORTH, SIDES = 0, 1, 2
ARMY_SIZE = 16
SLOTS = SIDES * ARMY_SIZE
COMMANDS, TACTICS = 24, 44  # places among the actions: one for each built-in card
MOST_CARDS = 96  # different ones in a deck
LEADERLESS_COMMAND = 3
SCOUTED = 2
HAND_SIZE = 10
MOST_LEVEL = 3
MOST_LORE = 30_000  # the field's room; no battle earns as much
MOST_FIGURES = 8
MOST_DICE = 10
MOST_AMOUNT = 6  # of a tactical card's effect
MOST_COPIES = 9  # of a card
SETTING_UP = 2  # turns for a heavy gun: that of its move, and one more
CARDS_REMOVED = 5  # by one side, of one general
VACANT = 0

SIDE_NAMES = ("south", "north")
HEX_NAMES = tuple(f"{'abcdefghijklm'[spot % COLUMNS]}{spot // COLUMNS + 1}" for spot in range(HEXES))
UNIT_NAMES = tuple(f"{side[0].upper()}{number + 1}" for side in SIDE_NAMES for number in range(ARMY_SIZE))

Slot = Annotated[Int8, Named("unit")]
Spot = Annotated[Int8, Named("hex")]
Seat = Annotated[Int8, Named("side")]
HexSet = Annotated[Array[int], 2, Range(0, 2**HEXES_PER_WORD - 1)]
Units = Annotated[Int8, Range(0, ARMY_SIZE)]
Faces = Annotated[Int8, Range(0, MOST_DICE)]
Copies = Annotated[Array[Int8], MOST_CARDS, Range(0, MOST_COPIES)]


class Phase(IntEnum):
    """Grouped by who acts: set-up, chance, nobody, the active side, a unit's owner, and the waiting side."""

    MUSTER = 0
    COUNCIL = 1
    DEAL = 2
    ROLL = 3
    DRAW = 4
    OVER = 5
    REMOVE = 6
    COMMAND = 7
    ORDER = 8
    PICK_MOVER = 9
    MOVE = 10
    PICK_FIGHTER = 11
    ATTACK = 12
    GAIN_GROUND = 13
    PURSUE = 14
    PICK_FRIEND = 15
    PICK_ENEMY = 16
    BUY = 17
    DISCARD = 18
    KEEP = 19
    RETREAT = 20
    DECLARE = 21
    ANSWER_COMMAND = 22
    ANSWER_TACTIC = 23
    ANSWER_ATTACK = 24
    ANSWER_ROLL = 25


class Branch(IntEnum):
    INFANTRY = 0
    CAVALRY = 1
    ARTILLERY = 2


class Leader(IntEnum):
    """A general has the number of his branch."""

    INFANTRY = 0
    CAVALRY = 1
    ARTILLERY = 2
    COMMANDER = 3


class Effect(IntEnum):
    """What a tactical card does. `tables/cards.py` puts each into words. Those after ORDERS act once."""

    MOVE = 0
    MOBILE = 1
    SUREFOOTED = 2
    DICE = 3
    RANGE = 4
    INDIRECT = 5
    IGNORE_COVER = 6
    LORE_HITS = 7
    FLAG_HITS = 8
    EXTRA_ATTACK = 9
    UNANSWERED = 10
    BOLD = 11
    GUARD = 12
    ARMOUR = 13
    ORDER_CAP = 14
    DELAY = 15
    ORDERS = 16
    RALLY = 17
    BARRAGE = 18
    GAIN_LORE = 19
    TAKE_LORE = 20
    FIRST_STRIKE = 21
    EVADE = 22
    REROLL = 23
    CANCEL = 24


Effects = Annotated[Array[Int8], Effect, Range(0, MOST_AMOUNT)]
Council = Annotated[Array[Int8], Leader, Range(0, MOST_LEVEL)]


class Duty(IntEnum):
    IDLE = 0
    TO_MOVE = 1
    TO_FIGHT = 2
    DONE = 3


class Declared(IntEnum):
    """The section for which a unit on a shared hex counts in this turn's superiority."""

    NOT_YET = 0
    WING = 1
    CENTRE = 2


class Unit(Record):
    kind: Annotated[Int8, Named("kind")]
    hex: Spot
    figures: Annotated[Int8, Range(0, MOST_FIGURES)]
    setting_up: Annotated[Int8, Range(0, SETTING_UP)]  # its side's turns that must end before a heavy gun fires again
    # The rest lasts for one turn.
    duty: Duty
    detached: bool  # ordered by a tactical card, so the command card neither counts nor helps it
    inspired: bool  # under its side's tactical card
    moved: bool
    barred: bool  # from fighting
    attacks: Annotated[Int8, Range(0, 3)]
    declared: Declared


class Hand(Record):
    size: Annotated[Int8, Range(0, HAND_SIZE)]
    cards: Annotated[Array[Int8], HAND_SIZE, Range(0, MOST_CARDS - 1)]  # sorted, so that equal hands have equal bytes


class Pile(Record):
    """Copies of each card."""

    deck: Copies
    discards: Copies


class Side(Record):
    council: Council
    lore: Annotated[Int16, Range(0, MOST_LORE)]
    banners: Units  # for units destroyed; objectives are counted from the board
    played: bool  # a tactical card, in this turn
    in_force: Effects
    to_remove: Annotated[Array[Int8], Branch, Range(0, CARDS_REMOVED)]
    slots: Units  # destroyed units keep theirs
    alive: Annotated[int, Range(0, 2**SLOTS - 1)]  # slots, as bits
    hexes: HexSet  # on which those units stand
    commands: Hand
    tactics: Hand


class Orders(Record):
    """What the command card allows: units of three groups, units of any kind, and one more for each lore face."""

    quotas: Annotated[Array[Units], 3]
    free: Units
    lore_faces: Faces
    fallback: bool  # the card matched no unit, so it orders any one and has no other effect on it


class Turn(Record):
    orders: Orders
    unit: Slot  # that is moving, fighting or being declared
    tactic: Annotated[Int8, Named("tactic")]  # that is being answered or aimed
    pursued: bool


class Blow(IntEnum):
    NONE = 0
    ATTACK = 1
    BATTLE_BACK = 2
    FIRST_STRIKE = 3
    BARRAGE = 4
    EVASION = 5


class Strike(Record):
    blow: Blow
    attacker: Slot
    target: Slot
    hex: Spot  # where the target stood
    melee: bool
    answered: bool  # by a first strike, which takes the place of the battle back
    hits: Faces
    flags: Faces
    lore: Faces
    may_ignore: Faces


class State(Record):
    phase: Phase
    active: Seat
    turns: Annotated[Int16, Range(0, lambda tables: tables.most_turns)]  # finished, by both sides together
    command: Annotated[Int8, Named("command")]  # the latest carried out, which a counter attack repeats
    turn: Turn
    strike: Strike
    removed: Annotated[Copies, Named("tactic")]
    sides: Annotated[Array[Side], SIDES]
    units: Annotated[Array[Unit], SLOTS]
    occupants: Annotated[Array[Int8], HEXES, Range(0, SLOTS)]  # a slot plus 1, or VACANT
    scouted: Hand
    commands: Pile
    tactics: Pile


class Deck(IntEnum):
    COMMAND = 0
    TACTIC = 1


class Statistic(IntEnum):
    TURNS = 0
    ATTACKS = 1
    UNITS_DESTROYED = 2
    LORE_FROM_DICE = 3
    LORE_FROM_SUPERIORITY = 4
    LORE_FROM_CARDS = 5
    LORE_SPENT = 6
    CARDS_BOUGHT = 7
    CARDS_PLAYED = 8
    REACTIONS_PLAYED = 9
    CARDS_DISCARDED = 10
