"""A hero and the rules for cards as text."""

from meeplegym.envs.kit import Data

RULES_TEXT = """A hero plays cards from its hand, each in one of two ways ("first | second"). An expert way spends an \
expert use. Cards for one strike are offered before its roll, striker first; others while one of your units is active \
and has not attacked. "pass" closes the offer. A side casts one Spell a round: aim it, add Power with other cards (any \
Spell is +1), and pass to cast it. Positive morale buys a card, an exchange of cards, or a reroll."""


def hero_lines(hero: Data) -> list[str]:
    head = f"morale {hero.morale:+}, expert uses {hero.expert_uses}, {hero.hand_size} cards in hand"
    return [head, *(f"  {slot}. {card.name}: {card.text}" for slot, card in enumerate(hero.hand or (), 1))]
