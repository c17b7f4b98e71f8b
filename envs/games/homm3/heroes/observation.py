"""A hero's hand as numbers."""

from typing import Annotated

from meeplegym.envs.games.homm3.heroes.rules.piles import hand_size, must_choose
from meeplegym.envs.games.homm3.heroes.state import HAND_SLOTS, Hero
from meeplegym.envs.games.homm3.heroes.tables.cards import CardFeatures, Catalogue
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
    for slot in range(hand_size(hero)):
        copy_into(hand[slot], cards.cards[hero.hand[slot]].features)
    seen.discarding = must_choose(hero)
    seen.expert_uses = ratio(hero.expert_uses, 4)
    seen.morale = hero.morale
