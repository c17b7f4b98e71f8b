"""The heuristic for NerathBattle: buy the greatest bargain in firepower times hit points, and leave a losing fight."""

from typing import Annotated

from meeplegym.agents.base import RulesOfThumb
from meeplegym.agents.heuristics.nerath.combat import HEALS_PER_LEVEL, rate_fight
from meeplegym.envs.games.nerath.battle.actions import BUY
from meeplegym.envs.games.nerath.battle.rules.buying import offers, quantity
from meeplegym.envs.games.nerath.battle.rules.flow import retreat_draws
from meeplegym.envs.games.nerath.battle.state import Stage, State
from meeplegym.envs.games.nerath.battle.tables import Tables
from meeplegym.envs.games.nerath.combat.actions import RETREAT
from meeplegym.envs.games.nerath.combat.estimates import FIRST_STRIKE_BONUS, Strength, attacker_odds, measure
from meeplegym.envs.games.nerath.combat.state import Phase, figures
from meeplegym.envs.games.nerath.combat.tables import Ground
from meeplegym.envs.games.nerath.tables.troops import FRESH, HEROES, PRIESTS, TROOPS, WARSHIP, spare_berths
from meeplegym.envs.kit import Array, Mask, Record, Values, members, rule, scratch

_SPARE_HIT_POINT = 1.6  # worth more than a piece's last, because losing it costs no dice
_HEALING_ROUNDS = 0.65  # the share of a battle in which someone is wounded
_PATIENTS = 4  # the spare hit points that keep a priest busy
_LEFTOVERS = 0.9  # what later picks give for their gold, against the market's average
_BERTH = 0.8  # of the bargain that a warship makes room for, which the enemy may take first


class _Gains(Record):
    troops: Annotated[Array[float], TROOPS]


@rule
def _weigh(state: State, tables: Tables, troops: int, gains: Array[float]) -> None:
    """What one of each troop adds to firepower times hit points."""
    side, army = state.buyer, scratch(Strength)
    measure(army, state.combat.armies[side], state.combat, tables.combat, side)
    own, gold = figures(state.combat, tables.combat, side), state.gold[side]
    fire, health = army.fire[0] + 0.2 * gold, army.health + 0.5 * gold  # as the army will be when all is spent
    heals = tables.combat.healing and state.combat.ground == Ground.SEA
    healing = heals * _HEALING_ROUNDS * HEALS_PER_LEVEL * min((army.health - army.pieces) / _PATIENTS, 1.0)
    for number in members(troops):
        troop = own.troops[number]
        hits = troop.fire[0] * (1 + FIRST_STRIKE_BONUS * (own.first_strikers >> number & 1))
        hits = max(hits, healing * troop.level * (PRIESTS >> number & 1))
        gains[number] = hits * health + (1 + _SPARE_HIT_POINT * (troop.health - 1)) * fire


@rule
def _usual_return(state: State, tables: Tables, lots: int, singles: int, gains: Array[float]) -> float:
    """What a gold will bring if it is kept for later."""
    troops = figures(state.combat, tables.combat, state.buyer).troops
    best = total = price = 0.0
    for number in members(singles):
        best = max(best, gains[number] / troops[number].worth)
    for number in members(lots):
        total += state.market.counts[number] * gains[number]
        price += state.market.counts[number] * troops[number].worth
    return max(best, _LEFTOVERS * total / max(price, 1.0))


@rule
def _rate_purchases(state: State, tables: Tables, values: Values) -> None:
    side, gains = state.buyer, scratch(_Gains).troops
    own, offered = figures(state.combat, tables.combat, side), offers(state, tables, side)
    lots = state.market.present & own.allowed
    _weigh(state, tables, lots | offered, gains)
    usual = _usual_return(state, tables, lots, offered & ~lots, gains)
    for number in members(lots | offered):
        gains[number] -= usual * own.troops[number].worth
    for number in members(offered):
        values[BUY + number - FRESH] = quantity(state, tables, side, number) * gains[number]
    waiting, gold = 0.0, state.gold[side] - own.troops[WARSHIP].worth
    for number in members(lots & HEROES if state.combat.ground == Ground.SEA else 0):
        count = state.market.counts[number]
        if count > spare_berths(state.combat.armies[side]) and count * own.troops[number].worth <= gold:
            waiting = max(waiting, count * gains[number])
    values[BUY + WARSHIP - FRESH] += _BERTH * waiting


@rule
def rate(state: State, tables: Tables, mask: Mask, values: Values) -> None:
    if state.stage == Stage.BUY:
        _rate_purchases(state, tables, values)
    elif state.combat.phase == Phase.PRESS:
        attacker = scratch(Strength)
        odds = attacker_odds(state.combat, tables.combat, attacker, scratch(Strength))
        values[RETREAT] = 0.45 - odds if retreat_draws(state, tables, attacker.health) else -1.0
    else:
        rate_fight(state.combat, tables.combat, values, 0.0)


NERATH_BATTLE = RulesOfThumb(rate, revision=2)
