"""Where the HeroCaptains heuristic sends a warrior."""

from meeplegym.agents.heuristics.mage_knight.values import (
    Settings,
    bonus_worth,
    is_better_cashed,
    is_garrison,
    loss,
    worth,
)
from meeplegym.envs.games.mage_knight.rules.attacks import odds
from meeplegym.envs.games.mage_knight.rules.dials import attack_of, defense_of, dial
from meeplegym.envs.games.mage_knight.rules.settlements import holder, is_open
from meeplegym.envs.games.mage_knight.rules.warriors import army, is_close, seat_of
from meeplegym.envs.games.mage_knight.rules.wounds import after_toughness
from meeplegym.envs.games.mage_knight.state import NO_SEAT, NOBODY, State, Walls
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import NOWHERE, SIDES, beside, distance
from meeplegym.envs.kit import Record, holds, members, rule

_SETTLEMENT, _CHEST, _CASHING = 85.0, 80.0, 35.0
_CHEST_SHARE = 0.3  # of the finder's worth, since a better fighter makes more of a bonus
_DELIVERY = 1.5  # for each unit of worth that a captain would add to a chest
_EVICTION, _ROBBERY = 15.0, 5.0
_BLOWS_PER_FIGHT, _CAUTION = 4.0, 1.3
_HEAD_START = 2.5  # added to every distance, so that what is near does not outweigh all else


class Plan(Record):
    goal: int
    enemy: int  # the warrior that stands there, if any
    value: float


@rule
def _menace(state: State, tables: Tables, who: int, target: int) -> float:
    """A rough `blow`, from the dials and chests alone."""
    if state.index.captive[who] != NOBODY:
        return 0.0
    click = dial(state, tables, who)
    attack = attack_of(state, tables, who) if holds(state.index.carriers, who) else click.attack
    armoured = holds(state.index.carriers, target)
    defense = defense_of(state, tables, target) if armoured else dial(state, tables, target).defense
    chance = odds(tables, defense - attack)
    return chance * loss(state, tables, target, float(after_toughness(state, tables, target, click.damage)))


@rule
def _is_left_to_a_friend(state: State, tables: Tables, who: int, place: int) -> bool:
    """The nearest spare warrior takes a settlement, and the cheaper of two, which also relieves a dear garrison."""
    gap = max(distance(tables.board, state.warriors[who].hex, place), 1)
    for friend in members(state.index.free & army(seat_of(who)) & ~(1 << who)):
        other = distance(tables.board, state.warriors[friend].hex, place)
        cheaper = other == gap and worth(state, tables, friend) < worth(state, tables, who)
        if (other < gap or cheaper) and not is_garrison(state, friend):
            return True
    return False


@rule
def _consider(state: State, tables: Tables, who: int, place: int, prize: float, plan: Plan) -> None:
    value = prize / (distance(tables.board, state.warriors[who].hex, place) + _HEAD_START)
    if value > plan.value:
        plan.goal, plan.value = place, value
        plan.enemy = state.index.occupant[place] if place != state.warriors[who].hex else NOBODY


@rule
def _consider_fetching(state: State, tables: Tables, who: int, number: int, plan: Plan) -> None:
    chest = state.chests[number]
    for side in range(SIDES - 1, SIDES + 2):
        place = beside(tables.board, chest.hex, (chest.facing + side) % SIDES)
        if is_open(state, place):
            _consider(state, tables, who, place, _CHEST + _CHEST_SHARE * worth(state, tables, who), plan)


@rule
def _consider_errands(state: State, tables: Tables, who: int, chest: int, plan: Plan) -> None:
    """Carrying a chest to a captain who would make more of it, or to a town."""
    seat = seat_of(who)
    for captain in members(state.index.captains & state.index.free & army(seat)):
        gain = bonus_worth(state, tables, captain, chest) - bonus_worth(state, tables, who, chest)
        _consider(state, tables, who, state.warriors[captain].hex, _DELIVERY * gain, plan)
    for number in range(tables.settlements if is_better_cashed(state, tables, who, chest) else 0):
        if state.settlements[number].walls == Walls.TOWN and holder(state, number) in (seat, NO_SEAT):
            _consider(state, tables, who, state.settlements[number].hex, _CASHING, plan)


@rule
def make_plan(state: State, tables: Tables, who: int, options: Settings, plan: Plan) -> None:
    """The goal with the best prize for its distance. It is the warrior's own hex if it should stay."""
    here, seat = state.warriors[who].hex, seat_of(who)
    plan.goal, plan.enemy, plan.value = here, NOBODY, 0.0
    for number in range(tables.settlements):
        settlement, owner = state.settlements[number], holder(state, number)
        empty = state.index.occupant[settlement.hex] == NOBODY
        wanted = (empty and owner != seat) or (settlement.hex == here and settlement.token == 0)
        if wanted and not _is_left_to_a_friend(state, tables, who, settlement.hex):
            _consider(state, tables, who, settlement.hex, _SETTLEMENT, plan)
    for number in range(tables.chests if options.chests else 0):
        if state.chests[number].holder == who:
            _consider_errands(state, tables, who, number, plan)
        elif state.chests[number].hex != NOWHERE:
            _consider_fetching(state, tables, who, number, plan)
    for enemy in members(state.index.free & ~army(seat)):
        mine = _menace(state, tables, who, enemy)
        prize = _BLOWS_PER_FIGHT * (mine - _CAUTION * _menace(state, tables, enemy, who))
        if prize > 0:
            prize += _EVICTION * is_garrison(state, enemy) + _ROBBERY * holds(state.index.carriers, enemy)
        _consider(state, tables, who, state.warriors[enemy].hex, prize, plan)
    if plan.enemy != NOBODY and seat_of(plan.enemy) == seat and is_close(state, tables, who, plan.enemy):
        plan.goal, plan.enemy = here, NOBODY
