"""A fight as numbers, from one side of the table."""

from typing import Annotated

from meeplegym.envs.homm3.abilities import Trait
from meeplegym.envs.homm3.cards import NO_CARD, Kind
from meeplegym.envs.homm3.combat import deployment
from meeplegym.envs.homm3.combat.actions import seen_by
from meeplegym.envs.homm3.combat.board import COLUMNS, GAP, ROWS, SPACES, Board, around, column_of, only, row_of
from meeplegym.envs.homm3.combat.decisions import BOOST_ROUNDS, open_spaces
from meeplegym.envs.homm3.combat.movement import reach
from meeplegym.envs.homm3.combat.state import (
    ATTACKER,
    NOBODY,
    SIDE_SIZE,
    Blow,
    Combat,
    CombatTables,
    Phase,
    Stack,
    Standing,
    Unit,
)
from meeplegym.envs.homm3.combat.strikes import retaliates
from meeplegym.envs.homm3.combat.units import (
    attack_of,
    card_of,
    defense_of,
    empty_spaces,
    fighting,
    hp_left,
    initiative_of,
    is_ranged,
    side_of,
    slots_of,
    spare_hp,
)
from meeplegym.envs.kit import Array, Float32, Grid, Record, copy_into, lowest_bit, ratio, rule

# Powers of two, by which division is quick and exact.
MOST_ATTACK, MOST_DEFENSE, MOST_HP, MOST_INITIATIVE, MOST_WORTH = 16, 4, 16, 32, 128
Plane = Annotated[Array[Float32], SPACES]


class UnitFeatures(Record):
    present: Float32
    waiting: Float32
    row: Float32
    column: Float32
    flying: Float32
    ranged: Float32
    attack: Float32
    defense: Float32
    hp: Float32
    damage: Float32
    initiative: Float32
    spare_hp: Float32
    attack_lost_on_flip: Float32
    stack_attack: Float32  # -1 for the Initiative token
    stack_defense: Float32  # -1 for the HP token
    worth: Float32
    activated: Float32
    retaliated: Float32
    defending: Float32
    paralysed: Float32
    power_spent: Float32
    boost_rounds: Float32
    active: Float32
    struck: Float32
    harm_from_active: Float32  # on a die of 0, as a share of the HP left
    harm_to_active: Float32  # by its retaliation, likewise
    trait: Annotated[Array[Float32], Trait]


class Planes(Record):
    ally: Plane
    enemy: Plane
    active: Plane
    gap: Plane
    open: Plane  # the spaces among which the mover is choosing
    hp: Plane
    best_harm: Plane  # that the active unit could do to a neighbour from here
    threat: Plane  # the Attack of the active unit's foes that could reach here and strike


class FightFeatures(Record):
    phase: Annotated[Array[Float32], Phase]
    attacking: Float32
    naval: Float32
    quiet_rounds: Float32
    damage_this_round: Float32
    defender_next_at: Float32
    cannot_defend: Float32
    rooted: Float32
    attack_bonus: Float32
    retaliation: Float32
    die: Float32
    rerolled: Float32
    strike_damage: Float32


Allies = Annotated[Array[UnitFeatures], SIDE_SIZE, "Your units, by slot."]
Enemies = Annotated[Array[UnitFeatures], SIDE_SIZE, "The other side's units, by slot."]
BoardPlanes = Annotated[Planes, Grid(ROWS, COLUMNS), "The board, with your back line as row 0."]
Fight = Annotated[FightFeatures, "The pending decision and the state of the round."]


@rule
def active_unit(combat: Combat) -> int:
    if combat.phase == Phase.DEPLOY:
        return deployment.next_to_deploy(combat)
    return combat.turn.unit if Phase.HEAL <= combat.phase < Phase.OVER else NOBODY


@rule
def _harm(tables: CombatTables, unit: Unit, target: Unit) -> float:
    return ratio(max(attack_of(tables, unit) - defense_of(tables, target), 0), 2 * hp_left(tables, target))


@rule
def _describe_card(tables: CombatTables, unit: Unit, features: UnitFeatures) -> None:
    card = card_of(tables, unit)
    features.present = 1
    features.waiting = unit.standing == Standing.WAITING
    features.flying = card.kind == Kind.FLYING
    features.ranged = card.kind == Kind.RANGED
    features.attack = ratio(attack_of(tables, unit), MOST_ATTACK)
    features.defense = ratio(defense_of(tables, unit), MOST_DEFENSE)
    features.hp = ratio(hp_left(tables, unit), MOST_HP)
    features.damage = ratio(unit.damage, MOST_HP)
    features.initiative = ratio(initiative_of(tables, unit), MOST_INITIATIVE)
    features.spare_hp = ratio(spare_hp(tables, unit), MOST_HP)
    if card.few != NO_CARD:
        features.attack_lost_on_flip = ratio(card.attack - tables.units.cards[card.few].attack, 2)
    features.stack_attack = int(unit.stack == Stack.ATTACK) - int(unit.stack == Stack.INITIATIVE)
    features.stack_defense = int(unit.stack == Stack.DEFENSE) - int(unit.stack == Stack.HP)
    features.worth = ratio(card.worth, MOST_WORTH)
    features.activated = unit.activated
    features.retaliated = unit.retaliated
    features.defending = unit.defending
    features.paralysed = unit.paralysed
    features.power_spent = unit.power_spent
    features.boost_rounds = unit.boost_rounds / BOOST_ROUNDS
    copy_into(features.trait, card.traits)


@rule
def _paint(plane: Array[Float32], side: int, area: int, value: float) -> None:
    while area != 0:
        space = seen_by(side, lowest_bit(area))
        plane[space] = min(plane[space] + value, 1.0)
        area &= area - 1


@rule
def _describe_foe(
    combat: Combat, tables: CombatTables, side: int, slot: int, empty: int, features: UnitFeatures, board: Planes
) -> None:
    """How a unit and the active one, its foe, can hurt each other."""
    active = active_unit(combat)
    unit, mover = combat.units[slot], combat.units[active]
    harm, sides = _harm(tables, mover, unit), around(only(unit.space))
    features.harm_from_active = harm
    if not fighting(mover) or retaliates(combat, tables, active, slot, lowest_bit(sides)):
        features.harm_to_active = _harm(tables, unit, mover)
    while sides != 0:
        space = seen_by(side, lowest_bit(sides))
        board.best_harm[space] = max(board.best_harm[space], harm)
        sides &= sides - 1
    if not is_ranged(tables, unit):
        _paint(board.threat, side, around(reach(tables, unit, empty) | only(unit.space)), features.attack)


@rule
def _describe_army(
    combat: Combat, tables: CombatTables, side: int, owner: int, rows: Array[UnitFeatures], board: Planes
) -> None:
    active, empty = active_unit(combat), empty_spaces(combat)
    for slot in slots_of(owner):
        unit, features = combat.units[slot], rows[slot - owner * SIDE_SIZE]
        if unit.card == NO_CARD or unit.standing == Standing.RESERVE:
            continue
        _describe_card(tables, unit, features)
        features.active = slot == active
        features.struck = Phase.ROLL <= combat.phase <= Phase.SPLASH and slot == combat.strike.target
        if fighting(unit):
            space = seen_by(side, unit.space)
            features.row = row_of(space) / (ROWS - 1)
            features.column = column_of(space) / COLUMNS
            (board.ally if owner == side else board.enemy)[space] = 1
            board.active[space] = slot == active
            board.hp[space] = features.hp
            if active != NOBODY and side_of(active) != owner:
                _describe_foe(combat, tables, side, slot, empty, features, board)


@rule
def _describe_fight(combat: Combat, tables: CombatTables, side: int, fight: FightFeatures) -> None:
    fight.phase[combat.phase] = 1
    fight.attacking = side == ATTACKER
    fight.naval = combat.board == Board.NAVAL
    fight.quiet_rounds = combat.quiet_rounds / tables.stall_rounds
    fight.damage_this_round = combat.damage_this_round
    fight.defender_next_at = ratio(combat.defender_next_at, MOST_INITIATIVE)
    fight.cannot_defend = combat.turn.cannot_defend
    fight.rooted = combat.turn.rooted
    fight.attack_bonus = ratio(combat.turn.attack_bonus, 2)
    fight.retaliation = combat.strike.blow == Blow.RETALIATION
    fight.die = ratio(combat.strike.die, 2)
    fight.rerolled = combat.strike.rerolled
    fight.strike_damage = ratio(combat.strike.damage, MOST_HP)


@rule
def observe(
    combat: Combat,
    tables: CombatTables,
    side: int,
    allies: Array[UnitFeatures],
    enemies: Array[UnitFeatures],
    board: Planes,
    fight: FightFeatures,
) -> None:
    for owner in (side, 1 - side):
        _describe_army(combat, tables, side, owner, allies if owner == side else enemies, board)
    _paint(board.gap, side, GAP if combat.board == Board.NAVAL else 0, 1.0)
    _paint(board.open, side, open_spaces(combat, tables), 1.0)
    _describe_fight(combat, tables, side, fight)
