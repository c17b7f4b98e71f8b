"""A hero and the rules for cards as text."""

from collections import Counter

from meeplegym.envs.kit import Data

RULES_TEXT = """A hero plays cards from its hand. A card's text is "first way | second way": "play" uses the first and \
"play_second" the second. An expert way spends one of the hero's expert uses. A played card is discarded, unless it is \
Removed from the game. Neither the hand nor the expert uses are refilled during a fight. Draws are at random from the \
deck; an empty deck is remade from the discards of earlier turns.
- Cards "for one strike" are offered before its roll, to the striker's side first; "pass" closes the offer. Most \
others are played while one of your units is active and has not attacked, and "aim" then picks their unit.
- A Spell is a card whose text goes on with "at Power n", its stronger forms. A side casts one Spell a round: play \
it, aim it, add Power with other cards (any Spell played the second way is +1), and pass to cast it. A Specialty is a \
card named after its hero.
- "Up to silver" is a limit of tier, and a bank unit is beyond any such limit. A unit with a fire shield damages \
adjacent attackers this round, a silenced one has no abilities, and no Spell affects a warded one. A void die counts 0.
- Morale is -1, 0 or +1, and a Necropolis hero never has any. Spend +1 while your unit is active, to draw a card or to \
exchange cards for as many new ones, or after your unit's roll, to reroll."""


def hero_lines(hero: Data) -> list[str]:
    head = f"morale {hero.morale:+}, expert uses {hero.expert_uses}, {hero.hand_size} cards in hand"
    return [head, *(f"  {slot}. {card.name}: {card.text}" for slot, card in enumerate(hero.hand or (), 1))]


def pile_lines(hero: Data) -> list[str]:
    unseen = "Deck" if hero.hand is not None else "Hand and deck together"
    return [
        f"  {title}: {', '.join(f'{count} {name}' for name, count in Counter(cards).items())}"
        for title, cards in ((unseen, hero.unseen), ("Discards", hero.discards))
        if cards
    ]
