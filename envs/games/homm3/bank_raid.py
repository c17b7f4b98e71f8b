"""The compiled rules of `CreatureBank`: set-up, the fight, and the loot."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.homm3.armies import Army, buy_at_random
from meeplegym.envs.games.homm3.banks import BANKS, Bank, Banks, Item, extra_loot
from meeplegym.envs.games.homm3.cards import NO_CARD
from meeplegym.envs.games.homm3.combat import deployment, observation, turns
from meeplegym.envs.games.homm3.combat import invariants as combat_invariants
from meeplegym.envs.games.homm3.combat.actions import combat_actions
from meeplegym.envs.games.homm3.combat.board import CORNERS, Board
from meeplegym.envs.games.homm3.combat.state import (
    ATTACKER,
    DEFENDER,
    NOBODY,
    Combat,
    CombatTables,
    Phase,
    Stack,
    Standing,
    Statistic,
)
from meeplegym.envs.games.homm3.combat.units import army, balance, fighting
from meeplegym.envs.games.homm3.heroes import cardplay, hand_view
from meeplegym.envs.games.homm3.heroes import invariants as hero_invariants
from meeplegym.envs.games.homm3.heroes.actions import add_card_actions
from meeplegym.envs.games.homm3.heroes.piles import Hero, draw_one
from meeplegym.envs.kit import (
    OVER,
    SET_UP,
    Array,
    Chance,
    Float32,
    Int8,
    Int16,
    Mask,
    Named,
    Record,
    copy_into,
    pick,
    ratio,
    require,
    rule,
    tally,
)

DRAWN = -1
ITEMS = len(Item)
LOOT, EXTRA_LOOT = len(Statistic), len(Statistic) + ITEMS  # where the itemised loot starts among the statistics
ACTIONS = combat_actions()
TAKE = ACTIONS.add("take", "For one Stacked guard, take the bank's first or second extra.", ("first", "second"))
CARDS = add_card_actions(ACTIONS)


class Stage(IntEnum):
    BANK = 0
    ARMY = auto()
    GUARDS = auto()
    TOKENS = auto()
    FIGHT = auto()
    LOOT = auto()
    DONE = auto()


class State(Record):
    stage: Stage
    bank: Annotated[Int8, Named("bank")]
    firsts_taken: Int8
    seconds_taken: Int8
    combat: Combat
    heroes: Annotated[Array[Hero], 1]


class Tables(Record):
    combat: CombatTables
    banks: Banks
    board: Board
    bank: Int8
    stacks: Int8
    army: Army
    budget: Int16  # 0 for the bank's own
    values: Annotated[Array[float], Item]
    has_hero: bool
    hero: Hero


class RaidFeatures(Record):
    bank: Annotated[Array[Float32], BANKS]
    stacks: Float32
    choosing_loot: Float32
    worth_lost: Float32


class Observation(Record):
    allies: observation.Allies
    enemies: observation.Enemies
    board: observation.BoardPlanes
    fight: observation.Fight
    raid: Annotated[RaidFeatures, "Which bank it is, its Stack tokens, and your losses."]
    hand: hand_view.Hand
    hero: hand_view.Situation


@rule
def bank_of(state: State, tables: Tables) -> Bank:
    return tables.banks.banks[state.bank]


@rule
def player(state: State, tables: Tables) -> int:
    if state.stage >= Stage.LOOT:
        return OVER if state.stage == Stage.DONE else ATTACKER
    return SET_UP if state.combat.phase == Phase.READY else cardplay.player(state.combat, state.heroes, tables.combat)


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    if state.stage == Stage.LOOT:
        mask[TAKE] = mask[TAKE + 1] = True
    else:
        cardplay.legal(state.combat, state.heroes, tables.combat, CARDS, mask)


@rule
def _stacked_guards(combat: Combat) -> int:
    count = 0
    for unit in army(combat, DEFENDER):
        count += unit.stack != Stack.NONE
    return count


@rule
def _set_up(state: State, tables: Tables, chance: Chance) -> None:
    """The player deploys before the guards are placed and before the tokens are dealt."""
    combat = state.combat
    if state.stage == Stage.BANK:
        state.bank = pick(chance, BANKS) if tables.bank == DRAWN else tables.bank
        combat.board = tables.board
        combat.guarded = combat.at_bank = True
        copy_into(army(combat, ATTACKER), tables.army.units)
        copy_into(army(combat, DEFENDER), bank_of(state, tables).guards.units)
        if tables.has_hero:
            combat.cards.heroes = 1
            copy_into(state.heroes[0], tables.hero)
        state.stage = Stage.ARMY
    elif state.heroes[0].to_draw > 0:
        draw_one(state.heroes[0], ATTACKER, chance)
    elif state.stage == Stage.ARMY:
        budget = tables.budget if tables.budget > 0 else bank_of(state, tables).budget
        drawn = tables.army.units[0].card == NO_CARD
        if not (drawn and buy_at_random(tables.combat.units, army(combat, ATTACKER), budget, chance)):
            deployment.begin_deployment(combat)
            state.stage = Stage.GUARDS
    elif state.stage == Stage.GUARDS:
        deployment.place_bank_guards(combat, chance)
        state.stage = Stage.TOKENS
    elif _stacked_guards(combat) < tables.stacks:
        deployment.stack_a_guard(combat, tables.combat, chance)
    elif deployment.awaiting_token(combat) != NOBODY:
        deployment.deal_token(combat, tables.combat, deployment.awaiting_token(combat), chance)
    else:
        turns.begin_fight(combat, chance)
        state.stage = Stage.FIGHT


@rule
def _collect(state: State, tables: Tables, chance: Chance) -> None:
    """A win pays once every choice of extra is made."""
    bank = bank_of(state, tables)
    if bank.has_choice and state.firsts_taken + state.seconds_taken < tables.stacks:
        state.stage = Stage.LOOT
        return
    for item in range(ITEMS):
        tally(chance, LOOT + item, ATTACKER, bank.reward[item])
        tally(chance, EXTRA_LOOT + item, ATTACKER, extra_loot(bank, item, tables.stacks, state.seconds_taken))
    state.stage = Stage.DONE


@rule
def apply(state: State, tables: Tables, action: int, chance: Chance) -> None:
    combat = state.combat
    if state.stage == Stage.LOOT:
        state.firsts_taken += action == TAKE
        state.seconds_taken += action != TAKE
    elif combat.phase == Phase.READY:
        _set_up(state, tables, chance)
    else:
        cardplay.apply(combat, state.heroes, tables.combat, CARDS, action, chance)
    if combat.phase == Phase.OVER:
        state.stage = Stage.DONE
        if combat.winner == ATTACKER:
            _collect(state, tables, chance)


@rule
def observe(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    observation.observe(state.combat, tables.combat, seat, seen.allies, seen.enemies, seen.board, seen.fight)
    if state.combat.cards.heroes > 0:
        hand_view.observe(state.combat, state.heroes, tables.combat, seat, seen.hand, seen.hero)
    seen.raid.bank[state.bank] = 1
    seen.raid.stacks = tables.stacks / len(CORNERS)
    seen.raid.choosing_loot = state.stage == Stage.LOOT
    seen.raid.worth_lost = ratio(state.combat.worth_lost[ATTACKER], 256)


@rule
def outcome(state: State, tables: Tables, seat: int) -> float:
    return 1.0 if state.combat.winner == ATTACKER else -1.0


@rule
def score(state: State, tables: Tables, seat: int) -> float:
    return balance(state.combat, tables.combat, seat)


@rule
def payoff(state: State, tables: Tables, seat: int, reward: int) -> float:
    """The loot's worth in gold, less that of the units lost."""
    bank, worth = bank_of(state, tables), -float(state.combat.worth_lost[ATTACKER])
    if state.combat.winner == ATTACKER:
        for item in range(ITEMS):
            worth += tables.values[item] * (
                bank.reward[item] + extra_loot(bank, item, tables.stacks, state.seconds_taken)
            )
    return worth


@rule
def invariants(state: State, tables: Tables) -> None:
    combat, stage = state.combat, state.stage
    combat_invariants.check(combat, tables.combat)
    hero_invariants.check_fight(combat, state.heroes, tables.combat)
    require(stage == Stage.BANK or tables.bank in (DRAWN, state.bank), "the position's bank is not the rules' bank")
    require((stage >= Stage.LOOT) == (combat.phase == Phase.OVER), "the loot follows the fight's end")
    require((stage < Stage.FIGHT) == (combat.phase <= Phase.DEPLOY), "the fight follows the set-up")
    require(combat.phase != Phase.DEPLOY or stage == Stage.GUARDS, "the player deploys just before the guards")
    require(min(state.firsts_taken, state.seconds_taken) >= 0, "extras taken cannot be negative")
    taken = state.firsts_taken + state.seconds_taken
    require(taken <= (tables.stacks if stage >= Stage.LOOT else 0), "there is one extra for each Stacked guard")
    if stage == Stage.LOOT:
        choosing = combat.winner == ATTACKER and bank_of(state, tables).has_choice and taken < tables.stacks
        require(choosing, "there is no extra to choose")
    if Stage.BANK < stage < Stage.FIGHT:
        combat_invariants.check_tokens_suffice(combat, tables.combat, max(tables.stacks - _stacked_guards(combat), 0))
        for place, guard in enumerate(army(combat, DEFENDER)):
            ready = fighting(guard) if stage == Stage.TOKENS else guard.standing == Standing.WAITING
            require(ready == (place < len(CORNERS)), "before the fight there are four guards, which wait until placed")
        for unit in army(combat, ATTACKER):
            require(
                stage == Stage.TOKENS or not fighting(unit) or unit.space not in CORNERS, "the corners are the guards'"
            )
