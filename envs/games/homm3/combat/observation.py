"""A fight as numbers, from one side of the table."""

from typing import Annotated

from meeplegym.envs.games.homm3.combat.actions import seen_by
from meeplegym.envs.games.homm3.combat.rules import deployment
from meeplegym.envs.games.homm3.combat.rules.board import GAP, around, column_of, holds, only, row_of
from meeplegym.envs.games.homm3.combat.rules.decisions import open_spaces
from meeplegym.envs.games.homm3.combat.rules.movement import reach
from meeplegym.envs.games.homm3.combat.rules.strikes import would_answer
from meeplegym.envs.games.homm3.combat.rules.units import (
    attack_of,
    defense_of,
    empty_spaces,
    fighting,
    hp_left,
    initiative_of,
    is_ranged,
    seat_of,
    side_of,
    slots_of,
    spare_hp,
)
from meeplegym.envs.games.homm3.combat.state import (
    ATTACKER,
    BOOST_ROUNDS,
    COLUMNS,
    NOBODY,
    ROWS,
    SPACES,
    Blow,
    Board,
    Combat,
    Phase,
    Stack,
    Standing,
    Step,
    Unit,
)
from meeplegym.envs.games.homm3.combat.tables import (
    MOST_ATTACK,
    MOST_DEFENSE,
    MOST_HP,
    MOST_INITIATIVE,
    CombatTables,
    UnitFeatures,
)
from meeplegym.envs.games.homm3.heroes.observation import HeroFeatures, observe_hand
from meeplegym.envs.games.homm3.heroes.rules.piles import size
from meeplegym.envs.games.homm3.heroes.state import HAND_SLOTS, Hero
from meeplegym.envs.games.homm3.heroes.tables.cards import MOST_HERO_CARDS, CardFeatures
from meeplegym.envs.games.homm3.heroes.tables.effects import Moment
from meeplegym.envs.games.homm3.tables.units import NO_CARD, SIDE_SIZE
from meeplegym.envs.kit import Array, Float32, Grid, Record, copy_into, members, ratio, rule

Plane = Annotated[Array[Float32], SPACES]


class Planes(Record):
    ally: Plane
    enemy: Plane
    active: Plane
    gap: Plane
    open: Plane  # the spaces among which the mover is choosing
    hp: Plane
    best_harm: Plane  # that the active unit could do to a neighbour from here
    threat: Plane  # a half for each of the active unit's foes, up to two, that could come and strike here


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
    left = hp_left(tables, target)
    return min(max(attack_of(tables, unit) - defense_of(tables, target), 0), 2 * left) / (2 * left)


@rule
def _describe_card(tables: CombatTables, unit: Unit, features: UnitFeatures) -> None:
    copy_into(features, tables.fresh.rows[unit.card])
    if unit.stack | unit.boost | unit.corroded | unit.extra_attack | unit.extra_initiative != 0:
        features.attack = ratio(attack_of(tables, unit), MOST_ATTACK)
        features.defense = ratio(defense_of(tables, unit), MOST_DEFENSE)
        features.initiative = ratio(initiative_of(tables, unit), MOST_INITIATIVE)
        features.spare_hp = ratio(spare_hp(tables, unit), MOST_HP)
        features.stack_attack = int(unit.stack == Stack.ATTACK) - int(unit.stack == Stack.INITIATIVE)
        features.stack_defense = int(unit.stack == Stack.DEFENSE) - int(unit.stack == Stack.HP)
        features.boost_rounds = unit.boost_rounds / BOOST_ROUNDS
    if unit.paralysed | unit.power_spent:
        features.paralysed = unit.paralysed
        features.power_spent = unit.power_spent
    features.hp = min(hp_left(tables, unit), MOST_HP) / MOST_HP
    features.damage = min(unit.damage, MOST_HP) / MOST_HP
    features.activated = unit.activated
    features.retaliated = unit.retaliated
    features.defending = unit.defending


@rule
def _paint(plane: Array[Float32], side: int, area: int) -> None:
    for space in members(area):
        plane[seen_by(side, space)] = 1


@rule
def _describe_army(
    combat: Combat, tables: CombatTables, side: int, owner: int, rows: Array[UnitFeatures], board: Planes
) -> None:
    presence = board.ally if owner == side else board.enemy
    for slot in slots_of(owner):
        unit, features = combat.units[slot], rows[slot - owner * SIDE_SIZE]
        if unit.card == NO_CARD or unit.standing == Standing.RESERVE:
            continue
        _describe_card(tables, unit, features)
        if unit.standing == Standing.WAITING:
            features.waiting = 1
        else:
            space = seen_by(side, unit.space)
            features.row = row_of(space) / (ROWS - 1)
            features.column = column_of(space) / COLUMNS
            presence[space] = 1
            board.hp[space] = features.hp


@rule
def _describe_foes(
    combat: Combat, tables: CombatTables, side: int, active: int, rows: Array[UnitFeatures], board: Planes
) -> None:
    """How the active unit and each of its foes can hurt each other."""
    mover, empty, first = combat.units[active], empty_spaces(combat), (1 - side_of(active)) * SIDE_SIZE
    once = twice = 0
    for place, features in enumerate(rows):
        unit = combat.units[first + place]
        if not fighting(unit):
            continue
        harm, sides = _harm(tables, mover, unit), around(only(unit.space))
        features.harm_from_active = harm
        features.harm_to_active = _harm(tables, unit, mover) * would_answer(tables, unit, mover)
        area = 0 if is_ranged(tables, unit) else around(reach(tables, unit, empty) | only(unit.space))
        once, twice = once | area, twice | once & area
        for space in members(sides):
            seen = seen_by(side, space)
            board.best_harm[seen] = max(board.best_harm[seen], harm)
    for space in range(SPACES):
        board.threat[space] = (holds(once, seen_by(side, space)) + holds(twice, seen_by(side, space))) / 2


@rule
def _describe_fight(combat: Combat, tables: CombatTables, side: int, fight: FightFeatures) -> None:
    fight.phase[combat.phase] = 1
    fight.attacking = side == ATTACKER
    fight.naval = combat.board == Board.NAVAL
    fight.quiet_rounds = ratio(combat.quiet_rounds, tables.stall_rounds)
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
    active = active_unit(combat)
    for owner in (side, 1 - side):
        _describe_army(combat, tables, side, owner, allies if owner == side else enemies, board)
    if Phase.ROLL <= combat.phase <= Phase.SPLASH:
        (allies if side_of(combat.strike.target) == side else enemies)[combat.strike.target % SIDE_SIZE].struck = 1
    if active != NOBODY:
        (allies if side_of(active) == side else enemies)[active % SIDE_SIZE].active = 1
        board.active[seen_by(side, combat.units[active].space)] = fighting(combat.units[active])
        _describe_foes(combat, tables, side, active, enemies if side_of(active) == side else allies, board)
    _paint(board.gap, side, GAP if combat.board == Board.NAVAL else 0)
    _paint(board.open, side, open_spaces(combat, tables))
    _describe_fight(combat, tables, side, fight)


@rule
def observe_cards(
    combat: Combat, heroes: Array[Hero], tables: CombatTables, side: int, hand: Array[CardFeatures], seen: HeroFeatures
) -> None:
    cards, window = combat.cards, combat.cards.window
    if side < cards.heroes:
        observe_hand(heroes[seat_of(combat, side)], tables.catalogue, hand, seen)
    if 1 - side < cards.heroes:
        seen.enemy_hand = size(heroes[seat_of(combat, 1 - side)].hand) / HAND_SLOTS
    seen.before_roll = int(window == Moment.STRIKING) - int(window == Moment.STRUCK)
    seen.after_roll = int(window == Moment.ROLLED) - int(window == Moment.ROLLED_AGAINST)
    seen.opening = int(window == Moment.OPENING) - int(window == Moment.LETHAL)
    seen.step = cards.casting.step / Step.EXCHANGE
    seen.card = cards.casting.card / MOST_HERO_CARDS
    seen.power = ratio(cards.casting.power, 4)
    seen.extra_attack = ratio(combat.strike.extra_attack - combat.strike.extra_defense, 8)
    seen.may_cast = cards.commands[side].spells < 1
