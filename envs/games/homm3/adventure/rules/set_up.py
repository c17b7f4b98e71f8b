"""Setting up the map and each player."""

from meeplegym.envs.games.homm3.adventure.events import AdventureEvent
from meeplegym.envs.games.homm3.adventure.rules import army, tiles
from meeplegym.envs.games.homm3.adventure.rules.agenda import add
from meeplegym.envs.games.homm3.adventure.state.records import State
from meeplegym.envs.games.homm3.adventure.state.steps import Do
from meeplegym.envs.games.homm3.adventure.state.terms import SPOTS, Building, Deck, Resource
from meeplegym.envs.games.homm3.adventure.tables.figures import DRAWN, Tables
from meeplegym.envs.games.homm3.adventure.tables.geography import TileKind
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.tables.cells import FACTIONS
from meeplegym.envs.kit import Chance, announce, copy_into, counts_by, rule, scratch, weighted

_FACTIONS = len(FACTIONS)
_Free = counts_by(_FACTIONS)


@rule
def begin(state: State, tables: Tables) -> None:
    copy_into(state.decks, tables.decks)
    copy_into(state.neutrals, tables.neutrals)
    for tile in range(tables.map.tiles):
        if tables.map.sites[tile].kind == TileKind.ENEMY:
            tiles.lay_start(state, tables, tile, tables.enemy)
    add(state, Do.BEGIN_ROUND, 0)
    add(state, Do.REBUILD_ARTIFACTS, 0)
    for seat in range(tables.players - 1, -1, -1):
        add(state, Do.RUN, seat).script = tables.bonus
    for deck in range(Deck.ARTIFACTS + 1):
        add(state, Do.TURN_UP, 0).deck = Deck(deck)
    for seat in range(tables.players - 1, -1, -1):
        add(state, Do.FACTION, seat)


@rule
def _draw_faction(state: State, tables: Tables, seat: int, chance: Chance) -> int:
    free = scratch(_Free).counts
    for faction in range(_FACTIONS):
        free[faction] = faction != tables.enemy
    for other in range(tables.players):
        taken = state.players[other].faction if other < seat else tables.seated[other]
        if taken != DRAWN:
            free[taken] = 0
    return weighted(chance, free)


@rule
def seat_player(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    """A hero's starting Ability and Spell come out of the shared decks."""
    player = state.players[seat]
    player.faction = _draw_faction(state, tables, seat, chance) if tables.seated[seat] == DRAWN else tables.seated[seat]
    faction = tables.factions[player.faction]
    announce(chance, AdventureEvent.FACTION, seat, player.faction)
    copy_into(state.heroes[seat], faction.hero)
    for deck, card in ((Deck.ABILITIES, faction.ability), (Deck.SPELLS, tables.combat.catalogue.magic_arrow)):
        index = piles.find(state.decks[deck].cards, card)
        if index >= 0:
            piles.take(state.decks[deck].cards, index)
    tiles.lay_start(state, tables, seat, player.faction)
    player.field = player.footing = seat * SPOTS
    state.fields[player.field].owner = seat + 1
    for resource in range(Resource.VALUABLES + 1):
        player.resources[resource] = tables.resources[resource]
    player.income[Resource.GOLD] = tables.gold_income
    player.buildings[Building.BRONZE_DWELLING] = True
    player.buildings[Building.CITY_HALL] = tables.city_hall
    army.give_starting_units(player, tables)
