"""Two armies fight it out."""

from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from meeplegym.envs.homm3.armies import LEAST_BUDGET, Army, buy_at_random, read_army, spelled_army
from meeplegym.envs.homm3.cards import NO_CARD
from meeplegym.envs.homm3.combat import decisions, deployment, observation, turns, words
from meeplegym.envs.homm3.combat import invariants as combat_invariants
from meeplegym.envs.homm3.combat.actions import combat_actions
from meeplegym.envs.homm3.combat.board import Board
from meeplegym.envs.homm3.combat.state import NOBODY, Combat, CombatTables, Phase, Statistic
from meeplegym.envs.homm3.combat.units import army, balance
from meeplegym.envs.homm3.fight_game import FightGame, FightRules
from meeplegym.envs.kit import (
    OVER,
    SET_UP,
    Action,
    Array,
    Chance,
    Compiled,
    Data,
    Int8,
    Int16,
    Mask,
    Record,
    copy_into,
    require,
    rule,
)

SIDES = 2


class NavalCombatRules(FightRules):
    attacker: str | None = Field(None, description='Seat 0\'s army, as in "pack:griffins, few:marksmen"; else drawn.')
    defender: str | None = Field(None, description="Seat 1's army; else drawn.")
    budget: int = Field(40, ge=LEAST_BUDGET, le=500, description="The gold for each drawn army.")

    _spell_armies = field_validator("attacker", "defender", mode="before")(spelled_army)

    @model_validator(mode="after")
    def _enough_tokens(self) -> Self:
        self.check_tokens(0, self.attacker, self.defender)
        return self


class State(Record):
    armies_to_muster: Int8
    combat: Combat


class Tables(Record):
    combat: CombatTables
    board: Board
    armies: Annotated[Array[Army], SIDES]
    budget: Int16


class Observation(Record):
    allies: observation.Allies
    enemies: observation.Enemies
    board: observation.BoardPlanes
    fight: observation.Fight


@rule
def player(state: State, tables: Tables) -> int:
    if state.combat.phase == Phase.READY:
        return SET_UP
    return OVER if state.combat.phase == Phase.OVER else decisions.player(state.combat, tables.combat)


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    decisions.legal(state.combat, tables.combat, mask)


@rule
def _muster(state: State, tables: Tables, chance: Chance) -> None:
    side = SIDES - state.armies_to_muster
    units, given = army(state.combat, side), tables.armies[side].units
    if given[0].card != NO_CARD:
        copy_into(units, given)
    elif buy_at_random(tables.combat.units, units, tables.budget, chance):
        return
    state.armies_to_muster -= 1
    if state.armies_to_muster == 0:
        deployment.begin_deployment(state.combat)


@rule
def apply(state: State, tables: Tables, action: int, chance: Chance) -> None:
    combat = state.combat
    if combat.phase != Phase.READY:
        decisions.apply(combat, tables.combat, action, chance)
    elif state.armies_to_muster > 0:
        _muster(state, tables, chance)
    elif combat.units[0].card == NO_CARD:
        combat.board = tables.board
        state.armies_to_muster = SIDES
    elif deployment.awaiting_token(combat) != NOBODY:
        deployment.deal_token(combat, tables.combat, deployment.awaiting_token(combat), chance)
    else:
        turns.begin_fight(combat, chance)


@rule
def observe(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    observation.observe(state.combat, tables.combat, seat, seen.allies, seen.enemies, seen.board, seen.fight)


@rule
def outcome(state: State, tables: Tables, seat: int) -> float:
    return 1.0 if state.combat.winner == seat else -1.0


@rule
def score(state: State, tables: Tables, seat: int) -> float:
    return balance(state.combat, tables.combat, seat)


@rule
def invariants(state: State, tables: Tables) -> None:
    combat, mustering = state.combat, state.armies_to_muster
    require(0 <= mustering <= (SIDES if combat.phase == Phase.READY else 0), "armies are mustered before deployment")
    combat_invariants.check(combat, tables.combat)
    if combat.phase in (Phase.READY, Phase.DEPLOY):
        combat_invariants.check_tokens_suffice(combat, tables.combat, 0)
    if combat.phase == Phase.READY and mustering == 0:
        require(deployment.next_to_deploy(combat) == NOBODY, 'units that wait need the phase "deploy"')


class NavalCombat(FightGame[NavalCombatRules, State, Tables]):
    """Heroes of Might and Magic III: two armies fight on the naval or the regular board."""

    compiled = Compiled(player, legal, apply, observe, outcome, score, invariants)
    actions = combat_actions()
    statistics = Statistic
    max_steps = 500

    @property
    def players(self) -> int:
        return SIDES

    def build_tables(self) -> Tables:
        rules = self.rules
        tables = Tables(combat=rules.combat_tables(), board=Board[rules.board.upper()], budget=rules.budget)
        tables.armies[0], tables.armies[1] = read_army(rules.attacker), read_army(rules.defender)
        return tables

    def rules_text(self) -> str:
        opening = "The attacker places its units in rows r0 and r1, and then the defender in rows r3 and r4."
        return f"{opening}\n\n{words.rules_text(self.rules.board, self.rules.stall_rounds)}"

    def data(self, state: State, seat: int) -> Data:
        return words.fight_data(state.combat, self.tables.combat, seat)

    def text(self, state: State, seat: int) -> str:
        return words.fight_text(self.data(state, seat))

    def describe_action(self, state: State, action: int) -> Action:
        return words.describe_action(state.combat, self.tables.combat, action)
