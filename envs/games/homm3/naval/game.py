"""Two armies fight it out."""

from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from meeplegym.envs.games.homm3.armies import LEAST_BUDGET, Army, buy_at_random, read_army, spelled_army
from meeplegym.envs.games.homm3.cards import NO_CARD
from meeplegym.envs.games.homm3.combat import deployment, observation, turns
from meeplegym.envs.games.homm3.combat import invariants as combat_invariants
from meeplegym.envs.games.homm3.combat.actions import combat_actions
from meeplegym.envs.games.homm3.combat.board import Board
from meeplegym.envs.games.homm3.combat.state import NOBODY, Combat, CombatTables, Phase, Statistic
from meeplegym.envs.games.homm3.combat.units import army, balance
from meeplegym.envs.games.homm3.fight_game import FightGame, FightRules
from meeplegym.envs.games.homm3.heroes import cardplay, hand_view
from meeplegym.envs.games.homm3.heroes import invariants as hero_invariants
from meeplegym.envs.games.homm3.heroes import words as card_words
from meeplegym.envs.games.homm3.heroes.actions import add_card_actions
from meeplegym.envs.games.homm3.heroes.piles import Hero, draw_one, redeal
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
ACTIONS = combat_actions()
CARDS = add_card_actions(ACTIONS)


class NavalCombatRules(FightRules):
    attacker: str | None = Field(None, description='Seat 0\'s army, as in "pack:griffins, few:marksmen"; else drawn.')
    defender: str | None = Field(None, description="Seat 1's army; else drawn.")
    budget: int = Field(60, ge=LEAST_BUDGET, le=500, description="The gold for each drawn army.")

    _spell_armies = field_validator("attacker", "defender", mode="before")(spelled_army)

    @model_validator(mode="after")
    def _enough_tokens(self) -> Self:
        self.check_tokens(0, self.attacker, self.defender)
        return self


class State(Record):
    armies_to_muster: Int8
    combat: Combat
    heroes: Annotated[Array[Hero], SIDES]


class Tables(Record):
    combat: CombatTables
    board: Board
    armies: Annotated[Array[Army], SIDES]
    budget: Int16
    has_heroes: bool
    heroes: Annotated[Array[Hero], SIDES]


class Observation(Record):
    allies: observation.Allies
    enemies: observation.Enemies
    board: observation.BoardPlanes
    fight: observation.Fight
    hand: hand_view.Hand
    hero: hand_view.Situation


@rule
def player(state: State, tables: Tables) -> int:
    if state.combat.phase == Phase.READY:
        return SET_UP
    return OVER if state.combat.phase == Phase.OVER else cardplay.player(state.combat, state.heroes, tables.combat)


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    cardplay.legal(state.combat, state.heroes, tables.combat, CARDS, mask)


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
        cardplay.apply(combat, state.heroes, tables.combat, CARDS, action, chance)
    elif state.heroes[0].to_draw + state.heroes[1].to_draw > 0:
        side = 0 if state.heroes[0].to_draw > 0 else 1
        draw_one(state.heroes[side], side, chance)
    elif state.armies_to_muster > 0:
        _muster(state, tables, chance)
    elif combat.units[0].card == NO_CARD:
        combat.board = tables.board
        state.armies_to_muster = SIDES
        if tables.has_heroes:
            combat.cards.heroes = SIDES
            copy_into(state.heroes, tables.heroes)
    elif deployment.awaiting_token(combat) != NOBODY:
        deployment.deal_token(combat, tables.combat, deployment.awaiting_token(combat), chance)
    else:
        turns.begin_fight(combat, chance)


@rule
def observe(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    observation.observe(state.combat, tables.combat, seat, seen.allies, seen.enemies, seen.board, seen.fight)
    if state.combat.cards.heroes > 0:
        hand_view.observe(state.combat, state.heroes, tables.combat, seat, seen.hand, seen.hero)


@rule
def resample(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    redeal(state.heroes[1 - seat], chance)


@rule
def choices_are_public(state: State, tables: Tables) -> bool:
    return cardplay.choices_are_public(state.combat, state.heroes, tables.combat)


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
    hero_invariants.check_fight(combat, state.heroes, tables.combat)
    if combat.phase in (Phase.READY, Phase.DEPLOY):
        combat_invariants.check_tokens_suffice(combat, tables.combat, 0)
    if combat.phase == Phase.READY and mustering == 0:
        require(deployment.next_to_deploy(combat) == NOBODY, 'units that wait need the phase "deploy"')


class NavalCombat(FightGame[NavalCombatRules, State, Tables]):
    """Heroes of Might and Magic III: two armies fight on the naval or the regular board."""

    compiled = Compiled(player, legal, apply, observe, outcome, score, invariants, resample, choices_are_public)
    actions = ACTIONS
    statistics = Statistic
    max_steps = 500

    @property
    def players(self) -> int:
        return SIDES

    @property
    def keeps_secrets(self) -> bool:
        return self.rules.hero is not None

    def build_tables(self) -> Tables:
        rules = self.rules
        tables = Tables(combat=rules.combat_tables(), board=Board[rules.board.upper()], budget=rules.budget)
        tables.armies[0], tables.armies[1] = read_army(rules.attacker), read_army(rules.defender)
        tables.has_heroes = tables.combat.secret_hands = rules.hero is not None
        tables.heroes[0], tables.heroes[1] = rules.heroes(SIDES)
        return tables

    def rules_text(self) -> str:
        opening = "The attacker places its units in rows r0 and r1, and then the defender in rows r3 and r4."
        return f"{opening}\n\n{self.fight_rules_text()}"

    def data(self, state: State, seat: int) -> Data:
        return card_words.fight_data(state.combat, state.heroes, self.tables.combat, seat)

    def text(self, state: State, seat: int) -> str:
        return card_words.fight_text(self.data(state, seat))

    def describe_action(self, state: State, action: int) -> Action:
        return card_words.describe_action(state.combat, state.heroes, self.tables.combat, CARDS, action)
