"""Neutral units on the combat board: the rulebook's placement, and what a player who runs them may do."""

from meeplegym.envs.games.homm3.adventure.actions import CARDS
from meeplegym.envs.games.homm3.adventure.state.records import State
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.combat import actions
from meeplegym.envs.games.homm3.combat.rules import deployment
from meeplegym.envs.games.homm3.combat.rules import flow as fight_flow
from meeplegym.envs.games.homm3.combat.rules.board import around
from meeplegym.envs.games.homm3.combat.rules.movement import destinations, passable, steps_to, targets
from meeplegym.envs.games.homm3.combat.rules.units import empty_spaces, held_by, is_ranged, slots_of
from meeplegym.envs.games.homm3.combat.state import ATTACKER, COLUMNS, DEFENDER, ROWS, SPACES, Combat, Phase, Standing
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.state import Pile
from meeplegym.envs.games.homm3.tables.units import SIDE_SIZE
from meeplegym.envs.kit import Chance, Mask, holds, lowest_bit, members, only, rule

BACK_LINE = ((1 << COLUMNS) - 1) << (ROWS - 1) * COLUMNS
FRONT_LINE = BACK_LINE >> COLUMNS


@rule
def line_up(combat: Combat, tables: CombatTables, cards: Pile, chance: Chance) -> None:
    """By Initiative and then tier, from the left: shooters at the back and the others in front, while there is room."""
    taken = 0
    for slot in range(SIDE_SIZE, SIDE_SIZE + piles.size(cards)):
        best, highest = 0, -1
        for index in range(piles.size(cards)):
            card = tables.units.cards[cards[index]]
            if not holds(taken, index) and card.initiative * SIDE_SIZE + card.tier > highest:
                best, highest = index, card.initiative * SIDE_SIZE + card.tier
        taken |= only(best)
        combat.units[slot].card = cards[best]
        combat.units[slot].standing = Standing.WAITING
    for slot in slots_of(DEFENDER):
        if combat.guarded and combat.units[slot].standing == Standing.WAITING:
            free = deployment.free_zone(combat, DEFENDER)
            line = free & (BACK_LINE if is_ranged(tables, combat.units[slot]) else FRONT_LINE)
            deployment.place(combat, slot, lowest_bit(line if line != 0 else free), chance)
    deployment.begin_deployment(combat)


@rule
def _keep_spaces(mask: Mask, first: int, area: int) -> None:
    for space in range(SPACES):
        mask[first + actions.seen_by(DEFENDER, space)] &= holds(area, space)


@rule
def _advances(combat: Combat, tables: CombatTables, goals: int) -> int:
    """The destinations that are nearer to an attack than the unit is now."""
    unit, found = combat.units[combat.turn.unit], 0
    open_spaces = passable(tables, unit, empty_spaces(combat) | only(unit.space))
    now = steps_to(unit.space, goals, open_spaces)
    for space in members(destinations(combat, tables)):
        found |= (steps_to(space, goals, open_spaces) < now) << space
    return found


@rule
def _restrict(combat: Combat, tables: CombatTables, mask: Mask) -> None:
    """They attack if they can and advance if they cannot, and never Defend. Shooters deploy at the back."""
    if combat.phase == Phase.DEPLOY:
        mask[actions.PASS] = False
        if is_ranged(tables, combat.units[deployment.next_to_deploy(combat)]) and empty_spaces(combat) & BACK_LINE != 0:
            _keep_spaces(mask, actions.DEPLOY, BACK_LINE)
    elif combat.phase in (Phase.ACT, Phase.MOVED):
        goals, moves = around(held_by(combat, ATTACKER)) & empty_spaces(combat), 0
        armed = targets(combat, tables, combat.turn.unit) != 0
        if combat.phase == Phase.ACT and not is_ranged(tables, combat.units[combat.turn.unit]):
            moves = destinations(combat, tables) & goals
            moves = moves if armed or moves != 0 else _advances(combat, tables, goals)
        _keep_spaces(mask, actions.MOVE, moves)
        mask[actions.DEFEND] = False
        mask[actions.PASS] = not armed and moves == 0


@rule
def legal_in_fight(state: State, tables: Tables, side: int, mask: Mask) -> None:
    fight_flow.legal(state.combat, state.heroes, tables.combat, CARDS, mask)
    if state.combat.neutral and side == DEFENDER:
        _restrict(state.combat, tables.combat, mask)
