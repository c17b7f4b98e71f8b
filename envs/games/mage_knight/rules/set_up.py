"""Laying out the map, and the players' picks of settlements, captains and supporting warriors."""

from meeplegym.envs.games.mage_knight.rules.settlements import can_hire_at, enlist, is_for_hire
from meeplegym.envs.games.mage_knight.rules.turns import begin_turn
from meeplegym.envs.games.mage_knight.state import Phase, State
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import CENTRE, HEXES, LATTICES, Terrain, bearing
from meeplegym.envs.games.mage_knight.tables.figures import HIRING_FACTIONS
from meeplegym.envs.kit import Chance, clear, counts_by, members, part, pick, rule, scratch, weighted

STARTING_ARMY = 4
_HexOdds, _FactionOdds = counts_by(HEXES), counts_by(HIRING_FACTIONS)


@rule
def _found_settlement(state: State, tables: Tables, chance: Chance) -> None:
    """All share the first one's lattice. No faction repeats until each has had a town."""
    sites, factions, number = scratch(_HexOdds).counts, scratch(_FactionOdds).counts, state.laid
    lattice = pick(chance, LATTICES) if number == 0 else tables.board.spots[state.settlements[0].hex].lattice
    for place in range(CENTRE, tables.board.size):
        sites[place] = 1 if tables.board.spots[place].lattice == lattice and state.index.site[place] == 0 else 0
    for faction in range(HIRING_FACTIONS):
        factions[faction] = 1
    for earlier in range(number - number % HIRING_FACTIONS, number):
        factions[state.settlements[earlier].faction] = 0
    settlement = state.settlements[number]
    settlement.hex = weighted(chance, part(sites, 0, tables.board.size))
    settlement.faction = weighted(chance, factions)
    state.index.site[settlement.hex] = number + 1


@rule
def _lay_terrain(state: State, tables: Tables, chance: Chance) -> None:
    """A piece that falls on a town or on another is lost. Impassable hexes never touch, so none walls a hex in."""
    place, terrain = CENTRE + pick(chance, tables.board.size - CENTRE), weighted(chance, tables.terrain_odds)
    for neighbour in tables.board.spots[place].neighbours:
        if terrain >= Terrain.DEEP_WATER and state.terrain[neighbour] >= Terrain.DEEP_WATER:
            return
    if state.index.site[place] == 0 and state.terrain[place] == Terrain.CLEAR:
        state.terrain[place] = Terrain(terrain)


@rule
def lay_map(state: State, tables: Tables, chance: Chance) -> None:
    if state.laid < tables.settlements:
        _found_settlement(state, tables, chance)
    elif state.laid < tables.settlements + tables.terrain_pieces:
        _lay_terrain(state, tables, chance)
    else:
        state.first_seat = pick(chance, tables.players)
        for seat in range(tables.players):
            state.gold[seat] = tables.gold
        state.phase, state.laid, state.turn, state.mover = Phase.CLAIM, 0, state.first_seat, state.first_seat
        return
    state.laid += 1


@rule
def can_buy(state: State, tables: Tables, kind: int) -> bool:
    """For a figure that is on offer."""
    if state.phase != Phase.CAPTAIN or not tables.hero_captains:
        return is_for_hire(state, tables, kind)
    for who in members(0 if tables.heroes_repeat else state.index.present):
        if state.warriors[who].figure == kind:
            return False
    return True


@rule
def next_claim(state: State, tables: Tables, chance: Chance) -> None:
    clear(state.pending)
    state.laid += 1
    state.turn = (state.turn + 1) % tables.players
    state.phase, state.mover = Phase.CLAIM, state.turn
    if state.laid == tables.players * tables.captains:
        state.laid, state.round = 0, 1
        begin_turn(state, tables, state.first_seat, chance)


@rule
def muster(state: State, tables: Tables, chance: Chance) -> None:
    """After each warrior of a starting army, offer another while there is gold and room."""
    state.pending.mustered += 1
    state.pending.recruit = 0
    if state.pending.mustered < STARTING_ARMY and can_hire_at(state, tables, state.pending.settlement):
        state.phase = Phase.HIRE
    else:
        next_claim(state, tables, chance)


@rule
def appoint_captain(state: State, tables: Tables, kind: int, chance: Chance) -> None:
    place = state.settlements[state.pending.settlement].hex
    who = enlist(state, tables, kind, place, bearing(tables.board, place, CENTRE).direction, chance)
    state.warriors[who].captain = True
    state.index.captains |= 1 << who
    muster(state, tables, chance)
