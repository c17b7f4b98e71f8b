"""Treasure chests: placing, opening, cashing in, giving away and reclaiming."""

from meeplegym.envs.games.mage_knight.events import Event, Statistic
from meeplegym.envs.games.mage_knight.rules.settlements import earn
from meeplegym.envs.games.mage_knight.rules.warriors import friends_touching, seat_of, whereabouts
from meeplegym.envs.games.mage_knight.state import NOBODY, Lid, State, Walls
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import NOWHERE, in_front
from meeplegym.envs.games.mage_knight.tables.deck import TRAP, in_gold
from meeplegym.envs.kit import Chance, announce, clear, members, part, rule, tally, weighted

NO_CHEST = -1


@rule
def note_carriers(state: State) -> None:
    carriers = 0
    for chest in state.chests:
        carriers |= 1 << chest.holder
    state.index.carriers = carriers & ~(1 << NOBODY)


@rule
def unused_chest(state: State, tables: Tables) -> int:
    for number in range(tables.chests):
        if state.chests[number].lid == Lid.UNUSED:
            return number
    return NO_CHEST


@rule
def has_room_for_chest(state: State, place: int) -> bool:
    """Any terrain will do, water included."""
    for chest in state.chests:
        if chest.hex == place:
            return False
    return place != NOWHERE and state.index.occupant[place] == NOBODY and state.index.site[place] == 0


@rule
def hand_over(state: State, number: int, who: int, how: int, chance: Chance) -> None:
    chest = state.chests[number]
    chest.holder, chest.hex, chest.facing, chest.declined = who, NOWHERE, 0, False
    note_carriers(state)
    tally(chance, how, seat_of(who))
    announce(chance, Event.CHEST_TAKEN, who, number, how)


@rule
def _remove_from_play(state: State, number: int) -> None:
    clear(state.chests[number])
    state.chests[number].lid = Lid.GONE
    note_carriers(state)


@rule
def touch_chests(state: State, tables: Tables, who: int, chance: Chance) -> None:
    """For a warrior that has just come to its hex. Nobody has seen inside a closed chest, so it is drawn now."""
    for number in range(tables.chests):
        chest = state.chests[number]
        if chest.hex == NOWHERE or not in_front(tables.board, chest.hex, chest.facing, state.warriors[who].hex):
            continue
        if chest.lid == Lid.OPEN:
            hand_over(state, number, who, Statistic.CHESTS_RECLAIMED, chance)
            continue
        chest.lid, chest.treasure = Lid.OPEN, weighted(chance, part(tables.treasure_odds, 0, tables.treasure_kinds))
        if chest.treasure == TRAP:
            _remove_from_play(state, number)
            tally(chance, Statistic.TRAPS, seat_of(who))
            announce(chance, Event.TRAP, who, number)
        else:
            announce(chance, Event.CHEST_OPENED, who, number, tables.treasures[chest.treasure].value)
            hand_over(state, number, who, Statistic.CHESTS_OPENED, chance)


@rule
def bequeath_chests(state: State, who: int, killer: int, chance: Chance) -> None:
    """`killer` is nobody unless the warrior died in close combat."""
    for number, chest in enumerate(state.chests):
        if chest.holder != who:
            continue
        if killer != NOBODY:
            hand_over(state, number, killer, Statistic.CHESTS_SEIZED, chance)
            continue
        chest.hex, chest.facing = whereabouts(state, who), state.warriors[who].facing
        chest.holder, chest.declined = NOBODY, False
        note_carriers(state)
        tally(chance, Statistic.CHESTS_DROPPED, seat_of(who))
        announce(chance, Event.CHEST_DROPPED, who, number, chest.hex)


@rule
def in_town(state: State, who: int) -> bool:
    """Whoever stands in a town occupies it."""
    site = state.index.site[state.warriors[who].hex]
    return site > 0 and state.settlements[site - 1].walls == Walls.TOWN


@rule
def cash_in(state: State, tables: Tables, number: int, chance: Chance) -> None:
    chest = state.chests[number]
    announce(chance, Event.CHEST_CASHED, chest.holder, number)
    earn(state, state.turn, in_gold(tables.treasures[chest.treasure].value), chance)
    tally(chance, Statistic.CHESTS_CASHED, state.turn)
    _remove_from_play(state, number)


@rule
def receivers(state: State, tables: Tables, giver: int) -> int:
    """One that has given a chest this turn takes none, or two friends could swap it for ever."""
    found = friends_touching(state, tables, giver)
    for friend in members(found):
        if state.warriors[friend].gave:
            found &= ~(1 << friend)
    return found


@rule
def give(state: State, number: int, receiver: int, chance: Chance) -> None:
    state.warriors[state.chests[number].holder].gave = True
    hand_over(state, number, receiver, Statistic.CHESTS_GIVEN, chance)
