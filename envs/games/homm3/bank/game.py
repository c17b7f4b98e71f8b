"""One army raids one Creature Bank."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, Literal, Self, cast

from pydantic import Field, field_validator, model_validator

from meeplegym.envs.games.homm3 import bank_raid as raid
from meeplegym.envs.games.homm3.armies import (
    LEAST_BUDGET,
    army_worth,
    read_amounts,
    read_army,
    spelled_amounts,
    spelled_army,
)
from meeplegym.envs.games.homm3.bank_raid import Stage, State, Tables
from meeplegym.envs.games.homm3.banks import (
    DIFFICULTIES,
    ITEM_NAMES,
    bank_rows,
    bank_table,
    bank_title,
    extra_text,
    loot_text,
)
from meeplegym.envs.games.homm3.combat.board import Board
from meeplegym.envs.games.homm3.combat.state import Statistic
from meeplegym.envs.games.homm3.fight_game import FightGame, FightRules
from meeplegym.envs.games.homm3.heroes import words as card_words
from meeplegym.envs.io.errors import find_name, match_name
from meeplegym.envs.kit import Action, BadInput, Compiled, Data, fill

# The project's own, in gold. Materials and valuables are at the Trading Post's prices.
LOOT_VALUES = dict(zip(ITEM_NAMES, (1, 2, 6, 2, 3, 0.5, 4, 0.5, 2, 3, 6, 4), strict=True))
MOST_LOOT_VALUE = 1000


class CreatureBankRules(FightRules):
    bank: str | None = Field(None, description="Which of the twelve banks; else one is drawn for each episode.")
    difficulty: Literal["easy", "normal", "hard", "impossible"] = Field("normal", description="1 to 4 Stack tokens.")
    army: str | None = Field(None, description='Up to five units, as in "pack:griffins, few:marksmen"; else drawn.')
    budget: int | None = Field(None, ge=LEAST_BUDGET, le=500, description="The gold for a drawn army; else the bank's.")
    loot_values: str = Field(spelled_amounts(LOOT_VALUES), description="Each item's worth in gold, for `loot`.")

    _spell_army = field_validator("army", mode="before")(spelled_army)

    @field_validator("bank")
    @classmethod
    def _spell_bank(cls, given: str | None) -> str | None:
        return None if given is None else match_name(given, bank_rows(), "bank")

    @field_validator("loot_values", mode="before")
    @classmethod
    def _spell_values(cls, given: object) -> str:
        return spelled_amounts(read_amounts(given, LOOT_VALUES, 0, MOST_LOOT_VALUE))

    @property
    def stacks(self) -> int:
        return DIFFICULTIES.index(self.difficulty) + 1

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.army is not None and self.budget is not None:
            raise BadInput("a budget is for a drawn army, so give army or budget, not both")
        if "," in (self.hero or ""):
            raise BadInput("one hero raids a bank, so name one")
        self.check_tokens(self.stacks, self.army)
        return self


def _statistics() -> type[IntEnum]:
    names = [*Statistic.__members__, *(f"{group}_{item}" for group in ("loot", "extra_loot") for item in ITEM_NAMES)]
    return cast(type[IntEnum], IntEnum("RaidStatistic", [name.upper() for name in names], start=0))


class CreatureBank(FightGame[CreatureBankRules, State, Tables]):
    """Heroes of Might and Magic III: one army against a Creature Bank's guards, for its loot."""

    compiled = Compiled(
        raid.player, raid.legal, raid.apply, raid.observe, raid.outcome, raid.score, raid.invariants, payoff=raid.payoff
    )
    actions = raid.ACTIONS
    statistics = _statistics()
    statistic_groups = ("loot", "extra_loot")
    rewards = {"loot": "The loot's worth in gold, less that of the units lost."}
    max_steps = 500

    @property
    def players(self) -> int:
        return 1

    def build_tables(self) -> Tables:
        rules = self.rules
        tables = Tables(
            combat=rules.combat_tables(),
            banks=bank_table(),
            board=Board[rules.board.upper()],
            bank=raid.DRAWN if rules.bank is None else list(bank_rows()).index(rules.bank),
            stacks=rules.stacks,
            army=read_army(rules.army),
            budget=rules.budget or 0,
            has_hero=rules.hero is not None,
            hero=rules.heroes(1)[0],
        )
        fill(tables.values, read_amounts(rules.loot_values, LOOT_VALUES, 0, MOST_LOOT_VALUE).values())
        return tables

    def worst_payoff(self, reward: str) -> float:
        """The dearest army lost, and the only loot that counts against you."""
        rules = self.rules
        budget = rules.budget or max(row.budget for name, row in bank_rows().items() if rules.bank in (None, name))
        return -(army_worth(self.tables.army) or budget) - self.tables.values[ITEM_NAMES.index("morale")]

    def names(self, kind: str) -> Sequence[str]:
        return list(bank_rows()) if kind == "bank" else super().names(kind)

    def write_position(self, state: State) -> dict[str, Any]:
        return {"stage": "bank", "bank": self.names("bank")[state.bank]} | super().write_position(state)

    def with_defaults(self, written: dict[str, Any]) -> dict[str, Any]:
        if "bank" not in written and self.rules.bank is None:
            raise BadInput('the position must name its "bank"')
        stage = written.get("stage", "guards" if find_name(written["combat"]["phase"], ["deploy"]) else "fight")
        begun = not find_name(stage, ["bank"])
        written["combat"] |= {"guarded": begun, "at_bank": begun}
        return {"bank": self.rules.bank, "stage": stage} | written

    def rules_text(self) -> str:
        zone = "r1c1, r1c2, r3c1, r3c2, " + ("r2c0 and r2c3" if self.rules.board == "naval" else "r2c1 and r2c2")
        return (
            f"You attack a Creature Bank. Place your units on {zone}. Then its four guards go to the corners at "
            f"random, and Stack tokens go to {self.rules.stacks} of them. A guard attacks the nearest unit that it can "
            "reach, or else advances; a ranged guard prefers ranged units; you settle its ties. Guards never defend, "
            f"and you cannot retreat.\n\n{self.fight_rules_text()}"
        )

    def _bank(self, state: State) -> str:
        return self.names("bank")[state.bank]

    def data(self, state: State, seat: int) -> Data:
        data = card_words.fight_data(state.combat, state.heroes, self.tables.combat, seat)
        if state.stage == Stage.LOOT:
            left = self.rules.stacks - state.firsts_taken - state.seconds_taken
            data.update(decision="loot", prompt=f"You have won. Extras left to choose: {left}.")
        data.update(bank=self._bank(state), difficulty=self.rules.difficulty, worth_lost=state.combat.worth_lost[0])
        return data

    def text(self, state: State, seat: int) -> str:
        row = bank_rows()[self._bank(state)]
        heading = f"{bank_title(self._bank(state))}, {self.rules.difficulty}. Reward: {loot_text(row.reward)}."
        return f"{heading} Extra: {extra_text(row)}.\n{card_words.fight_text(self.data(state, seat))}"

    def describe_action(self, state: State, action: int) -> Action:
        if not raid.TAKE <= action < raid.CARDS:
            return card_words.describe_action(state.combat, state.heroes, self.tables.combat, raid.CARDS, action)
        row = bank_rows()[self._bank(state)]
        loot = row.per_stack if action == raid.TAKE else row.per_stack_or
        return Action(action, "take", f"take {next(iter(loot)).removesuffix('_searches')}", loot=Data(loot))
