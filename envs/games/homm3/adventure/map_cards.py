"""Playing a hero's cards outside a fight, and exchanging them with allies."""

from meeplegym.envs.games.homm3.adventure.agenda import add, are_rivals, earn, offer_value
from meeplegym.envs.games.homm3.adventure.state import NEUTRAL_TIERS, Building, Do, Offer, Price, Resource, State, Task
from meeplegym.envs.games.homm3.adventure.tables import Tables
from meeplegym.envs.games.homm3.combat.rules.board import holds
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.state import HAND_SLOTS, Hero
from meeplegym.envs.games.homm3.heroes.tables.cards import NO_HERO_CARD, SECOND, CardKind, Way
from meeplegym.envs.games.homm3.heroes.tables.effects import Effect, Moment
from meeplegym.envs.kit import Chance, rule, scratch

MOST_BARTERS = 3  # in a turn: the project's own limit, since exchanges could go on for ever
PAIR = 128  # an option that names two things is the first times this, plus the second


@rule
def is_playable(hero: Hero, way: Way, moment: int) -> bool:
    if not holds(way.moments, moment) or not piles.can_afford(hero, way):
        return False
    if moment == Moment.EMPOWER:
        return way.amounts[Effect.POWER] > 0
    return way.amounts[Effect.NECROMANCY] == 0 or hero.undead


@rule
def offer_plays(hero: Hero, tables: Tables, moment: int, offer: Offer) -> None:
    for slot in range(piles.size(hero.hand)):
        entry = tables.combat.catalogue.cards[hero.hand[slot]]
        for manner in range(SECOND + 1 if holds(entry.moments, moment) else 0):
            if is_playable(hero, entry.ways[manner], moment):
                offer_value(offer, manner * PAIR + hero.hand[slot])


@rule
def could_play(hero: Hero, tables: Tables, moment: int) -> bool:
    """As far as others can tell."""
    moments = 0
    for card in hero.deck:
        moments |= tables.combat.catalogue.cards[card].moments
    for card in hero.hand:
        moments |= tables.combat.catalogue.cards[card].moments
    return holds(moments, moment) and hero.hand[0] != NO_HERO_CARD


@rule
def _recruit_neutral(state: State, seat: int) -> None:
    add(state, Do.HIRE, seat)
    for tier in range(NEUTRAL_TIERS):
        if state.players[seat].buildings[min(tier, Building.GOLD_DWELLING)]:
            add(state, Do.DRAW_UNIT, seat, tier)


@rule
def play(state: State, tables: Tables, seat: int, index: int, chance: Chance) -> None:
    player, hero, slot, manner = state.players[seat], state.heroes[seat], index % HAND_SLOTS, index // HAND_SLOTS
    card = hero.hand[slot]
    amounts = tables.combat.catalogue.cards[card].ways[manner].amounts
    piles.lay_down(hero, tables.combat.catalogue, seat, slot, manner, chance)
    for resource in range(Resource.VALUABLES + 1):
        earn(player, resource, amounts[Effect.GOLD + resource])
    player.moves += amounts[Effect.MOVE]
    player.flying |= amounts[Effect.FLY] > 0
    player.strolls |= amounts[Effect.END_TURN_STEP] > 0
    player.treasure_luck |= amounts[Effect.LUCK] == 1
    player.resource_luck |= amounts[Effect.LUCK] == 1
    player.discount += amounts[Effect.UNIT_DISCOUNT]
    player.wisdom = max(player.wisdom, amounts[Effect.WISDOM])
    if are_rivals(tables):
        strips = amounts[Effect.STRIP_ENEMY_MORALE] > 0
        piles.harass(state.heroes[1 - seat], 1 - seat, amounts[Effect.ENEMY_DISCARD], strips, chance)
    if amounts[Effect.TOWN_PORTAL] > 0:
        add(state, Do.PORTAL, seat, card)
        add(state, Do.PLAY_NOW, seat, Moment.EMPOWER)
    elif amounts[Effect.POWER] > 0:  # for the Town Portal that is waiting
        state.agenda[state.depth - 1].b += amounts[Effect.POWER]
        add(state, Do.PLAY_NOW, seat, Moment.EMPOWER)
    elif amounts[Effect.SKIP_EQUAL_GUARD] > 0:  # in place of the fight that is waiting
        state.depth -= 1
        add(state, Do.CLAIM, seat)
    elif amounts[Effect.REVEAL_TILE] > 0:
        add(state, Do.SURVEY, seat)
    elif amounts[Effect.RECOVER_SPELL] > 0:
        add(state, Do.RECOVER, seat, 1)
    elif amounts[Effect.NECROMANCY] > 0:
        add(state, Do.REINFORCE, seat, amounts[Effect.NECROMANCY] - 1, Price.HALF_GOLD)
    elif amounts[Effect.RECRUIT_NEUTRAL] > 0:
        _recruit_neutral(state, seat)


@rule
def can_barter(tables: Tables, card: int) -> bool:
    return tables.combat.catalogue.cards[card].kind in (CardKind.SPELL, CardKind.ARTIFACT)


@rule
def offer_allies_cards(state: State, tables: Tables, seat: int, offer: Offer) -> None:
    for other in range(tables.players):
        hand = state.heroes[other].hand
        for number in tables.map.neighbours[state.players[seat].field]:
            for slot in range(piles.size(hand) if number == state.players[other].field else 0):
                if can_barter(tables, hand[slot]):
                    offer_value(offer, other * PAIR + hand[slot])


@rule
def may_barter(state: State, tables: Tables, seat: int) -> bool:
    if tables.players == 1 or are_rivals(tables) or state.players[seat].barters >= MOST_BARTERS:
        return False
    theirs, hand = scratch(Offer), state.heroes[seat].hand
    offer_allies_cards(state, tables, seat, theirs)
    for slot in range(piles.size(hand) if theirs.count > 0 else 0):
        if can_barter(tables, hand[slot]):
            return True
    return False


@rule
def barter(state: State, task: Task, value: int) -> None:
    ours, theirs = state.heroes[task.seat].hand, state.heroes[value // PAIR].hand
    piles.take(ours, piles.find(ours, task.a))
    piles.insert(ours, piles.take(theirs, piles.find(theirs, value % PAIR)))
    piles.insert(theirs, task.a)
