"""The shared decks: Search (X), gaining and Removing cards, and the neutral units."""

from meeplegym.envs.games.homm3.adventure import story
from meeplegym.envs.games.homm3.adventure.agenda import DECLINED, add, level_of, offer_value
from meeplegym.envs.games.homm3.adventure.state import Deck, Do, News, Offer, State, Task
from meeplegym.envs.games.homm3.adventure.tables import Tables
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.state import MOST_OWNED, Hero, Pile
from meeplegym.envs.games.homm3.heroes.tables.cards import EXPERT_USES, LEVELS, NO_HERO_CARD, CardKind
from meeplegym.envs.kit import Chance, announce, pick, rule

FROM_DECK = 0  # as an option of a Search, or in place of a faction's card that turned up in it
MOST_EXPERIENCE = 2 * (LEVELS - 1)


@rule
def shuffle_in(cards: Pile, others: Pile) -> None:
    while others[0] != NO_HERO_CARD:
        piles.insert(cards, piles.take(others, 0))


@rule
def draw_onto(target: Pile, cards: Pile, discards: Pile, chance: Chance) -> None:
    if cards[0] == NO_HERO_CARD:
        shuffle_in(cards, discards)
    if cards[0] != NO_HERO_CARD:
        piles.push(target, piles.take_any(cards, chance))


@rule
def take_minor_artifact(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    cards, minors = state.decks[Deck.ARTIFACTS].cards, 0
    for card in cards:
        minors += tables.combat.catalogue.cards[card].minor
    skipped = pick(chance, minors)
    for index, card in enumerate(cards):
        skipped -= tables.combat.catalogue.cards[card].minor
        if skipped < 0:
            add(state, Do.GAIN, seat, piles.take(cards, index))
            return


@rule
def offer_search(state: State, kind: int, offer: Offer) -> None:
    deck = state.decks[kind]
    offer.may_pass = kind != Deck.ABILITIES and not story.awaits_artifact(state.story)
    if deck.cards[0] != NO_HERO_CARD or deck.discards[0] != NO_HERO_CARD:
        offer_value(offer, FROM_DECK)
    if deck.discards[0] != NO_HERO_CARD:
        offer_value(offer, deck.discards[piles.size(deck.discards) - 1])


@rule
def _refill_discards(state: State, seat: int, kind: int) -> None:
    if state.decks[kind].discards[0] == NO_HERO_CARD:
        add(state, Do.TURN_UP, seat, kind)


@rule
def search(state: State, task: Task, value: int) -> None:
    if value == FROM_DECK:
        add(state, Do.KEEP_CARD, task.seat, task.a)
        add(state, Do.LOOK, task.seat, task.a, task.b)
    else:
        discards = state.decks[task.a].discards
        piles.take(discards, piles.size(discards) - 1)
        _refill_discards(state, task.seat, task.a)
        add(state, Do.EMPOWER, task.seat, value)


@rule
def offer_seen(state: State, tables: Tables, task: Task, offer: Offer) -> None:
    offer.may_pass = task.b > 0
    for index in range(piles.size(state.seen_cards)):
        offer_value(offer, state.seen_cards[index])
    foreign = not state.heroes[task.seat].undead and piles.find(state.seen_cards, tables.necromancy) >= 0
    if foreign and task.b == 0 and state.decks[task.a].cards[0] != NO_HERO_CARD:
        offer_value(offer, FROM_DECK)


@rule
def keep(state: State, tables: Tables, task: Task, value: int) -> None:
    seen, discards = state.seen_cards, state.decks[task.a].discards
    if value == FROM_DECK:
        piles.push(discards, piles.take(seen, piles.find(seen, tables.necromancy)))
        add(state, Do.KEEP_CARD, task.seat, task.a)
        add(state, Do.LOOK, task.seat, task.a, 1)
        return
    if value != DECLINED:
        piles.take(seen, piles.find(seen, value))
    while seen[0] != NO_HERO_CARD:
        piles.push(discards, piles.take(seen, 0))
    _refill_discards(state, task.seat, task.a)
    if value != DECLINED:
        add(state, Do.EMPOWER, task.seat, value)


@rule
def offer_empowered(state: State, tables: Tables, task: Task, offer: Offer) -> None:
    """With no token, or no Empowered version left, there is no option and the card is simply gained."""
    better = tables.combat.catalogue.cards[task.a].empowered
    if better != NO_HERO_CARD and state.players[task.seat].tokens > 0 and piles.find(state.empowered, better) < 0:
        offer_value(offer, better)


@rule
def empower(state: State, task: Task, value: int) -> None:
    if value != DECLINED:
        state.players[task.seat].tokens -= 1
        piles.insert(state.empowered, value)
    add(state, Do.GAIN, task.seat, task.a if value == DECLINED else value)


@rule
def gain(state: State, tables: Tables, seat: int, card: int) -> None:
    hero = state.heroes[seat]
    if story.awaits_artifact(state.story) and tables.combat.catalogue.cards[card].kind == CardKind.ARTIFACT:
        state.story.artifact = card
    if piles.size(hero.hand) + piles.size(hero.deck) + piles.size(hero.discards) < MOST_OWNED:
        piles.to_hand(hero, card)


@rule
def remove(hero: Hero, card: int) -> None:
    """Out of the game: from the discards if a copy is there, which leaves the hand whole."""
    index = piles.find(hero.discards, card)
    if index >= 0:
        hero.spent -= index >= piles.size(hero.discards) - hero.spent
        piles.take(hero.discards, index)
    else:
        piles.take(hero.hand, piles.find(hero.hand, card))


@rule
def gain_experience(state: State, tables: Tables, seat: int, amount: int, chance: Chance) -> None:
    player = state.players[seat]
    before = level_of(player)
    player.experience = min(player.experience + amount, MOST_EXPERIENCE)
    state.heroes[seat].expert_uses += EXPERT_USES[level_of(player)] - EXPERT_USES[before]
    for level in range(level_of(player), before, -1):
        specialty = tables.factions[player.faction].specialties[level]
        if specialty != NO_HERO_CARD:
            add(state, Do.GAIN, seat, specialty)
        else:
            add(state, Do.SEARCH, seat, Deck.ABILITIES, 2)
    if level_of(player) > before:
        announce(chance, News.LEVEL, seat, level_of(player))


@rule
def discard_units(state: State, tables: Tables) -> None:
    while state.seen_units[0] != NO_HERO_CARD:
        card = piles.take(state.seen_units, 0)
        piles.insert(state.neutrals[tables.combat.units.cards[card].tier].discards, card)
