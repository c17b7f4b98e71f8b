"""What a Mage Knight warrior's blows and journeys are worth, in gold, for the HeroCaptains heuristic."""

from meeplegym.envs.games.mage_knight.rules.attacks import odds, roll_needed
from meeplegym.envs.games.mage_knight.rules.dials import can_fight, dial, has, life, points
from meeplegym.envs.games.mage_knight.rules.settlements import holder, is_open
from meeplegym.envs.games.mage_knight.rules.targeting import plain_targets, special_targets
from meeplegym.envs.games.mage_knight.rules.warriors import army, is_close, seat_of
from meeplegym.envs.games.mage_knight.rules.wounds import HEALING, after_toughness
from meeplegym.envs.games.mage_knight.state import NO_SEAT, NOBODY, Special, State, Walls
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import SIDES, beside, distance
from meeplegym.envs.games.mage_knight.tables.figures import Ability
from meeplegym.envs.kit import Record, count_bits, holds, members, rule

_CAPTAIN, _SETTLEMENT, _CHEST, _EVICTION = 45.0, 30.0, 45.0, 14.0
_KILL_SHARE = 0.3  # of a warrior's worth, which only its last click takes
_CAPTIVE_SHARE, _CAPTOR_IDLED = 0.9, 0.35
_BLOWS_PER_FIGHT, _CAUTION = 5.0, 0.6
_HEAD_START = 2  # added to every distance, so that what is near does not outweigh all else
_DIE = 3.5


class Settings(Record):
    levels: bool
    captures: bool
    chests: bool


class Plan(Record):
    goal: int
    enemy: int  # the warrior that stands there, if any
    value: float


@rule
def worth(state: State, tables: Tables, who: int) -> float:
    return points(state, tables, who) + (_CAPTAIN if state.warriors[who].captain else 0.0)


@rule
def loss(state: State, tables: Tables, who: int, clicks: float) -> float:
    left = life(state, tables, who)
    return worth(state, tables, who) * (1.0 if clicks >= left else (1 - _KILL_SHARE) * clicks / left)


@rule
def push_cost(state: State, tables: Tables, who: int) -> float:
    return loss(state, tables, who, 1.0) if state.warriors[who].fatigue > 0 else 0.0


@rule
def blow(state: State, tables: Tables, who: int, target: int, special: int) -> float:
    if special in (Special.HEAL, Special.REGENERATE):
        return 0.6 * loss(state, tables, target, 1.0) * min(state.warriors[target].wounds, HEALING)
    chance = odds(tables, roll_needed(state, tables, who, target, special))
    if special == Special.CAPTURE:
        return chance * (_CAPTIVE_SHARE * worth(state, tables, target) - _CAPTOR_IDLED * worth(state, tables, who))
    damage = float(after_toughness(state, tables, target, dial(state, tables, who).damage))
    if special in (Special.WEAPON_MASTER, Special.MAGIC_BLAST):
        damage = _DIE - (1.0 if has(state, tables, target, Ability.TOUGHNESS) else 0.0)
    elif special in (Special.FLAME, Special.TWO_TARGETS):
        damage = float(after_toughness(state, tables, target, 1))
    return chance * loss(state, tables, target, damage)


@rule
def best_blow(state: State, tables: Tables, who: int, targets: int, special: int) -> float:
    best, total, count = 0.0, 0.0, count_bits(targets)
    for target in members(targets):
        value = blow(state, tables, who, target, special)
        best, total = max(best, value), total + value
    if special == Special.TWO_TARGETS and count > 0:
        return 2 * total / count
    return total if special == Special.SWEEP else best


@rule
def best_attack(state: State, tables: Tables, who: int, options: Settings) -> float:
    if not can_fight(state, tables, who):
        return 0.0
    plain = plain_targets(state, tables, who)
    best = best_blow(state, tables, who, plain, Special.NONE)
    for special in range(Special.CAPTURE if options.captures else Special.WEAPON_MASTER, Special.REGENERATE + 1):
        best = max(best, best_blow(state, tables, who, special_targets(state, tables, who, special, plain), special))
    return best


@rule
def _menace(state: State, tables: Tables, who: int, target: int) -> float:
    """A rough `blow`, from the dials alone."""
    if state.index.captive[who] != NOBODY:
        return 0.0
    click = dial(state, tables, who)
    chance = odds(tables, dial(state, tables, target).defense - click.attack)
    return chance * loss(state, tables, target, float(after_toughness(state, tables, target, click.damage)))


@rule
def is_garrison(state: State, who: int) -> bool:
    site = state.index.site[state.warriors[who].hex]
    return site > 0 and state.settlements[site - 1].token == 0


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
def make_plan(state: State, tables: Tables, who: int, options: Settings, plan: Plan) -> None:
    """The goal with the best prize for its distance. It is the warrior's own hex if it should stay."""
    here, seat = state.warriors[who].hex, seat_of(who)
    plan.goal, plan.enemy, plan.value = here, NOBODY, 0.0
    cashing = options.chests and holds(state.index.carriers, who)
    for number in range(tables.settlements):
        settlement, owner = state.settlements[number], holder(state, number)
        empty = state.index.occupant[settlement.hex] == NOBODY
        wanted = (empty and owner != seat) or (settlement.hex == here and settlement.token == 0)
        if wanted and not _is_left_to_a_friend(state, tables, who, settlement.hex):
            _consider(state, tables, who, settlement.hex, _SETTLEMENT, plan)
        if cashing and settlement.walls == Walls.TOWN and owner in (seat, NO_SEAT):
            _consider(state, tables, who, settlement.hex, _SETTLEMENT, plan)
    for number in range(tables.chests if options.chests else 0):
        chest = state.chests[number]
        for side in range(SIDES - 1, SIDES + 2):
            place = beside(tables.board, chest.hex, (chest.facing + side) % SIDES)
            if is_open(state, place):
                _consider(state, tables, who, place, _CHEST, plan)
    for enemy in members(state.index.free & ~army(seat)):
        mine = _menace(state, tables, who, enemy)
        prize = _BLOWS_PER_FIGHT * (mine - _CAUTION * _menace(state, tables, enemy, who))
        if prize > 0 and (is_garrison(state, enemy) or holds(state.index.carriers, enemy)):
            prize += _EVICTION
        _consider(state, tables, who, state.warriors[enemy].hex, prize, plan)
    if plan.enemy != NOBODY and seat_of(plan.enemy) == seat and is_close(state, tables, who, plan.enemy):
        plan.goal, plan.enemy = here, NOBODY
