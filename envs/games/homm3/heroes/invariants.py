"""What is true of every hero and of the cards in a fight, and so must be true of a hand-written one."""

from meeplegym.envs.games.homm3.combat.state import NOBODY, UNITS, Combat, CombatTables, Phase, Step
from meeplegym.envs.games.homm3.combat.units import fighting, seat_of
from meeplegym.envs.games.homm3.heroes import piles
from meeplegym.envs.games.homm3.heroes.casting import moment_of
from meeplegym.envs.games.homm3.heroes.catalogue import FIRST, NO_HERO_CARD, SECOND
from meeplegym.envs.games.homm3.heroes.effects import Moment
from meeplegym.envs.games.homm3.heroes.piles import HAND_SLOTS, MOST_OWNED, Hero, Pile
from meeplegym.envs.kit import Array, require, rule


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
    require(0 <= hero.spent <= piles.size(hero.discards), "spent counts some of the discards")
    require(-1 <= hero.morale <= 1, "morale is -1, 0 or 1")
    require(0 <= hero.expert_uses <= 3, "a hero has 0 to 3 expert uses")
    for owed in (hero.to_pay, hero.to_lose, hero.to_draw, hero.to_discard):
        require(0 <= owed <= 2 * HAND_SLOTS, "a hero owes 0 to 20 draws or discards")


@rule
def check_fight(combat: Combat, heroes: Array[Hero], tables: CombatTables) -> None:
    cards, casting = combat.cards, combat.cards.casting
    require(0 <= combat.attacker_seat < len(heroes), "the attacker's seat does not exist")
    require(0 <= cards.heroes <= (1 if combat.guarded or combat.neutral else 2), "each player has at most one hero")
    require(cards.heroes < 2 or seat_of(combat, 1) < len(heroes), "the defender's seat does not exist")
    for hero in heroes:
        check_hero(hero)
    require(0 <= cards.asked <= 2, "a pause is offered to two sides")
    if cards.window != Moment.NONE:
        require(0 <= cards.side < cards.heroes, "only a side with a hero has a pause")
        striking = Moment.STRIKING <= cards.window <= Moment.LETHAL and Phase.ROLL <= combat.phase <= Phase.LAND
        require(striking or (cards.window == Moment.OPENING and combat.phase == Phase.NEXT), "no such pause comes now")
    if casting.step != Step.NONE:
        require(0 <= casting.side < cards.heroes and moment_of(combat) != Moment.NONE, "no card can be played now")
        require(casting.step != Step.COUNTER or cards.heroes == 2, "only a hero can counter a Spell")
        require(casting.way in (FIRST, SECOND) and min(casting.power, casting.boosts) >= 0, "a card has two ways")
        for slot in (casting.target, casting.second):
            require(NOBODY <= slot < UNITS, "slots are numbered from 0 to 9")
        if Step.AIM < casting.step <= Step.TELEPORT:
            require(casting.target != NOBODY and fighting(combat.units[casting.target]), "the card needs a target")
