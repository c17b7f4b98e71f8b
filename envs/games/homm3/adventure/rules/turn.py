"""What a player may do in their own turn when nothing is pending."""

from meeplegym.envs.games.homm3.adventure import actions
from meeplegym.envs.games.homm3.adventure.rules import allies, army, map_cards, movement, town
from meeplegym.envs.games.homm3.adventure.rules.agenda import add
from meeplegym.envs.games.homm3.adventure.state.records import State
from meeplegym.envs.games.homm3.adventure.state.steps import Do
from meeplegym.envs.games.homm3.adventure.state.terms import SIDES, SPOTS, Building, Location
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.heroes import actions as card_actions
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.state import HAND_SLOTS, Hero
from meeplegym.envs.games.homm3.heroes.tables.cards import NO_HERO_CARD, SECOND
from meeplegym.envs.games.homm3.heroes.tables.effects import Moment
from meeplegym.envs.games.homm3.tables.units import UNITS_PER_FACTION
from meeplegym.envs.kit import Chance, Mask, holds, rule


@rule
def _allow_cards(hero: Hero, tables: Tables, mask: Mask) -> None:
    for slot in range(piles.hand_size(hero)):
        entry = tables.combat.catalogue.cards[hero.hand[slot]]
        for way in range(SECOND + 1 if holds(entry.moments, Moment.MAP) else 0):
            mask[actions.CARDS + way * HAND_SLOTS + slot] = map_cards.is_playable(hero, entry.ways[way], Moment.MAP)
    mask[actions.CARDS + card_actions.MORALE_DRAW] = hero.morale > 0
    mask[actions.CARDS + card_actions.MORALE_EXCHANGE] = hero.morale > 0 and hero.hand[0] != NO_HERO_CARD


@rule
def allow_tokens(state: State, tables: Tables, seat: int, mask: Mask) -> None:
    player = state.players[seat]
    for building in range(Building.MAGE_GUILD + 1):
        mask[actions.BUILD + building] = town.may_build(player, tables, building)
    for slot in range(UNITS_PER_FACTION):
        mask[actions.RECRUIT + slot] = army.may_recruit(state, tables, seat, slot)
    mask[actions.STUDY] = town.may_study(player, tables)


@rule
def may_use_token(state: State, tables: Tables, seat: int) -> bool:
    able = town.may_study(state.players[seat], tables)
    for building in range(Building.MAGE_GUILD + 1):
        able |= town.may_build(state.players[seat], tables, building)
    for slot in range(UNITS_PER_FACTION):
        able |= army.may_recruit(state, tables, seat, slot)
    return able


@rule
def use_token(state: State, tables: Tables, seat: int, action: int, chance: Chance) -> None:
    state.players[seat].recruiting = actions.RECRUIT <= action < actions.CHOOSE
    if action == actions.STUDY:
        town.study(state, tables, seat, chance)
    elif action < actions.RECRUIT:
        town.build(state, tables, seat, action - actions.BUILD, chance)
    else:
        army.recruit(state, tables, seat, action - actions.RECRUIT, chance)


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    seat = state.turn
    player = state.players[seat]
    for side in range(SIDES if player.moves > 0 else 0):
        end = tables.map.neighbours[player.field][side]
        mask[actions.STEP + side] = movement.may_step(state, tables, seat, end)
        mask[actions.DISCOVER + side] = end >= 0 and state.fields[end].location == Location.UNKNOWN
    allow_tokens(state, tables, seat, mask)
    mask[actions.VISIT] = movement.may_visit(state, tables, seat)
    mask[actions.BARTER] = allies.may_barter(state, tables, seat)
    mask[actions.END_TURN] = player.field == player.footing or not mask[actions.VISIT]  # a flyer lands if it can
    _allow_cards(state.heroes[seat], tables, mask)


@rule
def _use_card_action(state: State, tables: Tables, seat: int, index: int, chance: Chance) -> None:
    if index < card_actions.AIM_ALLY:
        map_cards.play(state, tables, seat, slot=index % HAND_SLOTS, way=index // HAND_SLOTS, chance=chance)
        return
    piles.change_morale(state.heroes[seat], seat, -1, chance)
    if index == card_actions.MORALE_DRAW:
        add(state, Do.DRAW, seat).amount = 1
    else:
        add(state, Do.EXCHANGE, seat)


@rule
def act(state: State, tables: Tables, action: int, chance: Chance) -> None:
    seat = state.turn
    player = state.players[seat]
    player.recruiting = False
    if action < actions.STEP:
        _use_card_action(state, tables, seat, action - actions.CARDS, chance)
    elif action < actions.DISCOVER:
        movement.step(state, tables, seat, tables.map.neighbours[player.field][action - actions.STEP], chance)
    elif action < actions.BUILD:
        player.moves -= 1
        add(state, Do.REVEAL, seat).tile = tables.map.neighbours[player.field][action - actions.DISCOVER] // SPOTS
    elif action < actions.CHOOSE or action == actions.STUDY:
        use_token(state, tables, seat, action, chance)
    elif action == actions.VISIT:
        movement.visit(state, seat)
    elif action == actions.BARTER:
        player.barters += 1
        add(state, Do.BARTER, seat)
    else:
        add(state, Do.END_TURN, seat)
        movement.halt(state, seat, chance)
