"""The stack of pending tasks, and the small facts about a player that every rule needs."""

from meeplegym.envs.games.homm3.adventure.state import MOST_OPTIONS, Do, Offer, Player, Resource, State, Task
from meeplegym.envs.games.homm3.adventure.tables import Scenario, Tables
from meeplegym.envs.games.homm3.heroes.tables.cards import LEVELS
from meeplegym.envs.kit import Array, Int8, clear, copy_into, rule

MOST_RESOURCE = 9999
DECLINED = -1  # in place of an option's value


@rule
def add(state: State, do: Do, seat: int, a: int = 0, b: int = 0, c: int = 0) -> None:
    """The task comes next, so add a sequence from its end."""
    task = state.agenda[state.depth]
    task.do = do
    task.seat = seat
    task.a = a
    task.b = b
    task.c = c
    state.depth += 1


@rule
def pop_into(task: Task, state: State) -> None:
    state.depth -= 1
    copy_into(task, state.agenda[state.depth])
    clear(state.agenda[state.depth])


@rule
def pending(state: State) -> Do:
    return state.agenda[state.depth - 1].do if state.depth > 0 else Do.NOTHING


@rule
def run_script(state: State, tables: Tables, seat: int, number: int) -> None:
    script = tables.scripts.scripts[number]
    if script.choices > 0:
        add(state, Do.CHOICE, seat, number)
    for index in range(script.length - 1, -1, -1):
        step = script.steps[index]
        add(state, step.do, seat, step.a, step.b, step.c)


@rule
def offer_value(offer: Offer, value: int) -> None:
    """Equal values are one option."""
    for index in range(offer.count):
        if offer.values[index] == value:
            return
    if offer.count < MOST_OPTIONS:
        offer.values[offer.count] = value
        offer.count += 1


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
def can_pay(player: Player, cost: Array[Int8]) -> bool:
    for resource in range(Resource.VALUABLES + 1):
        if player.resources[resource] < cost[resource]:
            return False
    return True


@rule
def pay(player: Player, cost: Array[Int8]) -> None:
    for resource in range(Resource.VALUABLES + 1):
        player.resources[resource] -= cost[resource]
