"""What a won bank pays."""

from meeplegym.envs.games.homm3.bank.events import EXTRA_LOOT, LOOT, RaidEvent
from meeplegym.envs.games.homm3.bank.state import Stage, State
from meeplegym.envs.games.homm3.bank.tables import ITEMS, Bank, Tables
from meeplegym.envs.games.homm3.combat.state import ATTACKER
from meeplegym.envs.kit import Chance, announce, rule, tally


@rule
def extra_loot(bank: Bank, item: int, stacks: int, alternatives: int) -> int:
    """How much of an item the Stacked guards add, when the alternative was taken for some of them."""
    once = bank.once[item] if stacks >= bank.once_needs else 0
    return once + (stacks - alternatives) * bank.per_stack[item] + alternatives * bank.per_stack_or[item]


@rule
def bank_of(state: State, tables: Tables) -> Bank:
    return tables.banks.banks[state.bank]


@rule
def total_loot(state: State, tables: Tables, item: int) -> int:
    bank = bank_of(state, tables)
    return bank.reward[item] + extra_loot(bank, item, tables.stacks, state.seconds_taken)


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
        if total_loot(state, tables, item) != 0:
            announce(chance, RaidEvent.LOOT, item, total_loot(state, tables, item))
    state.stage = Stage.DONE


@rule
def payoff(state: State, tables: Tables, seat: int, reward: int) -> float:
    """The loot's worth in gold, less that of the units lost."""
    worth = -float(state.combat.worth_lost[ATTACKER])
    if state.combat.winner == ATTACKER:
        for item in range(ITEMS):
            worth += tables.values[item] * total_loot(state, tables, item)
    return worth
