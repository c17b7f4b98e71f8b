"""The parameters, the board, the figures and the deck, as compiled rules read them."""

from typing import Annotated

from meeplegym.envs.games.mage_knight.parameters import Parameters
from meeplegym.envs.games.mage_knight.tables.board import Board, Terrain, build_board, radius_for
from meeplegym.envs.games.mage_knight.tables.deck import CARD_KINDS, CHEST_DIAL, CHEST_POSITIONS, Treasure, deck_counts
from meeplegym.envs.games.mage_knight.tables.features import Features, build_features
from meeplegym.envs.games.mage_knight.tables.figures import FIRST_TROOP, HEROES, HIRING_FACTIONS, Figures, figure_rows
from meeplegym.envs.kit import Array, Float32, Int8, Int16, Record, fill

_TWO_DICE = (1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1)
_TERRAIN_ODDS = {
    Terrain.HINDERING: 4,
    Terrain.ELEVATED: 2,
    Terrain.SHALLOW_WATER: 2,
    Terrain.DEEP_WATER: 2,
    Terrain.BLOCKING: 2,
}
DICE_TOTALS = len(_TWO_DICE)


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
    deck: Annotated[Array[Int8], CARD_KINDS]
    cheapest: Annotated[Array[Int8], HIRING_FACTIONS]
    two_dice: Annotated[Array[Int8], DICE_TOTALS]
    at_least: Annotated[Array[Float32], DICE_TOTALS]  # the odds of each total or more
    terrain_odds: Annotated[Array[Int8], Terrain]
    treasures: Annotated[Array[Treasure], CHEST_POSITIONS]
    features: Features
    figures: Figures
    board: Board


def build_tables(parameters: Parameters) -> Tables:
    captains = parameters.players * parameters.captains
    settlements = max(3 * parameters.players + 1, captains + 2)
    board = build_board(radius_for(parameters.players, settlements))
    tables = Tables(
        **parameters.model_dump(exclude={"terrain"}),
        heroes_repeat=captains > HEROES,
        gold=30 + 30 * parameters.captains,
        settlements=settlements,
        terrain_pieces=(board.size - 1) * parameters.terrain // 100,
        board=board,
        features=build_features(),
    )
    for number, row in figure_rows().items():
        tables.figures[number] = row.laid_out()
    heroes, troops = list(tables.figures)[:FIRST_TROOP], list(tables.figures)[FIRST_TROOP:]
    tables.captain_reserve = max(hero.points[1] for hero in heroes)
    for faction in range(HIRING_FACTIONS):
        tables.cheapest[faction] = min(troop.points[0] for troop in troops if troop.faction == faction)
    fill(tables.deck, deck_counts(parameters.hero_captains, parameters.chests > 0))
    fill(tables.two_dice, _TWO_DICE)
    fill(tables.at_least, (sum(_TWO_DICE[lowest:]) / sum(_TWO_DICE) for lowest in range(DICE_TOTALS)))
    fill(tables.terrain_odds, (_TERRAIN_ODDS.get(terrain, 0) for terrain in Terrain))
    fill(tables.treasures, CHEST_DIAL)
    return tables
