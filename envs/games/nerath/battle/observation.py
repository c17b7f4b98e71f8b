"""What a side of `NerathBattle` sees."""

from typing import Annotated

from meeplegym.envs.games.nerath.battle.rules.buying import offers, quantity
from meeplegym.envs.games.nerath.battle.rules.flow import retreat_draws
from meeplegym.envs.games.nerath.battle.state import Stage, State
from meeplegym.envs.games.nerath.battle.tables import Tables
from meeplegym.envs.games.nerath.combat.estimates import Strength, attacker_odds
from meeplegym.envs.games.nerath.combat.observation import Battle, SideFeatures, observe_battle, observe_side
from meeplegym.envs.games.nerath.combat.state import figures
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, Ground, TroopFeatures
from meeplegym.envs.games.nerath.tables.troops import FOR_SALE, FRESH, TROOPS, spare_berths
from meeplegym.envs.kit import Array, Float32, Record, members, ratio, rule, scratch


class OfferFeatures(Record):
    price: Float32
    fire_for_gold: Float32
    health_for_gold: Float32


class MusterFeatures(Record):
    at_sea: Float32
    attacking: Float32
    own_gold: Float32
    enemy_gold: Float32
    own_berths: Float32
    enemy_berths: Float32
    attacker_health_left: Float32
    retreat_draws: Float32


class Observation(Record):
    own_troops: Annotated[Array[TroopFeatures], TROOPS, "Your army: a row for each troop, zero if you have none."]
    enemy_troops: Annotated[Array[TroopFeatures], TROOPS, "The other army, likewise."]
    market: Annotated[
        Array[OfferFeatures],
        FOR_SALE,
        "While armies are bought, the troops or lots that you can buy.",
    ]
    own: Annotated[SideFeatures, "Your army's totals, the hits to take, and its healing."]
    enemy: Annotated[SideFeatures, "The same for the other army."]
    battle: Battle
    muster: Annotated[MusterFeatures, "The ground, your side, gold, spare berths, and what a retreat would give."]


@rule
def _observe_market(state: State, tables: Tables, seat: int, rows: Array[OfferFeatures]) -> None:
    troops = figures(state.combat, tables.combat, seat).troops
    for number in members(offers(state, tables, seat)):
        troop, row = troops[number], rows[number - FRESH]
        share = 1 / troop.worth
        row.price = ratio(troop.worth * quantity(state, tables, seat, number), 8)
        row.fire_for_gold, row.health_for_gold = ratio(troop.fire[0] * share, 0.5), ratio(troop.health * share, 2)


@rule
def observe(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    combat, muster, attacker, defender = state.combat, seen.muster, scratch(Strength), scratch(Strength)
    odds, attacking = attacker_odds(combat, tables.combat, attacker, defender), seat == ATTACKER
    own, enemy = attacker if attacking else defender, defender if attacking else attacker
    observe_side(combat, tables.combat, seat, own, seen.own_troops, seen.own)
    observe_side(combat, tables.combat, 1 - seat, enemy, seen.enemy_troops, seen.enemy)
    observe_battle(combat, odds if attacking else 1 - odds, seen.battle)
    muster.at_sea, muster.attacking = combat.ground == Ground.SEA, attacking
    if combat.ground == Ground.SEA:
        muster.own_berths = ratio(spare_berths(combat.armies[seat]), 16)
        muster.enemy_berths = ratio(spare_berths(combat.armies[1 - seat]), 16)
    if state.stage == Stage.BUY:
        muster.own_gold, muster.enemy_gold = ratio(state.gold[seat], 64), ratio(state.gold[1 - seat], 64)
        _observe_market(state, tables, seat, seen.market)
    elif state.stage == Stage.FIGHT:
        muster.attacker_health_left = ratio(attacker.health, max(state.attacker_health, 1))
        muster.retreat_draws = retreat_draws(state, tables, attacker.health)
