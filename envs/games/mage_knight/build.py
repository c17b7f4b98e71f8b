"""From the parameters and their content to the tables."""

from meeplegym.envs.games.mage_knight.parameters import Parameters
from meeplegym.envs.games.mage_knight.tables import DICE_TOTALS, Tables
from meeplegym.envs.games.mage_knight.tables.board import Terrain, build_board, radius_for
from meeplegym.envs.games.mage_knight.tables.catalogue import Catalogue, catalogue
from meeplegym.envs.games.mage_knight.tables.content import TERRAIN
from meeplegym.envs.games.mage_knight.tables.deck import TRAP, Deck, Effect, effects_left_out
from meeplegym.envs.games.mage_knight.tables.features import dial_features, map_features, treasure_features
from meeplegym.envs.games.mage_knight.tables.figures import FACTIONS, HERO_FACTION, HIRING_FACTIONS, MOST_CLICKS
from meeplegym.envs.kit import Pack, copy_into, fill, per_pack

_TWO_DICE = (1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1)


def _deck(rows: Catalogue, left_out: tuple[Effect, ...]) -> Deck:
    deck = Deck(kinds=len(rows.cards) + 1)
    for number, row in rows.cards.items():
        deck.cards[number] = card = row.laid_out(left_out)
        deck.size += card.copies
        deck.with_effect[row.does] |= 1 << number
        deck.copies_with_effect[row.does] += card.copies
    return deck


def _lay_out_figures(tables: Tables, rows: Catalogue) -> None:
    for number, row in rows.figures.items():
        tables.figures[number] = figure = row.laid_out()
        for click in range(figure.length):
            tables.features.dials[number * MOST_CLICKS + click] = dial_features(figure, click)
    tables.heroes = rows.offer([FACTIONS[HERO_FACTION]])
    for town, faction in zip(tables.towns, FACTIONS, strict=False):
        town.cheapest = min(row.points for row in rows.figures.values() if row.faction == faction)
        fill(town.with_ally, (rows.offer([faction, ally]) for ally in FACTIONS[:HIRING_FACTIONS]))
    heroes = [row.price for row in rows.figures.values() if row.is_hero]
    tables.captain_reserve = max(*heroes, *(town.cheapest for town in tables.towns))


@per_pack
def _whatever_the_parameters(pack: Pack) -> Tables:
    tables, rows = Tables(features=map_features()), catalogue(pack)
    _lay_out_figures(tables, rows)
    tables.treasure_kinds = max(TRAP, *rows.treasures) + 1
    for number, treasure in rows.treasures.items():
        tables.treasures[number], tables.treasure_odds[number] = treasure.laid_out(), treasure.copies
        fill(tables.features.treasures[number], treasure_features(tables.treasures[number]))
    for terrain in pack[TERRAIN].values():
        tables.terrain_odds[Terrain[terrain.kind.upper()]] = terrain.weight
    fill(tables.two_dice, _TWO_DICE)
    fill(tables.at_least, (sum(_TWO_DICE[lowest:]) / sum(_TWO_DICE) for lowest in range(DICE_TOTALS)))
    return tables


def build_tables(parameters: Parameters) -> Tables:
    tables, rows = Tables(), catalogue(parameters.content)
    copy_into(tables, _whatever_the_parameters(parameters.content))
    tables.players, tables.captains, tables.actions = parameters.players, parameters.captains, parameters.actions
    tables.hero_captains, tables.chests, tables.rounds = parameters.hero_captains, parameters.chests, parameters.rounds
    captains = parameters.players * parameters.captains
    tables.heroes_repeat = captains > sum(row.is_hero for row in rows.figures.values())
    tables.gold = 30 + 30 * parameters.captains
    tables.settlements = max(3 * parameters.players + 1, captains + 2)
    tables.board = build_board(radius_for(parameters.players, tables.settlements))
    tables.terrain_pieces = (tables.board.size - 1) * parameters.terrain // 100
    tables.deck = _deck(rows, effects_left_out(parameters.hero_captains, parameters.chests > 0))
    return tables
