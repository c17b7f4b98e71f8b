"""A game as numbers, from one seat, with places given from the warrior or settlement under decision."""

from typing import Annotated

from meeplegym.envs.games.mage_knight.actions import ALLY, ENEMY, ENEMY_ROWS, picking
from meeplegym.envs.games.mage_knight.parameters import MOST_CHESTS
from meeplegym.envs.games.mage_knight.rules.attacks import odds, roll_needed
from meeplegym.envs.games.mage_knight.rules.dials import click_number, dial, drawn, figure_of
from meeplegym.envs.games.mage_knight.rules.settlements import holdings, unheld
from meeplegym.envs.games.mage_knight.rules.warriors import army, party, seat_of, whereabouts
from meeplegym.envs.games.mage_knight.state import (
    ARMY_SIZE,
    EXHAUSTED,
    MOST_SETTLEMENTS,
    NOBODY,
    Lid,
    Phase,
    Special,
    State,
    Walls,
)
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import (
    CENTRE,
    LINES,
    NEARBY_HEXES,
    NOWHERE,
    SIDES,
    Terrain,
    bearing_index,
    beside,
    distance,
)
from meeplegym.envs.games.mage_knight.tables.deck import Effect
from meeplegym.envs.games.mage_knight.tables.features import DialFeatures, Offset, Way
from meeplegym.envs.games.mage_knight.tables.figures import HIRING_FACTIONS, MOST_CLICKS, Ability
from meeplegym.envs.kit import (
    MOST_SEATS,
    Array,
    Float32,
    Record,
    copy_into,
    holds,
    lowest_bit,
    mark,
    members,
    ratio,
    rule,
)

# What scales each figure to 1. Anything higher reads as 1 too.
_POINTS, _GOLD, _STEPS, _ACTIONS = 99, 100, 6, 8
# To find the nearest without a branch, each candidate is ranked as distance * _RANKS + its own number.
_RANKS = 64
_NONE_NEAR = _RANKS * _RANKS


class WarriorFeatures(Record):
    dial: DialFeatures
    at: Offset
    facing: Float32  # the cosine of the angle between its facing and the way to the focus
    captain: Float32  # a half, and a tenth for each level
    fatigue: Float32  # 1 if it cannot be picked, and negative if it is in the pending action
    bond: Float32  # 1 for a captor, a half if protected, and -1 for a captive
    stake: Float32  # for an enemy within reach, the odds of hitting it; for an ally, its wounds


class SettlementFeatures(Record):
    holder: Float32  # 1 for you and -1 for another, halved for a Ghost Town token
    at: Offset
    walls: Float32
    faction: Float32


class ChestFeatures(Record):
    closed: Float32
    loose: Float32
    holder: Float32  # 1 for your warrior and -1 for another's
    at: Offset  # of its holder, or of the hex that it faces
    value: Float32
    speed: Float32
    attack: Float32
    defense: Float32


class DirectionFeatures(Record):
    facing: Float32
    terrain: Float32
    occupant: Float32
    to_enemy: Float32  # the nearness, after a step this way, of the nearest enemy
    to_settlement: Float32  # likewise, of the nearest settlement that nobody holds
    to_chest: Float32


class PlayerFeatures(Record):
    playing: Float32
    to_play: Float32
    gold: Float32
    settlements: Float32


class Situation(Record):
    phase: Annotated[Array[Float32], Phase]
    card: Annotated[Array[Float32], Effect]
    special: Annotated[Array[Float32], Special]
    abilities: Annotated[Array[Float32], Ability]
    round: Float32
    seats_until_round_ends: Float32
    actions: Float32
    steps: Float32
    night: Float32
    focus: Offset  # from the centre of the board
    recruit_points: Float32
    chest_row: Float32
    discards: Float32
    slavery_drawn: Float32
    level_up_drawn: Float32
    lost_treasure_drawn: Float32


class Observation(Record):
    allies: Annotated[Array[WarriorFeatures], ARMY_SIZE, "Your warriors, by place in the army."]
    enemies: Annotated[Array[WarriorFeatures], ENEMY_ROWS, "The other armies, from the next seat round."]
    settlements: Annotated[Array[SettlementFeatures], MOST_SETTLEMENTS, "The settlements, by number."]
    chests: Annotated[Array[ChestFeatures], MOST_CHESTS, "The chests in play, with the bonuses in force."]
    directions: Annotated[Array[DirectionFeatures], SIDES, "The hexes beside the focus, clockwise from the east."]
    terrain: Annotated[
        Array[Float32], NEARBY_HEXES, "The hexes two steps from the focus, row by row: 0 clear to 1 barred."
    ]
    players: Annotated[Array[PlayerFeatures], MOST_SEATS, "You, and then the next seats."]
    situation: Annotated[Situation, "The pending decision, the deciding warrior's abilities, the turn and the deck."]


@rule
def deciding_warrior(state: State) -> int:
    if state.phase == Phase.GIVE:
        return state.chests[state.pending.chest].holder
    return state.pending.spinner if state.phase == Phase.SPIN else state.pending.warrior


@rule
def _focus(state: State, seat: int, who: int) -> int:
    """Between decisions about one warrior or place, it is the seat's first warrior: usually a captain."""
    if who != NOBODY:
        return state.warriors[who].hex
    if Phase.CAPTAIN <= state.phase <= Phase.PLACE:
        return state.settlements[state.pending.settlement].hex
    if state.phase == Phase.CHEST_FACING:
        return state.chests[state.pending.chest].hex
    own = state.index.free & army(seat)
    return state.warriors[lowest_bit(own)].hex if own else CENTRE


@rule
def _way(tables: Tables, focus: int, place: int) -> Way:
    return tables.features.ways[bearing_index(tables.board, focus, place)]


@rule
def _terrain(state: State, place: int) -> float:
    return max(state.terrain[place], Terrain.BLOCKING if place == NOWHERE else 0) * (1 / Terrain.BLOCKING)


@rule
def _describe(state: State, tables: Tables, who: int, way: Way, row: WarriorFeatures) -> None:
    warrior, features = state.warriors[who], tables.features
    copy_into(row.dial, features.dials[warrior.figure * MOST_CLICKS + click_number(warrior)])
    copy_into(row.at, way.offset)
    row.facing = way.looking_back[warrior.facing]
    row.captain = features.ranks[warrior.level + warrior.captain]
    row.fatigue = features.halves[warrior.fatigue + EXHAUSTED * warrior.done]
    row.bond = features.halves[warrior.protected]


@rule
def _row(tables: Tables, seat: int, who: int, seen: Observation) -> WarriorFeatures:
    action = picking(tables, seat, who)
    return seen.allies[action - ALLY] if action < ENEMY else seen.enemies[action - ENEMY]


@rule
def _observe_allies(state: State, tables: Tables, seat: int, focus: int, seen: Observation) -> None:
    """A captive's place is put right afterwards."""
    first = lowest_bit(army(seat))
    for who in members(state.index.present & army(seat)):
        warrior, row = state.warriors[who], seen.allies[who - first]
        row.stake = warrior.wounds * (1 / MOST_CLICKS)
        _describe(state, tables, who, _way(tables, focus, warrior.hex), row)
    for who in members(party(state) & army(seat)):
        seen.allies[who - first].fatigue = -0.5 - state.warriors[who].fatigue * (0.5 / EXHAUSTED)


@rule
def _observe_odds(state: State, tables: Tables, focus: int, reach: int, seen: Observation) -> None:
    pending = state.pending
    for who in members(state.index.free & ~army(state.turn) & ~(1 << pending.first_target)):
        if distance(tables.board, focus, state.warriors[who].hex) <= reach:
            needed = roll_needed(state, tables, pending.warrior, who, pending.special)
            _row(tables, state.turn, who, seen).stake = odds(tables, needed)


@rule
def _observe_enemies(state: State, tables: Tables, seat: int, focus: int, seen: Observation) -> Way:
    """The free ones. Returns the way to the nearest."""
    nearest = _NONE_NEAR
    for who in members(state.index.free & ~army(seat)):
        way = _way(tables, focus, state.warriors[who].hex)
        nearest = min(nearest, way.distance * _RANKS + who)
        _describe(state, tables, who, way, seen.enemies[picking(tables, seat, who) - ENEMY])
    if nearest == _NONE_NEAR:
        return tables.features.no_way
    aiming = (state.phase in (Phase.ORDER, Phase.TARGET)) & (seat == state.turn)
    reach = max(figure_of(state, tables, state.pending.warrior).range, 1)
    if aiming & (nearest // _RANKS <= reach):
        _observe_odds(state, tables, focus, reach, seen)
    return _way(tables, focus, state.warriors[nearest % _RANKS].hex)


@rule
def _observe_captives(state: State, tables: Tables, seat: int, focus: int, seen: Observation) -> None:
    for who in members(state.index.present & ~state.index.free):
        row = _row(tables, seat, who, seen)
        _describe(state, tables, who, _way(tables, focus, whereabouts(state, who)), row)
        row.bond, _row(tables, seat, state.warriors[who].captor, seen).bond = -1.0, 1.0


@rule
def _observe_settlements(state: State, tables: Tables, seat: int, focus: int, seen: Observation) -> Way:
    """Returns the way to the nearest that nobody holds."""
    own, empty, nearest = state.index.held[seat], unheld(state, tables), _NONE_NEAR
    for number in range(tables.settlements):
        settlement, row = state.settlements[number], seen.settlements[number]
        way, side = _way(tables, focus, settlement.hex), 2 * holds(own, number) + holds(empty, number) - 1
        nearest = min(nearest, way.distance * _RANKS + number + _NONE_NEAR * (not holds(empty, number)))
        copy_into(row.at, way.offset)
        row.holder = side * (2 - min(settlement.token, 1)) * 0.5
        row.walls = settlement.walls * (1 / Walls.CASTLE)
        row.faction = (settlement.faction + 1) * (1 / HIRING_FACTIONS)
    if nearest == _NONE_NEAR:
        return tables.features.no_way
    return _way(tables, focus, state.settlements[nearest % _RANKS].hex)


@rule
def _observe_chests(state: State, tables: Tables, seat: int, focus: int, seen: Observation) -> Way:
    """Returns the way to the hex in front of the nearest one on the ground."""
    nearest = tables.features.no_way
    for number in range(tables.chests):
        chest, row = state.chests[number], seen.chests[number]
        if chest.lid in (Lid.UNUSED, Lid.GONE):
            continue
        if chest.holder == NOBODY:
            place = beside(tables.board, chest.hex, chest.facing)
            way = _way(tables, focus, chest.hex if place == NOWHERE else place)
            row.closed, row.loose = 1.0 if chest.lid == Lid.CLOSED else 0.0, 1.0
            if way.offset.nearness > nearest.offset.nearness:
                nearest = way
        else:
            way = _way(tables, focus, whereabouts(state, chest.holder))
            row.holder = 1.0 if seat_of(chest.holder) == seat else -1.0
        copy_into(row.at, way.offset)
        treasure = tables.features.treasures[chest.treasure][chest.declined]
        row.value, row.speed = treasure.value, treasure.speed
        row.attack, row.defense = treasure.attack, treasure.defense
    return nearest


@rule
def _share_drawn(state: State, tables: Tables, effect: int) -> float:
    copies = 0
    for card in members(tables.deck.with_effect[effect]):
        copies += state.discards[card]
    return copies / max(tables.deck.copies_with_effect[effect], 1)


@rule
def _observe_situation(state: State, tables: Tables, who: int, focus: int, now: Situation) -> None:
    now.phase[state.phase], now.special[state.pending.special] = 1.0, 1.0
    now.card[drawn(state, tables).effect] = 1.0
    mark(now.abilities, dial(state, tables, who).abilities, 0)
    now.round, now.night = state.round / tables.rounds, state.night * (1 / MOST_SEATS)
    after = state.first_seat - state.turn - 1
    now.seats_until_round_ends = (after if after >= 0 else after + tables.players) * (1 / MOST_SEATS)
    now.actions, now.steps = ratio(state.actions, _ACTIONS), ratio(state.pending.steps, _STEPS)
    copy_into(now.focus, _way(tables, CENTRE, focus).offset)
    now.recruit_points = tables.figures[state.pending.recruit].points[0] * (1 / _POINTS)
    now.chest_row = state.pending.row * (1 / LINES)
    discards = 0
    for copies in state.discards:
        discards = discards + copies & 0xFFFF  # which holds any deck, and lets the processor add them all at once
    now.discards = discards / tables.deck.size
    now.slavery_drawn = _share_drawn(state, tables, Effect.SOLD_INTO_SLAVERY)
    now.level_up_drawn = _share_drawn(state, tables, Effect.LEVEL_UP)
    now.lost_treasure_drawn = _share_drawn(state, tables, Effect.LOST_TREASURE)


@rule
def observe(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    who = deciding_warrior(state)
    focus = _focus(state, seat, who)
    _observe_allies(state, tables, seat, focus, seen)
    enemy = _observe_enemies(state, tables, seat, focus, seen)
    _observe_captives(state, tables, seat, focus, seen)
    settlement = _observe_settlements(state, tables, seat, focus, seen)
    chest = _observe_chests(state, tables, seat, focus, seen)
    own = army(seat)
    for direction in range(SIDES):
        place, row = beside(tables.board, focus, direction), seen.directions[direction]
        row.terrain = _terrain(state, place)
        occupant = state.index.occupant[place]
        row.occupant = 2 * holds(own, occupant) - (occupant != NOBODY)
        row.to_enemy, row.to_chest = enemy.after_step[direction], chest.after_step[direction]
        row.to_settlement = settlement.after_step[direction]
    seen.directions[state.warriors[who].facing].facing = who != NOBODY
    for index, place in enumerate(tables.board.spots[focus].nearby):
        seen.terrain[index] = _terrain(state, place)
    for other in range(tables.players):
        player = seen.players[other - seat if other >= seat else other - seat + tables.players]
        player.playing, player.to_play = not state.out[other], other == state.turn
        player.gold, player.settlements = ratio(state.gold[other], _GOLD), holdings(state, other) / tables.settlements
    _observe_situation(state, tables, who, focus, seen.situation)
