"""The options of each question. A value is a script, a card, a unit card, a field, a tile, or as noted."""

from meeplegym.envs.games.homm3.adventure import decks, map_cards, tiles, town, travel
from meeplegym.envs.games.homm3.adventure.agenda import are_rivals, can_pay, level_of, offer_value
from meeplegym.envs.games.homm3.adventure.map_cards import PAIR
from meeplegym.envs.games.homm3.adventure.state import FIRST_PRIVATE, Do, Offer, Price, Resource, State, Task
from meeplegym.envs.games.homm3.adventure.tables import Tables
from meeplegym.envs.games.homm3.combat.rules.board import holds
from meeplegym.envs.games.homm3.combat.state import NOBODY
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.state import Pile
from meeplegym.envs.games.homm3.heroes.tables.cards import HAND_LIMITS, NO_HERO_CARD, CardKind
from meeplegym.envs.games.homm3.tables.units import NO_CARD, SIDE_SIZE, Tier
from meeplegym.envs.kit import rule

YES = 1  # the one option of a question to which passing says no
REROLL = 1000  # plus the die's place
SPRING_DEPTH = 3


@rule
def _offer_choices(state: State, tables: Tables, task: Task, offer: Offer) -> None:
    script, keywords = tables.scripts.scripts[task.a], state.story.keywords
    offer.may_pass = script.optional
    for number in range(task.a + 1, task.a + 1 + script.choices):
        choice = tables.scripts.scripts[number]
        noted = choice.needs_keyword == 0 or keywords[choice.needs_keyword - 1]
        barred = choice.unless_keyword > 0 and keywords[choice.unless_keyword - 1]
        if noted and not barred and can_pay(state.players[task.seat], choice.needs):
            offer_value(offer, number)


@rule
def has_luck(state: State, tables: Tables, task: Task) -> bool:
    """Basic Luck's one reroll of this kind of die."""
    player = state.players[task.seat]
    return (
        player.treasure_luck if tables.scripts.scripts[task.a].parent == tables.treasure_die else player.resource_luck
    )


@rule
def _offer_dice(state: State, tables: Tables, task: Task, offer: Offer) -> None:
    hero, dice = state.heroes[task.seat], 2 if task.b > 0 else 1
    offer.may_pass = False
    for place in range(dice):
        offer_value(offer, task.b if place > 0 else task.a)
    for place in range(dice):
        if hero.morale > 0 or has_luck(state, tables, task) or (hero.lucky and not holds(task.c, place)):
            offer_value(offer, REROLL + place)


@rule
def _suits(state: State, tables: Tables, task: Task, card: int) -> bool:
    kind = tables.combat.catalogue.cards[card].kind
    if task.do == Do.FORGET:
        return kind in (CardKind.ABILITY, CardKind.EMPOWERED)
    if task.do == Do.SELL:
        starting = card in (
            tables.factions[state.players[task.seat].faction].ability,
            tables.combat.catalogue.magic_arrow,
        )
        return kind <= CardKind.EMPOWERED and not starting
    if task.do == Do.BARTER:
        return map_cards.can_barter(tables, card)
    if task.do == Do.RECOVER:
        return task.a == 0 or kind == CardKind.SPELL
    return task.do != Do.SWAP_CARD or kind <= CardKind.EMPOWERED


@rule
def _offer_cards(state: State, tables: Tables, task: Task, pile: Pile, first: int, offer: Offer) -> None:
    for index in range(first, piles.size(pile)):
        if _suits(state, tables, task, pile[index]):
            offer_value(offer, pile[index])


@rule
def _offer_from_hand(state: State, tables: Tables, task: Task, offer: Offer) -> None:
    hero = state.heroes[task.seat]
    if task.do == Do.PLAY_NOW:
        map_cards.offer_plays(hero, tables, task.a, offer)
    elif task.do == Do.BARTER_FOR:
        map_cards.offer_allies_cards(state, tables, task.seat, offer)
    else:
        _offer_cards(state, tables, task, hero.hand, 0, offer)
    if task.do == Do.SWAP_CARD:
        _offer_cards(state, tables, task, hero.discards, 0, offer)
    elif task.do == Do.HAND:
        offer.may_pass = hero.hand[HAND_LIMITS[level_of(state.players[task.seat])]] == NO_HERO_CARD


@rule
def _offer_units(state: State, tables: Tables, task: Task, offer: Offer) -> None:
    """Benching names an army slot, since two slots can hold the same card."""
    player = state.players[task.seat]
    if task.do == Do.HIRE:
        slot = town.slot_of(player, NO_CARD)
        for index in range(piles.size(state.seen_units) if slot >= 0 else 0):
            if town.can_afford(state, tables, task.seat, slot, state.seen_units[index], Price.FULL):
                offer_value(offer, state.seen_units[index])
        return
    offer.may_pass = False
    crowded = town.units_in_army(player) > SIDE_SIZE
    for slot, troop in enumerate(player.army):
        card = tables.combat.units.cards[troop.card]
        if task.do == Do.WEAKEN and card.tier == Tier.SILVER and card.few != NO_CARD:
            offer_value(offer, troop.card)
        elif task.do == Do.BENCH and crowded and troop.card != NO_CARD and not troop.benched:
            offer_value(offer, slot * PAIR + troop.card)


@rule
def _offer_gifts(state: State, tables: Tables, seat: int, offer: Offer) -> None:
    for other in range(0 if are_rivals(tables) else tables.players):
        for resource in range(Resource.VALUABLES + 1):
            if other != seat and state.players[seat].resources[resource] > 0:
                offer_value(offer, other * PAIR + resource)


@rule
def _offer_homes(state: State, tables: Tables, task: Task, offer: Offer) -> None:
    """A home on which another hero stands is a last resort for a beaten hero, and none for a Town Portal."""
    offer.may_pass = False
    for number, field in enumerate(state.fields):
        if travel.is_home(field, task.seat) and travel.occupant(state, tables, task.seat, number) == NOBODY:
            offer_value(offer, number)
    if offer.count == 0 and task.a == NO_HERO_CARD:
        travel.offer_homes(state, tables, task.seat, offer)


@rule
def fill_offer(state: State, tables: Tables, task: Task, offer: Offer) -> None:
    do, seat = task.do, task.seat
    player, hero = state.players[seat], state.heroes[seat]
    offer.may_pass = True
    if do >= FIRST_PRIVATE:
        _offer_from_hand(state, tables, task, offer)
    elif do == Do.CHOICE:
        _offer_choices(state, tables, task, offer)
    elif do == Do.KEEP_DIE:
        _offer_dice(state, tables, task, offer)
    elif do == Do.SEARCH:
        decks.offer_search(state, task.a, offer)
    elif do == Do.KEEP_CARD:
        decks.offer_seen(state, tables, task, offer)
    elif do == Do.EMPOWER:
        decks.offer_empowered(state, tables, task, offer)
    elif do == Do.RECOVER:
        first = 0 if task.a > 0 else max(piles.size(hero.discards) - SPRING_DEPTH, 0)
        _offer_cards(state, tables, task, hero.discards, first, offer)
    elif do == Do.ROTATE:
        offer.may_pass = False
        tiles.offer_rotations(state, tables, task.a, offer)
    elif do == Do.SURVEY:
        tiles.offer_hidden_tiles(state, tables, seat, offer)
    elif do == Do.PORTAL:
        _offer_homes(state, tables, task, offer)
    elif do == Do.STROLL:
        travel.offer_strolls(state, tables, seat, offer)
    elif do == Do.REINFORCE:
        town.offer_reinforcements(state, tables, seat, task.a, task.b, offer)
    elif do in (Do.WEAKEN, Do.HIRE, Do.BENCH):
        _offer_units(state, tables, task, offer)
    elif do == Do.GIVE:
        _offer_gifts(state, tables, seat, offer)
    elif do == Do.PLACE_BANK or (
        player.moves > 0 if do == Do.EXTEND else player.resources[Resource.GOLD] >= travel.TOWN_DEFENCE
    ):
        offer_value(offer, YES)
    offer.may_pass |= offer.count == 0


@rule
def is_idle(state: State, tables: Tables, task: Task, offer: Offer) -> bool:
    """Whether a question has no option, and everybody can tell."""
    if task.do < FIRST_PRIVATE or not tables.combat.secret_hands:
        return offer.count == 0
    hero = state.heroes[task.seat]
    if task.do == Do.PLAY_NOW:
        return not map_cards.could_play(hero, tables, task.a)
    return offer.count == 0 and hero.hand[0] == NO_HERO_CARD
