"""The Conquest card that is in force."""

from meeplegym.envs.games.mage_knight.state import State
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.deck import Card
from meeplegym.envs.kit import rule


@rule
def drawn(state: State, tables: Tables) -> Card:
    """This turn's card, which has no effect until one is drawn."""
    return tables.deck.cards[state.card]
