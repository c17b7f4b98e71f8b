"""A hero and the rules for cards as text."""

from collections import Counter
from collections.abc import Iterable

from meeplegym.envs.games.homm3.heroes.tables.cards import card_names, card_text
from meeplegym.envs.games.homm3.heroes.tables.rows import HERO_CARDS
from meeplegym.envs.kit import Data, Pack, counted

_RULES = """A hero plays cards from its hand. A card's text is "first way | second way": "play" uses the first and \
"play_second" the second; "#2" is a second copy. "First discard" is a price, and "then discard" comes after the rest. \
An expert way spends one of the hero's expert uses. A played card is discarded, unless it is Removed from the game. \
Neither the hand nor the expert uses are refilled during a fight. Draws are at random from the deck; an empty deck is \
remade from the discards of earlier turns.
- Cards "for one strike" are offered before its roll, to the striker's side first; "pass" closes the offer. Most \
others are played while one of your units is active and has not attacked, and "aim" then picks their unit. Damage and \
minuses are for an enemy. Shooters are ranged units.
- A Spell is a card whose text goes on with "at Power n", its stronger forms. A side casts one Spell a round: play \
it, aim it, add Power with other cards (any Spell played the second way is +1), and pass to cast it. A card that \
takes "the Spell back" is played at the same moment, and returns it to the hand. The hostile Spells are those that \
lower initiative or silence a unit. A Specialty is a card named after its hero, and a Statistic is one of the plain \
cards that a hero starts with.
- Effects "as the fight opens" are offered before its first activation. Those on gold, resources, tiles, fields and \
the hero's movement work only on a map, and so does surrender.
- "Up to silver" is a limit of tier, and an azure or bank unit is beyond any such limit. A unit with a fire shield \
damages adjacent attackers this round, a silenced one has no abilities, and no Spell affects a warded one. A void die \
counts 0.
- Morale is -1, 0 or +1, and a Necropolis hero never has any. Spend +1 while your unit is active, to draw a card or \
to exchange cards for as many new ones, or after your unit's roll, to reroll."""


def rules_text(cards: Iterable[int], pack: Pack) -> str:
    """With the text of these cards, since a deck and its discards are listed by name alone."""
    named = {card_names(pack)[card]: card_text(card, pack) for card in cards}
    lines = [f"- {name} ({pack[HERO_CARDS][name].kind}): {text}" for name, text in sorted(named.items())]
    return "\n".join([_RULES, "", "The cards:", *lines])


def hero_lines(hero: Data) -> list[str]:
    head = f"morale {hero.morale:+}, expert uses {hero.expert_uses}, {counted(hero.hand_size, 'card')} in hand"
    return [head, *(f"  {slot}. {card.name}: {card.text}" for slot, card in enumerate(hero.hand or (), 1))]


def pile_lines(hero: Data) -> list[str]:
    unseen = "Deck" if hero.hand is not None else "Hand and deck together"
    piles = {
        unseen: [f"{count} {name}" for name, count in Counter(hero.unseen).items()],
        "Discards, the latest last": hero.discards,
    }
    return [f"  {title}: {', '.join(cards)}" for title, cards in piles.items() if cards]
