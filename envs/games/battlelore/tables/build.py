"""From a scenario and the data files to the tables."""

import math
from collections.abc import Sequence
from functools import cache

from meeplegym.envs.games.battlelore.state import ARMY_SIZE, HEXES, MOST_DICE, MOST_FIGURES, SIDE_NAMES, SIDES, Unit
from meeplegym.envs.games.battlelore.tables.board import ON_BOARD, geometry, hex_named, hex_set, turned
from meeplegym.envs.games.battlelore.tables.commands import mirror_of
from meeplegym.envs.games.battlelore.tables.content import (
    COMMAND_CARDS,
    CONTENT,
    TACTICAL_CARDS,
    TERRAIN,
    UNITS,
    commands,
)
from meeplegym.envs.games.battlelore.tables.councils import Levels
from meeplegym.envs.games.battlelore.tables.figures import OPEN, TerrainRow
from meeplegym.envs.games.battlelore.tables.places import count_in_place, places_of
from meeplegym.envs.games.battlelore.tables.records import (
    DRAWN_SIDE,
    KILL_WORTH,
    MANY,
    Economy,
    Entering,
    Ground,
    Odds,
    Tables,
)
from meeplegym.envs.games.battlelore.tables.scenarios import Army, Scenario
from meeplegym.envs.kit import Pack, fill

_EDGE_FEATURES = (1.0, 0.0)  # a hex that does not exist reads as a river


@cache
def _odds(dice: int, faces: int) -> Odds:
    odds = Odds()
    plain, parried = odds.worth
    for hits in range(dice + 1):
        likelihood = math.comb(dice, hits) * (faces / 6) ** hits * (1 - faces / 6) ** (dice - hits)
        no_shield = (1 - 1 / faces) ** hits if faces else 1.0
        for figures in range(1, MOST_FIGURES + 1):
            full, less = (lost if lost < figures else figures + KILL_WORTH for lost in (hits, hits - 1))
            plain[figures] += likelihood * full
            parried[figures] += likelihood * (no_shield * full + (1 - no_shield) * less)
    return odds


def _number_hills(tables: Tables, hills: list[int]) -> None:
    for number, summit in enumerate(hills, 1):
        slopes = [summit]
        while slopes:
            spot = slopes.pop()
            if spot in hills and tables.ground[spot].hill == 0:
                tables.ground[spot].hill = number
                slopes += [near for near in hills if tables.geometry.sites[spot].distances[near] == 1]


def _cap_dice(tables: Tables, rows: list[TerrainRow]) -> None:
    for target, cover in zip(rows, tables.covers, strict=False):
        fill(cover.caps, (source.cap_against(target) for source in rows))
        caps = {spot: cover.caps[tables.ground[spot].terrain] for spot in ON_BOARD}
        for dice, words in zip(sorted(set(caps.values()), reverse=True), cover.tiers, strict=False):
            fill(words, hex_set(spot for spot in ON_BOARD if caps[spot] == dice))


def _lay_terrain(tables: Tables, pack: Pack, scenario: Scenario) -> None:
    rows = pack[TERRAIN]
    names = dict.fromkeys(ON_BOARD, OPEN)
    names |= {hex_named(spot): name for name, spots in scenario.terrain.items() for spot in spots}
    objectives = [hex_named(spot) for spot in scenario.objectives]
    tables.objective_count = len(objectives)
    fill(tables.objectives, objectives)
    for spot in range(HEXES):
        row, edge = rows.get(names.get(spot, "")), Ground(entering=Entering.IMPASSABLE, blocks_sight=True)
        tables.ground[spot] = row.record(list(rows).index(names[spot])) if row else edge
        tables.ground[spot].objective = spot in objectives
        for landscape, seen_as in zip(tables.landscapes, (spot, turned(spot)), strict=True):
            landscape.going[seen_as], landscape.cover[seen_as] = row.features if row else _EDGE_FEATURES
            landscape.objective[seen_as] = spot in objectives
    entering = {spot: tables.ground[spot].entering for spot in ON_BOARD}
    fill(tables.passable, hex_set(spot for spot in ON_BOARD if entering[spot] != Entering.IMPASSABLE))
    fill(tables.stops, hex_set(spot for spot in ON_BOARD if entering[spot] == Entering.STOP))
    fill(tables.ramparts, hex_set(spot for spot in ON_BOARD if entering[spot] == Entering.CLIMB))
    _cap_dice(tables, list(rows.values()))
    _number_hills(tables, [spot for spot, name in names.items() if rows[name].high])


def _muster(tables: Tables, pack: Pack, side: int, army: Army, councils: list[Levels]) -> None:
    kinds = pack[UNITS]
    for slot, (kind, spot) in enumerate(army.placed, side * ARMY_SIZE):
        tables.armies[slot] = Unit(kind=list(kinds).index(kind), hex=hex_named(spot), figures=kinds[kind].figures)
    tables.councils[side].count = len(councils)
    for index, levels in enumerate(councils):
        fill(tables.councils[side].choices[index], levels)


def _add_cards(tables: Tables, pack: Pack) -> None:
    rows, cards, built_in = commands(pack), pack[TACTICAL_CARDS], CONTENT.built_in
    tables.command_count, tables.tactic_count = len(rows), len(cards)
    fill(tables.commands, (row.record(list(rows).index(str(mirror_of(row, rows)))) for row in rows.values()))
    fill(tables.tactics, (card.record() for card in cards.values()))
    fill(tables.command_places, places_of(rows, built_in[COMMAND_CARDS]))
    fill(tables.tactic_places, places_of(cards, built_in[TACTICAL_CARDS]))
    tables.commands_in_place, tables.tactics_in_place = map(
        count_in_place, (tables.command_places, tables.tactic_places)
    )
    for number, card in enumerate(cards.values()):
        moment = tables.moments[tables.tactics[number].moment]
        moment.cards[moment.count] = number
        moment.count += card.copies > 0


def build_tables(
    pack: Pack, scenario: Scenario, economy: Economy, councils: Sequence[list[Levels]], turn_limit: int
) -> Tables:
    tables = Tables(economy=economy, banners=scenario.banners, most_turns=SIDES * turn_limit)
    tables.first = DRAWN_SIDE if scenario.first == "drawn" else SIDE_NAMES.index(scenario.first)
    tables.geometry = geometry()
    fill(tables.kinds, (row.record() for row in pack[UNITS].values()))
    _add_cards(tables, pack)
    for dice in range(MOST_DICE + 1):
        fill(tables.odds[dice], (_odds(dice, faces) for faces in range(6)))
    fill(tables.closeness, (1 / max(gap, 1) for gap in range(HEXES + 1)))
    for figures, shown in enumerate(tables.figures):
        fill(shown, (sign * min(figures, MANY) / MANY for sign in (1, -1)))
    _lay_terrain(tables, pack, scenario)
    for side in range(SIDES):
        _muster(tables, pack, side, scenario.armies[side], councils[side])
    return tables
