"""Playing a hero's cards outside a fight."""

from meeplegym.envs.games.homm3.adventure.rules import army, movement
from meeplegym.envs.games.homm3.adventure.rules.agenda import add, drop, offer_card, top
from meeplegym.envs.games.homm3.adventure.rules.players import add_moves, are_rivals, earn
from meeplegym.envs.games.homm3.adventure.state.records import MOST_DISCOUNT, Player, State
from meeplegym.envs.games.homm3.adventure.state.steps import MOST_POWER, Do, Offer, Task
from meeplegym.envs.games.homm3.adventure.state.terms import Price, Resource
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.combat.rules.casting import cast_at
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.state import Hero
from meeplegym.envs.games.homm3.heroes.tables.cards import NO_HERO_CARD, SECOND, Way
from meeplegym.envs.games.homm3.heroes.tables.effects import Effect, Moment
from meeplegym.envs.games.homm3.tables.units import Tier
from meeplegym.envs.kit import Array, Chance, Int8, holds, rule


@rule
def is_playable(hero: Hero, way: Way, moment: int) -> bool:
    if not holds(way.moments, moment) or not piles.can_afford(hero, way):
        return False
    if moment == Moment.EMPOWER:
        return way.amounts[Effect.POWER] > 0
    return way.amounts[Effect.NECROMANCY] == 0 or hero.undead


@rule
def offer_plays(hero: Hero, tables: Tables, moment: int, offer: Offer) -> None:
    for slot in range(piles.hand_size(hero)):
        entry = tables.combat.catalogue.cards[hero.hand[slot]]
        for way in range(SECOND + 1 if holds(entry.moments, moment) else 0):
            if is_playable(hero, entry.ways[way], moment):
                offer_card(offer, hero.hand[slot], way)


@rule
def could_play(hero: Hero, tables: Tables, moment: int) -> bool:
    """As far as others can tell."""
    moments = 0
    for pile in (hero.deck, hero.hand):
        for index in range(piles.size(pile)):
            moments |= tables.combat.catalogue.cards[pile[index]].moments
    return holds(moments, moment) and hero.hand[0] != NO_HERO_CARD


@rule
def _take_effect(player: Player, amounts: Array[Int8]) -> None:
    for resource in range(Resource.VALUABLES + 1):
        earn(player, resource, amounts[Effect.GOLD + resource])
    add_moves(player, amounts[Effect.MOVE])
    player.flying |= amounts[Effect.FLY] > 0
    player.strolls |= amounts[Effect.END_TURN_STEP] > 0
    player.treasure_luck |= amounts[Effect.LUCK] == 1
    player.resource_luck |= amounts[Effect.LUCK] == 1
    player.discount = min(player.discount + amounts[Effect.UNIT_DISCOUNT], MOST_DISCOUNT)
    player.wisdom = max(player.wisdom, amounts[Effect.WISDOM])


@rule
def _add_follow_up(state: State, seat: int, card: int, amounts: Array[Int8]) -> None:
    if amounts[Effect.TOWN_PORTAL] > 0:
        add(state, Do.PORTAL, seat).card = card
        add(state, Do.PLAY_NOW, seat).moment = Moment.EMPOWER
    elif amounts[Effect.POWER] > 0:  # for the Town Portal that is waiting
        top(state).power = min(top(state).power + amounts[Effect.POWER], MOST_POWER)
        add(state, Do.PLAY_NOW, seat).moment = Moment.EMPOWER
    elif amounts[Effect.SKIP_EQUAL_GUARD] > 0:  # in place of the fight that is waiting
        drop(state)
        add(state, Do.CLAIM, seat)
    if amounts[Effect.REVEAL_TILE] > 0:
        add(state, Do.SURVEY, seat)
    if amounts[Effect.RECOVER_SPELL] > 0:
        add(state, Do.RECOVER, seat).any_spell = True
    if amounts[Effect.NECROMANCY] > 0:
        task = add(state, Do.REINFORCE, seat)
        task.tier, task.price = Tier(amounts[Effect.NECROMANCY] - 1), Price.HALF_GOLD
    if amounts[Effect.RECRUIT_NEUTRAL] > 0:
        army.draw_neutrals_to_hire(state, seat)


@rule
def play(state: State, tables: Tables, seat: int, slot: int, way: int, chance: Chance) -> None:
    card = state.heroes[seat].hand[slot]
    amounts = tables.combat.catalogue.cards[card].ways[way].amounts
    piles.lay_down(state.heroes[seat], tables.combat.catalogue, seat, slot, way, chance)
    _take_effect(state.players[seat], amounts)
    if are_rivals(tables):
        strips = amounts[Effect.STRIP_ENEMY_MORALE] > 0
        piles.harass(state.heroes[1 - seat], 1 - seat, amounts[Effect.ENEMY_DISCARD], strips, chance)
    _add_follow_up(state, seat, card, amounts)


@rule
def portal(state: State, tables: Tables, task: Task, field: int, chance: Chance) -> None:
    movement.put(state, task.seat, field, chance)
    moves = cast_at(tables.combat.catalogue.cards[task.card], task.power).amounts[Effect.MOVE]
    if moves > 0:
        add(state, Do.MOVE, task.seat).amount = moves
