"""Which rule gives each question's options, and which carries out the answer or the pass."""

from meeplegym.envs.games.homm3.adventure.rules import (
    allies,
    army,
    battles,
    decks,
    dice,
    hand,
    map_cards,
    movement,
    scripts,
    siege,
    tiles,
    turn,
)
from meeplegym.envs.games.homm3.adventure.rules.agenda import add, new_choice, turn_to_page
from meeplegym.envs.games.homm3.adventure.state.records import State
from meeplegym.envs.games.homm3.adventure.state.steps import FIRST_PRIVATE, MOST_OPTIONS, Choice, Do, Offer, Task
from meeplegym.envs.games.homm3.adventure.state.terms import Resource
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.tables.cards import NO_HERO_CARD
from meeplegym.envs.kit import Chance, rule, scratch


@rule
def fill_offer(state: State, tables: Tables, task: Task, offer: Offer) -> None:
    """A question may be passed unless its rule says otherwise."""
    do, seat = task.do, task.seat
    offer.may_pass = True
    if do == Do.CHOICE:
        scripts.offer_choices(state, tables, task, offer)
    elif do == Do.KEEP_DIE:
        dice.offer_dice(state, tables, task, offer)
    elif do == Do.SEARCH:
        decks.offer_search(state, task.deck, offer)
    elif do == Do.KEEP_CARD:
        decks.offer_seen(state, tables, task, offer)
    elif do == Do.EMPOWER:
        decks.offer_empowered(state, tables, task, offer)
    elif do == Do.ROTATE:
        tiles.offer_rotations(state, tables, task.tile, offer)
    elif do == Do.SURVEY:
        tiles.offer_hidden_tiles(state, tables, seat, offer)
    elif do == Do.PORTAL:
        movement.offer_homes(state, tables, task, offer)
    elif do == Do.STROLL:
        movement.offer_strolls(state, tables, seat, offer)
    elif do == Do.REINFORCE:
        army.offer_reinforcements(state, tables, task, offer)
    elif do == Do.WEAKEN:
        army.offer_silver_packs(state.players[seat], tables, offer)
    elif do == Do.HIRE:
        army.offer_neutrals(state, tables, seat, offer)
    elif do == Do.BENCH:
        army.offer_bench(state.players[seat], offer)
    elif do == Do.GIVE:
        allies.offer_gifts(state, tables, seat, offer)
    elif do == Do.BARTER:
        allies.offer_own_cards(state, tables, seat, offer)
    elif do == Do.BARTER_FOR:
        allies.offer_their_cards(state, tables, seat, offer)
    elif do == Do.PLAY_NOW:
        map_cards.offer_plays(state.heroes[seat], tables, task.moment, offer)
    elif do in (Do.RECOVER, Do.HAND, Do.EXCHANGE, Do.FORGET, Do.SELL, Do.SWAP_CARD):
        hand.offer_cards(state, tables, task, offer)
    elif do == Do.TOP_DISCARD:
        decks.offer_rejects(state, offer)
    elif do == Do.PLACE_GATE:
        siege.offer_gates(state.combat, offer)
    elif do == Do.AIM_TOWER:
        siege.offer_tower_targets(state.combat, offer)
    elif do != Do.PREPARE and _may_say_yes(state, tables, task):
        new_choice(offer).yes = True
    if not tables.minor_choices:
        offer.count = min(offer.count, MOST_OPTIONS)
    elif offer.count > MOST_OPTIONS:
        turn_to_page(offer, task.page)
    offer.may_pass |= offer.count == 0


@rule
def _may_say_yes(state: State, tables: Tables, task: Task) -> bool:
    player = state.players[task.seat]
    if task.do == Do.DEFEND_TOWN:
        return player.resources[Resource.GOLD] >= battles.TOWN_DEFENCE
    return tiles.has_bank_token(state, tables, task.tile) if task.do == Do.PLACE_BANK else player.moves > 0


@rule
def is_idle(state: State, tables: Tables, task: Task) -> bool:
    """Whether a question has no option, and everybody can tell."""
    hero, offer = state.heroes[task.seat], scratch(Offer)
    if task.do == Do.HAND:  # the commonest by far
        return hero.hand[0] == NO_HERO_CARD
    if task.do == Do.PREPARE:
        return not turn.may_use_token(state, tables, task.seat)
    if task.do >= FIRST_PRIVATE and tables.combat.secret_hands:
        if task.do == Do.PLAY_NOW:
            return not map_cards.could_play(hero, tables, task.moment)
        if hero.hand[0] != NO_HERO_CARD:
            return False
    fill_offer(state, tables, task, offer)
    return offer.count == 0


@rule
def choose(state: State, tables: Tables, task: Task, choice: Choice, chance: Chance) -> None:
    do, seat = task.do, task.seat
    if choice.reroll > 0:
        dice.reroll(state, tables, task, choice.reroll, chance)
    elif do in (Do.CHOICE, Do.KEEP_DIE):
        add(state, Do.RUN, seat).script = choice.script
    elif do == Do.SEARCH:
        decks.take_or_look(state, task, choice.card)
    elif do == Do.KEEP_CARD:
        decks.keep(state, tables, task, choice.card)
    elif do == Do.EMPOWER:
        decks.empower(state, seat, choice.card)
    elif do == Do.RECOVER:
        hand.recover(state.heroes[seat], task, choice.card)
    elif do == Do.ROTATE:
        tiles.lay(state, tables, task.tile, state.tiles[task.tile].face, choice.turn)
    elif do == Do.PLACE_BANK:
        add(state, Do.BANK_TOKEN, seat).tile = task.tile
    elif do == Do.SURVEY:
        add(state, Do.REVEAL, seat).tile = choice.tile
    elif do == Do.PORTAL:
        map_cards.portal(state, tables, task, choice.field, chance)
    elif do == Do.STROLL:
        movement.put(state, seat, choice.field, chance)
    elif do == Do.REINFORCE:
        army.reinforce(state, tables, task, choice.unit, chance)
    elif do == Do.WEAKEN:
        army.weaken(state.players[seat], tables, choice.unit)
    elif do == Do.HIRE:
        army.hire(state, tables, seat, choice.unit, chance)
    elif do == Do.BENCH:
        state.players[seat].army[choice.slot].benched = True
        add(state, Do.BENCH, seat)
    elif do == Do.GIVE:
        allies.give(state, seat, choice)
    elif do == Do.BARTER:
        add(state, Do.BARTER_FOR, seat).card = choice.card
    elif do == Do.BARTER_FOR:
        allies.barter(state, task, choice)
    elif do == Do.EXTEND:
        battles.extend(state, seat)
    elif do == Do.DEFEND_TOWN:
        battles.defend_town(state, tables, seat, chance)
    elif do == Do.PLAY_NOW:
        map_cards.play(state, tables, seat, piles.find(state.heroes[seat].hand, choice.card), choice.way, chance)
    elif do in (Do.HAND, Do.EXCHANGE):
        hand.discard(state, task, choice.card, chance)
    elif do in (Do.FORGET, Do.SELL):
        hand.remove(state, task, choice.card, chance)
    elif do == Do.SWAP_CARD:
        hand.swap(state, tables, seat, choice.card, choice.from_hand)
    elif do == Do.TOP_DISCARD:
        decks.discard_with_top(state, task, choice.card)
    elif do == Do.PLACE_GATE:
        siege.raise_walls(state.combat, choice.column)
    elif do == Do.AIM_TOWER:
        siege.fire_tower(state.combat, tables.combat, choice.slot, chance)


@rule
def decline(state: State, tables: Tables, task: Task, chance: Chance) -> None:
    """Passing any other question does nothing."""
    do, seat = task.do, task.seat
    if do == Do.KEEP_CARD:
        decks.discard_seen(state, task)
    elif do == Do.EMPOWER:
        add(state, Do.GAIN, seat).card = task.card
    elif do == Do.RECOVER:
        hand.recover(state.heroes[seat], task, NO_HERO_CARD)
    elif do == Do.HIRE:
        decks.discard_units(state, tables)
    elif do == Do.EXTEND:
        battles.end(state, tables, seat, False, chance)
    elif do == Do.DEFEND_TOWN:
        add(state, Do.CLAIM, 1 - seat)
    elif do == Do.HAND:
        hand.draw_up(state, seat)
    elif do == Do.EXCHANGE:
        state.heroes[seat].to_draw += task.amount
    elif do == Do.PREPARE:
        state.players[seat].recruiting = False
    elif do == Do.AIM_TOWER:
        siege.end_tower_activation(state.combat)
