"""What resources, scripts and fields are worth to a player, in gold."""

from typing import Annotated

from meeplegym.agents.heuristics.homm3.adventure import forces
from meeplegym.agents.heuristics.homm3.adventure.forces import Force
from meeplegym.agents.heuristics.homm3.adventure.weights import Settings
from meeplegym.envs.games.homm3.adventure.rules import endings, locations, movement, siege
from meeplegym.envs.games.homm3.adventure.rules.battles import TOWN_DEFENCE
from meeplegym.envs.games.homm3.adventure.rules.players import are_rivals, level_of
from meeplegym.envs.games.homm3.adventure.rules.rounds import MOVES
from meeplegym.envs.games.homm3.adventure.state.records import Field, State
from meeplegym.envs.games.homm3.adventure.state.steps import Do, Task
from meeplegym.envs.games.homm3.adventure.state.terms import (
    NO_OWNER,
    SPOTS,
    Building,
    Deck,
    Keyword,
    Location,
    Resource,
)
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.adventure.tables.maps import Scenario
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.kit import Array, Record, rule, scratch

_SURPLUS = (1.0, 0.8, 2.5)  # by resource: a little under what the Trading Post pays
MOVEMENT, MORALE, SEVERAL_TRADES = 4.0, 1.0, 3.0


class Summary(Record):
    """One player's situation, worked out once for a decision."""

    seat: int
    force: Force
    cards: int
    paydays: int
    moves_left: int  # in the whole game
    goals_left: int
    goal: float
    mines: int
    walled: bool  # the enemy's own, behind Walls
    homes: Annotated[Array[int], 2]  # the player's and the enemy's
    lacking: Annotated[Array[int], Resource]  # for the buildings to come; negative for a surplus
    prices: Annotated[Array[float], Resource]


@rule
def wants_building(state: State, options: Settings, building: int) -> bool:
    if building == Building.CITY_HALL:
        return state.round < options.hall_until
    return state.round <= options.gold_dwelling if building == Building.GOLD_DWELLING else building < Building.CITY_HALL


@rule
def summarise(state: State, tables: Tables, options: Settings, seat: int, summary: Summary) -> None:
    player = state.players[seat]
    summary.seat = seat
    forces.muster(summary.force, player, tables, -1, 0)
    summary.cards = piles.size(state.heroes[seat].hand)
    summary.paydays = max((tables.rounds + 1) // 2 - (state.round + 1) // 2, 0)
    summary.moves_left = player.moves + MOVES * (0 if state.final_round else max(tables.rounds - state.round, 0))
    summary.goal = options.goal * (1 + options.urgency * (state.round / tables.rounds) * (state.round / tables.rounds))
    done, needed = endings.progress(state, tables)
    summary.goals_left = needed - done if tables.scenario == Scenario.ISLAND else 1
    for field in state.fields:
        summary.homes[0] += movement.is_home(field, seat)
        summary.homes[1] += movement.is_home(field, 1 - seat)
    if are_rivals(tables):
        summary.mines = endings.mines_of(state, tables, seat)
        summary.walled = siege.is_fortified(state, tables, 1 - seat, (1 - seat) * SPOTS)
    summary.prices[Resource.GOLD] = 1.0
    summary.prices[Resource.MATERIALS] = options.material
    summary.prices[Resource.VALUABLES] = options.valuable
    for resource in range(Resource.MATERIALS, Resource.VALUABLES + 1):
        coming = player.income[resource] * locations.INCOME_STEPS[resource] * min(summary.paydays, 2)
        summary.lacking[resource] = -player.resources[resource] - coming
        for building in range(Building.MAGE_GUILD):
            if wants_building(state, options, building) and not player.buildings[building]:
                summary.lacking[resource] += tables.factions[player.faction].costs[building][resource]
    summary.lacking[Resource.VALUABLES] += wants_building(state, options, Building.GOLD_DWELLING)


@rule
def resource_worth(summary: Summary, resource: int, amount: float) -> float:
    """What the town lacks is dear, and a surplus is cheap."""
    lacking = summary.lacking[resource]
    needed = max(lacking, 0.0) - max(lacking - amount, 0.0)
    return needed * summary.prices[resource] + (amount - needed) * _SURPLUS[resource]


@rule
def income_worth(summary: Summary, options: Settings, resource: int, at_once: bool) -> float:
    return resource_worth(
        summary, resource, locations.INCOME_STEPS[resource] * (at_once + options.income * summary.paydays)
    )


@rule
def _step_worth(tables: Tables, options: Settings, summary: Summary, step: Task) -> float:
    do = step.do
    if do in (Do.GOLD, Do.MATERIALS, Do.VALUABLES):
        return resource_worth(summary, do - Do.GOLD, step.amount)
    if do in (Do.MORALE, Do.MOVE, Do.EXPERIENCE, Do.DRAW):
        return step.amount * (options.experience if do == Do.EXPERIENCE else MOVEMENT if do == Do.MOVE else MORALE)
    if do == Do.SETTLE:
        return income_worth(summary, options, step.resource, False)
    if do == Do.ROLL:
        faces = 9 + resource_worth(summary, Resource.MATERIALS, 6) + resource_worth(summary, Resource.VALUABLES, 3)
        faces = faces if step.script != tables.treasure_die else 2 * (options.experience + options.card) + 0.4 * faces
        return faces / 6 * (1.0 if step.dice == 1 else 1.3)
    if do in (Do.SEARCH, Do.MINOR_ARTIFACT, Do.LOOK):
        return options.card * (0.7 if do != Do.SEARCH or step.deck == Deck.SPELLS else 1.0)
    if do == Do.NOTE:
        return 2.0 if step.keyword == Keyword.JOB else -1.0
    if do in (Do.UNIT, Do.REINFORCE):
        return 5.0
    return 2.0 if do in (Do.SURVEY, Do.SWAP_CARD) else -5.0 if do == Do.WEAKEN else 0.0


@rule
def _plain_worth(tables: Tables, options: Settings, summary: Summary, number: int) -> float:
    script, total = tables.scripts.scripts[number], 0.0
    for index in range(script.length):
        total += _step_worth(tables, options, summary, script.steps[index])
    return total


@rule
def _menu_worth(state: State, tables: Tables, options: Settings, summary: Summary, number: int) -> float:
    """A script's steps and its best affordable choice, with the steps of any script that this choice runs."""
    script, best = tables.scripts.scripts[number], 0.0
    for option in range(number + 1, number + 1 + script.choices):
        choice, worth = tables.scripts.scripts[option], _plain_worth(tables, options, summary, option)
        last = choice.steps[max(choice.length - 1, 0)]
        if last.do == Do.RUN and last.script != number:
            worth += _plain_worth(tables, options, summary, last.script)
        for resource in range(Resource.VALUABLES + 1):
            worth *= state.players[summary.seat].resources[resource] >= choice.needs[resource]
        best = max(best, worth)
    return best + _plain_worth(tables, options, summary, number)


@rule
def script_worth(state: State, tables: Tables, options: Settings, summary: Summary, number: int) -> float:
    script, total = tables.scripts.scripts[number], _menu_worth(state, tables, options, summary, number)
    for index in range(script.length):
        if script.steps[index].do == Do.RUN and script.steps[index].script != script.parent:
            total += _menu_worth(state, tables, options, summary, script.steps[index].script)
    return total


@rule
def _flag_worth(tables: Tables, options: Settings, summary: Summary, field: Field) -> float:
    fresh, rivals = field.owner == NO_OWNER, are_rivals(tables)
    if endings.is_mine(field):
        race = rivals * summary.goal * (2 - fresh) * (1 + options.momentum * summary.mines)
        return income_worth(summary, options, locations.yield_of(field), fresh) + race
    best = 0.0
    for resource in range(Resource.VALUABLES + 1 if field.location == Location.SETTLEMENT else 0):
        best = max(best, income_worth(summary, options, resource, fresh))
    if rivals:
        best += options.conquest * ((not fresh) / max(summary.homes[1], 1) + 2 * (summary.homes[0] == 0))
    return best


@rule
def field_worth(state: State, tables: Tables, options: Settings, summary: Summary, field: Field) -> float:
    """Of the visit, once any guards are beaten."""
    location, island = field.location, tables.scenario == Scenario.ISLAND
    if movement.is_quiet(field, tables, summary.seat) or location == Location.STABLES:
        return 0.0
    if location == Location.ENEMY_TOWN:
        return summary.goal
    if location == Location.OBELISK:
        return summary.goal * (field.cubes == 0 and tables.scenario == Scenario.BREAKOUT)
    if location < Location.STABLES:
        return _flag_worth(tables, options, summary, field)
    if location == Location.BANK:
        reward = script_worth(state, tables, options, summary, tables.rewards[field.bank - 1])
        return reward * (summary.goals_left > 1 or not island) + island * summary.goal
    if location == Location.TRADING_POST and island and not state.story.keywords[Keyword.POST]:
        return options.card
    if location == Location.TRADING_POST and tables.scripts.scripts[tables.visits[location]].choices > 0:
        trade = script_worth(state, tables, options, summary, tables.visits[location] + 1)
        return 10.0 if state.story.keywords[Keyword.JOB] else SEVERAL_TRADES * trade
    if island and location == Location.MYSTICAL_GARDEN:
        return 10.0
    return script_worth(state, tables, options, summary, tables.visits[location])


class Forecast(Record):
    """What to expect from entering a field."""

    odds: float
    loss: float
    rounds: int  # beyond the free one, each of which costs movement
    bonus: float


@rule
def _is_defended(state: State, tables: Tables, summary: Summary, field: Field) -> bool:
    if not are_rivals(tables) or not movement.is_home(field, 1 - summary.seat):
        return False
    return state.players[1 - summary.seat].resources[Resource.GOLD] >= TOWN_DEFENCE


@rule
def forecast(
    state: State, tables: Tables, options: Settings, summary: Summary, field: Field, enemy: int, seen: Forecast
) -> None:
    """`enemy` is the seat of a rival hero on the field, or -1."""
    foe, level, cards = scratch(Force), level_of(state.players[summary.seat]), summary.cards
    seen.odds, seen.loss, seen.rounds, seen.bonus = 1.0, 0.0, 0, 0.0
    if enemy >= 0:
        forces.muster(foe, state.players[enemy], tables, -1, 0)
        cards = max(cards - piles.size(state.heroes[enemy].hand), 0)
        seen.bonus = options.conquest * (0.5 if summary.homes[1] > 0 else 5.0)
    elif _is_defended(state, tables, summary, field):
        forces.muster(foe, state.players[1 - summary.seat], tables, -1, 0)
    elif field.guard >= level or (
        field.location in (Location.BANK, Location.ENEMY_TOWN) and not movement.is_quiet(field, tables, summary.seat)
    ):
        forces.guards_of(foe, tables, field)
    if foe.units == 0:
        return
    at_home = are_rivals(tables) and movement.is_home(field, 1 - summary.seat)
    if at_home and field.location == Location.TOWN and summary.walled:
        forces.fortify(foe)
    edge = forces.advantage(summary.force, foe, cards) * (1.0 if enemy >= 0 or at_home else options.confidence)
    seen.odds = forces.odds(edge)
    seen.loss = options.caution * summary.force.worth * min(0.4 / edge + 1 - seen.odds, 1.5)
    if enemy < 0 and field.guard > 0:
        seen.rounds = int((foe.life - 0.7 * cards) / (options.pace * forces.damage(summary.force, foe)) + 0.3)
        seen.bonus = options.experience * (1 if field.guard == level else 2)
        seen.odds *= 1.0 if seen.rounds < MOVES else 0.2
