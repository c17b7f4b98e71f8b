"""Whose move it is, what is legal, and what each action does."""

from meeplegym.envs.games.homm3.combat.rules import deployment, turns
from meeplegym.envs.games.homm3.combat.rules import flow as fight_flow
from meeplegym.envs.games.homm3.combat.rules.recruiting import buy_at_random
from meeplegym.envs.games.homm3.combat.rules.units import army
from meeplegym.envs.games.homm3.combat.state import NOBODY, Phase
from meeplegym.envs.games.homm3.heroes.rules.piles import draw_one, redeal
from meeplegym.envs.games.homm3.naval.actions import CARDS
from meeplegym.envs.games.homm3.naval.state import SIDES, State
from meeplegym.envs.games.homm3.naval.tables import Tables
from meeplegym.envs.games.homm3.tables.units import NO_CARD
from meeplegym.envs.kit import OVER, SET_UP, Chance, Mask, copy_into, rule


@rule
def player(state: State, tables: Tables) -> int:
    if state.combat.phase == Phase.READY:
        return SET_UP
    return OVER if state.combat.phase == Phase.OVER else fight_flow.player(state.combat, state.heroes, tables.combat)


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    fight_flow.legal(state.combat, state.heroes, tables.combat, CARDS, mask)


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
        fight_flow.apply(combat, state.heroes, tables.combat, CARDS, action, chance)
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
def resample(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    redeal(state.heroes[1 - seat], chance)


@rule
def choices_are_public(state: State, tables: Tables) -> bool:
    return fight_flow.choices_are_public(state.combat, state.heroes, tables.combat)


@rule
def outcome(state: State, tables: Tables, seat: int) -> float:
    return 1.0 if state.combat.winner == seat else -1.0
