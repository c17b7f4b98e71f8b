"""The fixed policy that fights every battle under `combat="auto"`, one chance event for each of its decisions."""

from typing import Annotated

from meeplegym.envs.games.homm3.adventure import neutrals
from meeplegym.envs.games.homm3.adventure.actions import CARDS, FIGHT_ACTIONS
from meeplegym.envs.games.homm3.adventure.map_cards import PAIR
from meeplegym.envs.games.homm3.adventure.state import Offer, Player, State
from meeplegym.envs.games.homm3.adventure.tables import Tables
from meeplegym.envs.games.homm3.combat.rules import flow as fight_flow
from meeplegym.envs.games.homm3.combat.rules.automatic.cards import rate_automatically
from meeplegym.envs.games.homm3.combat.state import DEFENDER
from meeplegym.envs.kit import Array, Mask, Record, rule, scratch

REVISION = 1
"""Goes up with any change to this file or to combat/rules/automatic/, and so do the scenarios' revisions."""


class _Desk(Record):
    mask: Annotated[Array[bool], FIGHT_ACTIONS]
    values: Annotated[Array[float], FIGHT_ACTIONS]


@rule
def legal_in_fight(state: State, tables: Tables, side: int, mask: Mask) -> None:
    fight_flow.legal(state.combat, state.heroes, tables.combat, CARDS, mask)
    if state.combat.neutral and side == DEFENDER:
        neutrals.restrict(state.combat, tables.combat, mask)


@rule
def fight_action(state: State, tables: Tables, side: int) -> int:
    """Ties go to the lowest id."""
    desk, best = scratch(_Desk), -1
    legal_in_fight(state, tables, side, desk.mask)
    rate_automatically(state.combat, state.heroes, tables.combat, CARDS, desk.mask, desk.values)
    for action in range(FIGHT_ACTIONS):
        if desk.mask[action] and (best < 0 or desk.values[action] > desk.values[best]):
            best = action
    return best


@rule
def troop_worth(player: Player, tables: Tables, slot: int) -> int:
    return tables.combat.units.cards[player.army[slot].card].worth * (2 if player.army[slot].stacked else 1)


@rule
def unit_to_bench(player: Player, tables: Tables, offer: Offer) -> int:
    """The cheapest."""
    best = offer.values[0]
    for index in range(offer.count):
        if troop_worth(player, tables, offer.values[index] // PAIR) < troop_worth(player, tables, best // PAIR):
            best = offer.values[index]
    return best
