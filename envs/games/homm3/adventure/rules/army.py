"""A player's units: recruiting, reinforcing and hiring them, and choosing those that fight."""

from meeplegym.envs.games.homm3.adventure.events import AdventureEvent
from meeplegym.envs.games.homm3.adventure.rules import decks
from meeplegym.envs.games.homm3.adventure.rules.agenda import add, new_choice, offer_unit
from meeplegym.envs.games.homm3.adventure.rules.players import pay
from meeplegym.envs.games.homm3.adventure.state import terms
from meeplegym.envs.games.homm3.adventure.state.records import Player, State
from meeplegym.envs.games.homm3.adventure.state.steps import Do, Offer, Task
from meeplegym.envs.games.homm3.adventure.state.terms import Building, Location, Price, Resource
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.tables.units import NO_CARD, SIDE_SIZE, UNITS_PER_FACTION, Tier
from meeplegym.envs.kit import Chance, announce, rule

NO_SLOT = -1


@rule
def give_starting_units(player: Player, tables: Tables) -> None:
    for slot in range(terms.STARTING_UNITS):
        player.army[slot].card = tables.factions[player.faction].recruits[slot]


@rule
def slot_of(player: Player, card: int) -> int:
    """The first army slot with this card. Only slots beyond the faction's own count as free."""
    for slot in range(UNITS_PER_FACTION if card == NO_CARD else 0, terms.ARMY_SLOTS):
        if player.army[slot].card == card:
            return slot
    return NO_SLOT


@rule
def size(player: Player) -> int:
    """Not counting those benched."""
    count = 0
    for troop in player.army:
        count += troop.card != NO_CARD and not troop.benched
    return count


@rule
def troop_worth(player: Player, tables: Tables, slot: int) -> int:
    return tables.combat.units.cards[player.army[slot].card].worth * (2 if player.army[slot].stacked else 1)


@rule
def next_card(player: Player, tables: Tables, slot: int) -> int:
    """What buying in an army slot gives: the faction's Few, or its Pack. Nothing, if that is there already."""
    held = player.army[slot].card
    return tables.factions[player.faction].recruits[slot] if held == NO_CARD else tables.combat.units.cards[held].pack


@rule
def price(state: State, tables: Tables, seat: int, slot: int, card: int, rate: Price) -> tuple[int, int]:
    """In gold and valuables."""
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
    return max(gold - player.discount, 0), valuables


@rule
def _can_afford(state: State, tables: Tables, seat: int, slot: int, card: int, rate: Price) -> bool:
    gold, valuables = price(state, tables, seat, slot, card, rate)
    held = state.players[seat].resources
    return held[Resource.GOLD] >= gold and held[Resource.VALUABLES] >= valuables


@rule
def _buy(state: State, tables: Tables, seat: int, slot: int, card: int, rate: Price, chance: Chance) -> None:
    player = state.players[seat]
    gold, valuables = price(state, tables, seat, slot, card, rate)
    pay(state, seat, gold, 0, valuables, chance)
    if rate != Price.FREE:
        player.discount = 0
    player.army[slot].card = card
    announce(chance, AdventureEvent.RECRUIT, seat, card)


@rule
def is_unlocked(player: Player, tables: Tables, slot: int) -> bool:
    if player.army[slot].card != NO_CARD and not player.buildings[Building.CITADEL]:
        return False
    card = next_card(player, tables, slot)
    return card != NO_CARD and player.buildings[tables.combat.units.cards[card].tier]


@rule
def may_recruit(state: State, tables: Tables, seat: int, slot: int) -> bool:
    player = state.players[seat]
    able = (player.recruiting or not player.recruited) and is_unlocked(player, tables, slot)
    return able and _can_afford(state, tables, seat, slot, next_card(player, tables, slot), Price.FULL)


@rule
def recruit(state: State, tables: Tables, seat: int, slot: int, chance: Chance) -> None:
    state.players[seat].recruited = True
    _buy(state, tables, seat, slot, next_card(state.players[seat], tables, slot), Price.FULL, chance)


@rule
def offer_reinforcements(state: State, tables: Tables, task: Task, offer: Offer) -> None:
    for slot in range(UNITS_PER_FACTION):
        held = tables.combat.units.cards[state.players[task.seat].army[slot].card]
        allowed = held.pack != NO_CARD and held.tier <= task.tier
        if allowed and _can_afford(state, tables, task.seat, slot, held.pack, task.price):
            offer_unit(offer, held.pack)


@rule
def reinforce(state: State, tables: Tables, task: Task, pack: int, chance: Chance) -> None:
    slot = slot_of(state.players[task.seat], tables.combat.units.cards[pack].few)
    _buy(state, tables, task.seat, slot, pack, task.price, chance)


@rule
def offer_silver_packs(player: Player, tables: Tables, offer: Offer) -> None:
    offer.may_pass = False
    for troop in player.army:
        card = tables.combat.units.cards[troop.card]
        if card.tier == Tier.SILVER and card.few != NO_CARD:
            offer_unit(offer, troop.card)


@rule
def weaken(player: Player, tables: Tables, pack: int) -> None:
    player.army[slot_of(player, pack)].card = tables.combat.units.cards[pack].few


@rule
def draw_neutrals_to_hire(state: State, seat: int) -> None:
    """One for each dwelling. The gold one draws an azure unit too."""
    add(state, Do.HIRE, seat)
    for tier in range(terms.NEUTRAL_TIERS):
        if state.players[seat].buildings[min(tier, Building.GOLD_DWELLING)]:
            add(state, Do.DRAW_UNIT, seat).tier = Tier(tier)


@rule
def offer_neutrals(state: State, tables: Tables, seat: int, offer: Offer) -> None:
    slot = slot_of(state.players[seat], NO_CARD)
    for index in range(0 if slot == NO_SLOT else piles.size(state.seen_units)):
        if _can_afford(state, tables, seat, slot, state.seen_units[index], Price.FULL):
            offer_unit(offer, state.seen_units[index])


@rule
def hire(state: State, tables: Tables, seat: int, card: int, chance: Chance) -> None:
    piles.take(state.seen_units, piles.find(state.seen_units, card))
    _buy(state, tables, seat, slot_of(state.players[seat], NO_CARD), card, Price.FULL, chance)
    decks.discard_units(state, tables)


@rule
def gain_unit(state: State, seat: int, card: int, stacked: bool, chance: Chance) -> None:
    announce(chance, AdventureEvent.UNIT, seat, card, stacked)
    slot = slot_of(state.players[seat], NO_CARD)
    if slot != NO_SLOT:
        troop = state.players[seat].army[slot]
        troop.card, troop.stacked = card, stacked


@rule
def offer_bench(player: Player, offer: Offer) -> None:
    offer.may_pass = False
    for slot in range(terms.ARMY_SLOTS if size(player) > SIDE_SIZE else 0):
        troop = player.army[slot]
        if troop.card != NO_CARD and not troop.benched:
            choice = new_choice(offer)
            choice.unit, choice.slot = troop.card, slot
