"""An adventure's state, and the names of what can happen in it."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.core.game import MOST_SEATS
from meeplegym.envs.games.homm3.combat.events import Statistic
from meeplegym.envs.games.homm3.combat.state import UNITS, Combat
from meeplegym.envs.games.homm3.heroes.state import Hero
from meeplegym.envs.games.homm3.heroes.tables.cards import HeroCard
from meeplegym.envs.games.homm3.tables.units import SIDE_SIZE
from meeplegym.envs.kit import Array, Int8, Int16, Named, Record

MOST_TILES, SPOTS, SIDES = 18, 7, 6  # a tile's spots are its centre, and then its ring clockwise from the east
MOST_FIELDS = MOST_TILES * SPOTS
ARMY_SLOTS = 12  # the faction's seven cards, and then other units
MOST_TASKS, MOST_OPTIONS, NEUTRAL_TIERS = 48, 16, 4
NO_OWNER = 0  # an owner is a seat plus one
UnitCard = Annotated[Int8, Named("card")]
FieldNumber = Annotated[Int8, Named("field")]


class Resource(IntEnum):
    GOLD = 0
    MATERIALS = auto()
    VALUABLES = auto()


class Location(IntEnum):
    UNKNOWN = 0
    BLOCKED = auto()
    EMPTY = auto()
    SANCTUARY = auto()
    ENEMY_TOWN = auto()
    OBELISK = auto()
    TOWN = auto()  # these five take a flag
    SETTLEMENT = auto()
    GOLD_MINE = auto()
    MATERIALS_MINE = auto()
    VALUABLES_MINE = auto()
    STABLES = auto()  # these two can be visited again
    TRADING_POST = auto()
    BANK = auto()  # the rest take a black cube
    RESOURCE = auto()
    TREASURE = auto()
    TREASURE_CHEST = auto()
    PANDORAS_BOX = auto()
    ARTIFACT = auto()
    GESTURE_SHRINE = auto()
    INCANTATION_SHRINE = auto()
    WATER_WHEEL = auto()
    WINDMILL = auto()
    MYSTICAL_GARDEN = auto()
    LEARNING_STONE = auto()
    TREE_OF_KNOWLEDGE = auto()
    TEMPLE = auto()
    FOUNTAIN_OF_YOUTH = auto()
    WARRIORS_TOMB = auto()
    MAGIC_SPRING = auto()
    WITCH_HUT = auto()
    REDWOOD_OBSERVATORY = auto()


class Building(IntEnum):
    BRONZE_DWELLING = 0  # the dwellings are numbered like their tiers
    SILVER_DWELLING = auto()
    GOLD_DWELLING = auto()
    CITADEL = auto()
    CITY_HALL = auto()
    MAGE_GUILD = auto()


class Deck(IntEnum):
    """Numbered like the kinds of card."""

    ABILITIES = 0
    SPELLS = auto()
    ARTIFACTS = auto()


class Keyword(IntEnum):
    """What the story has noted down. The last four record first visits."""

    PACT = 0
    CRIME = auto()
    WART = auto()
    JOB = auto()
    WHEEL = auto()
    POST = auto()
    OLD_WITCH = auto()
    YOUNG_WITCH = auto()


class Bet(IntEnum):
    NO_MINUS = 0
    ANY_MINUS = auto()
    TWO_PLUSES = auto()


class Price(IntEnum):
    """Of a reinforcement."""

    FULL = 0
    FREE = auto()
    HALF = auto()
    HALF_GOLD = auto()


class Foe(IntEnum):
    NONE = 0
    GUARDS = auto()
    BANK = auto()
    GARRISON = auto()
    TOWN = auto()  # a player's units, without their hero
    HERO = auto()


class Ending(IntEnum):
    NONE = 0
    VICTORY = auto()
    DEFEAT = auto()
    DRAW = auto()
    SEAT_0_WINS = auto()
    SEAT_1_WINS = auto()


class Do(IntEnum):
    """The tasks, with their arguments."""

    NOTHING = 0
    GOLD = auto()  # amount, like the next six
    MATERIALS = auto()
    VALUABLES = auto()
    MORALE = auto()
    MOVE = auto()
    EXPERIENCE = auto()
    DRAW = auto()
    TOKEN = auto()
    UNIT = auto()  # unit card, Stacked
    GAIN = auto()  # card
    SETTLE = auto()  # resource
    NOTE = auto()  # keyword
    REOPEN_HUT = auto()
    DELIVER = auto()  # gold
    RUN = auto()  # script
    REBUILD_ARTIFACTS = auto()
    BEGIN_ROUND = auto()
    BEGIN_TURN = auto()
    END_TURN = auto()
    ENTER = auto()
    CLAIM = auto()
    GO_HOME = auto()
    ENGAGE = auto()  # foe
    MUSTER = auto()
    LINE_UP = auto()
    OPEN_ROUND = auto()
    AFTER_ROUND = auto()
    FACTION = auto()  # the chance events start here
    REVEAL = auto()  # tile
    BANK_TOKEN = auto()  # tile
    TURN_UP = auto()  # deck
    LOOK = auto()  # deck, cards
    MINOR_ARTIFACT = auto()
    ROLL = auto()  # die's script, dice
    BET = auto()  # bet, script if won, script if lost
    DRAW_UNIT = auto()  # tier
    BANK_GUARDS = auto()
    STACK = auto()  # tokens left for the guards
    CHOICE = auto()  # script; the questions start here
    KEEP_DIE = auto()  # face's script, the other face's, dice that Luck has rerolled
    SEARCH = auto()  # deck, cards
    KEEP_CARD = auto()  # deck, optional
    EMPOWER = auto()  # card
    RECOVER = auto()  # any Spell, rather than one of the last three discards
    ROTATE = auto()  # tile
    PLACE_BANK = auto()  # tile
    SURVEY = auto()
    PORTAL = auto()  # card, Power
    STROLL = auto()
    REINFORCE = auto()  # highest tier, price
    WEAKEN = auto()
    HIRE = auto()
    GIVE = auto()
    BENCH = auto()
    EXTEND = auto()
    DEFEND_TOWN = auto()
    HAND = auto()  # the questions whose options show the hand start here
    EXCHANGE = auto()  # cards so far
    FORGET = auto()
    SELL = auto()
    SWAP_CARD = auto()
    PLAY_NOW = auto()  # moment
    BARTER = auto()
    BARTER_FOR = auto()  # card


FIRST_CHANCE, FIRST_QUESTION, FIRST_PRIVATE = int(Do.FACTION), int(Do.CHOICE), int(Do.HAND)
QUESTIONS = len(Do) - FIRST_QUESTION


class News(IntEnum):
    """Events, numbered after a fight's."""

    TASK = 100
    ANSWER = auto()
    STEP = auto()
    TILE = auto()
    BANK = auto()
    DIE = auto()
    BET = auto()
    BUILD = auto()
    RECRUIT = auto()
    ROUND = auto()
    FLAG = auto()
    LEVEL = auto()
    QUICK = auto()
    FALL_BACK = auto()
    SURRENDER = auto()


FIGHTS_WON, FIGHTS_LOST, BANKS_WON, TILES_REVEALED = range(len(Statistic), len(Statistic) + 4)


class Task(Record):
    do: Do
    seat: Int8
    a: Int16
    b: Int16
    c: Int16


class Field(Record):
    location: Location
    guard: Int8
    sealed: bool  # along its outer edges
    used: bool  # a black cube
    owner: Annotated[Int8, Named("owner")]
    cubes: Int8  # a bit for each seat, on an Obelisk or the Enemy Town
    bank: Annotated[Int8, Named("bank")]  # counting from 1, like the next
    yields: Annotated[Int8, Named("yield")]  # a settlement's resource


class Tile(Record):
    face: Annotated[Int8, Named("tile")]
    turn: Int8


class Troop(Record):
    card: UnitCard
    stacked: bool
    benched: bool  # for the coming fight


class Player(Record):
    faction: Annotated[Int8, Named("faction")]
    field: FieldNumber
    footing: FieldNumber  # the last field on which the hero could stop
    moves: Int8
    experience: Int8
    resources: Annotated[Array[Int16], Resource]
    income: Annotated[Array[Int8], Resource]  # in steps up the track
    buildings: Annotated[Array[bool], Building]
    army: Annotated[Array[Troop], ARMY_SLOTS]
    tokens: Int8  # Empowered Ability tokens
    built: bool  # these three are the town tokens
    recruited: bool
    studied: bool
    recruiting: bool  # the Population token's purchases are still going on
    flying: bool  # the rest of these last for the turn
    strolls: bool
    treasure_luck: bool
    resource_luck: bool
    discount: Int8
    wisdom: Int8
    barters: Int8
    homeless_rounds: Int8


class SharedDeck(Record):
    cards: Annotated[Array[HeroCard], 48]
    discards: Annotated[Array[HeroCard], 48]


class NeutralDeck(Record):
    cards: Annotated[Array[UnitCard], 16]
    discards: Annotated[Array[UnitCard], 16]


class Story(Record):
    keywords: Annotated[Array[bool], Keyword]
    artifact: HeroCard  # of the job
    old_hut: FieldNumber
    hut_token: bool


class Battle(Record):
    foe: Foe
    troops: Annotated[Array[Int8], UNITS]  # for each unit of a player, its army slot plus one


class State(Record):
    round: Int8
    turn: Int8
    final_round: bool
    ending: Ending
    depth: Int8
    agenda: Annotated[Array[Task], MOST_TASKS]
    combat: Combat
    battle: Battle
    players: Annotated[Array[Player], MOST_SEATS]
    heroes: Annotated[Array[Hero], MOST_SEATS]
    story: Story
    seen_cards: Annotated[Array[HeroCard], SIDE_SIZE]
    seen_units: Annotated[Array[UnitCard], SIDE_SIZE]
    tiles: Annotated[Array[Tile], MOST_TILES]
    fields: Annotated[Array[Field], MOST_FIELDS]
    decks: Annotated[Array[SharedDeck], Deck]
    neutrals: Annotated[Array[NeutralDeck], NEUTRAL_TIERS]
    empowered: Annotated[Array[HeroCard], 16]  # those that have been taken


class Offer(Record):
    """A question's options. What a value means depends on the question."""

    count: Int8
    may_pass: bool
    values: Annotated[Array[Int16], MOST_OPTIONS]
