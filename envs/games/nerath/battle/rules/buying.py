"""Raising the armies: the levy, the deal of the market, and then purchases in turn."""

from meeplegym.envs.games.nerath.battle.events import BattleEvent, BattleStatistic
from meeplegym.envs.games.nerath.battle.state import Stage, State
from meeplegym.envs.games.nerath.battle.tables import DEAREST, Tables
from meeplegym.envs.games.nerath.combat.rules.casualties import health_of
from meeplegym.envs.games.nerath.combat.state import Phase, figures
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, DEFENDER, Ground
from meeplegym.envs.games.nerath.tables.figures import HERO_TYPES
from meeplegym.envs.games.nerath.tables.troops import (
    CASTERS,
    CASTLE,
    FRESH,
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
from meeplegym.envs.kit import Chance, announce, clear, counts_by, members, rule, scratch, tally, weighted

_Weights = counts_by(TROOPS)


@rule
def _singles(state: State, tables: Tables, side: int, gold: int) -> int:
    """A bit for each troop of which the side could add one for this much, whatever the market holds."""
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
def _takes_whole_lot(state: State, tables: Tables, side: int, troop: int) -> bool:
    combat, count = state.combat, state.market.counts[troop]
    army = combat.armies[side]
    if count == 0 or count * figures(combat, tables.combat, side).troops[troop].worth > state.gold[side]:
        return False
    if troop >= HERO_TROOPS:
        return army.counts[troop] + count <= MOST_OF_A_KIND
    if combat.ground == Ground.SEA and count > spare_berths(army):
        return False
    return count_of(army, MARTIAL if MARTIAL >> troop & 1 else CASTERS) + count <= tables.combat.hero_limit


@rule
def offers(state: State, tables: Tables, side: int) -> int:
    """A bit for each troop that the side can buy. Rather than have no army, it may buy one piece of any kind."""
    singles = _singles(state, tables, side, state.gold[side])
    if not state.dealt:
        return singles
    troops = singles & tables.always_on_sale
    for troop in members(singles & state.market.present):
        troops |= _takes_whole_lot(state, tables, side, troop) << troop
    return troops if troops or state.combat.armies[side].present else singles


@rule
def quantity(state: State, tables: Tables, side: int, troop: int) -> int:
    """How many the side gets by taking this offer."""
    return state.market.counts[troop] if _takes_whole_lot(state, tables, side, troop) else 1


@rule
def _enlist(state: State, tables: Tables, troop: int, count: int) -> None:
    side = state.buyer
    add(state.combat.armies[side], troop, count)
    state.gold[side] -= count * figures(state.combat, tables.combat, side).troops[troop].worth


@rule
def buy(state: State, tables: Tables, troop: int, chance: Chance) -> None:
    count = 1
    if _takes_whole_lot(state, tables, state.buyer, troop):
        count = state.market.counts[troop]
        add(state.market, troop, -count)
    _enlist(state, tables, troop, count)
    announce(chance, BattleEvent.BUY, state.buyer, troop, count)
    tally(chance, BattleStatistic.FIGHTERS_BOUGHT + min((troop - FRESH) // LEVELS, HERO_TYPES), state.buyer, count)


@rule
def next_buyer(state: State, tables: Tables) -> None:
    """The sides take turns for as long as they can buy. Gold has no other use, so nobody stops early."""
    for side in (1 - state.buyer, state.buyer):
        if offers(state, tables, side):
            state.stage, state.buyer = Stage.BUY, side
            return
    state.stage, state.buyer, state.combat.phase = Stage.FIGHT, 0, Phase.START
    state.attacker_health, state.dealt = health_of(state.combat, tables.combat, ATTACKER), False
    clear(state.gold)
    clear(state.market)


@rule
def levy(state: State, tables: Tables, chance: Chance) -> None:
    """Spend on one troop at random. Each piece is about as likely, so a hero's levels share its chance."""
    side, weights = state.buyer, scratch(_Weights).counts
    kept = max(tables.budgets[state.combat.ground][side] - tables.levy, 0)
    troops = _singles(state, tables, side, state.gold[side] - kept)
    if troops != 0:
        for troop in members(troops):
            weights[troop] = 1 if troop < HERO_TROOPS else LEVELS
        troop = weighted(chance, weights)
        _enlist(state, tables, troop, 1)
        announce(chance, BattleEvent.LEVY, side, troop)
    elif side == DEFENDER:
        state.buyer = ATTACKER
    elif tables.market_percent > 0:
        state.stage, state.dealt = Stage.DEAL, True
    else:
        next_buyer(state, tables)


@rule
def deal(state: State, tables: Tables, chance: Chance) -> None:
    """Draw one piece from the bag into the market, until that is worth its share of all the gold."""
    combat, bag, usable = state.combat, scratch(_Weights).counts, 0
    for side in range(2):
        usable |= figures(combat, tables.combat, side).allowed if state.gold[side] > 0 else 0
    worth = left = 0
    for troop in members(usable):
        bag[troop] = tables.bags[combat.ground][troop] - state.market.counts[troop]
        left += bag[troop]
        worth += state.market.counts[troop] * figures(combat, tables.combat, ATTACKER).troops[troop].worth
    if left > 0 and 100 * worth < tables.market_percent * (state.gold[ATTACKER] + state.gold[DEFENDER]):
        add(state.market, weighted(chance, bag), 1)
    else:
        state.buyer = DEFENDER  # so the attacker has the first pick
        next_buyer(state, tables)
