"""The fixed policy that fights every battle under `combat="auto"`, one chance event for each of its decisions."""

from typing import Annotated

from meeplegym.envs.games.homm3.adventure.actions import CARDS, CHOOSE, FIGHT_ACTIONS
from meeplegym.envs.games.homm3.adventure.rules import neutrals, siege
from meeplegym.envs.games.homm3.adventure.rules.army import troop_worth
from meeplegym.envs.games.homm3.adventure.state.records import State
from meeplegym.envs.games.homm3.adventure.state.steps import Choice, Do, Offer, Task
from meeplegym.envs.games.homm3.adventure.state.terms import Structure
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.combat.actions import PASS
from meeplegym.envs.games.homm3.combat.rules.automatic.cards import rate_automatically
from meeplegym.envs.games.homm3.combat.rules.automatic.units import KILL, loss_from
from meeplegym.envs.games.homm3.combat.rules.board import column_of
from meeplegym.envs.games.homm3.combat.rules.dice import FACES
from meeplegym.envs.games.homm3.combat.rules.units import army, card_of, defense_of, fighting, initiative_of
from meeplegym.envs.games.homm3.combat.state import COLUMNS, DEFENDER, TOWER_ATTACK, TOWER_HP, Combat
from meeplegym.envs.games.homm3.tables.units import Kind
from meeplegym.envs.kit import Array, Record, count_bits, members, rule, scratch

REVISION = 1
"""Goes up with any change to how this file or combat/rules/automatic/ plays, and so do the scenarios' revisions."""

# On the scale of a unit's importance.
TOWER_WORTH, FIRST_BREACH, LATER_BREACH = 1.25 * (TOWER_ATTACK + 0.5), 0.8, 0.25


class _Ratings(Record):
    mask: Annotated[Array[bool], FIGHT_ACTIONS]
    values: Annotated[Array[float], FIGHT_ACTIONS]


@rule
def siege_gain(combat: Combat, tables: Tables, option: int) -> float:
    """What going for a Wall, the Gate or the Tower gains over doing nothing."""
    walls, hp = count_bits(combat.siege.walls), combat.siege.tower_hp
    if option != siege.TOWER:
        return (FIRST_BREACH if walls == COLUMNS else LATER_BREACH) + TOWER_WORTH * (walls == 1 and hp > 0)
    if siege.demolishes(combat, tables, Structure.TOWER):
        return TOWER_WORTH
    share = 0.0
    for die in (-1, 0, 1):
        damage = siege.tower_damage(combat, tables.combat, die)
        share += 1.0 if damage >= hp else (1.0 - KILL) * damage / TOWER_HP
    return TOWER_WORTH * share / FACES


@rule
def fight_action(state: State, tables: Tables, side: int) -> int:
    """Ties go to the lowest id."""
    ratings, best = scratch(_Ratings), -1
    neutrals.legal_in_fight(state, tables, side, ratings.mask)
    rate_automatically(state.combat, state.heroes, tables.combat, CARDS, ratings.mask, ratings.values)
    for action in range(FIGHT_ACTIONS):
        if ratings.mask[action] and (best < 0 or ratings.values[action] > ratings.values[best]):
            best = action
    most = ratings.values[best]
    for option in members(siege.targets(state, tables)):
        value = ratings.values[PASS] + siege_gain(state.combat, tables, option)
        if value > most:
            best, most = CHOOSE + option, value
    return best


@rule
def answers(do: Do) -> bool:
    return do in (Do.BENCH, Do.PLACE_GATE, Do.AIM_TOWER)


@rule
def rate_answer(state: State, tables: Tables, task: Task, choice: Choice) -> float:
    """It leaves out the cheapest unit, and puts the Gate in front of the fastest one that walks."""
    combat, value = state.combat, 0.0
    if task.do == Do.BENCH:
        return -float(troop_worth(state.players[task.seat], tables, choice.slot))
    if task.do == Do.AIM_TOWER:
        target = combat.units[choice.slot]
        for die in (-1, 0, 1):
            value += loss_from(tables.combat, target, max(TOWER_ATTACK + die - defense_of(tables.combat, target), 0))
        return value
    for unit in army(combat, DEFENDER):
        walks = fighting(unit) and card_of(tables.combat, unit).kind == Kind.GROUND
        if walks and column_of(unit.space) == choice.column:
            value = max(value, float(initiative_of(tables.combat, unit)))
    return value


@rule
def answer(state: State, tables: Tables, task: Task, offer: Offer) -> int:
    best, most = 0, rate_answer(state, tables, task, offer.choices[0])
    for index in range(1, offer.count):
        value = rate_answer(state, tables, task, offer.choices[index])
        if value > most:
            best, most = index, value
    return best
