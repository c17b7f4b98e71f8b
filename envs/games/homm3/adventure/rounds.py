"""Set-up, rounds and turns."""

from typing import Annotated

from meeplegym.envs.games.homm3.adventure import goals, tiles, town, travel
from meeplegym.envs.games.homm3.adventure.agenda import add, are_rivals, level_of
from meeplegym.envs.games.homm3.adventure.geography import TileKind
from meeplegym.envs.games.homm3.adventure.state import SPOTS, Building, Deck, Do, Ending, News, Offer, Resource, State
from meeplegym.envs.games.homm3.adventure.tables import DRAWN, Tables
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.tables.cards import EXPERT_USES, NO_HERO_CARD
from meeplegym.envs.games.homm3.tables.units import FACTIONS
from meeplegym.envs.kit import Array, Chance, Int8, Record, announce, copy_into, rule, scratch, weighted

MOVES, HOMELESS_ROUNDS = 3, 3
_FACTIONS = len(FACTIONS)


class _Free(Record):
    factions: Annotated[Array[Int8], _FACTIONS]


@rule
def set_up(state: State, tables: Tables) -> None:
    copy_into(state.decks, tables.decks)
    copy_into(state.neutrals, tables.neutrals)
    for tile in range(tables.map.tiles):
        if tables.map.sites[tile].kind == TileKind.ENEMY:
            tiles.lay_start(state, tables, tile, tables.enemy)
    add(state, Do.BEGIN_ROUND, 0)
    add(state, Do.REBUILD_ARTIFACTS, 0)
    for seat in range(tables.players - 1, -1, -1):
        add(state, Do.RUN, seat, tables.bonus)
    for deck in range(Deck.ARTIFACTS + 1):
        add(state, Do.TURN_UP, 0, deck)
    for seat in range(tables.players - 1, -1, -1):
        add(state, Do.FACTION, seat)


@rule
def _draw_faction(state: State, tables: Tables, seat: int, chance: Chance) -> int:
    free = scratch(_Free)
    for faction in range(_FACTIONS):
        free.factions[faction] = faction != tables.enemy
    for other in range(tables.players):
        taken = state.players[other].faction if other < seat else tables.seated[other]
        if taken != DRAWN:
            free.factions[taken] = 0
    return weighted(chance, free.factions)


@rule
def seat_player(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    """A hero's starting Ability and Spell come out of the shared decks."""
    player = state.players[seat]
    player.faction = _draw_faction(state, tables, seat, chance) if tables.seated[seat] == DRAWN else tables.seated[seat]
    faction = tables.factions[player.faction]
    copy_into(state.heroes[seat], faction.hero)
    for deck, card in ((Deck.ABILITIES, faction.ability), (Deck.SPELLS, tables.combat.catalogue.magic_arrow)):
        piles.take(state.decks[deck].cards, piles.find(state.decks[deck].cards, card))
    tiles.lay_start(state, tables, seat, player.faction)
    player.field = player.footing = seat * SPOTS
    state.fields[player.field].owner = seat + 1
    for resource in range(Resource.VALUABLES + 1):
        player.resources[resource] = tables.resources[resource]
    player.income[Resource.GOLD] = tables.gold_income
    player.buildings[Building.BRONZE_DWELLING] = True
    player.buildings[Building.CITY_HALL] = tables.city_hall
    town.give_starting_units(player, tables)


@rule
def begin_round(state: State, tables: Tables, chance: Chance) -> None:
    """Odd rounds after the first pay income. Even ones would have the Astrologers, who are left out."""
    state.round += 1
    state.turn = 0
    announce(chance, News.ROUND, 0, state.round)
    add(state, Do.BEGIN_TURN, 0)
    for seat in range(tables.players - 1, -1, -1):
        player = state.players[seat]
        player.moves = MOVES
        player.built = player.recruited = player.studied = False
        state.heroes[seat].expert_uses = EXPERT_USES[level_of(player)]
        if state.round > 1 and state.round & 1 == 1:
            town.collect_income(state, tables, seat)


@rule
def begin_turn(state: State, tables: Tables, seat: int) -> None:
    state.turn = seat
    for troop in state.players[seat].army:
        state.players[seat].strolls |= tables.terms[troop.card].strolls
    add(state, Do.HAND, seat)


@rule
def _count_homeless(state: State, tables: Tables) -> None:
    """The round in which the last home was lost is not a full one."""
    for seat in range(tables.players):
        homes, player = scratch(Offer), state.players[seat]
        travel.offer_homes(state, tables, seat, homes)
        player.homeless_rounds = player.homeless_rounds + 1 if homes.count == 0 else 0
    first, second = state.players[0].homeless_rounds, state.players[1].homeless_rounds
    if max(first, second) > HOMELESS_ROUNDS:
        goals.eliminate(state, 0 if first > second else 1)


@rule
def end_turn(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    player, hero = state.players[seat], state.heroes[seat]
    player.moves = player.discount = player.wisdom = player.barters = 0
    player.strolls = player.treasure_luck = player.resource_luck = False
    while hero.despairing and hero.hand[0] != NO_HERO_CARD:
        piles.discard(hero, seat, 0, chance)
    hero.despairing = False
    for anyone in state.heroes:
        anyone.spent = 0
        anyone.lucky = False
    if seat + 1 < tables.players:
        add(state, Do.BEGIN_TURN, seat + 1)
        return
    if are_rivals(tables):
        _count_homeless(state, tables)
    if state.ending == Ending.NONE:
        goals.check_round_end(state, tables)
    if state.ending == Ending.NONE:
        add(state, Do.BEGIN_ROUND, 0)
