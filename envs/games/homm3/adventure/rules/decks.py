"""The shared decks: Search (X), gaining cards, the cards that a new level brings, and the neutral units."""

from meeplegym.envs.games.homm3.adventure.events import AdventureEvent
from meeplegym.envs.games.homm3.adventure.rules import story
from meeplegym.envs.games.homm3.adventure.rules.agenda import add, offer_card
from meeplegym.envs.games.homm3.adventure.rules.players import level_of
from meeplegym.envs.games.homm3.adventure.state.records import MOST_EXPERIENCE, State
from meeplegym.envs.games.homm3.adventure.state.steps import Do, Offer, Task
from meeplegym.envs.games.homm3.adventure.state.terms import Deck
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.state import MOST_OWNED, Pile
from meeplegym.envs.games.homm3.heroes.tables.cards import EXPERT_USES, NO_HERO_CARD, CardKind
from meeplegym.envs.kit import Chance, announce, pick, rule

FROM_DECK = NO_HERO_CARD  # as an option of a Search, or in place of a faction's card that turned up in it


@rule
def _shuffle_in(cards: Pile, others: Pile) -> None:
    while others[0] != NO_HERO_CARD:
        piles.insert(cards, piles.take(others, 0))


@rule
def _draw_onto(target: Pile, cards: Pile, discards: Pile, chance: Chance) -> int:
    """Gives the card, if there is one."""
    if cards[0] == NO_HERO_CARD:
        _shuffle_in(cards, discards)
    if cards[0] == NO_HERO_CARD:
        return NO_HERO_CARD
    card = piles.take_any(cards, chance)
    piles.push(target, card)
    return card


@rule
def turn_up(state: State, kind: Deck, chance: Chance) -> None:
    deck = state.decks[kind]
    card = _draw_onto(deck.discards, deck.cards, deck.discards, chance)
    if card != NO_HERO_CARD:
        announce(chance, AdventureEvent.TURN_UP, card, kind)


@rule
def _refill_discards(state: State, seat: int, kind: Deck) -> None:
    if state.decks[kind].discards[0] == NO_HERO_CARD:
        add(state, Do.TURN_UP, seat).deck = kind


@rule
def rebuild_artifacts(state: State, seat: int) -> None:
    _shuffle_in(state.decks[Deck.ARTIFACTS].cards, state.decks[Deck.ARTIFACTS].discards)
    _refill_discards(state, seat, Deck.ARTIFACTS)


@rule
def take_minor_artifact(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    cards, minors = state.decks[Deck.ARTIFACTS].cards, 0
    for card in cards:
        minors += tables.combat.catalogue.cards[card].minor
    skipped = pick(chance, minors) if minors > 0 else 0
    for index, card in enumerate(cards):
        skipped -= tables.combat.catalogue.cards[card].minor
        if skipped < 0:
            add(state, Do.GAIN, seat).card = piles.take(cards, index)
            return


@rule
def search(state: State, seat: int, deck: Deck, cards: int) -> None:
    task = add(state, Do.SEARCH, seat)
    task.deck, task.cards = deck, cards


@rule
def offer_search(state: State, kind: Deck, offer: Offer) -> None:
    deck = state.decks[kind]
    offer.may_pass = kind != Deck.ABILITIES and not story.awaits_artifact(state.story)
    if deck.cards[0] != NO_HERO_CARD or deck.discards[0] != NO_HERO_CARD:
        offer_card(offer, FROM_DECK)
    if deck.discards[0] != NO_HERO_CARD:
        offer_card(offer, deck.discards[piles.size(deck.discards) - 1])


@rule
def _look(state: State, seat: int, deck: Deck, cards: int) -> None:
    task = add(state, Do.LOOK, seat)
    task.deck, task.cards = deck, cards


@rule
def take_or_look(state: State, task: Task, card: int) -> None:
    if card == FROM_DECK:
        add(state, Do.KEEP_CARD, task.seat).deck = task.deck
        _look(state, task.seat, task.deck, task.cards)
    else:
        discards = state.decks[task.deck].discards
        piles.take(discards, piles.size(discards) - 1)
        _refill_discards(state, task.seat, task.deck)
        add(state, Do.EMPOWER, task.seat).card = card


@rule
def see_card(state: State, task: Task, chance: Chance) -> None:
    """Each card is a chance event of its own."""
    card = _draw_onto(state.seen_cards, state.decks[task.deck].cards, state.decks[task.deck].discards, chance)
    if card != NO_HERO_CARD:
        announce(chance, AdventureEvent.SEE, task.seat, card)
    if task.cards > 1:
        _look(state, task.seat, task.deck, task.cards - 1)


@rule
def offer_seen(state: State, tables: Tables, task: Task, offer: Offer) -> None:
    offer.may_pass = task.optional
    for index in range(piles.size(state.seen_cards)):
        offer_card(offer, state.seen_cards[index])
    foreign = not state.heroes[task.seat].undead and piles.find(state.seen_cards, tables.necromancy) >= 0
    if foreign and not task.optional and state.decks[task.deck].cards[0] != NO_HERO_CARD:
        offer_card(offer, FROM_DECK)


@rule
def discard_seen(state: State, task: Task) -> None:
    while state.seen_cards[0] != NO_HERO_CARD:
        piles.push(state.decks[task.deck].discards, piles.take(state.seen_cards, 0))
    _refill_discards(state, task.seat, task.deck)


@rule
def _differ(cards: Pile) -> bool:
    for index in range(1, piles.size(cards)):
        if cards[index] != cards[0]:
            return True
    return False


@rule
def keep(state: State, tables: Tables, task: Task, card: int) -> None:
    seen = state.seen_cards
    if card == FROM_DECK:
        piles.push(state.decks[task.deck].discards, piles.take(seen, piles.find(seen, tables.necromancy)))
        add(state, Do.KEEP_CARD, task.seat).deck = task.deck
        _look(state, task.seat, task.deck, 1)
    else:
        piles.take(seen, piles.find(seen, card))
        if tables.minor_choices and _differ(seen):
            add(state, Do.EMPOWER, task.seat).card = card
            add(state, Do.TOP_DISCARD, task.seat).deck = task.deck
        else:
            discard_seen(state, task)
            add(state, Do.EMPOWER, task.seat).card = card


@rule
def offer_rejects(state: State, offer: Offer) -> None:
    offer.may_pass = False
    for index in range(piles.size(state.seen_cards)):
        offer_card(offer, state.seen_cards[index])


@rule
def discard_with_top(state: State, task: Task, card: int) -> None:
    piles.push(state.seen_cards, piles.take(state.seen_cards, piles.find(state.seen_cards, card)))
    discard_seen(state, task)


@rule
def offer_empowered(state: State, tables: Tables, task: Task, offer: Offer) -> None:
    """With no token, or no Empowered version left, there is no option and the card is simply gained."""
    better = tables.combat.catalogue.cards[task.card].empowered
    left = piles.find(state.empowered, better) < 0 and piles.size(state.empowered) < len(state.empowered)
    if better != NO_HERO_CARD and state.players[task.seat].tokens > 0 and left:
        offer_card(offer, better)


@rule
def empower(state: State, seat: int, card: int) -> None:
    state.players[seat].tokens -= 1
    piles.insert(state.empowered, card)
    add(state, Do.GAIN, seat).card = card


@rule
def gain(state: State, tables: Tables, seat: int, card: int, chance: Chance) -> None:
    hero = state.heroes[seat]
    announce(chance, AdventureEvent.GAIN, seat, card)
    if story.awaits_artifact(state.story) and tables.combat.catalogue.cards[card].kind == CardKind.ARTIFACT:
        state.story.artifact = card
    if piles.hand_size(hero) + piles.deck_size(hero) + piles.size(hero.discards) < MOST_OWNED:
        piles.to_hand(hero, card)


@rule
def gain_experience(state: State, tables: Tables, seat: int, amount: int, chance: Chance) -> None:
    player = state.players[seat]
    announce(chance, AdventureEvent.EXPERIENCE, seat, amount)
    before = level_of(player)
    player.experience = min(player.experience + amount, MOST_EXPERIENCE)
    state.heroes[seat].expert_uses += EXPERT_USES[level_of(player)] - EXPERT_USES[before]
    for level in range(level_of(player), before, -1):
        specialty = tables.factions[player.faction].specialties[level]
        if specialty != NO_HERO_CARD:
            add(state, Do.GAIN, seat).card = specialty
        else:
            search(state, seat, Deck.ABILITIES, 2)
    if level_of(player) > before:
        announce(chance, AdventureEvent.LEVEL, seat, level_of(player))


@rule
def draw_unit(state: State, tier: int, chance: Chance) -> None:
    card = _draw_onto(state.seen_units, state.neutrals[tier].cards, state.neutrals[tier].discards, chance)
    if card != NO_HERO_CARD:
        announce(chance, AdventureEvent.NEUTRAL, card)


@rule
def discard_units(state: State, tables: Tables) -> None:
    while state.seen_units[0] != NO_HERO_CARD:
        card = piles.take(state.seen_units, 0)
        piles.insert(state.neutrals[tables.combat.units.cards[card].tier].discards, card)
