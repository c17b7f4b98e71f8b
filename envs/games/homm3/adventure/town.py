"""Buildings, the army, and income."""

from meeplegym.envs.games.homm3.adventure.agenda import add, can_pay, offer_value, pay
from meeplegym.envs.games.homm3.adventure.goals import is_flooded, is_mine
from meeplegym.envs.games.homm3.adventure.state import (
    ARMY_SLOTS,
    SPOTS,
    Building,
    Deck,
    Do,
    Location,
    News,
    Offer,
    Player,
    Price,
    Resource,
    State,
)
from meeplegym.envs.games.homm3.adventure.tables import Amounts, Tables
from meeplegym.envs.games.homm3.adventure.travel import INCOME_STEPS, yield_of
from meeplegym.envs.games.homm3.tables.units import NO_CARD, UNITS_PER_FACTION
from meeplegym.envs.kit import Chance, Record, announce, rule, scratch

BASE_GOLD, TOP_STEP, STARTING_UNITS, WISDOM_DISCOUNT = 10, 7, 3, 2


class Bill(Record):
    cost: Amounts


@rule
def may_build(player: Player, tables: Tables, building: int) -> bool:
    ready = building not in (Building.SILVER_DWELLING, Building.GOLD_DWELLING) or player.buildings[building - 1]
    wanted = not (player.built or player.buildings[building])
    return wanted and ready and can_pay(player, tables.factions[player.faction].costs[building])


@rule
def build(state: State, tables: Tables, seat: int, building: int, chance: Chance) -> None:
    player = state.players[seat]
    pay(player, tables.factions[player.faction].costs[building])
    player.buildings[building] = player.built = True
    announce(chance, News.BUILD, seat, building)
    if building == Building.MAGE_GUILD:
        player.studied = True
        add(state, Do.SEARCH, seat, Deck.SPELLS, 2)
        add(state, Do.SEARCH, seat, Deck.SPELLS, 2)


@rule
def spell_price(player: Player, tables: Tables) -> int:
    return tables.factions[player.faction].spell_price - WISDOM_DISCOUNT * (player.wisdom > 0)


@rule
def next_card(player: Player, tables: Tables, slot: int) -> int:
    """What buying in an army slot gives: the faction's Few, or its Pack. Nothing, if that is there already."""
    held = player.army[slot].card
    return (
        tables.combat.units.recruits[player.faction][slot] if held == NO_CARD else tables.combat.units.cards[held].pack
    )


@rule
def price(state: State, tables: Tables, seat: int, slot: int, card: int, rate: int, bill: Bill) -> None:
    player, cost = state.players[seat], tables.terms[card].cost
    gold, valuables = cost[Resource.GOLD], cost[Resource.VALUABLES]
    if rate == Price.FREE:
        gold = valuables = 0
    elif rate == Price.HALF:
        gold, valuables = (gold + 1) >> 1, (valuables + 1) >> 1
    elif rate == Price.HALF_GOLD:
        gold >>= 1
    if state.fields[player.field].location == Location.STABLES:
        gold -= tables.terms[player.army[slot].card].stables_discount
    bill.cost[Resource.GOLD] = max(gold - player.discount, 0)
    bill.cost[Resource.VALUABLES] = valuables


@rule
def can_afford(state: State, tables: Tables, seat: int, slot: int, card: int, rate: int) -> bool:
    bill = scratch(Bill)
    price(state, tables, seat, slot, card, rate, bill)
    return can_pay(state.players[seat], bill.cost)


@rule
def buy(state: State, tables: Tables, seat: int, slot: int, card: int, rate: int, chance: Chance) -> None:
    player, bill = state.players[seat], scratch(Bill)
    price(state, tables, seat, slot, card, rate, bill)
    pay(player, bill.cost)
    player.discount *= rate == Price.FREE
    player.army[slot].card = card
    announce(chance, News.RECRUIT, seat, card)


@rule
def is_unlocked(player: Player, tables: Tables, slot: int) -> bool:
    card = next_card(player, tables, slot)
    housed = card != NO_CARD and player.buildings[tables.combat.units.cards[card].tier]
    return housed and (player.army[slot].card == NO_CARD or player.buildings[Building.CITADEL])


@rule
def may_recruit(state: State, tables: Tables, seat: int, slot: int) -> bool:
    player = state.players[seat]
    able = (player.recruiting or not player.recruited) and is_unlocked(player, tables, slot)
    return able and can_afford(state, tables, seat, slot, next_card(player, tables, slot), Price.FULL)


@rule
def offer_reinforcements(state: State, tables: Tables, seat: int, tier: int, rate: int, offer: Offer) -> None:
    player = state.players[seat]
    for slot in range(UNITS_PER_FACTION):
        held = tables.combat.units.cards[player.army[slot].card]
        if held.pack != NO_CARD and held.tier <= tier and can_afford(state, tables, seat, slot, held.pack, rate):
            offer_value(offer, held.pack)


@rule
def slot_of(player: Player, card: int) -> int:
    """The first army slot with this card. Only slots beyond the faction's own count as free."""
    for slot in range(UNITS_PER_FACTION if card == NO_CARD else 0, ARMY_SLOTS):
        if player.army[slot].card == card:
            return slot
    return -1


@rule
def units_in_army(player: Player) -> int:
    """Not counting those benched."""
    count = 0
    for troop in player.army:
        count += troop.card != NO_CARD and not troop.benched
    return count


@rule
def give_starting_units(player: Player, tables: Tables) -> None:
    for slot in range(STARTING_UNITS):
        player.army[slot].card = tables.combat.units.recruits[player.faction][slot]


@rule
def income(player: Player, resource: int, steps_lost: int) -> int:
    steps = min(player.income[resource] - steps_lost, TOP_STEP)
    return steps * INCOME_STEPS[resource] + BASE_GOLD * (resource == Resource.GOLD)


@rule
def collect_income(state: State, tables: Tables, seat: int) -> None:
    player, flooded = state.players[seat], scratch(Bill)
    for number in range(tables.map.tiles * SPOTS if tables.flood_rounds != 0 else 0):
        field = state.fields[number]
        if field.owner == seat + 1 and is_mine(field) and is_flooded(state, tables, number):
            flooded.cost[yield_of(field)] += 1
    if player.buildings[Building.CITY_HALL]:
        add(state, Do.RUN, seat, tables.factions[player.faction].hall)
    for resource in range(Resource.VALUABLES, -1, -1):
        amount = income(player, resource, flooded.cost[resource])
        for troop in player.army:
            amount += tables.terms[troop.card].income[resource]
        if amount > 0:
            add(state, Do(Do.GOLD + resource), seat, amount)
