"""The fixed policy that fights every battle under `combat="auto"`, one chance event for each of its decisions."""

from typing import Annotated

from meeplegym.envs.games.homm3.adventure.actions import CARDS, FIGHT_ACTIONS
from meeplegym.envs.games.homm3.adventure.rules import neutrals
from meeplegym.envs.games.homm3.adventure.rules.army import troop_worth
from meeplegym.envs.games.homm3.adventure.state.records import State
from meeplegym.envs.games.homm3.adventure.state.steps import Offer, Task
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.combat.rules.automatic.cards import rate_automatically
from meeplegym.envs.kit import Array, Record, rule, scratch

REVISION = 1
"""Goes up with any change to this file or to combat/rules/automatic/, and so do the scenarios' revisions."""


class _Ratings(Record):
    mask: Annotated[Array[bool], FIGHT_ACTIONS]
    values: Annotated[Array[float], FIGHT_ACTIONS]


@rule
def fight_action(state: State, tables: Tables, side: int) -> int:
    """Ties go to the lowest id."""
    ratings, best = scratch(_Ratings), -1
    neutrals.legal_in_fight(state, tables, side, ratings.mask)
    rate_automatically(state.combat, state.heroes, tables.combat, CARDS, ratings.mask, ratings.values)
    for action in range(FIGHT_ACTIONS):
        if ratings.mask[action] and (best < 0 or ratings.values[action] > ratings.values[best]):
            best = action
    return best


@rule
def unit_to_bench(state: State, tables: Tables, task: Task, offer: Offer) -> int:
    """The option with the cheapest unit."""
    player, best = state.players[task.seat], 0
    for index in range(offer.count):
        if troop_worth(player, tables, offer.choices[index].slot) < troop_worth(
            player, tables, offer.choices[best].slot
        ):
            best = index
    return best
