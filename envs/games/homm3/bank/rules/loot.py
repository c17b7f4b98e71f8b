"""What a won bank pays."""

from meeplegym.envs.games.homm3.bank.events import EXTRA_LOOT, LOOT
from meeplegym.envs.games.homm3.bank.state import Stage, State
from meeplegym.envs.games.homm3.bank.tables import ITEMS, Bank, Tables
from meeplegym.envs.games.homm3.combat.state import ATTACKER
from meeplegym.envs.kit import Chance, rule, tally


@rule
def extra_loot(bank: Bank, item: int, stacks: int, alternatives: int) -> int:
    """How much of an item the Stacked guards add, when the alternative was taken for some of them."""
    once = bank.once[item] if stacks >= bank.once_needs else 0
    return once + (stacks - alternatives) * bank.per_stack[item] + alternatives * bank.per_stack_or[item]


@rule
def bank_of(state: State, tables: Tables) -> Bank:
    return tables.banks.banks[state.bank]


@rule
def collect(state: State, tables: Tables, chance: Chance) -> None:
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
def payoff(state: State, tables: Tables, seat: int, reward: int) -> float:
    """The loot's worth in gold, less that of the units lost."""
    bank, worth = bank_of(state, tables), -float(state.combat.worth_lost[ATTACKER])
    if state.combat.winner == ATTACKER:
        for item in range(ITEMS):
            worth += tables.values[item] * (
                bank.reward[item] + extra_loot(bank, item, tables.stacks, state.seconds_taken)
            )
    return worth
