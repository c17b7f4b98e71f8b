"""What each number of an observation means."""

from typing import Annotated

from meeplegym.envs.games.battlelore.state import (
    ARMY_SIZE,
    COLUMNS,
    COMMANDS,
    ROWS,
    TACTICS,
    Branch,
    Effect,
    Leader,
    Phase,
)
from meeplegym.envs.games.battlelore.tables.board import Section
from meeplegym.envs.games.battlelore.tables.records import KindFeatures, Landscape, Plane
from meeplegym.envs.kit import Array, Float32, Grid, Record


class Planes(Record):
    terrain: Landscape
    figures: Plane  # yours above 0 and the enemy's below
    open: Plane  # 1 where the deciding unit can go, or a half if it could not fight there
    closeness: Plane  # of an open hex to that unit's nearest enemy
    harm: Plane  # that it could do from there
    danger: Plane  # to it there, from the enemies in reach
    support: Plane  # its friends next to that hex, up to the two that make it bold


class UnitFeatures(Record):
    kind: KindFeatures
    figures: Float32
    row: Float32
    column: Float32
    closeness: Float32  # of one of yours to its nearest enemy
    duty: Float32  # in thirds: to move, to fight, done; below 0 if a tactical card gave the order
    hindered: Float32  # a quarter for having moved, a half for not fighting, and more for a gun that is setting up
    inspired: Float32
    role: Float32  # 1 for the unit that is acting or striking, -1 for its target, and halves for wing and centre
    harm: Float32  # that it can expect from the attacking unit
    # The rest is given only where a decision turns on it.
    footing: Float32  # 1 if it is bold, or else -1 if it has nowhere to retreat to
    danger: Float32  # to one of yours where it stands; to the attacker, from a target that may battle back
    opening: Float32  # the best harm that one of yours can still do in this turn


class CommandFeatures(Record):
    held: Float32  # or below 0, scouted
    discarded: Float32
    latest: Float32  # carried out by either side
    orders: Float32  # the units that it would order, while you are choosing a card
    openings: Float32  # of the best of those units, together


class TacticFeatures(Record):
    held: Annotated[Array[Float32], TACTICS]
    gone: Annotated[Array[Float32], TACTICS]  # a quarter for each discarded copy, less three eighths for each removed


class SideFeatures(Record):
    council: Annotated[Array[Float32], Leader]
    lore: Float32
    banners: Float32
    tactics: Float32
    played: Float32
    in_force: Annotated[Array[Float32], Effect]
    units: Annotated[Array[Annotated[Array[Float32], Branch]], Section]  # a unit on a shared hex is half in each


class Sides(Record):
    own: SideFeatures
    enemy: SideFeatures


class Staying(Record):
    """The hex of the deciding unit, as the board's planes give it, since staying there is the action `pass`."""

    closeness: Float32
    harm: Float32
    danger: Float32
    support: Float32


class BattleFeatures(Record):
    phase: Annotated[Array[Float32], Phase]
    own_turn: Float32
    time: Float32
    banners_to_win: Float32
    draw_price: Float32
    quotas: Annotated[Array[Float32], 3]
    free_orders: Float32
    pursued: Float32
    blow: Float32
    melee: Float32
    hits: Float32
    flags: Float32
    lore_faces: Float32
    may_ignore: Float32
    staying: Staying
    opening: Float32  # the best of your units'


class Observation(Record):
    allies: Annotated[Array[UnitFeatures], ARMY_SIZE, "Your units, by slot."]
    enemies: Annotated[Array[UnitFeatures], ARMY_SIZE, "The other side's units, by slot."]
    board: Annotated[Planes, Grid(ROWS, COLUMNS), "The field, with your baseline as row 0 and your left as column 0."]
    commands: Annotated[Array[CommandFeatures], COMMANDS, "Each command card."]
    tactics: Annotated[TacticFeatures, "Each tactical card: your hand, and the copies that are out of the pile."]
    sides: Annotated[Sides, "Councils, lore, cards in force, and units by section (from your left) and branch."]
    battle: Annotated[BattleFeatures, "The pending decision, the orders and the dice."]
