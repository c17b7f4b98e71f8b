"""Pig with data files of every kind, a preset, an earlier revision and a mechanic."""

import dataclasses
from enum import IntEnum
from pathlib import Path
from typing import ClassVar, Literal

from pydantic import BaseModel, Field

from meeplegym.envs.games.classic import pig
from meeplegym.envs.kit import (
    Content,
    Document,
    Entries,
    Folder,
    Mask,
    Mistake,
    PresetRules,
    Sheet,
    rule,
    unknown_name,
)

DATA = Path(__file__).parent / "data"


class Die(BaseModel):
    name: str
    sides: int = Field(ge=2, le=20, description="How many faces it has.")
    colour: Literal["white", "red"] = "white"
    note: str = ""


class Prize(BaseModel):
    die: str
    pays: dict[str, int] = {}


class Figures(BaseModel):
    goal: int = Field(ge=2, le=100)
    steps: list[int]


class Stall(BaseModel):
    version: int = 1
    stalls: int = 1


DICE = Sheet("dice", Die, key=["name"], most=5, glossary={"Colours": {"red": "Rolled last."}})
PRIZES, FIGURES, FAIRS = Entries("prizes", Prize), Document("figures", Figures), Folder("fairs", Stall)


def check(pack):
    for key, prize in pack[PRIZES].items():
        if prize.die not in pack[DICE]:
            yield Mistake(PRIZES, key, "die", unknown_name(prize.die, pack[DICE], "die"))


CONTENT = Content(DATA, [DICE, PRIZES, FIGURES, FAIRS], check)


class FairRules(PresetRules):
    data_files: ClassVar = CONTENT
    presets: ClassVar = {"starter": {"handicap": 5, "content": {"figures": {"goal": 10}}}, "challenge": {}}
    handicap: int = Field(1, ge=0, le=9)

    @property
    def goal(self):
        return self.content[FIGURES].goal + self.handicap


@rule
def withhold(state: pig.State, tables: pig.Tables, mechanic: int, mask: Mask) -> None:
    mask[pig.HOLD if mechanic == 0 else pig.ROLL] = False


class Fair(pig.Pig):
    revision = 2
    earlier_rules = {1: {"handicap": 0, "content": DATA / "packs/revision_1"}}
    compiled = dataclasses.replace(pig.Pig.compiled, withhold=withhold)
    mechanics = IntEnum("Mechanic", ["HOLDING", "ROLLING"], start=0)

    @classmethod
    def rules_type(cls):
        return FairRules
