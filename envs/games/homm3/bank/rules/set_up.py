"""From drawing the bank to the fight's first round."""

from meeplegym.envs.games.homm3.bank.rules.loot import bank_of
from meeplegym.envs.games.homm3.bank.state import Stage, State
from meeplegym.envs.games.homm3.bank.tables import DRAWN, Tables
from meeplegym.envs.games.homm3.combat.rules import deployment, turns
from meeplegym.envs.games.homm3.combat.rules.recruiting import buy_at_random
from meeplegym.envs.games.homm3.combat.rules.units import army
from meeplegym.envs.games.homm3.combat.state import ATTACKER, DEFENDER, NOBODY, Combat, Stack
from meeplegym.envs.games.homm3.heroes.rules.piles import draw_one
from meeplegym.envs.games.homm3.tables.units import NO_CARD
from meeplegym.envs.kit import Chance, copy_into, pick, rule


@rule
def stacked_guards(combat: Combat) -> int:
    count = 0
    for unit in army(combat, DEFENDER):
        count += unit.stack != Stack.NONE
    return count


@rule
def set_up(state: State, tables: Tables, chance: Chance) -> None:
    """The player deploys before the guards are placed and before the tokens are dealt."""
    combat = state.combat
    if state.stage == Stage.BANK:
        state.bank = pick(chance, tables.banks.count) if tables.bank == DRAWN else tables.bank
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
    elif stacked_guards(combat) < tables.stacks:
        deployment.stack_a_guard(combat, tables.combat, chance)
    elif deployment.awaiting_token(combat) != NOBODY:
        deployment.deal_token(combat, tables.combat, deployment.awaiting_token(combat), chance)
    else:
        turns.begin_fight(combat, chance)
        state.stage = Stage.FIGHT
