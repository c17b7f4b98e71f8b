"""Rules of thumb for the map: cash in cards, build, buy the units that add most strength, and then take a route."""

import math

from meeplegym.agents.base import RulesOfThumb
from meeplegym.agents.heuristics.homm3.adventure import forces, routes
from meeplegym.agents.heuristics.homm3.adventure.forces import Force
from meeplegym.agents.heuristics.homm3.adventure.weights import BREAKOUT, ISLAND, SWAMPLAND, Settings
from meeplegym.agents.heuristics.homm3.adventure.worth import (
    Summary,
    resource_worth,
    script_worth,
    summarise,
    wants_building,
)
from meeplegym.agents.heuristics.homm3.fights import rate_fight
from meeplegym.envs.games.homm3.adventure import actions
from meeplegym.envs.games.homm3.adventure.rules import army, automatic, flow, questions, siege
from meeplegym.envs.games.homm3.adventure.rules.agenda import top
from meeplegym.envs.games.homm3.adventure.rules.battles import TOWN_DEFENCE
from meeplegym.envs.games.homm3.adventure.rules.decks import FROM_DECK
from meeplegym.envs.games.homm3.adventure.rules.players import are_rivals
from meeplegym.envs.games.homm3.adventure.state.records import Player, State
from meeplegym.envs.games.homm3.adventure.state.steps import Choice, Do, Offer
from meeplegym.envs.games.homm3.adventure.state.terms import Building, Resource
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.combat.actions import PASS
from meeplegym.envs.games.homm3.combat.estimates import balance
from meeplegym.envs.games.homm3.combat.rules.automatic.cards import card_worth
from meeplegym.envs.games.homm3.combat.state import ATTACKER
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.state import HAND_SLOTS
from meeplegym.envs.games.homm3.heroes.tables.cards import Way
from meeplegym.envs.games.homm3.heroes.tables.effects import Effect
from meeplegym.envs.games.homm3.tables.units import NO_CARD, UNITS_PER_FACTION
from meeplegym.envs.kit import Mask, Values, copy_into, members, rule, scratch

CARDS_FIRST, THEN_BUILD, THEN_RECRUIT, THEN_MOVE, NEVER = 400.0, 300.0, 200.0, 100.0, -1000.0
UNSEEN_CARD = 1.7  # the best of a Search, by `card_worth`


@rule
def _unit_value(player: Player, tables: Tables, options: Settings, summary: Summary, slot: int, card: int) -> float:
    """The share by which a purchase adds to the army's might, for its price."""
    after, cost = scratch(Force), tables.terms[card].cost
    forces.muster(after, player, tables, slot, card)
    gain = math.sqrt(forces.might(after) / forces.might(summary.force)) - 1
    return gain * math.exp(-options.thrift * math.log(max(cost[Resource.GOLD] + 3.0 * cost[Resource.VALUABLES], 1.0)))


@rule
def _is_due(state: State, options: Settings, player: Player, building: int) -> bool:
    late = building == Building.CITADEL and state.round < options.citadel_from
    early = player.buildings[Building.GOLD_DWELLING]
    return (early or not late) and (building == Building.GOLD_DWELLING or wants_building(state, options, building))


@rule
def _gold_to_keep(state: State, tables: Tables, options: Settings, summary: Summary) -> int:
    """For a building that lacks nothing but the Build token or the gold."""
    player, kept = state.players[summary.seat], 0
    for building in range(Building.SILVER_DWELLING, Building.CITADEL + 1):
        cost = tables.factions[player.faction].costs[building]
        stocked = min(player.resources[1] - cost[1], player.resources[2] - cost[2]) >= 0
        if stocked and not player.buildings[building] and _is_due(state, options, player, building):
            kept = max(kept, cost[Resource.GOLD])
    return kept * (state.round < tables.rounds)


@rule
def _rate_town(state: State, tables: Tables, options: Settings, summary: Summary, mask: Mask, values: Values) -> None:
    """It may save for a better unit than those that it can afford, unless no more income will come."""
    player, best, most = state.players[summary.seat], -1, options.bargain * min(summary.paydays, 2) / 2 + 1e-6
    gold = player.resources[Resource.GOLD]
    if are_rivals(tables) and gold >= TOWN_DEFENCE:
        gold -= TOWN_DEFENCE * routes.threatens_home(state, tables, summary.seat, options.alarm)
    for building in range(Building.MAGE_GUILD):
        cost = tables.factions[player.faction].costs[building]
        if _is_due(state, options, player, building) and gold >= cost[Resource.GOLD]:
            values[actions.BUILD + building] = THEN_BUILD - building
    if summary.lacking[Resource.MATERIALS] < -3 and summary.lacking[Resource.VALUABLES] < -2:
        values[actions.BUILD + Building.MAGE_GUILD] = THEN_RECRUIT - 1
    spare = gold + player.discount - _gold_to_keep(state, tables, options, summary)
    for slot in range(UNITS_PER_FACTION):
        card = army.next_card(player, tables, slot)
        cost = tables.terms[card].cost
        stocked = player.resources[Resource.VALUABLES] >= cost[Resource.VALUABLES]
        if army.is_unlocked(player, tables, slot) and stocked:
            affordable = mask[actions.RECRUIT + slot] and spare >= cost[Resource.GOLD]
            value = _unit_value(player, tables, options, summary, slot, card)
            value *= 1.0 if affordable else options.saving * (summary.paydays > 0)
            if value > most:
                best, most = slot if affordable else -1, value
    if best >= 0:
        values[actions.RECRUIT + best] = THEN_RECRUIT
    elif summary.paydays == 0:
        values[actions.STUDY] = THEN_RECRUIT - 1


@rule
def _rate_preparation(
    state: State, tables: Tables, options: Settings, summary: Summary, mask: Mask, values: Values
) -> None:
    """Attacked, it builds the Citadel, and then saves for nothing."""
    player = state.players[summary.seat]
    for action in range(actions.BUILD, len(values)):
        values[action] = NEVER
    values[actions.BUILD + Building.CITADEL] = THEN_BUILD
    for slot in range(UNITS_PER_FACTION):
        if mask[actions.RECRUIT + slot]:
            card = army.next_card(player, tables, slot)
            values[actions.RECRUIT + slot] = _unit_value(player, tables, options, summary, slot, card) - 1e-6


@rule
def _way_worth(state: State, summary: Summary, way: Way) -> float:
    amounts, worth = way.amounts, 0.0
    for resource in range(Resource.VALUABLES + 1):
        worth += resource_worth(summary, resource, amounts[Effect.GOLD + resource])
    worth += 4.0 * amounts[Effect.MOVE] * (amounts[Effect.FLY] == 0) + 0.5 * amounts[Effect.REVEAL_TILE]
    worth += amounts[Effect.RECRUIT_NEUTRAL] * (state.players[summary.seat].resources[Resource.GOLD] > 10)
    worth += (amounts[Effect.MORALE] + amounts[Effect.MORALE_ON_ZERO]) * (state.heroes[summary.seat].morale < 1)
    worth += 0.5 * (amounts[Effect.DRAW] - amounts[Effect.DISCARD]) - amounts[Effect.PAY] - 0.6 * way.expert
    return worth * (0.1 if amounts[Effect.REMOVE_SELF] > 0 and summary.paydays > 1 else 1.0)


@rule
def _rate_turn(state: State, tables: Tables, options: Settings, summary: Summary, mask: Mask, values: Values) -> None:
    hand = state.heroes[summary.seat].hand
    for action in range(actions.CARDS, len(values)):
        values[action] = NEVER
    values[actions.END_TURN] = 0.0
    for index in range(2 * HAND_SLOTS):
        if mask[actions.CARDS + index]:
            worth = _way_worth(
                state, summary, tables.combat.catalogue.cards[hand[index % HAND_SLOTS]].ways[index // HAND_SLOTS]
            )
            values[actions.CARDS + index] = CARDS_FIRST + worth if worth > 0 else NEVER
    _rate_town(state, tables, options, summary, mask, values)
    if state.players[summary.seat].moves > 0:
        values[routes.next_move(state, tables, options, summary)] = THEN_MOVE


@rule
def _rate_card_option(tables: Tables, options: Settings, do: Do, choice: Choice) -> float:
    worth = card_worth(tables.combat.catalogue, choice.card)
    if choice.card == FROM_DECK:
        return UNSEEN_CARD if do == Do.SEARCH else 0.5
    if do in (Do.SEARCH, Do.KEEP_CARD, Do.EMPOWER, Do.RECOVER):
        return worth + 0.01
    if do == Do.PLAY_NOW:
        return 1.0 + choice.way
    least = options.keep if do in (Do.HAND, Do.EXCHANGE) else 1.5 if do == Do.SWAP_CARD else 0.3
    return least - worth - 0.001 * (1 + choice.from_hand)


@rule
def _besiegers_advantage(state: State, tables: Tables, summary: Summary) -> float:
    enemy, ours, rival = scratch(Force), scratch(Force), 1 - summary.seat
    forces.muster(enemy, state.players[rival], tables, -1, 0)
    copy_into(ours, summary.force)
    if siege.is_fortified(state, tables, summary.seat, state.players[rival].field):
        forces.fortify(ours)
    return forces.advantage(enemy, ours, piles.size(state.heroes[rival].hand))


@rule
def _rate_option(state: State, tables: Tables, options: Settings, summary: Summary, choice: Choice) -> float:
    """Passing is worth 0."""
    task = top(state)
    do, player = task.do, state.players[task.seat]
    if do in (Do.CHOICE, Do.KEEP_DIE):
        return 4.0 if choice.reroll > 0 else script_worth(state, tables, options, summary, choice.script) - 0.01
    if choice.more:
        return -0.001
    if automatic.answers(do):
        return automatic.rate_answer(state, tables, task, choice)
    if do == Do.TOP_DISCARD:  # for whoever Searches next
        return card_worth(tables.combat.catalogue, choice.card) * (-1 if are_rivals(tables) else 1)
    if choice.card != FROM_DECK or do in (Do.SEARCH, Do.KEEP_CARD):
        return _rate_card_option(tables, options, do, choice)
    if do == Do.ROTATE:
        return routes.rotation_worth(state, tables, options, summary, task.tile, choice.turn)
    if do == Do.HIRE:
        slot = army.slot_of(player, NO_CARD)
        return _unit_value(player, tables, options, summary, slot, choice.unit) - 2 * options.bargain
    if do in (Do.REINFORCE, Do.WEAKEN):
        return float(tables.combat.units.cards[choice.unit].worth * (1 if do == Do.REINFORCE else -1))
    if do == Do.EXTEND:
        return balance(state.combat, tables.combat, ATTACKER) + 0.1
    if do == Do.DEFEND_TOWN:
        return options.defiance - _besiegers_advantage(state, tables, summary)
    return -1.0 if do in (Do.GIVE, Do.STROLL) else 1.0


@rule
def rate(state: State, tables: Tables, mask: Mask, values: Values, options: Settings) -> None:
    if flow.is_fighting(state):
        rate_fight(state.combat, state.heroes, tables.combat, actions.CARDS, mask, values)
        values[actions.SURRENDER] = NEVER
        for option in members(siege.targets(state, tables)):
            values[actions.CHOOSE + option] = values[PASS] + automatic.siege_gain(state.combat, tables, option)
        return
    seat, summary = flow.player(state, tables), scratch(Summary)
    summarise(state, tables, options, seat, summary)
    if flow.debtor(state, tables) >= 0:
        for slot, card in enumerate(state.heroes[seat].hand):
            values[actions.CARDS + slot] = -card_worth(tables.combat.catalogue, card)
    elif state.depth == 0:
        _rate_turn(state, tables, options, summary, mask, values)
    elif top(state).do == Do.PREPARE:
        _rate_preparation(state, tables, options, summary, mask, values)
    else:
        offer = scratch(Offer)
        questions.fill_offer(state, tables, top(state), offer)
        for index in range(offer.count):
            values[actions.CHOOSE + index] = _rate_option(state, tables, options, summary, offer.choices[index])


ISLAND_OF_FIRE = RulesOfThumb(rate, ISLAND, revision=2)
BARBARIAN_BREAKOUT = RulesOfThumb(rate, BREAKOUT, revision=2)
TENTACLE_SWAMPLAND = RulesOfThumb(rate, SWAMPLAND, revision=2)
