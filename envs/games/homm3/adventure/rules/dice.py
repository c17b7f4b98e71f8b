"""The resource and treasure dice, and their rerolls. A die is a script, whose choices are its faces."""

from meeplegym.envs.games.homm3.adventure.events import AdventureEvent
from meeplegym.envs.games.homm3.adventure.rules.agenda import add, new_choice
from meeplegym.envs.games.homm3.adventure.state.records import State
from meeplegym.envs.games.homm3.adventure.state.steps import Do, Offer, Task
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.adventure.tables.scripts import NO_SCRIPT
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.kit import Chance, announce, holds, pick, rule


@rule
def _throw(tables: Tables, seat: int, die: int, chance: Chance) -> int:
    face = die + 1 + pick(chance, tables.scripts.scripts[die].choices)
    announce(chance, AdventureEvent.DIE, seat, face)
    return face


@rule
def _offer_reroll(state: State, seat: int, first: int, second: int, luck_spent: int) -> None:
    task = add(state, Do.KEEP_DIE, seat)
    task.first, task.second, task.luck_spent = first, second, luck_spent


@rule
def roll(state: State, tables: Tables, task: Task, chance: Chance) -> None:
    first = _throw(tables, task.seat, task.script, chance)
    second = _throw(tables, task.seat, task.script, chance) if task.dice > 1 else NO_SCRIPT
    _offer_reroll(state, task.seat, first, second, luck_spent=0)


@rule
def has_expert_luck(state: State, rolled: Task, die: int) -> bool:
    """It rerolls each die once."""
    return state.heroes[rolled.seat].lucky and not holds(rolled.luck_spent, die - 1)


@rule
def has_basic_luck(state: State, tables: Tables, rolled: Task) -> bool:
    """It rerolls one die of each kind."""
    player, treasure = state.players[rolled.seat], tables.scripts.scripts[rolled.first].parent == tables.treasure_die
    return player.treasure_luck if treasure else player.resource_luck


@rule
def offer_dice(state: State, tables: Tables, rolled: Task, offer: Offer) -> None:
    offer.may_pass = False
    new_choice(offer).script = rolled.first
    if rolled.second not in (NO_SCRIPT, rolled.first):
        new_choice(offer).script = rolled.second
    any_die = state.heroes[rolled.seat].morale > 0 or has_basic_luck(state, tables, rolled)
    for die in range(1, 2 if rolled.second == NO_SCRIPT else 3):
        if any_die or has_expert_luck(state, rolled, die):
            new_choice(offer).reroll = die


@rule
def reroll(state: State, tables: Tables, rolled: Task, die: int, chance: Chance) -> None:
    """Luck is used before morale."""
    seat, kind = rolled.seat, tables.scripts.scripts[rolled.first].parent
    if has_expert_luck(state, rolled, die):
        rolled.luck_spent |= 1 << die - 1
    elif not has_basic_luck(state, tables, rolled):
        piles.change_morale(state.heroes[seat], seat, -1, chance)
    elif kind == tables.treasure_die:
        state.players[seat].treasure_luck = False
    else:
        state.players[seat].resource_luck = False
    face = _throw(tables, seat, kind, chance)
    if die == 1:
        _offer_reroll(state, seat, first=face, second=rolled.second, luck_spent=rolled.luck_spent)
    else:
        _offer_reroll(state, seat, first=rolled.first, second=face, luck_spent=rolled.luck_spent)
