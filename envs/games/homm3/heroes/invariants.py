"""What is true of every hero."""

from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.state import MOST_OWNED, Hero, Pile
from meeplegym.envs.games.homm3.heroes.tables.cards import NO_HERO_CARD
from meeplegym.envs.kit import require, rule


@rule
def check_pile(pile: Pile) -> None:
    for index in range(piles.size(pile), len(pile)):
        require(pile[index] == NO_HERO_CARD, "a list of cards has no gaps")


@rule
def check_hero(hero: Hero) -> None:
    check_pile(hero.hand)
    check_pile(hero.deck)
    check_pile(hero.discards)
    owned = piles.size(hero.hand) + piles.size(hero.deck) + piles.size(hero.discards)
    require(owned <= MOST_OWNED, "a hero owns at most 44 cards")
    require(hero.spent <= piles.size(hero.discards), "spent counts some of the discards")
