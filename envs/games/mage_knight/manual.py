"""The generated tables of the game's page that the rules text does not share."""

from meeplegym.envs.games.mage_knight.tables.deck import DECK
from meeplegym.envs.games.mage_knight.tables.figures import title
from meeplegym.envs.games.mage_knight.text.rules import Table


def card_table() -> Table:
    rows: list[list[object]] = [[title(card.name), one.copies, one.effect, one.source] for card, one in DECK.items()]
    return ["Card", "Copies", "Effect", "Source"], rows
