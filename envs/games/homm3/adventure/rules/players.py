"""A player's level and resources."""

from meeplegym.envs.games.homm3.adventure.events import AdventureEvent
from meeplegym.envs.games.homm3.adventure.state.records import MOST_MOVES, Player, State
from meeplegym.envs.games.homm3.adventure.state.terms import Resource
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.adventure.tables.maps import Scenario
from meeplegym.envs.games.homm3.heroes.tables.cards import LEVELS
from meeplegym.envs.kit import Array, Chance, Int8, announce, rule

MOST_RESOURCE = 9999


@rule
def level_of(player: Player) -> int:
    return min((player.experience >> 1) + 1, LEVELS)


@rule
def are_rivals(tables: Tables) -> bool:
    return tables.scenario == Scenario.SWAMPLAND


@rule
def earn(player: Player, resource: int, amount: int) -> None:
    """A loss takes what there is."""
    player.resources[resource] = min(max(player.resources[resource] + amount, 0), MOST_RESOURCE)


@rule
def add_moves(player: Player, amount: int) -> None:
    player.moves = min(max(player.moves + amount, 0), MOST_MOVES)


@rule
def can_pay(player: Player, cost: Array[Int8]) -> bool:
    for resource in range(Resource.VALUABLES + 1):
        if player.resources[resource] < cost[resource]:
            return False
    return True


@rule
def pay(state: State, seat: int, gold: int, materials: int, valuables: int, chance: Chance) -> None:
    held = state.players[seat].resources
    held[Resource.GOLD] -= gold
    held[Resource.MATERIALS] -= materials
    held[Resource.VALUABLES] -= valuables
    if gold + materials + valuables > 0:
        announce(chance, AdventureEvent.PAY, seat, gold, materials, valuables)


@rule
def collect(state: State, seat: int, resource: int, amount: int, chance: Chance) -> None:
    announce(chance, AdventureEvent.GOLD + resource, seat, amount)
    earn(state.players[seat], resource, amount)
