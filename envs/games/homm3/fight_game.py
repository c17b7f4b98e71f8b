"""What the two games of a single fight share."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeVar

from pydantic import Field, field_validator

from meeplegym.envs.core import positions
from meeplegym.envs.core.game import StateT, TablesT
from meeplegym.envs.games.homm3.armies import entries, read_amounts, spelled_amounts
from meeplegym.envs.games.homm3.banks import bank_title
from meeplegym.envs.games.homm3.cards import card_numbers, card_table
from meeplegym.envs.games.homm3.combat import words
from meeplegym.envs.games.homm3.combat.board import SPACE_NAMES
from meeplegym.envs.games.homm3.combat.drawing import draw_fight
from meeplegym.envs.games.homm3.combat.features import fresh_rows
from meeplegym.envs.games.homm3.combat.state import SIDE_SIZE, Combat, CombatTables, Stack, Standing, Unit
from meeplegym.envs.games.homm3.heroes import words as card_words
from meeplegym.envs.games.homm3.heroes.catalogue import LEVELS, card_names, catalogue, hero_rows
from meeplegym.envs.games.homm3.heroes.piles import Hero, new_hero
from meeplegym.envs.io.errors import find_name, match_name
from meeplegym.envs.kit import BadInput, Data, Game, Picture, Rules

_POOL = {"attack": 2, "defense": 2, "hp": 2, "initiative": 2}
_SIDES = ("attackers", "defenders")
_FROM_RULES = ("board", "guarded", "at_bank")


class CombatRules(Rules):
    """The parameters of every game that has fights in it."""

    stall_rounds: int = Field(
        5, ge=1, le=50, description="Rounds in a row without damage that lose the fight for the attacker."
    )
    stack_pool: str = Field(spelled_amounts(_POOL), description="How many Stack tokens of each kind there are, 0 to 9.")

    @field_validator("stack_pool", mode="before")
    @classmethod
    def _spell_pool(cls, given: object) -> str:
        pool = read_amounts(given, _POOL, 0, 9)
        if any(count % 1 for count in pool.values()):
            raise BadInput("tokens come in whole numbers")
        return spelled_amounts(pool)

    def token_counts(self) -> dict[Stack, int]:
        return {Stack[kind.upper()]: int(count) for kind, count in read_amounts(self.stack_pool, _POOL, 0, 9).items()}

    def check_tokens(self, dealt: int, *armies: str | None) -> None:
        needed = dealt + sum((army or "").count("stacked:") for army in armies)
        if needed > sum(self.token_counts().values()):
            raise BadInput(f"this fight needs {needed} Stack tokens, which is more than stack_pool has")

    def combat_tables(self) -> CombatTables:
        tables = CombatTables(
            units=card_table(), fresh=fresh_rows(), catalogue=catalogue(), stall_rounds=self.stall_rounds
        )
        for kind, count in self.token_counts().items():
            tables.stack_pool[kind] = count
        return tables


class FightRules(CombatRules):
    board: Literal["naval", "regular"] = Field("naval", description="The naval board lacks its two centre spaces.")
    hero: str | None = Field(None, description='Who brings a hand of cards, as in "catherine", or one for each side.')
    hero_level: int = Field(3, ge=1, le=LEVELS, description="Sets a hero's hand size, expert uses and Specialties.")

    @field_validator("hero", mode="before")
    @classmethod
    def _spell_heroes(cls, given: object) -> str | None:
        if given is None:
            return None
        names = [match_name(entry, hero_rows(), "hero") for entry in entries(given)]
        if not 1 <= len(names) <= len(_SIDES):
            raise BadInput("name one hero, or one for each side")
        return ", ".join(names)

    def heroes(self, sides: int) -> list[Hero]:
        """Each side's hero, about to draw a hand. A single name serves both sides."""
        if self.hero is None:
            return [Hero()] * sides
        return [new_hero(name, self.hero_level) for name in (entries(self.hero) * sides)[:sides]]


def fight_names(kind: str) -> Sequence[str]:
    if kind == "hero card":
        return card_names()
    return SPACE_NAMES if kind == "space" else ["none", *card_numbers()]


FightRulesT = TypeVar("FightRulesT", bound=FightRules)


class FightGame(Game[FightRulesT, StateT, TablesT]):
    """A game whose state has a `combat`. Its positions list each side's units, and leave out what the rules fix."""

    animated = True

    def describe_event(self, kind: int, values: Sequence[int]) -> Data:
        return card_words.describe_event(kind, values)

    def draw(self, state: StateT, seat: int, events: Sequence[Data]) -> Picture:
        fight = self.data(state, seat)
        title = bank_title(fight.bank) if "bank" in fight else f"You are the {words.SIDE_NAMES[seat]}"
        return draw_fight(fight, events, title, first_card=self.actions["play"].start if self.rules.hero else None)

    def names(self, kind: str) -> Sequence[str]:
        return fight_names(kind)

    def fight_rules_text(self) -> str:
        text = words.rules_text(self.rules.board, self.rules.stall_rounds)
        return text if self.rules.hero is None else f"{text}\n\n{card_words.RULES_TEXT}"

    def write_position(self, state: StateT) -> dict[str, Any]:
        written = positions.write(state, self.names)
        combat = {name: value for name, value in written.pop("combat", {}).items() if name not in _FROM_RULES}
        units = combat.pop("units", [])
        for unit in units:
            if "standing" in unit:
                del unit["space"]
        sides = [units[:SIDE_SIZE], units[SIDE_SIZE:]]
        for side in sides:
            while side and not side[-1]:
                side.pop()
        return written | {"phase": combat.pop("phase", "ready")} | dict(zip(_SIDES, sides, strict=True)) | combat

    def read_position(self, written: Mapping[str, Any]) -> StateT:
        inner = [name for name in Combat._shapes_ if name not in (*_FROM_RULES, "units")]
        outer = [name for name in self.state_type()._shapes_ if name != "combat"]
        given = positions.keyed(written, [*outer, *_SIDES, *inner], "state")
        units = []
        for side in _SIDES:
            listed = given.get(side, [])
            if not isinstance(listed, list) or len(listed) > SIDE_SIZE:
                raise BadInput(f"{side} must be a list of at most {SIDE_SIZE} units")
            for index, unit in enumerate(listed):
                fighting = positions.read(Unit, unit, self.names, f"{side}[{index}]").standing == Standing.FIGHTING
                if unit and fighting != bool(find_name("space", unit)):
                    raise BadInput(f'{side}[{index}] needs a "space", or else a "standing" of "waiting" or "reserve"')
            units += listed + [{}] * (SIDE_SIZE - len(listed))
        stated = {name: given[name] for name in inner if name in given}
        positions.read(Combat, stated, self.names)  # so that a message names the key as the file has it
        combat = {"phase": "next", "units": units} | stated
        state = {name: given[name] for name in outer if name in given}
        if isinstance(state.get("heroes"), list):
            combat.setdefault("cards", {"heroes": len(state["heroes"]), "opened": True})
        return super().read_position(self.with_defaults(state | {"combat": combat | {"board": self.rules.board}}))

    def with_defaults(self, written: dict[str, Any]) -> dict[str, Any]:
        """Add what a position need not say."""
        return written
