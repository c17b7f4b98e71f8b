"""Raising the armies: the levy, and then purchases in turn."""

from typing import Annotated

from meeplegym.envs.games.nerath.battle.events import BattleEvent
from meeplegym.envs.games.nerath.battle.state import Stage, State
from meeplegym.envs.games.nerath.battle.tables import DEAREST, Tables
from meeplegym.envs.games.nerath.combat.rules.casualties import health_of
from meeplegym.envs.games.nerath.combat.state import Phase, figures
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, DEFENDER, Ground
from meeplegym.envs.games.nerath.tables.troops import (
    CASTERS,
    CASTLE,
    HERO_TROOPS,
    HEROES,
    LEVELS,
    MARTIAL,
    MOST_OF_A_KIND,
    TROOPS,
    add,
    count_of,
    spare_berths,
)
from meeplegym.envs.kit import Array, Chance, Int8, Record, announce, clear, members, rule, scratch, weighted


class _Weights(Record):
    troops: Annotated[Array[Int8], TROOPS]


@rule
def offers(state: State, tables: Tables, side: int, gold: int) -> int:
    """A bit for each troop that the side can add for this much."""
    combat = state.combat
    army = combat.armies[side]
    troops = figures(combat, tables.combat, side).allowed & tables.affordable[min(max(gold, 0), DEAREST)]
    martial, casters = count_of(army, MARTIAL), count_of(army, CASTERS)
    if martial >= tables.combat.hero_limit:
        troops &= ~MARTIAL
    if casters >= tables.combat.hero_limit:
        troops &= ~CASTERS
    if combat.ground == Ground.SEA and spare_berths(army) <= 0:
        troops &= ~HEROES
    for troop in members(army.present & troops):
        if troop == CASTLE or army.counts[troop] >= MOST_OF_A_KIND:
            troops &= ~(1 << troop)
    return troops


@rule
def buy(state: State, tables: Tables, troop: int, chance: Chance) -> None:
    side = state.buyer
    add(state.combat.armies[side], troop, 1)
    state.gold[side] -= figures(state.combat, tables.combat, side).troops[troop].worth
    announce(chance, BattleEvent.LEVY if state.stage == Stage.LEVY else BattleEvent.BUY, side, troop)


@rule
def next_buyer(state: State, tables: Tables) -> None:
    """The sides take turns for as long as they can buy. Gold has no other use, so nobody stops early."""
    for side in (1 - state.buyer, state.buyer):
        if offers(state, tables, side, state.gold[side]):
            state.stage, state.buyer = Stage.BUY, side
            return
    state.stage, state.buyer, state.combat.phase = Stage.FIGHT, 0, Phase.START
    state.attacker_health = health_of(state.combat, tables.combat, ATTACKER)
    clear(state.gold)


@rule
def levy(state: State, tables: Tables, chance: Chance) -> None:
    """Spend on one troop at random. Each piece is about as likely, so a hero's levels share its chance."""
    side, weights = state.buyer, scratch(_Weights)
    troops = offers(state, tables, side, min(tables.levy - tables.budgets[side], 0) + state.gold[side])
    if troops == 0:
        if side == DEFENDER:
            state.buyer = ATTACKER
        else:
            next_buyer(state, tables)
        return
    for troop in members(troops):
        weights.troops[troop] = 1 if troop < HERO_TROOPS else LEVELS
    buy(state, tables, weighted(chance, weights.troops), chance)
