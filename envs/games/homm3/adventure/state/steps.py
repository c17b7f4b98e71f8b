"""The steps that can be pending, and the options of those that are questions."""

from enum import IntEnum
from typing import Annotated, Any, Self

from meeplegym.envs.games.homm3.adventure.state.terms import (
    LONGEST_SEARCH,
    Bet,
    Deck,
    FieldNumber,
    Foe,
    Keyword,
    Price,
    Resource,
    ScriptNumber,
    Seat,
    TileNumber,
    UnitCard,
)
from meeplegym.envs.games.homm3.heroes.tables.cards import HeroCard
from meeplegym.envs.games.homm3.heroes.tables.effects import Moment
from meeplegym.envs.games.homm3.tables.units import Tier
from meeplegym.envs.kit import Array, Int8, Range, Record

MOST_OPTIONS = 16  # at once: a longer list comes in pages, whose last option leads to the next
LONGEST_OFFER = 46
MOST_AMOUNT = MOST_POWER = 99
LAST_PAGE = (LONGEST_OFFER - 2) // (MOST_OPTIONS - 1)


def _step(*fields: str, options: str = "") -> Any:
    return fields, tuple(options.split())


class Do(IntEnum):
    """Each step names the fields of `Task` that it uses, and a question those of `Choice` that its options use."""

    fields: tuple[str, ...]
    choice_fields: tuple[str, ...]

    def __new__(cls, fields: Any, choice_fields: tuple[str, ...] = ()) -> Self:
        member = int.__new__(cls, len(cls.__members__))
        member._value_, member.fields, member.choice_fields = int(member), fields, choice_fields
        return member

    NOTHING = _step()
    # What a player gains, or with a negative amount loses.
    GOLD = _step("amount")
    MATERIALS = _step("amount")
    VALUABLES = _step("amount")
    MORALE = _step("amount")
    MOVE = _step("amount")
    EXPERIENCE = _step("amount")
    DRAW = _step("amount")  # cards, from the hero's own deck
    TOKEN = _step("amount")  # Empowered tokens
    UNIT = _step("unit", "stacked")
    GAIN = _step("card")
    SETTLE = _step("resource")  # the settlement underfoot raises this income
    # The story, and scripts.
    NOTE = _step("keyword")
    REOPEN_HUT = _step()
    DELIVER = _step("amount")  # the job's Artifact, for this much gold
    RUN = _step("script")
    # The course of the game.
    REBUILD_ARTIFACTS = _step()  # after the starting bonus
    BEGIN_ROUND = _step()
    BEGIN_TURN = _step()
    END_TURN = _step()
    ENTER = _step()  # meet whoever holds the field
    CLAIM = _step()  # visit it
    GO_HOME = _step()
    ENGAGE = _step("foe")
    MUSTER = _step()  # the players' units come to the board
    LINE_UP = _step()  # and then the neutral ones
    OPEN_ROUND = _step()  # of a fight, like the next
    AFTER_ROUND = _step()
    # The chance events.
    FACTION = _step()
    REVEAL = _step("tile")
    BANK_TOKEN = _step("tile")
    TURN_UP = _step("deck")  # a card, onto its empty discard pile
    LOOK = _step("deck", "cards")
    MINOR_ARTIFACT = _step()
    ROLL = _step("script", "dice")  # the script's choices are the die's faces
    BET = _step("bet", "if_won", "if_lost")
    DRAW_UNIT = _step("tier")
    BANK_GUARDS = _step()
    STACK = _step("amount")  # tokens for a bank's guards; then each Stacked unit draws its own
    # The questions.
    CHOICE = _step("script", options="script")
    KEEP_DIE = _step("first", "second", "luck_spent", options="script reroll")
    SEARCH = _step("deck", "cards", options="card")
    KEEP_CARD = _step("deck", "optional", options="card")
    EMPOWER = _step("card", options="card")
    RECOVER = _step("any_spell", options="card")  # or else one of the last three discards
    ROTATE = _step("tile", options="turn")
    PLACE_BANK = _step("tile", options="yes")
    SURVEY = _step(options="tile")  # reveal a tile for nothing
    PORTAL = _step("card", "power", options="field")  # without a card, a beaten hero goes home
    STROLL = _step(options="field")  # a free step as the turn ends
    REINFORCE = _step("tier", "price", options="unit")  # a unit up to this tier
    WEAKEN = _step(options="unit")  # a silver Pack
    HIRE = _step(options="unit")  # a neutral unit
    GIVE = _step(options="resource ally")
    BENCH = _step(options="unit slot")  # until five units are left to fight
    EXTEND = _step(options="yes")  # a fight with guards, by a round
    DEFEND_TOWN = _step(options="yes")
    # These four follow from another question, and an observation shows them as its opposite.
    TOP_DISCARD = _step("deck", options="card")  # of a Search's rejects
    PREPARE = _step()  # an attacked player uses town tokens, with the actions of a turn
    PLACE_GATE = _step(options="column")
    AIM_TOWER = _step(options="unit slot")
    # The questions whose options show the hand.
    HAND = _step(options="card")  # discard, and then draw up to the limit
    EXCHANGE = _step("amount", options="card")  # the cards discarded so far
    FORGET = _step(options="card")
    SELL = _step(options="card")
    SWAP_CARD = _step(options="card from_hand")
    PLAY_NOW = _step("moment", options="card way")
    BARTER = _step(options="card")
    BARTER_FOR = _step("card", options="card ally")


FIRST_CHANCE, FIRST_QUESTION, FIRST_PRIVATE = int(Do.FACTION), int(Do.CHOICE), int(Do.HAND)
FOLLOW_UPS = {
    Do.TOP_DISCARD: Do.KEEP_CARD,
    Do.PREPARE: Do.DEFEND_TOWN,
    Do.PLACE_GATE: Do.BENCH,
    Do.AIM_TOWER: Do.EXTEND,
}


class Task(Record):
    """A pending step. The fields that it does not use are zero."""

    do: Do
    seat: Seat
    amount: Annotated[Int8, Range(-MOST_AMOUNT, MOST_AMOUNT)]
    resource: Resource
    unit: UnitCard
    stacked: bool
    tier: Annotated[Tier, Range(Tier.BRONZE, Tier.AZURE)]
    price: Price
    card: HeroCard
    power: Annotated[Int8, Range(0, MOST_POWER)]
    moment: Moment
    deck: Deck
    cards: Annotated[Int8, Range(0, LONGEST_SEARCH)]
    optional: bool
    any_spell: bool
    tile: TileNumber
    foe: Foe
    keyword: Keyword
    script: ScriptNumber
    dice: Annotated[Int8, Range(0, 2)]
    first: ScriptNumber  # the face of each die
    second: ScriptNumber
    luck_spent: Annotated[Int8, Range(0, 3)]  # a bit for each die that expert Luck has rerolled
    bet: Bet
    if_won: ScriptNumber
    if_lost: ScriptNumber
    page: Annotated[Int8, Range(0, LAST_PAGE)]  # of any question's options


class Choice(Record):
    """An option of a question: one of the first ten fields, and perhaps one of the last five."""

    script: ScriptNumber
    card: HeroCard
    unit: UnitCard
    resource: Resource
    field: FieldNumber
    tile: TileNumber
    turn: Int8
    column: Int8
    more: bool  # leads to the next page
    yes: bool  # the one option of a question to which passing says no
    reroll: Int8  # die 1 or die 2
    way: Int8
    slot: Int8  # in the army or the fight, since two slots can hold the same card
    from_hand: bool  # and not its copy in the discards
    ally: Seat


class Offer(Record):
    count: Int8
    may_pass: bool
    choices: Annotated[Array[Choice], LONGEST_OFFER + 1]  # the last takes any that do not fit
