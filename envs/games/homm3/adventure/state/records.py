"""An adventure's state."""

from typing import Annotated

from meeplegym.envs.games.homm3.adventure.state import terms
from meeplegym.envs.games.homm3.adventure.state.steps import Task
from meeplegym.envs.games.homm3.adventure.state.terms import (
    Building,
    Deck,
    Ending,
    FieldNumber,
    Foe,
    Keyword,
    Location,
    Resource,
    Seat,
    UnitCard,
)
from meeplegym.envs.games.homm3.combat.state import UNITS, Combat
from meeplegym.envs.games.homm3.heroes.state import Hero
from meeplegym.envs.games.homm3.heroes.tables.cards import LEVELS, HeroCard
from meeplegym.envs.games.homm3.tables.units import SIDE_SIZE
from meeplegym.envs.kit import MOST_SEATS, Array, Int8, Int16, Named, Range, Record

MOST_PENDING, MOST_TASKS = 32, 48  # between two applies, and within one
MOST_EXPERIENCE, MOST_TOKENS = 2 * (LEVELS - 1), 10
MOST_BARTERS = 3  # in a turn: the project's own limit, since exchanges could go on for ever
MOST_MOVES, MOST_DISCOUNT = 30, 99
SHARED_DECK, NEUTRAL_DECK = 96, 48  # the most cards
HIDDEN = 0  # in place of a tile's face


class Field(Record):
    location: Location
    guard: Annotated[Int8, Range(0, terms.HIGHEST_GUARD)]
    sealed: bool  # along its outer edges
    used: bool  # a black cube
    owner: Annotated[Int8, Named("owner"), Range(0, lambda tables: tables.players)]
    cubes: Annotated[Int8, Range(0, lambda tables: 2**tables.players - 1)]  # a bit for each seat
    bank: Annotated[Int8, Named("bank")]  # counting from 1, like the next
    yields: Annotated[Int8, Named("yield")]  # a settlement's resource


class Tile(Record):
    face: Annotated[Int8, Named("tile")]
    turn: Annotated[Int8, Range(0, terms.SIDES - 1)]


class Troop(Record):
    card: UnitCard
    stacked: bool
    benched: bool  # for the coming fight


class Player(Record):
    faction: Annotated[Int8, Named("faction")]
    field: FieldNumber
    footing: FieldNumber  # the last field on which the hero could stop
    moves: Annotated[Int8, Range(0, MOST_MOVES)]
    experience: Annotated[Int8, Range(0, MOST_EXPERIENCE)]
    resources: Annotated[Array[Int16], Resource, Range(0, 2**15 - 1)]
    income: Annotated[Array[Int8], Resource, Range(0, 99)]  # in steps up the track
    buildings: Annotated[Array[bool], Building]
    army: Annotated[Array[Troop], terms.ARMY_SLOTS]
    tokens: Annotated[Int8, Range(0, MOST_TOKENS)]  # Empowered Ability tokens
    built: bool  # these three are the town tokens
    recruited: bool
    studied: bool
    recruiting: bool  # the Population token's purchases are still going on
    homeless_rounds: Annotated[Int8, Range(0, 99)]
    flying: bool  # the rest of these last for the turn
    strolls: bool
    treasure_luck: bool
    resource_luck: bool
    discount: Annotated[Int8, Range(0, MOST_DISCOUNT)]
    wisdom: Annotated[Int8, Range(0, terms.LONGEST_SEARCH)]
    barters: Annotated[Int8, Range(0, MOST_BARTERS)]


class SharedDeck(Record):
    cards: Annotated[Array[HeroCard], SHARED_DECK]
    discards: Annotated[Array[HeroCard], SHARED_DECK]


class NeutralDeck(Record):
    cards: Annotated[Array[UnitCard], NEUTRAL_DECK]
    discards: Annotated[Array[UnitCard], NEUTRAL_DECK]


class Story(Record):
    keywords: Annotated[Array[bool], Keyword]
    artifact: HeroCard  # of the job
    old_hut: FieldNumber
    hut_token: bool


class Battle(Record):
    foe: Foe
    troops: Annotated[Array[Int8], UNITS, Range(0, terms.ARMY_SLOTS)]  # for each unit of a player, its slot plus one


class State(Record):
    """What nearly every step reads comes first, so that it takes few cache lines."""

    round: Annotated[Int8, Range(0, lambda tables: tables.rounds + 1)]
    turn: Seat
    final_round: bool
    ending: Ending
    story: Story
    battle: Battle
    combat: Combat
    players: Annotated[Array[Player], MOST_SEATS]
    heroes: Annotated[Array[Hero], MOST_SEATS]
    seen_cards: Annotated[Array[HeroCard], terms.LONGEST_SEARCH]
    seen_units: Annotated[Array[UnitCard], SIDE_SIZE]
    tiles: Annotated[Array[Tile], terms.MOST_TILES]
    depth: Annotated[Int8, Range(0, MOST_PENDING)]
    agenda: Annotated[Array[Task], MOST_TASKS]
    fields: Annotated[Array[Field], terms.MOST_FIELDS]
    decks: Annotated[Array[SharedDeck], Deck]
    neutrals: Annotated[Array[NeutralDeck], terms.NEUTRAL_TIERS]
    empowered: Annotated[Array[HeroCard], 32]  # those that have been taken
