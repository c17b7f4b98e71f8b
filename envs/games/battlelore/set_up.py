"""Before the first turn: the armies, their councils, the optional removal of cards, and the hands."""

from meeplegym.envs.games.battlelore.board import NORTH, SIDES, SOUTH
from meeplegym.envs.games.battlelore.piles import draw
from meeplegym.envs.games.battlelore.state import COMMANDS, SLOTS, TACTICS, Deck, Event, Leader, Phase, Side, State
from meeplegym.envs.games.battlelore.tables import DRAWN_SIDE, Tables
from meeplegym.envs.games.battlelore.turns import begin_turn
from meeplegym.envs.games.battlelore.units import side_of
from meeplegym.envs.kit import Chance, announce, copy_into, pick, rule

CARDS_REMOVED = 5  # by one side, of one general
LEADERLESS_COMMAND = 3
NO_BRANCH = -1


@rule
def command_of(side: Side) -> int:
    """The size of a side's command hand."""
    return LEADERLESS_COMMAND + side.council[Leader.COMMANDER]


@rule
def muster(state: State, tables: Tables) -> None:
    copy_into(state.units, tables.armies)
    for slot in range(SLOTS):
        if state.units[slot].figures > 0:
            state.occupants[state.units[slot].hex] = slot + 1
            state.sides[side_of(slot)].slots += 1
    for card in range(COMMANDS):
        state.commands.deck[card] = tables.commands[card].copies
    for card in range(TACTICS):
        state.tactics.deck[card] = tables.tactics[card].copies
    for side in state.sides:
        side.lore = tables.economy.starting_lore
    state.phase = Phase.COUNCIL


@rule
def appoint_councils(state: State, tables: Tables, chance: Chance) -> None:
    """With the optional rule, a side removes cards of each general that its opponent lacks."""
    for side in range(SIDES):
        councils = tables.councils[side]
        copy_into(state.sides[side].council, councils.choices[pick(chance, councils.count)])
    for side in range(SIDES):
        to_remove = state.sides[side].to_remove
        for branch in range(len(to_remove)):
            lacking = state.sides[1 - side].council[branch] == 0
            to_remove[branch] = CARDS_REMOVED if lacking and tables.economy.card_removal else 0
    _next_removal(state)


@rule
def branch_to_thin(state: State) -> int:
    for branch in range(len(state.sides[SOUTH].to_remove)):
        if state.sides[SOUTH].to_remove[branch] + state.sides[NORTH].to_remove[branch] > 0:
            return branch
    return NO_BRANCH


@rule
def _next_removal(state: State) -> None:
    """When both sides remove cards of one general they take turns, the south first."""
    branch = branch_to_thin(state)
    state.phase = Phase.DEAL if branch == NO_BRANCH else Phase.REMOVE
    state.active = SOUTH
    if branch != NO_BRANCH and state.sides[NORTH].to_remove[branch] > state.sides[SOUTH].to_remove[branch]:
        state.active = NORTH


@rule
def remove_card(state: State, tables: Tables, card: int, chance: Chance) -> None:
    state.tactics.deck[card] -= 1
    state.removed[card] += 1
    state.sides[state.active].to_remove[tables.tactics[card].leader] -= 1
    announce(chance, Event.REMOVE, state.active, card)
    _next_removal(state)


@rule
def deal(state: State, tables: Tables, chance: Chance) -> None:
    """One card at a time, and then the first turn."""
    for seat in range(SIDES):
        side = state.sides[seat]
        if side.commands.size < command_of(side):
            draw(side.commands, state.commands, Deck.COMMAND, seat, chance)
            return
        if side.tactics.size < side.council[Leader.COMMANDER]:
            draw(side.tactics, state.tactics, Deck.TACTIC, seat, chance)
            return
    begin_turn(state, pick(chance, SIDES) if tables.first == DRAWN_SIDE else tables.first, chance)
