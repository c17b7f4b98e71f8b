"""How each scenario is won, lost and drawn."""

from meeplegym.envs.games.homm3.adventure.events import WINS_BY_MINES, AdventureEvent
from meeplegym.envs.games.homm3.adventure.state.records import Field, State
from meeplegym.envs.games.homm3.adventure.state.terms import SPOTS, Ending, Location
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.adventure.tables.geography import TileKind
from meeplegym.envs.games.homm3.adventure.tables.maps import Scenario
from meeplegym.envs.kit import Chance, announce, count_bits, holds, rule, tally


@rule
def is_mine(field: Field) -> bool:
    return Location.GOLD_MINE <= field.location <= Location.VALUABLES_MINE


@rule
def mines_of(state: State, tables: Tables, seat: int) -> int:
    count = 0
    for number in range(tables.map.tiles * SPOTS):
        count += is_mine(state.fields[number]) and state.fields[number].owner == seat + 1
    return count


@rule
def is_flooded(state: State, tables: Tables, number: int) -> bool:
    return holds(tables.flood_rounds, state.round) and tables.map.edge[number]


@rule
def town_is_open(state: State, tables: Tables) -> bool:
    """Every Near tile of Barbarian Breakout has an Obelisk at its centre."""
    for tile in range(tables.map.tiles):
        if tables.map.sites[tile].kind == TileKind.NEAR and state.fields[tile * SPOTS].cubes == 0:
            return False
    return True


@rule
def progress(state: State, tables: Tables) -> tuple[int, int]:
    """Towards a shared victory: the banks won, or the Obelisks visited and cubes placed; and how many are needed."""
    done = 0
    for number in range(tables.map.tiles * SPOTS):
        field = state.fields[number]
        if tables.scenario == Scenario.ISLAND:
            done += field.location == Location.BANK and field.used
        else:
            done += count_bits(field.cubes) if field.location == Location.ENEMY_TOWN else int(field.cubes != 0)
    return done, tables.map.tiles - 1 if tables.scenario == Scenario.ISLAND else tables.map.near_tiles + tables.players


@rule
def check_victory(state: State, tables: Tables) -> None:
    if tables.scenario != Scenario.SWAMPLAND:
        done, needed = progress(state, tables)
        state.ending = Ending.VICTORY if done >= needed else Ending.NONE


@rule
def eliminate(state: State, seat: int) -> None:
    state.ending = Ending(Ending.SEAT_1_WINS - seat)


@rule
def check_round_end(state: State, tables: Tables, chance: Chance) -> None:
    if tables.scenario != Scenario.SWAMPLAND:
        state.ending = Ending.DEFEAT if state.round >= tables.rounds else Ending.NONE
        return
    first, second = mines_of(state, tables, 0), mines_of(state, tables, 1)
    if state.final_round:
        state.ending = Ending.DRAW if first == second else Ending.SEAT_0_WINS if first > second else Ending.SEAT_1_WINS
        tally(chance, WINS_BY_MINES, int(second > first), int(first != second))
    elif max(first, second) >= tables.mines_to_end:
        state.final_round = True
        announce(chance, AdventureEvent.FINAL_ROUND)
    elif state.round >= tables.rounds:
        state.ending = Ending.DRAW


@rule
def outcome(state: State, tables: Tables, seat: int) -> float:
    if state.ending == Ending.DRAW:
        return 0.0
    return 1.0 if state.ending in (Ending.VICTORY, Ending.SEAT_0_WINS + seat) else -1.0
