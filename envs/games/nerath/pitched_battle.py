"""The compiled rules of `NerathBattle`: raising two armies, and their battle."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.nerath.combat import flow, observation
from meeplegym.envs.games.nerath.combat import invariants as combat_invariants
from meeplegym.envs.games.nerath.combat.estimates import Strength, attacker_odds, measure
from meeplegym.envs.games.nerath.combat.state import (
    ATTACKER,
    DEFENDER,
    RETREAT,
    Combat,
    CombatTables,
    Event,
    Ground,
    Phase,
    Result,
    TroopFeatures,
    combat_actions,
    figures,
)
from meeplegym.envs.games.nerath.troops import (
    CASTERS,
    CASTLE,
    FOR_SALE,
    FRESH,
    HERO_TROOPS,
    HEROES,
    LEVELS,
    MARTIAL,
    MOST_OF_A_KIND,
    TROOP_NAMES,
    TROOPS,
    Army,
    add,
    count_of,
    spare_berths,
)
from meeplegym.envs.kit import (
    SET_UP,
    Array,
    Chance,
    Float32,
    Int8,
    Int16,
    Mask,
    Record,
    announce,
    clear,
    copy_into,
    lowest_bit,
    pick,
    ratio,
    require,
    rule,
    scratch,
    weighted,
)

DRAWN = -1
LEAST_BUDGET, MOST_BUDGET = 2, 60
DEAREST = 18  # a level 4 wizard at the highest level_cost
BOUGHT = len(Event)  # this game's own event
ACTIONS = combat_actions(TROOPS, "own_troops")
ACTIONS.add("drown", "This hero is left without a berth on a warship.", TROOP_NAMES[:HERO_TROOPS])
BUY = ACTIONS.add("buy", "Add this troop to your army.", TROOP_NAMES[FRESH : FRESH + FOR_SALE], about="market")


class Stage(IntEnum):
    GROUND = 0
    LEVY = auto()
    BUY = auto()
    FIGHT = auto()


class Retreat(IntEnum):
    ORDERLY = 0
    DRAW = auto()
    LOSS = auto()


class State(Record):
    stage: Stage
    buyer: Int8
    gold: Annotated[Array[Int8], 2]
    attacker_health: Int16  # at the battle's start
    drawn: bool
    combat: Combat


class Tables(Record):
    combat: CombatTables
    affordable: Annotated[Array[int], DEAREST + 1]  # for each amount of gold, a bit for each unwounded troop
    given: Annotated[Array[Army], 2]
    budgets: Annotated[Array[Int8], 2]
    levy: Int8
    ground: Int8
    retreat: Retreat
    orderly_percent: Int8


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
    market: Annotated[Array[OfferFeatures], FOR_SALE, "While armies are bought, the troops that you can buy."]
    own: Annotated[observation.SideFeatures, "Your army's totals, the hits to take, and its healing."]
    enemy: Annotated[observation.SideFeatures, "The same for the other army."]
    battle: observation.Battle
    muster: Annotated[MusterFeatures, "The ground, your side, gold, spare berths, and what a retreat would give."]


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
    owned = army.present & troops
    while owned:
        troop = lowest_bit(owned)
        if troop == CASTLE or army.counts[troop] >= MOST_OF_A_KIND:
            troops &= ~(1 << troop)
        owned &= owned - 1
    return troops


@rule
def player(state: State, tables: Tables) -> int:
    if state.stage == Stage.FIGHT:
        return flow.player(state.combat)
    return state.buyer if state.stage == Stage.BUY else SET_UP


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    if state.stage == Stage.BUY:
        flow.mark(mask, BUY - FRESH, offers(state, tables, state.buyer, state.gold[state.buyer]))
    else:
        flow.legal(state.combat, tables.combat, mask)


@rule
def attacker_health(state: State, tables: Tables) -> int:
    strength = scratch(Strength)
    measure(strength, state.combat.armies[ATTACKER], state.combat, tables.combat, ATTACKER)
    return int(strength.health)


@rule
def _buy(state: State, tables: Tables, troop: int, chance: Chance) -> None:
    side = state.buyer
    add(state.combat.armies[side], troop, 1)
    state.gold[side] -= figures(state.combat, tables.combat, side).troops[troop].worth
    announce(chance, BOUGHT, side, troop, int(state.stage == Stage.LEVY))


@rule
def _pass_the_purse(state: State, tables: Tables) -> None:
    """The sides take turns for as long as they can buy. Gold has no other use, so nobody stops early."""
    for side in (1 - state.buyer, state.buyer):
        if offers(state, tables, side, state.gold[side]):
            state.stage, state.buyer = Stage.BUY, side
            return
    state.stage, state.buyer, state.combat.phase = Stage.FIGHT, 0, Phase.START
    state.attacker_health = attacker_health(state, tables)
    clear(state.gold)


@rule
def _levy(state: State, tables: Tables, chance: Chance) -> None:
    """Spend on one troop at random. Each piece is about as likely, so a hero's levels share its chance."""
    side, weights = state.buyer, scratch(_Weights)
    troops = offers(state, tables, side, min(tables.levy - tables.budgets[side], 0) + state.gold[side])
    if troops == 0:
        if side == DEFENDER:
            state.buyer = ATTACKER
        else:
            _pass_the_purse(state, tables)
        return
    while troops:
        weights.troops[lowest_bit(troops)] = 1 if lowest_bit(troops) < HERO_TROOPS else LEVELS
        troops &= troops - 1
    _buy(state, tables, weighted(chance, weights.troops), chance)


@rule
def apply(state: State, tables: Tables, action: int, chance: Chance) -> None:
    if state.stage == Stage.FIGHT:
        if action == RETREAT:  # judged now, before the wounds heal
            state.drawn = retreat_draws(state, tables, float(attacker_health(state, tables)))
        flow.apply(state.combat, tables.combat, action, chance)
    elif state.stage == Stage.BUY:
        _buy(state, tables, action - BUY + FRESH, chance)
        _pass_the_purse(state, tables)
    elif state.stage == Stage.LEVY:
        _levy(state, tables, chance)
    else:
        state.combat.ground = pick(chance, 2) if tables.ground == DRAWN else tables.ground  # type: ignore[assignment]
        copy_into(state.combat.armies, tables.given)
        copy_into(state.gold, tables.budgets)
        state.stage, state.buyer = Stage.LEVY, DEFENDER


@rule
def retreat_draws(state: State, tables: Tables, health: float) -> bool:
    if tables.retreat == Retreat.ORDERLY:
        return 100 * health >= tables.orderly_percent * state.attacker_health
    return tables.retreat == Retreat.DRAW


@rule
def _observe_market(state: State, tables: Tables, seat: int, rows: Array[OfferFeatures]) -> None:
    troops, bits = figures(state.combat, tables.combat, seat).troops, offers(state, tables, seat, state.gold[seat])
    while bits:
        troop, row = troops[lowest_bit(bits)], rows[lowest_bit(bits) - FRESH]
        share = 1 / troop.worth
        row.price, row.fire_for_gold = troop.features.worth, ratio(troop.fire[0] * share, 0.5)
        row.health_for_gold = ratio(troop.health * share, 2)
        bits &= bits - 1


@rule
def observe(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    combat, muster, attacker, defender = state.combat, seen.muster, scratch(Strength), scratch(Strength)
    odds, attacking = attacker_odds(combat, tables.combat, attacker, defender), seat == ATTACKER
    own, enemy = attacker if attacking else defender, defender if attacking else attacker
    observation.observe_side(combat, tables.combat, seat, own, seen.own_troops, seen.own)
    observation.observe_side(combat, tables.combat, 1 - seat, enemy, seen.enemy_troops, seen.enemy)
    observation.observe_battle(combat, odds if attacking else 1 - odds, seen.battle)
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


@rule
def outcome(state: State, tables: Tables, seat: int) -> float:
    if state.drawn:
        return 0.0
    return 1.0 if (state.combat.result == Result.WON) == (seat == ATTACKER) else -1.0


@rule
def score(state: State, tables: Tables, seat: int) -> float:
    """Unspent gold counts as middling troops."""
    attacker, defender = scratch(Strength), scratch(Strength)
    for side in range(2):
        strength = attacker if side == ATTACKER else defender
        strength.pieces = strength.health = 0.5 * state.gold[side]
        strength.fire[0] = 0.18 * state.gold[side]
    value = 2 * attacker_odds(state.combat, tables.combat, attacker, defender) - 1
    if state.combat.phase == Phase.PRESS and retreat_draws(state, tables, attacker.health):
        value = max(value, 0.0)
    return value if seat == ATTACKER else -value


@rule
def invariants(state: State, tables: Tables) -> None:
    combat = state.combat
    require(combat.ground != Ground.DUNGEON, "the ground is land or sea")
    require(state.stage == Stage.GROUND or tables.ground in (DRAWN, combat.ground), "the rules name another ground")
    combat_invariants.check(combat, tables.combat)
    require((state.stage == Stage.FIGHT) == (combat.phase != Phase.READY), "the battle follows the buying")
    require(not state.drawn or combat.result == Result.RETREATED, "only a retreat is a draw")
    require(state.buyer in (ATTACKER, DEFENDER), "the buyer is 0 or 1")
    require(state.attacker_health >= 0, "attacker_health cannot be negative")
    for side in range(2):
        require(0 <= state.gold[side] <= 2 * MOST_BUDGET * (state.stage != Stage.FIGHT), "gold is 0 to 120, for buying")
        if Stage.GROUND < state.stage < Stage.FIGHT:
            has_or_can_buy = combat.armies[side].present | offers(state, tables, side, state.gold[side])
            require(has_or_can_buy != 0, "each side needs an army, or the gold for one")
