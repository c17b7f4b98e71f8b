"""The parameters, the board, the figures and the deck, as compiled rules read them."""

from typing import Annotated

from meeplegym.envs.games.mage_knight.tables.board import Board, Terrain
from meeplegym.envs.games.mage_knight.tables.deck import MOST_TREASURES, Deck, Treasure
from meeplegym.envs.games.mage_knight.tables.features import Features
from meeplegym.envs.games.mage_knight.tables.figures import HIRING_FACTIONS, Figures, Offer, Town
from meeplegym.envs.kit import Array, Float32, Int8, Int16, Record

DICE_TOTALS = 11


class Tables(Record):
    players: Int8
    captains: Int8
    hero_captains: bool
    heroes_repeat: bool
    chests: Int8
    actions: Int8
    rounds: Int16
    gold: Int16
    settlements: Int8
    terrain_pieces: Int8
    captain_reserve: Int8
    deck: Deck
    heroes: Offer
    towns: Annotated[Array[Town], HIRING_FACTIONS]
    two_dice: Annotated[Array[Int8], DICE_TOTALS]
    at_least: Annotated[Array[Float32], DICE_TOTALS]  # the odds of each total or more
    terrain_odds: Annotated[Array[Int8], Terrain]
    treasure_kinds: Int8  # one more than the last treasure's number
    treasure_odds: Annotated[Array[Int8], MOST_TREASURES + 1]
    treasures: Annotated[Array[Treasure], MOST_TREASURES + 1]
    features: Features
    figures: Figures
    board: Board
