"""Before the first turn: the armies, their councils, the optional removal of cards, and the hands."""

from meeplegym.envs.games.battlelore.events import Event
from meeplegym.envs.games.battlelore.rules.piles import can_draw, draw, fill_decks
from meeplegym.envs.games.battlelore.rules.turns import begin_turn
from meeplegym.envs.games.battlelore.rules.units import deploy
from meeplegym.envs.games.battlelore.state import (
    CARDS_REMOVED,
    LEADERLESS_COMMAND,
    NORTH,
    SIDES,
    SOUTH,
    Deck,
    Leader,
    Phase,
    Side,
    State,
)
from meeplegym.envs.games.battlelore.tables.records import DRAWN_SIDE, Tables
from meeplegym.envs.kit import Chance, announce, copy_into, pick, rule

NO_BRANCH = -1


@rule
def command_of(side: Side) -> int:
    """The size of a side's command hand."""
    return LEADERLESS_COMMAND + side.council[Leader.COMMANDER]


@rule
def muster(state: State, tables: Tables) -> None:
    for slot, unit in enumerate(tables.armies):
        if unit.figures > 0:
            deploy(state, slot, unit)
    fill_decks(state, tables)
    for side in state.sides:
        side.lore = tables.economy.starting_lore
    state.phase = Phase.COUNCIL


@rule
def cards_left(state: State, tables: Tables, leader: int) -> int:
    left = 0
    for card in range(tables.tactic_count):
        left += state.tactics.deck[card] * int(tables.tactics[card].leader == leader)
    return left


@rule
def appoint_councils(state: State, tables: Tables, chance: Chance) -> None:
    """With the optional rule, a side removes cards of each general that its opponent lacks."""
    for side in range(SIDES):
        levels = tables.councils[side].choices[pick(chance, tables.councils[side].count)]
        copy_into(state.sides[side].council, levels)
        announce(chance, Event.COUNCIL, side, levels[0], levels[1], levels[2], levels[Leader.COMMANDER])
    for branch in range(len(state.sides[SOUTH].to_remove) if tables.economy.card_removal else 0):
        left = cards_left(state, tables, branch)
        for _ in range(CARDS_REMOVED):
            for side in range(SIDES):
                if left > 0 and state.sides[1 - side].council[branch] == 0:
                    state.sides[side].to_remove[branch] += 1
                    left -= 1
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
        if side.tactics.size < side.council[Leader.COMMANDER] and can_draw(state.tactics):
            draw(side.tactics, state.tactics, Deck.TACTIC, seat, chance)
            return
    begin_turn(state, pick(chance, SIDES) if tables.first == DRAWN_SIDE else tables.first, chance)
