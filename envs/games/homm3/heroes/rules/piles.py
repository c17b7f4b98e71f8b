"""Drawing, discarding and playing cards, and morale."""

from enum import IntEnum, auto

from meeplegym.envs.games.homm3.heroes.events import HeroEvent
from meeplegym.envs.games.homm3.heroes.state import HAND_SLOTS, Hero, Pile
from meeplegym.envs.games.homm3.heroes.tables.cards import NO_HERO_CARD, CardKind, Catalogue, Way
from meeplegym.envs.games.homm3.heroes.tables.effects import Effect
from meeplegym.envs.kit import Chance, announce, confide, count_bits, happens, nonzero, pick, rule


class Chore(IntEnum):
    """What a hero owes, in the order in which it is settled."""

    NONE = 0
    PAY = auto()
    LOSE = auto()
    DRAW = auto()
    DISCARD = auto()


@rule
def size(pile: Pile) -> int:
    count = 0
    while count < len(pile) and pile[count] != NO_HERO_CARD:
        count += 1
    return count


@rule
def hand_size(hero: Hero) -> int:
    """As `size`, but without a loop, since nearly every step asks."""
    return count_bits(nonzero(hero.hand))


@rule
def deck_size(hero: Hero) -> int:
    return count_bits(nonzero(hero.deck))


@rule
def find(pile: Pile, card: int) -> int:
    """Where the last copy of a card lies, or -1."""
    found = -1
    for index in range(size(pile)):
        found = index if pile[index] == card else found
    return found


@rule
def push(pile: Pile, card: int) -> None:
    pile[size(pile)] = card


@rule
def insert(pile: Pile, card: int) -> None:
    """Keeps the pile sorted, so that equal piles have equal bytes."""
    index = size(pile)
    while index > 0 and pile[index - 1] > card:
        pile[index] = pile[index - 1]
        index -= 1
    pile[index] = card


@rule
def take(pile: Pile, index: int) -> int:
    card, last = pile[index], size(pile) - 1
    for later in range(index, last):
        pile[later] = pile[later + 1]
    pile[last] = NO_HERO_CARD
    return card


@rule
def take_any(pile: Pile, chance: Chance) -> int:
    return take(pile, pick(chance, size(pile)))


@rule
def spend(hero: Hero, card: int) -> None:
    push(hero.discards, card)
    hero.spent += 1


@rule
def to_hand(hero: Hero, card: int) -> None:
    if hand_size(hero) < HAND_SLOTS:
        insert(hero.hand, card)
    else:
        spend(hero, card)


@rule
def take_back(hero: Hero, index: int) -> None:
    """From the discards to the hand."""
    hero.spent -= index >= size(hero.discards) - hero.spent
    to_hand(hero, take(hero.discards, index))


@rule
def reshuffle(hero: Hero) -> None:
    for _ in range(size(hero.discards) - hero.spent):
        insert(hero.deck, take(hero.discards, 0))


@rule
def draw_one(hero: Hero, seat: int, chance: Chance) -> None:
    hero.to_draw -= 1
    if hero.deck[0] == NO_HERO_CARD and size(hero.discards) > hero.spent:
        reshuffle(hero)
        announce(chance, HeroEvent.RESHUFFLE, seat)
    if hero.deck[0] != NO_HERO_CARD and hand_size(hero) < HAND_SLOTS:
        card = take_any(hero.deck, chance)
        insert(hero.hand, card)
        confide(chance, seat, HeroEvent.DRAW, seat, card)


@rule
def discard(hero: Hero, seat: int, slot: int, chance: Chance) -> None:
    announce(chance, HeroEvent.DISCARD, seat, hero.hand[slot])
    spend(hero, take(hero.hand, slot))


@rule
def chore(hero: Hero) -> Chore:
    if hero.to_pay | hero.to_lose | hero.to_draw | hero.to_discard == 0:
        return Chore.NONE
    if hero.to_pay > 0 or hero.to_lose > 0:
        return Chore.PAY if hero.to_pay > 0 else Chore.LOSE
    return Chore.DRAW if hero.to_draw > 0 else Chore.DISCARD


@rule
def must_choose(hero: Hero) -> bool:
    """Whether the chore is a choice of card. Any other is a chance event."""
    return chore(hero) in (Chore.PAY, Chore.DISCARD) and hero.hand[0] != NO_HERO_CARD


@rule
def do_chore(hero: Hero, cards: Catalogue, seat: int, slot: int, chance: Chance) -> None:
    owed, holding = chore(hero), hero.hand[0] != NO_HERO_CARD
    if owed == Chore.DRAW:
        draw_one(hero, seat, chance)
        return
    hero.to_pay -= owed == Chore.PAY
    hero.to_lose -= owed == Chore.LOSE
    hero.to_discard -= owed == Chore.DISCARD
    if holding:
        slot = pick(chance, hand_size(hero)) if owed == Chore.LOSE else slot
        hero.to_draw += hero.draws_for_spell and cards.cards[hero.hand[slot]].kind == CardKind.SPELL
        discard(hero, seat, slot, chance)
    hero.draws_for_spell = False


@rule
def change_morale(hero: Hero, seat: int, change: int, chance: Chance) -> None:
    """A second negative token cancels the first, at the price of the hand."""
    if hero.undead:
        return
    if hero.morale + change < -1:
        hero.morale = 0
        hero.despairing = True
    else:
        hero.morale = min(hero.morale + change, 1)
    announce(chance, HeroEvent.MORALE, seat, hero.morale)


@rule
def can_afford(hero: Hero, way: Way) -> bool:
    return (not way.expert or hero.expert_uses > 0) and hero.hand[way.amounts[Effect.PAY]] != NO_HERO_CARD


@rule
def lay_down(hero: Hero, cards: Catalogue, seat: int, slot: int, manner: int, chance: Chance) -> None:
    """Play a card, as far as that touches its own hero."""
    card = take(hero.hand, slot)
    way = cards.cards[card].ways[manner]
    amounts = way.amounts
    announce(chance, HeroEvent.PLAY, seat, card, manner)
    if amounts[Effect.KEEP_SELF] > 0:
        insert(hero.hand, card)
    elif amounts[Effect.REMOVE_SELF] == 0:
        spend(hero, card)
    hero.expert_uses -= way.expert
    hero.to_pay += amounts[Effect.PAY]
    hero.to_draw += amounts[Effect.DRAW]
    hero.to_discard += amounts[Effect.DISCARD]
    hero.draws_for_spell = amounts[Effect.DRAW_IF_SPELL] > 0
    hero.lucky |= amounts[Effect.LUCK] > 1
    if amounts[Effect.MORALE] > 0 or (amounts[Effect.MORALE_ON_ZERO] > 0 and happens(chance, 1, 3)):
        change_morale(hero, seat, 1, chance)


@rule
def harass(enemy: Hero, seat: int, cards: int, strips_morale: bool, chance: Chance) -> None:
    enemy.to_lose += cards
    if strips_morale and enemy.morale > 0:
        change_morale(enemy, seat, -1, chance)


@rule
def redeal(hero: Hero, chance: Chance) -> None:
    """Others know which cards a hero owns and has discarded, but not which of the rest it holds."""
    held = hand_size(hero)
    for _ in range(held):
        insert(hero.deck, take(hero.hand, 0))
    for _ in range(held):
        insert(hero.hand, take_any(hero.deck, chance))
