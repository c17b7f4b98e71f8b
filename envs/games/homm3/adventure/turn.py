"""What a player may do in their own turn when nothing is pending."""

from meeplegym.envs.games.homm3.adventure import actions, map_cards, town, travel
from meeplegym.envs.games.homm3.adventure.agenda import add, earn
from meeplegym.envs.games.homm3.adventure.state import (
    SIDES,
    SPOTS,
    Building,
    Deck,
    Do,
    Location,
    Price,
    Resource,
    State,
)
from meeplegym.envs.games.homm3.adventure.tables import Tables
from meeplegym.envs.games.homm3.combat.rules.board import holds
from meeplegym.envs.games.homm3.heroes import actions as card_actions
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.state import HAND_SLOTS, Hero
from meeplegym.envs.games.homm3.heroes.tables.cards import NO_HERO_CARD, SECOND
from meeplegym.envs.games.homm3.heroes.tables.effects import Moment
from meeplegym.envs.games.homm3.tables.units import UNITS_PER_FACTION
from meeplegym.envs.kit import Chance, Mask, rule


@rule
def _allow_cards(hero: Hero, tables: Tables, mask: Mask) -> None:
    for slot in range(piles.size(hero.hand)):
        entry = tables.combat.catalogue.cards[hero.hand[slot]]
        for manner in range(SECOND + 1 if holds(entry.moments, Moment.MAP) else 0):
            mask[actions.CARDS + manner * HAND_SLOTS + slot] = map_cards.is_playable(
                hero, entry.ways[manner], Moment.MAP
            )
    mask[actions.CARDS + card_actions.MORALE_DRAW] = hero.morale > 0
    mask[actions.CARDS + card_actions.MORALE_EXCHANGE] = hero.morale > 0 and hero.hand[0] != NO_HERO_CARD


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    seat = state.turn
    player = state.players[seat]
    here = state.fields[player.field]
    for side in range(SIDES if player.moves > 0 else 0):
        end = tables.map.neighbours[player.field][side]
        mask[actions.STEP + side] = travel.may_step(state, tables, seat, end)
        mask[actions.DISCOVER + side] = end >= 0 and state.fields[end].location == Location.UNKNOWN
    for building in range(Building.MAGE_GUILD + 1):
        mask[actions.BUILD + building] = town.may_build(player, tables, building)
    for slot in range(UNITS_PER_FACTION):
        mask[actions.RECRUIT + slot] = town.may_recruit(state, tables, seat, slot)
    if player.field != player.footing:
        mask[actions.VISIT] = player.flying and travel.may_stop(state, tables, seat, player.field)
    else:
        mask[actions.VISIT] = here.location == Location.TRADING_POST and not here.used and player.moves > 0
    may_study = player.buildings[Building.MAGE_GUILD] and not player.studied
    mask[actions.STUDY] = may_study and player.resources[Resource.GOLD] >= town.spell_price(player, tables)
    mask[actions.BARTER] = map_cards.may_barter(state, tables, seat)
    mask[actions.END_TURN] = player.field == player.footing or not mask[actions.VISIT]  # a flyer lands if it can
    _allow_cards(state.heroes[seat], tables, mask)


@rule
def _use_card_action(state: State, tables: Tables, seat: int, index: int, chance: Chance) -> None:
    if index < card_actions.AIM_ALLY:
        map_cards.play(state, tables, seat, index, chance)
        return
    piles.change_morale(state.heroes[seat], seat, -1, chance)
    add(state, Do.DRAW if index == card_actions.MORALE_DRAW else Do.EXCHANGE, seat, index == card_actions.MORALE_DRAW)


@rule
def act(state: State, tables: Tables, action: int, chance: Chance) -> None:
    seat = state.turn
    player = state.players[seat]
    player.recruiting = actions.RECRUIT <= action < actions.CHOOSE
    if action < actions.STEP:
        _use_card_action(state, tables, seat, action - actions.CARDS, chance)
    elif action < actions.DISCOVER:
        travel.step(state, tables, seat, tables.map.neighbours[player.field][action - actions.STEP], chance)
    elif action < actions.BUILD:
        player.moves -= 1
        add(state, Do.REVEAL, seat, tables.map.neighbours[player.field][action - actions.DISCOVER] // SPOTS)
    elif action < actions.RECRUIT:
        town.build(state, tables, seat, action - actions.BUILD, chance)
    elif action < actions.CHOOSE:
        slot = action - actions.RECRUIT
        player.recruited = True
        town.buy(state, tables, seat, slot, town.next_card(player, tables, slot), Price.FULL, chance)
    elif action == actions.VISIT:
        player.moves -= player.field == player.footing
        player.flying &= player.field == player.footing
        add(state, Do.ENTER, seat)
    elif action == actions.STUDY:
        earn(player, Resource.GOLD, -town.spell_price(player, tables))
        add(state, Do.SEARCH, seat, Deck.SPELLS, max(player.wisdom, 2))
        player.studied = True
        player.wisdom = 0
    elif action == actions.BARTER:
        player.barters += 1
        add(state, Do.BARTER, seat)
    else:
        player.flying = False
        travel.put(state, seat, player.footing, chance)
        add(state, Do.END_TURN, seat)
        if player.strolls:
            add(state, Do.STROLL, seat)
