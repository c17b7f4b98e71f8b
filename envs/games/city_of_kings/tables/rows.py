"""The rows of the data files, stories aside. Their ranges keep every sum that the rules make within its field."""

from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, field_validator, model_validator

from meeplegym.envs.games.city_of_kings.tables import records, terms
from meeplegym.envs.games.city_of_kings.tables.grid import FARTHEST, SIDE, is_connected
from meeplegym.envs.games.city_of_kings.tables.terms import Space
from meeplegym.envs.games.city_of_kings.tables.words import Abilities, Goods, bits_of, several
from meeplegym.envs.kit import BadInput, Row

StatWord = Literal["health", "attack", "heal", "range", "move", "luck", "worker_move", "gather"]
Family = Literal["standard", "held_out"]
EffectWord = Literal[
    "strike", "snare", "bolt", "sweep", "mend", "dash", "ward",
    "charge_attack", "charge_heal", "charge_shield", "deep_learnins", "chelon", "pierce",
]  # fmt: skip
ROOT_EFFECTS = {"neoba": "deep_learnins", "rapuil": "chelon"}
STAT_RANGES = {
    "health": (1, 60),
    "attack": (0, 30),
    "heal": (0, 30),
    "range": (0, FARTHEST),
    "move": (1, 10),
    "luck": (0, 10),
    "worker_move": (1, 10),
    "gather": (1, terms.STORAGE),
}
FEWEST_TILES = 8  # four Pits then leave room for the story's pieces
FEWEST_CARDS = SIDE * SIDE  # so that the deck outlasts any map
_LowerCase = Annotated[str, StringConstraints(to_lower=True)]
_PASSIVE = ("chelon", "pierce")


def _joined(given: Any) -> Any:
    return ", ".join(map(str, given)) if isinstance(given, list | tuple) else given


def _split(given: Any) -> Any:
    return str(given).replace(",", " ").split() if isinstance(given, str | int) else given


class SkillRow(Row):
    hero: Literal["neoba", "rapuil"] = Field(description="Whose tree it is on.")
    name: str = Field(description="Its name.")
    number: int | None = Field(
        None, ge=0, lt=terms.SKILLS, description="Its place among the actions: 0 for the root, else the first free."
    )
    place: _LowerCase = Field(
        "", max_length=80, description="Where the tree shows it, in words. It has no effect on play."
    )
    follows: Annotated[_LowerCase, BeforeValidator(_joined)] = Field(
        "", description="The skills that it connects to. One that you remove passes on its own connections."
    )
    spaces: Annotated[tuple[str, ...], several(Space)] = Field(
        (), description="The spaces that each take an Action token. A passive skill has none."
    )
    absorbs: Literal["fire", "frost", "poison"] | None = Field(None, description="A token in range that it removes.")
    resource: Literal["wood", "ore", "fish", "linen"] | None = Field(
        None, description="What it takes one of from the Old Barn."
    )
    effect: EffectWord = Field(description="What it does.")
    amount: int = Field(0, ge=0, le=20, description="The figure in its effect.")
    per_token: int = Field(
        0, ge=0, le=5, description="Added to that for each other token in range of the element absorbed, up to four."
    )

    @property
    def is_root(self) -> bool:
        return self.effect in ROOT_EFFECTS.values()

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if self.effect in _PASSIVE and (self.spaces or self.absorbs or self.resource):
            raise BadInput(f"{self.effect} is passive, so leave spaces, absorbs and resource empty")
        if self.effect not in _PASSIVE and not self.spaces:
            raise BadInput(f"{self.effect} is an action, so spaces must name one at least")
        if len(set(self.spaces)) < len(self.spaces):
            raise BadInput("spaces names a space twice")
        if self.per_token and not self.absorbs:
            raise BadInput("per_token counts tokens of the element absorbed, so absorbs must name one")
        if (self.is_root or self.effect in _PASSIVE) and (self.amount or self.absorbs):
            raise BadInput(f"{self.effect} has no amount, and absorbs nothing")
        if self.is_root and self.effect != ROOT_EFFECTS[self.hero]:
            raise BadInput(f"{self.effect} is the other hero's root")
        if self.effect.startswith("charge") and self.hero != "rapuil":
            raise BadInput("only Rapuil has Charge slots")
        if self.number is not None and self.is_root != (self.number == terms.ROOT):
            raise BadInput(f"number 0 is for the root, whose effect is {ROOT_EFFECTS[self.hero]}")
        return self


class BarRow(Row):
    heroes: int = Field(ge=1, le=terms.MOST_HEROES, description="Its pile: the one for this many heroes.")
    number: int = Field(ge=1, le=terms.MOST_BAR, description="Creatures that are found take the bars in this order.")
    health: int = Field(ge=1, le=60, description="The damage that slays it.")
    attack: int = Field(0, ge=0, le=20, description="Its damage to the Priority Target.")
    attack_all: int = Field(0, ge=0, le=20, description="Its further damage to every hero in range.")
    range: int = Field(1, ge=0, le=FARTHEST, description="The reach of its attacks and its howl.")
    chase: int = Field(0, ge=0, le=FARTHEST, description="Its steps towards the Priority Target.")
    heal: int = Field(0, ge=0, le=20, description="The health that it regains in each activation.")
    shield: int = Field(0, ge=0, le=20, description="Taken off each attack on it.")
    reflect: int = Field(0, ge=0, le=9, description="Its damage to a hero whose attack it survives.")
    experience: int = Field(1, ge=0, le=terms.MOST_EXPERIENCE, description="For slaying it.")
    easy: int = Field(0, ge=0, le=6, description="The abilities that it draws from the easy bag.")
    medium: int = Field(0, ge=0, le=6, description="Those from the medium bag.")
    hard: int = Field(0, ge=0, le=6, description="Those from the hard bag.")


class BossRow(Row):
    health: int = Field(0, ge=0, le=40, description="Added to its stat bar's.")
    attack: int = Field(0, ge=0, le=10, description="Added to its stat bar's.")
    abilities: Abilities = Field((), description="Those that it has, in place of the bar's draws.")


_Tokens = Annotated[int, Field(ge=0, le=20, description="The bag's tokens with this ability.")]


class BagRow(Row):
    bag: Literal["easy", "medium", "hard"] = Field(description="Which bag it is.")
    fire_lance: _Tokens = 0
    frost_lance: _Tokens = 0
    poison_lance: _Tokens = 0
    elemental_lance: _Tokens = 0
    eerie_howl: _Tokens = 0
    patrol: _Tokens = 0
    poison_trail: _Tokens = 0

    @property
    def tokens(self) -> dict[str, int]:
        return self.model_dump(exclude={"bag"})


class ItemRow(Row):
    cost: Goods = Field(description="What the Old Barn pays for it: up to 12 each of wood, ore, fish and linen.")
    stat: StatWord = Field(description="The stat that it raises.")
    steps: int = Field(ge=1, le=10, description="By how many boxes.")


class TrackRow(Row):
    stat: StatWord = Field(description="The stat.")
    boxes: Annotated[tuple[int, ...], BeforeValidator(_split)] = Field(
        min_length=1, max_length=records.LONGEST_TRACK, description="Its value in each box, from the starting one."
    )

    @model_validator(mode="after")
    def _rises(self) -> Self:
        least, most = STAT_RANGES[self.stat]
        if min(self.boxes) < least or max(self.boxes) > most:
            raise BadInput(f"the boxes of {self.stat} hold values from {least} to {most}")
        if any(later < earlier for earlier, later in pairwise(self.boxes)):
            raise BadInput("no box may hold less than the one before it")
        return self


_Cards = Annotated[int, Field(ge=0, le=60, description="The deck's tiles of this kind.")]


class Deck(Row):
    plains: _Cards = 0
    stable: _Cards = 0
    lair: _Cards = 0
    den: _Cards = 0
    forest: _Cards = 0
    mine: _Cards = 0
    lake: _Cards = 0
    field: _Cards = 0

    @model_validator(mode="after")
    def _outlasts_the_map(self) -> Self:
        if (total := sum(self.model_dump().values())) < FEWEST_CARDS:
            raise BadInput(f"the deck has {total} tiles, and needs {FEWEST_CARDS} at least, to cover any map")
        return self


_Offset = Annotated[int, Field(gt=-SIDE, lt=SIDE)]


class Figures(Row):
    skill_tokens_at: tuple[Annotated[int, Field(ge=1, le=terms.MOST_EXPERIENCE)], ...] = Field(
        max_length=terms.MOST_EXPERIENCE, description="The levels of experience, to 24, that give a Skill token."
    )
    extra_token_at: int = Field(ge=0, le=terms.MOST_EXPERIENCE + 1, description="The one that adds an Action token.")
    move_spaces: int = Field(ge=1, le=4, description="How many Action tokens Move takes in a turn.")
    worker_move_spaces: int = Field(ge=1, le=4, description="How many Worker Move takes.")
    position_cards: tuple[tuple[_Offset, _Offset], ...] = Field(
        min_length=1,
        max_length=records.MOST_POSITION_CARDS,
        description="Where Poison Trail leads: for each card, the tiles south and the tiles east, from -4 to 4.",
    )


def land_of(marks: str) -> int:
    return bits_of(tile for tile, mark in enumerate(marks) if mark != ".")


class OutlineRow(Row):
    family: Family = Field("standard", description="The value of `maps` under which it is drawn.")
    rows: tuple[str, ...] = Field(description="Five rows of five marks: one C for the City, ? for a tile, . for a gap.")

    @field_validator("rows")
    @classmethod
    def _is_a_map(cls, given: tuple[str, ...]) -> tuple[str, ...]:
        rows = tuple("".join(row.split()).upper() for row in given)
        marks = "".join(rows)
        if [len(row) for row in rows] != [SIDE] * SIDE or marks.replace(".", "").replace("?", "") != "C":
            raise BadInput(f"an outline is {SIDE} rows of {SIDE} marks: one C, and otherwise ? or a dot")
        if land_of(marks).bit_count() < FEWEST_TILES or not is_connected(land_of(marks)):
            raise BadInput(f"an outline is one piece of {FEWEST_TILES} tiles or more, joined along rows and columns")
        return rows
