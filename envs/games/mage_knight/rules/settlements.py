"""Holding settlements, their gold, and hiring at them."""

from meeplegym.envs.games.mage_knight.events import Event
from meeplegym.envs.games.mage_knight.rules.dials import drawn
from meeplegym.envs.games.mage_knight.rules.warriors import army, seat_of
from meeplegym.envs.games.mage_knight.state import ARMY_SIZE, MOST_GOLD, NOBODY, Phase, State
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import NOWHERE, SIDES, Terrain, beside
from meeplegym.envs.games.mage_knight.tables.deck import Effect
from meeplegym.envs.games.mage_knight.tables.figures import HIRING_FACTIONS, Offer, first_level
from meeplegym.envs.kit import MOST_SEATS, Chance, announce, count_bits, lowest_bit, rule

INCOME = 2


@rule
def holder(state: State, number: int) -> int:
    """The seat whose warrior, or else whose Ghost Town token, is in the settlement; or NO_SEAT."""
    settlement = state.settlements[number]
    occupant = state.index.occupant[settlement.hex]
    return seat_of(occupant) if occupant != NOBODY else settlement.token - 1


@rule
def holdings(state: State, seat: int) -> int:
    return count_bits(state.index.held[seat])


@rule
def unheld(state: State, tables: Tables) -> int:
    """A bit for each settlement that nobody holds."""
    found = (1 << tables.settlements) - 1
    for held in state.index.held:
        found &= ~held
    return found


@rule
def note_holder(state: State, number: int) -> None:
    owner, held = holder(state, number), state.index.held
    for seat in range(MOST_SEATS):
        held[seat] = held[seat] & ~(1 << number) | int(seat == owner) << number


@rule
def earn(state: State, seat: int, amount: int, chance: Chance) -> None:
    total = min(max(state.gold[seat] + amount, 0), MOST_GOLD)
    if total != state.gold[seat]:
        announce(chance, Event.GOLD, seat, total - state.gold[seat], total)
    state.gold[seat] = total


@rule
def is_open(state: State, place: int) -> bool:
    """Whether any warrior could stand here."""
    occupant, terrain = state.index.occupant[place], state.terrain[place]
    return place != NOWHERE and occupant == NOBODY and terrain < Terrain.DEEP_WATER


@rule
def open_neighbour(state: State, tables: Tables, place: int) -> int:
    """The first open hex beside this one, clockwise from the east."""
    for direction in range(SIDES):
        if is_open(state, beside(tables.board, place, direction)):
            return beside(tables.board, place, direction)
    return NOWHERE


@rule
def lift(state: State, who: int) -> None:
    warrior = state.warriors[who]
    site = state.index.site[warrior.hex]
    state.index.occupant[warrior.hex] = NOBODY
    state.index.free &= ~(1 << who)
    warrior.hex, warrior.protected = NOWHERE, False
    if site > 0:
        note_holder(state, site - 1)


@rule
def stand(state: State, who: int, place: int, chance: Chance) -> None:
    state.warriors[who].hex = place
    state.index.occupant[place] = who
    state.index.free |= 1 << who
    site = state.index.site[place]
    if site > 0:
        if state.settlements[site - 1].token not in (0, seat_of(who) + 1):
            state.settlements[site - 1].token = 0
            announce(chance, Event.TOKEN_LOST, place)
        note_holder(state, site - 1)


@rule
def allied_faction(state: State, tables: Tables, local: int) -> int:
    """The faction that this turn's card adds to a settlement's own, or that one again."""
    faction = drawn(state, tables).effect - Effect.ELEMENTAL_ALLIANCE
    return faction if 0 <= faction < HIRING_FACTIONS else local


@rule
def captains_to_come(state: State, tables: Tables) -> int:
    """In set-up, the mover's captains after the one that it is placing."""
    return tables.captains - 1 - state.laid // tables.players if state.round == 0 else 0


@rule
def budget(state: State, tables: Tables) -> int:
    return state.gold[state.turn] - captains_to_come(state, tables) * tables.captain_reserve


@rule
def can_hire_at(state: State, tables: Tables, number: int) -> bool:
    settlement = state.settlements[number]
    ally = allied_faction(state, tables, settlement.faction)
    if min(tables.towns[settlement.faction].cheapest, tables.towns[ally].cheapest) > budget(state, tables):
        return False
    room = count_bits(state.index.present & army(state.turn)) + captains_to_come(state, tables) < ARMY_SIZE
    return room and open_neighbour(state, tables, settlement.hex) != NOWHERE


@rule
def on_offer(state: State, tables: Tables) -> Offer:
    """At the pending settlement."""
    if state.phase == Phase.CAPTAIN and tables.hero_captains:
        return tables.heroes
    local = state.settlements[state.pending.settlement].faction
    return tables.towns[local].with_ally[allied_faction(state, tables, local)]


@rule
def is_for_hire(state: State, tables: Tables, kind: int) -> bool:
    """At the pending settlement. Heroes never are."""
    figure, local = tables.figures[kind], state.settlements[state.pending.settlement].faction
    offered = kind != 0 and figure.faction in (local, allied_faction(state, tables, local))
    return offered and figure.points[0] <= budget(state, tables)


@rule
def enlist(state: State, tables: Tables, kind: int, place: int, facing: int, chance: Chance) -> int:
    """Pay for a warrior and put it on the board. It cannot act on the turn it is hired."""
    who = lowest_bit(army(state.turn) & ~state.index.present)
    warrior = state.warriors[who]
    warrior.figure, warrior.facing, warrior.done = kind, facing, state.round > 0
    warrior.level = first_level(tables.figures[kind])
    state.index.present |= 1 << who
    announce(chance, Event.ENTER, who, kind, place)
    stand(state, who, place, chance)
    earn(state, state.turn, -tables.figures[kind].points[warrior.level], chance)
    return who
