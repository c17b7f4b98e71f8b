"""The battle's parameters, and the tables that they lead to."""

import math
from fractions import Fraction
from functools import cache

from pydantic import Field, field_validator

from meeplegym.envs.games.battlelore.board import HEXES, ON_BOARD, SIDE_NAMES, SIDES, geometry, hex_named, turned
from meeplegym.envs.games.battlelore.cards import tactics
from meeplegym.envs.games.battlelore.councils import councils_of, read_council, spelled_council
from meeplegym.envs.games.battlelore.figures import commands, kinds, terrains
from meeplegym.envs.games.battlelore.scenarios import BUILT_IN, Scenario, built_in, chosen_scenario
from meeplegym.envs.games.battlelore.state import ARMY_SIZE, HAND_SIZE, MOST_LEVEL, Unit
from meeplegym.envs.games.battlelore.tables import (
    DRAWN_SIDE,
    KILL_WORTH,
    MOST_DICE,
    MOST_FIGURES,
    Economy,
    Entering,
    Ground,
    Odds,
    Tables,
)
from meeplegym.envs.kit import Rules, fill

# Each terrain's values in the observation's `going` and `cover` planes.
_TERRAIN_FEATURES = {
    "open": (0.0, 0.0),
    "woods": (0.5, 0.75),
    "hill": (0.0, 0.5),
    "river": (1.0, 0.0),
    "ford": (0.5, 0.0),
    "bridge": (0.0, 0.25),
    "rampart": (0.75, 1.0),
}


class LoreBattleRules(Rules):
    scenario: str | Scenario = Field(
        "skirmish",
        description=f"One of {', '.join(BUILT_IN)}, or a file of your own, whose contents are then kept here.",
    )
    starting_lore: int = Field(2, ge=0, le=100, description="The lore that each side starts with.")
    draw_price: int = Field(3, ge=0, le=100, description="The lore that a new tactical card costs.")
    superiority_ratio: float = Field(
        2.0, ge=1, le=ARMY_SIZE, description="How many times the enemy's units of a branch in a section it takes."
    )
    superiority_lore: int = Field(1, ge=0, le=5, description="The lore for each superiority.")
    lore_per_face: int = Field(1, ge=0, le=5, description="The lore for each lore face that nothing else uses.")
    hand_limit_base: int = Field(
        2, ge=0, le=HAND_SIZE - MOST_LEVEL - 1, description="The tactical hand limit is this plus the highest level."
    )
    surcharge: int = Field(3, ge=0, le=100, description="The extra cost of a card whose general you lack.")
    card_removal: bool = Field(False, description="The optional rule: 5 or 10 cards of a missing general leave play.")
    council_levels: int = Field(6, ge=1, le=4 * MOST_LEVEL, description="The levels in a council that is drawn.")
    south_council: str | None = Field(
        None, description="Seat 0's leaders, as in \"commander:2, infantry:3\"; else the scenario's, or else drawn."
    )
    north_council: str | None = Field(None, description="Seat 1's leaders, likewise.")
    turn_limit: int = Field(40, ge=1, le=100, description="After this many turns each, the most banners win.")

    _read_scenario = field_validator("scenario", mode="before")(chosen_scenario)
    _spell_councils = field_validator("south_council", "north_council", mode="before")(spelled_council)

    @property
    def battlefield(self) -> Scenario:
        return built_in(self.scenario) if isinstance(self.scenario, str) else self.scenario


def _economy(rules: LoreBattleRules) -> Economy:
    economy = Economy(**rules.model_dump(include=set(Economy._shapes_)))
    ratio = Fraction(str(rules.superiority_ratio))  # exact, where 1.1 * 10 as floats is more than 11
    fill(economy.superior, (max(math.ceil(ratio * enemies), 1) for enemies in range(ARMY_SIZE + 1)))
    return economy


@cache
def _odds(dice: int, faces: int) -> Odds:
    odds = Odds()
    for hits in range(dice + 1):
        likelihood = math.comb(dice, hits) * (faces / 6) ** hits * (1 - faces / 6) ** (dice - hits)
        no_shield = (1 - 1 / faces) ** hits if faces else 1.0
        for figures in range(1, MOST_FIGURES + 1):
            full, less = (lost if lost < figures else figures + KILL_WORTH for lost in (hits, hits - 1))
            odds.plain[figures] += likelihood * full
            odds.parried[figures] += likelihood * (no_shield * full + (1 - no_shield) * less)
    return odds


def _number_hills(tables: Tables, hills: list[int]) -> None:
    for number, summit in enumerate(hills, 1):
        slopes = [summit]
        while slopes:
            spot = slopes.pop()
            if spot in hills and tables.ground[spot].hill == 0:
                tables.ground[spot].hill = number
                slopes += tables.geometry.sites[spot].neighbours


def _lay_terrain(tables: Tables, scenario: Scenario) -> None:
    names = {hex_named(spot): name for name, spots in scenario.terrain.items() for spot in spots}
    objectives = [hex_named(spot) for spot in scenario.objectives]
    tables.objective_count = len(objectives)
    fill(tables.objectives, objectives)
    for spot in range(HEXES):
        name = names.get(spot, "open" if spot in ON_BOARD else "river")
        edge = Ground(entering=Entering.IMPASSABLE, blocks_sight=True)
        tables.ground[spot] = terrains()[name].record() if spot in ON_BOARD else edge
        tables.ground[spot].objective = spot in objectives
        for landscape, seen_as in zip(tables.landscapes, (spot, turned(spot)), strict=True):
            landscape.going[seen_as], landscape.cover[seen_as] = _TERRAIN_FEATURES[name]
            landscape.objective[seen_as] = spot in objectives
    _number_hills(tables, [spot for spot, name in names.items() if name == "hill"])


def _muster(tables: Tables, rules: LoreBattleRules, side: int) -> None:
    army = rules.battlefield.armies[side]
    for slot, (kind, spot) in enumerate(army.placed, side * ARMY_SIZE):
        tables.armies[slot] = Unit(kind=list(kinds()).index(kind), hex=hex_named(spot), figures=kinds()[kind].figures)
    given = (rules.south_council, rules.north_council)[side] or army.council
    choices = [read_council(given)] if given else councils_of(rules.council_levels)
    tables.councils[side].count = len(choices)
    for index, levels in enumerate(choices):
        fill(tables.councils[side].choices[index], levels)


def build_tables(rules: LoreBattleRules) -> Tables:
    scenario = rules.battlefield
    tables = Tables(economy=_economy(rules), banners=scenario.banners, most_turns=SIDES * rules.turn_limit)
    tables.first = DRAWN_SIDE if scenario.first == "drawn" else SIDE_NAMES.index(scenario.first)
    tables.geometry = geometry()
    fill(tables.kinds, (row.record() for row in kinds().values()))
    fill(tables.commands, (row.record() for row in commands().values()))
    fill(tables.tactics, (card.record() for card in tactics().values()))
    for card, tactic in enumerate(tables.tactics):
        moment = tables.moments[tactic.moment]
        moment.cards[moment.count] = card
        moment.count += 1
    for dice in range(MOST_DICE + 1):
        fill(tables.odds[dice], (_odds(dice, faces) for faces in range(6)))
    _lay_terrain(tables, scenario)
    for side in range(SIDES):
        _muster(tables, rules, side)
    return tables
