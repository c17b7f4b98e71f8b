"""The heuristic for NerathBattle: buy what adds most to firepower times hit points, and leave a losing fight."""

from meeplegym.agents.base import RulesOfThumb
from meeplegym.agents.heuristics.nerath.combat import rate_fight
from meeplegym.envs.games.nerath.battle.actions import BUY
from meeplegym.envs.games.nerath.battle.rules.flow import retreat_draws
from meeplegym.envs.games.nerath.battle.state import Stage, State
from meeplegym.envs.games.nerath.battle.tables import Tables
from meeplegym.envs.games.nerath.combat.actions import RETREAT
from meeplegym.envs.games.nerath.combat.estimates import FIRST_STRIKE_BONUS, Strength, attacker_odds, measure
from meeplegym.envs.games.nerath.combat.state import Phase, figures
from meeplegym.envs.games.nerath.tables.troops import FOR_SALE, FRESH
from meeplegym.envs.kit import Mask, Values, rule, scratch

_SPARE_HIT_POINT = 1.6  # worth more than a piece's last, because losing it costs no dice


@rule
def _rate_purchases(state: State, tables: Tables, mask: Mask, values: Values) -> None:
    side, army = state.buyer, scratch(Strength)
    measure(army, state.combat.armies[side], state.combat, tables.combat, side)
    own, gold = figures(state.combat, tables.combat, side), state.gold[side]
    fire, health = army.fire[0] + 0.2 * gold, army.health + 0.5 * gold  # as the army will be when all is spent
    for offer in range(FOR_SALE):
        if mask[BUY + offer]:
            troop = own.troops[FRESH + offer]
            hits = troop.fire[0] * (1 + FIRST_STRIKE_BONUS * (own.first_strikers >> (FRESH + offer) & 1))
            staying = 1 + _SPARE_HIT_POINT * (troop.health - 1)
            values[BUY + offer] = (hits * health + staying * fire) / troop.worth


@rule
def rate(state: State, tables: Tables, mask: Mask, values: Values) -> None:
    if state.stage == Stage.BUY:
        _rate_purchases(state, tables, mask, values)
    elif state.combat.phase == Phase.PRESS:
        attacker = scratch(Strength)
        odds = attacker_odds(state.combat, tables.combat, attacker, scratch(Strength))
        values[RETREAT] = 0.45 - odds if retreat_draws(state, tables, attacker.health) else -1.0
    else:
        rate_fight(state.combat, tables.combat, values, 0.0)


NERATH_BATTLE = RulesOfThumb(rate)
