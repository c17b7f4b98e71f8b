"""Discovering tiles: the deal, the rotation, and Creature Bank tokens."""

from meeplegym.envs.games.homm3.adventure.events import TILES_REVEALED, AdventureEvent
from meeplegym.envs.games.homm3.adventure.rules.agenda import add, new_choice
from meeplegym.envs.games.homm3.adventure.state.records import HIDDEN, State
from meeplegym.envs.games.homm3.adventure.state.steps import Do, Offer
from meeplegym.envs.games.homm3.adventure.state.terms import SIDES, SPOTS, Location
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.adventure.tables.geography import TileKind
from meeplegym.envs.games.homm3.adventure.tables.maps import Scenario
from meeplegym.envs.games.homm3.adventure.tables.tiles import MOST_FACES
from meeplegym.envs.games.homm3.bank.tables import MOST_BANKS
from meeplegym.envs.kit import (
    Array,
    Chance,
    Int8,
    announce,
    copy_into,
    count_bits,
    counts_by,
    mark,
    members,
    rule,
    scratch,
    tally,
    weighted,
)

TOKENS_PER_BANK = 2
_FINEST = 1 << 24  # the largest total of weights that a draw tells apart with ease
_Odds, _Pile = counts_by(MOST_FACES, int), counts_by(MOST_BANKS)


@rule
def turned(spot: int, turn: int) -> int:
    return 0 if spot == 0 else 1 + (spot - 1 + turn) % SIDES


@rule
def lay(state: State, tables: Tables, tile: int, face: int, turn: int) -> None:
    state.tiles[tile].face = face
    state.tiles[tile].turn = turn
    for spot in range(SPOTS):
        copy_into(state.fields[tile * SPOTS + turned(spot, turn)], tables.map.faces[face].fields[spot])
    if tables.map.sites[tile].kind == TileKind.ENEMY:
        state.fields[tile * SPOTS].location = Location.ENEMY_TOWN


@rule
def lay_start(state: State, tables: Tables, tile: int, faction: int) -> None:
    face = tables.factions[faction].face
    lay(state, tables, tile, face, (tables.map.sites[tile].facing + 1 - tables.map.faces[face].blocked) % SIDES)


@rule
def _combinations(count: int, chosen: int) -> int:
    ways = 1
    for index in range(chosen):
        ways = ways * max(count - index, 0) // (index + 1)
    return ways


@rule
def _deals(wanted: int, others: int, least: int, tiles: int) -> int:
    """How many sets of this many faces hold at least `least` wanted ones."""
    total = 0
    for taken in range(max(least, 0), tiles + 1):
        total += _combinations(wanted, taken) * _combinations(others, tiles - taken)
    return total


@rule
def reveal(state: State, tables: Tables, seat: int, tile: int, chance: Chance) -> None:
    """Faces are drawn as they are needed, with the odds of a fair deal among those that the scenario allows."""
    kind, odds, hidden = tables.map.sites[tile].kind, scratch(_Odds).counts, -1
    pool = tables.pools[kind]
    left, total = pool.faces, 0
    for other in range(tables.map.tiles):
        left &= ~(1 << state.tiles[other].face)
        hidden += tables.map.sites[other].kind == kind and state.tiles[other].face == HIDDEN
    for face in members(left):
        rest = left & ~(1 << face)
        least = pool.least - count_bits(pool.wanted & ~rest)
        odds[face] = _deals(count_bits(rest & pool.wanted), count_bits(rest & ~pool.wanted), least, hidden)
        total += odds[face]
    if total == 0:  # a position has laid tiles that no allowed deal holds
        mark(odds, left)
    for face in members(left if total > _FINEST else 0):
        odds[face] = -(-odds[face] // (total // _FINEST))
    state.tiles[tile].face = weighted(chance, odds)
    announce(chance, AdventureEvent.TILE, seat, tile, state.tiles[tile].face)
    tally(chance, TILES_REVEALED, seat)
    add(state, Do.BANK_TOKEN if tables.scenario == Scenario.ISLAND else Do.PLACE_BANK, seat).tile = tile
    add(state, Do.ROTATE, seat).tile = tile


@rule
def blocked_field(state: State, tables: Tables, tile: int, turn: int) -> int:
    return tile * SPOTS + turned(tables.map.faces[state.tiles[tile].face].blocked, turn)


@rule
def offer_rotations(state: State, tables: Tables, tile: int, offer: Offer) -> None:
    """Those that leave a way in from the revealed map, if any does."""
    offer.may_pass, gates = False, 0
    for spot in range(1, SPOTS):
        for other in tables.map.neighbours[tile * SPOTS + spot]:
            if other >= 0 and state.fields[other].location > Location.BLOCKED and not state.fields[other].sealed:
                gates |= 1 << spot
    for turn in range(SIDES):
        shut = gates == 1 << blocked_field(state, tables, tile, turn) - tile * SPOTS
        if not shut or tables.scenario == Scenario.ISLAND:
            new_choice(offer).turn = turn


@rule
def _bank_on(state: State, tables: Tables, tile: int) -> int:
    """Or -1."""
    return state.fields[blocked_field(state, tables, tile, state.tiles[tile].turn)].bank - 1


@rule
def _count_tokens(state: State, tables: Tables, tile: int, left: Array[Int8]) -> int:
    """How many are left in the pile for this tile. `left` gets the count of each bank."""
    near, total = tables.map.sites[tile].kind == TileKind.NEAR, 0
    for bank in range(tables.banks.count):
        left[bank] = TOKENS_PER_BANK * (tables.banks.banks[bank].near == near)
        total += left[bank]
    for other in range(tables.map.tiles):
        bank = _bank_on(state, tables, other)
        if bank >= 0 and left[bank] > 0:
            left[bank] -= 1
            total -= 1
    return total


@rule
def has_bank_token(state: State, tables: Tables, tile: int) -> bool:
    return _count_tokens(state, tables, tile, scratch(_Pile).counts) > 0


@rule
def _island_bank(state: State, tables: Tables, tile: int) -> int:
    placed = 0
    for other in range(tables.map.tiles):
        placed += tables.map.sites[other].kind == TileKind.NEAR and _bank_on(state, tables, other) >= 0
    return tables.near_banks[placed] if tables.map.sites[tile].kind == TileKind.NEAR else tables.far_bank


@rule
def place_bank(state: State, tables: Tables, seat: int, tile: int, chance: Chance) -> None:
    pile, number = scratch(_Pile).counts, blocked_field(state, tables, tile, state.tiles[tile].turn)
    if tables.scenario == Scenario.ISLAND:
        bank = _island_bank(state, tables, tile)
    elif _count_tokens(state, tables, tile, pile) > 0:
        bank = weighted(chance, pile)
    else:
        return
    state.fields[number].location = Location.BANK
    state.fields[number].bank = bank + 1
    announce(chance, AdventureEvent.BANK, seat, number, bank + 1)


@rule
def offer_hidden_tiles(state: State, tables: Tables, seat: int, offer: Offer) -> None:
    """Those that touch the hero's tile."""
    for tile in members(tables.map.sites[state.players[seat].field // SPOTS].touching):
        if state.tiles[tile].face == HIDDEN:
            new_choice(offer).tile = tile
