"""What a raid adds to a fight's data: the bank, what is at stake, and the loot."""

from collections.abc import Callable
from functools import partial

from meeplegym.envs.games.homm3.bank.actions import ACTIONS, TAKE
from meeplegym.envs.games.homm3.bank.rules.loot import bank_of, extra_loot, total_loot
from meeplegym.envs.games.homm3.bank.state import Stage, State
from meeplegym.envs.games.homm3.bank.tables import DIFFICULTIES, ITEM_NAMES, Tables, bank_rows
from meeplegym.envs.games.homm3.bank.text import spoken_loot
from meeplegym.envs.games.homm3.combat.state import ATTACKER
from meeplegym.envs.kit import Action, Data, pack_of


def _itemised(amount_of: Callable[[int], int]) -> Data:
    return Data({name: amount for item, name in enumerate(ITEM_NAMES) if (amount := amount_of(item))})


def _certain_loot(state: State, tables: Tables, item: int) -> int:
    """What a win pays before any choice of extras."""
    bank = bank_of(state, tables)
    chosen = tables.stacks * bank.per_stack[item] * bank.has_choice
    return bank.reward[item] + extra_loot(bank, item, tables.stacks, 0) - chosen


def _extras(state: State, tables: Tables) -> list[Data]:
    bank = bank_of(state, tables)
    return [_itemised(extra.__getitem__) for extra in (bank.per_stack, bank.per_stack_or) if bank.has_choice]


def raid_data(fight: Data, state: State, tables: Tables) -> Data:
    if state.stage == Stage.LOOT:
        left = tables.stacks - state.firsts_taken - state.seconds_taken
        fight = Data(fight, decision="loot", prompt=f"You have won. Extras left to choose: {left}.")
    paid = state.stage == Stage.DONE and state.combat.winner == ATTACKER
    return Data(
        fight,
        bank=list(bank_rows(pack_of(tables)))[state.bank],
        difficulty=DIFFICULTIES[tables.stacks - 1],
        stacks=tables.stacks,
        reward=_itemised(partial(_certain_loot, state, tables)),
        extras=_extras(state, tables),
        loot=_itemised(partial(total_loot, state, tables)) if paid else Data(),
        worth_lost=state.combat.worth_lost[ATTACKER],
    )


def take_action(state: State, tables: Tables, action: int) -> Action:
    extras, index = _extras(state, tables), action - TAKE
    words = [next(iter(loot)).removesuffix("_searches") for loot in extras]
    word = words[index] if words[0] != words[1] else ACTIONS["take"].labels[index]
    return Action(action, "take", f"take {word}", loot=extras[index], detail=spoken_loot(extras[index]))
