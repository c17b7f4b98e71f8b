"""Buildings, the Mage Guild's Spells, and income."""

from meeplegym.envs.games.homm3.adventure.events import AdventureEvent
from meeplegym.envs.games.homm3.adventure.rules import decks
from meeplegym.envs.games.homm3.adventure.rules.agenda import add
from meeplegym.envs.games.homm3.adventure.rules.endings import is_flooded, is_mine
from meeplegym.envs.games.homm3.adventure.rules.locations import INCOME_STEPS, yield_of
from meeplegym.envs.games.homm3.adventure.rules.players import can_pay, pay
from meeplegym.envs.games.homm3.adventure.state.records import Player, State
from meeplegym.envs.games.homm3.adventure.state.steps import MOST_AMOUNT, Do
from meeplegym.envs.games.homm3.adventure.state.terms import SPOTS, Building, Deck, Resource
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.kit import Chance, announce, holds, rule

BASE_GOLD, TOP_STEP, WISDOM_DISCOUNT, GUILD_SEARCH = 10, 7, 2, 2


@rule
def may_build(player: Player, tables: Tables, building: int) -> bool:
    ready = building not in (Building.SILVER_DWELLING, Building.GOLD_DWELLING) or player.buildings[building - 1]
    wanted = not (player.built or player.buildings[building])
    return wanted and ready and can_pay(player, tables.factions[player.faction].costs[building])


@rule
def build(state: State, tables: Tables, seat: int, building: int, chance: Chance) -> None:
    player = state.players[seat]
    cost = tables.factions[player.faction].costs[building]
    pay(state, seat, cost[Resource.GOLD], cost[Resource.MATERIALS], cost[Resource.VALUABLES], chance)
    player.buildings[building] = player.built = True
    announce(chance, AdventureEvent.BUILD, seat, building)
    if building == Building.MAGE_GUILD:
        player.studied = True
        decks.search(state, seat, Deck.SPELLS, GUILD_SEARCH)
        decks.search(state, seat, Deck.SPELLS, GUILD_SEARCH)


@rule
def spell_price(player: Player, tables: Tables) -> int:
    return max(tables.factions[player.faction].spell_price - WISDOM_DISCOUNT * (player.wisdom > 0), 0)


@rule
def may_study(player: Player, tables: Tables) -> bool:
    able = player.buildings[Building.MAGE_GUILD] and not player.studied
    return able and player.resources[Resource.GOLD] >= spell_price(player, tables)


@rule
def study(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    player = state.players[seat]
    pay(state, seat, spell_price(player, tables), 0, 0, chance)
    decks.search(state, seat, Deck.SPELLS, max(player.wisdom, GUILD_SEARCH))
    player.studied = True
    player.wisdom = 0


@rule
def income(player: Player, resource: int, steps_lost: int) -> int:
    steps = min(player.income[resource] - steps_lost, TOP_STEP)
    return steps * INCOME_STEPS[resource] + BASE_GOLD * (resource == Resource.GOLD)


@rule
def _flooded_mines(state: State, tables: Tables, seat: int, resource: int) -> int:
    count = 0
    for number in range(tables.map.tiles * SPOTS if holds(tables.flood_rounds, state.round) else 0):
        field = state.fields[number]
        if field.owner == seat + 1 and is_mine(field) and yield_of(field) == resource:
            count += is_flooded(state, tables, number)
    return count


@rule
def collect_income(state: State, tables: Tables, seat: int) -> None:
    player = state.players[seat]
    if player.buildings[Building.CITY_HALL]:
        add(state, Do.RUN, seat).script = tables.factions[player.faction].hall
    for resource in range(Resource.VALUABLES, -1, -1):
        amount = income(player, resource, _flooded_mines(state, tables, seat, resource))
        for troop in player.army:
            amount += tables.terms[troop.card].income[resource]
        if amount > 0:
            add(state, Do(Do.GOLD + resource), seat).amount = min(amount, MOST_AMOUNT)
