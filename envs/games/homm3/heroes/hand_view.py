"""A hero's hand and the card being played, as numbers."""

from typing import Annotated

from meeplegym.envs.games.homm3.combat.state import Combat, CombatTables, Step
from meeplegym.envs.games.homm3.combat.units import seat_of
from meeplegym.envs.games.homm3.heroes.catalogue import MOST_HERO_CARDS, CardFeatures, Catalogue
from meeplegym.envs.games.homm3.heroes.effects import Moment
from meeplegym.envs.games.homm3.heroes.piles import HAND_SLOTS, Hero, must_choose, size
from meeplegym.envs.kit import Array, Float32, Record, copy_into, ratio, rule


class HeroFeatures(Record):
    before_roll: Float32  # 1 when your unit strikes and -1 when it is struck, like the next
    after_roll: Float32
    opening: Float32  # -1 before a lethal strike lands
    step: Float32  # of the card being played
    card: Float32
    power: Float32
    extra_attack: Float32  # less the extra Defense
    discarding: Float32
    may_cast: Float32
    expert_uses: Float32
    morale: Float32
    enemy_hand: Float32


Hand = Annotated[Array[CardFeatures], HAND_SLOTS, "Your hero's cards, by slot; zeros without a hero."]
Situation = Annotated[HeroFeatures, "Your hero, and the pause or card that you are deciding on."]


@rule
def observe_hand(hero: Hero, cards: Catalogue, hand: Array[CardFeatures], seen: HeroFeatures) -> None:
    for slot in range(size(hero.hand)):
        copy_into(hand[slot], cards.cards[hero.hand[slot]].features)
    seen.discarding = must_choose(hero)
    seen.expert_uses = ratio(hero.expert_uses, 4)
    seen.morale = hero.morale


@rule
def observe(
    combat: Combat, heroes: Array[Hero], tables: CombatTables, side: int, hand: Array[CardFeatures], seen: HeroFeatures
) -> None:
    cards, window = combat.cards, combat.cards.window
    if side < cards.heroes:
        observe_hand(heroes[seat_of(combat, side)], tables.catalogue, hand, seen)
    if 1 - side < cards.heroes:
        seen.enemy_hand = size(heroes[seat_of(combat, 1 - side)].hand) / HAND_SLOTS
    seen.before_roll = int(window == Moment.STRIKING) - int(window == Moment.STRUCK)
    seen.after_roll = int(window == Moment.ROLLED) - int(window == Moment.ROLLED_AGAINST)
    seen.opening = int(window == Moment.OPENING) - int(window == Moment.LETHAL)
    seen.step = cards.casting.step / Step.EXCHANGE
    seen.card = cards.casting.card / MOST_HERO_CARDS
    seen.power = ratio(cards.casting.power, 4)
    seen.extra_attack = ratio(combat.strike.extra_attack - combat.strike.extra_defense, 8)
    seen.may_cast = cards.commands[side].spells < 1
