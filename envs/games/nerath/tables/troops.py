"""Troops: a piece with its level and wounds. Equal troops are interchangeable, so an army is a count of each."""

from collections.abc import Mapping
from typing import Annotated, NamedTuple

from meeplegym.envs.games.nerath.tables.figures import HERO_TYPES, Piece
from meeplegym.envs.kit import Array, Int8, Int32, Range, Record, members, part, rule, spoken

LEVELS = 4
HERO_LIMIT = 6
MOST_HEROES = 12  # of each pair of types, without the limit
MOST_OF_A_KIND = 30
BERTHS = 2  # on a warship
GONE = -1


class Troop(NamedTuple):
    piece: Piece
    level: int = 1
    wounds: int = 0

    @property
    def is_hero(self) -> bool:
        return self.piece < HERO_TYPES

    @property
    def name(self) -> str:
        """Under the built-in pieces. `troop_names` has a pack's."""
        return self.named(self.piece.name)

    def named(self, piece: str) -> str:
        return spoken(piece) + f" L{self.level}" * self.is_hero + f" W{self.wounds}" * (self.wounds > 0)


_WOUNDED = [Troop(Piece.FIGHTER, level, wounds) for level in range(2, LEVELS + 1) for wounds in range(1, level)]
_FRESH_HEROES = [Troop(piece, level) for piece in list(Piece)[:HERO_TYPES] for level in range(1, LEVELS + 1)]
# In this order, the heroes are one run and what can be bought is another.
ALL_TROOPS = [*_WOUNDED, *_FRESH_HEROES, *map(Troop, list(Piece)[HERO_TYPES:]), Troop(Piece.DRAGON, wounds=1)]
TROOP_NAMES = [troop.name for troop in ALL_TROOPS]  # of the places, which only a hero is sure to keep
TROOPS, FRESH = len(ALL_TROOPS), len(_WOUNDED)
HERO_TROOPS = FRESH + len(_FRESH_HEROES)
FOR_SALE = TROOPS - 1 - FRESH
CASTLE, WARSHIP = ALL_TROOPS.index(Troop(Piece.CASTLE)), ALL_TROOPS.index(Troop(Piece.WARSHIP))


def troops_of(*pieces: Piece) -> int:
    """A bit for each troop of these pieces."""
    return sum(1 << number for number, troop in enumerate(ALL_TROOPS) if troop.piece in pieces)


WOUNDED_FIGHTERS, HEROES = (1 << FRESH) - 1, (1 << HERO_TROOPS) - 1
WOUNDED = WOUNDED_FIGHTERS | 1 << (TROOPS - 1)
FIGHTERS, ROGUES, PRIESTS = troops_of(Piece.FIGHTER), troops_of(Piece.ROGUE), troops_of(Piece.PRIEST)
MARTIAL, CASTERS = FIGHTERS | ROGUES, troops_of(Piece.WIZARD, Piece.PRIEST)


TroopSet = Annotated[Int32, Range(0, 2**TROOPS - 1)]


class Army(Record):
    counts: Annotated[Array[Int8], TROOPS, Range(0, MOST_OF_A_KIND)]
    present: TroopSet  # a bit for each troop whose count is not 0


def army_of(counts: Mapping[Troop, int]) -> Army:
    army = Army()
    for troop, count in counts.items():
        add(army, ALL_TROOPS.index(troop), count)
    return army


def listed(army: Army) -> dict[Troop, int]:
    return dict(sorted((troop, count) for troop, count in zip(ALL_TROOPS, army.counts, strict=True) if count))


@rule
def hero(piece: int, level: int) -> int:
    """The troop that an unwounded hero is."""
    return FRESH + LEVELS * piece + level - 1


@rule
def add(army: Army, troop: int, count: int) -> None:
    """A negative count removes."""
    army.counts[troop] += count
    if army.counts[troop] == 0:
        army.present &= ~(1 << troop)
    else:
        army.present |= 1 << troop


@rule
def count_of(army: Army, troops: int) -> int:
    total = 0
    for troop in members(army.present & troops):
        total += army.counts[troop]
    return total


@rule
def join(army: Army, other: Army) -> None:
    """Move all of `other` into the army."""
    for troop in members(other.present):
        add(army, troop, other.counts[troop])
        add(other, troop, -other.counts[troop])


@rule
def unwounded_of(army: Army, piece: int) -> int:
    """How many unwounded heroes of this type there are, at all levels."""
    total = 0
    for count in part(army.counts, hero(piece, 1), LEVELS):
        total += count
    return total


@rule
def highest_rogue(army: Army) -> int:
    """Its level, or 0."""
    highest = 0
    for level in range(1, LEVELS + 1):
        highest = max(highest, level * (army.present >> hero(Piece.ROGUE, level) & 1))
    return highest


@rule
def spare_berths(army: Army) -> int:
    return BERTHS * army.counts[WARSHIP] - count_of(army, HEROES)
