"""A fight as numbers, from one side of the table."""

from typing import Annotated

from meeplegym.envs.games.homm3.combat.actions import seen_by
from meeplegym.envs.games.homm3.combat.rules import deployment
from meeplegym.envs.games.homm3.combat.rules.board import EVERYWHERE, around, existing
from meeplegym.envs.games.homm3.combat.rules.decisions import open_spaces
from meeplegym.envs.games.homm3.combat.rules.movement import STEPS, passable, spread
from meeplegym.envs.games.homm3.combat.rules.strikes import would_answer
from meeplegym.envs.games.homm3.combat.rules.units import (
    attack_of,
    defense_of,
    fighting,
    footprint,
    hp_left,
    initiative_of,
    is_ranged,
    seat_of,
    side_of,
    slot_set,
    spare_hp,
    taking_part,
)
from meeplegym.envs.games.homm3.combat.rules.walls import gate, walled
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
from meeplegym.envs.games.homm3.heroes.rules.piles import hand_size
from meeplegym.envs.games.homm3.heroes.state import HAND_SLOTS, Hero
from meeplegym.envs.games.homm3.heroes.tables.cards import CardFeatures
from meeplegym.envs.games.homm3.heroes.tables.effects import Moment
from meeplegym.envs.games.homm3.tables.units import SIDE_SIZE
from meeplegym.envs.kit import Array, Float32, Grid, Record, copy_into, members, only, part, ratio, rule, scratch

Plane = Annotated[Array[Float32], SPACES]
Rows = Array[UnitFeatures]


class Planes(Record):
    ally: Plane
    enemy: Plane
    active: Plane
    gap: Plane  # 1 for the naval gap or a Wall, and a half for the Gate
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


class _Harms(Record):
    """In double precision, where `max` needs no branch."""

    best: Annotated[Array[float], SPACES]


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
def _harm(attack: int, defense: int, hp: int) -> float:
    return min(max(attack - defense, 0), 2 * hp) / (2 * hp)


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
    features.hp = tables.lookups.hp_share[min(hp_left(tables, unit), MOST_HP)]
    features.damage = tables.lookups.hp_share[min(unit.damage, MOST_HP)]
    features.activated, features.retaliated = unit.activated, unit.retaliated
    features.defending, features.paralysed = unit.defending, unit.paralysed
    features.power_spent = tables.lookups.flag[unit.power_spent]


@rule
def _shade(tables: CombatTables, plane: Plane, side: int, either: int, both: int) -> None:
    """Give each space a half for each of two areas that holds it."""
    for place, space in enumerate(tables.lookups.views[side]):
        plane[place] = 1.0 if both & space else 0.5 if either & space else 0.0


@rule
def _row_for(slot: int, side: int, allies: Rows, enemies: Rows) -> UnitFeatures:
    return (allies if side_of(slot) == side else enemies)[slot - side_of(slot) * SIDE_SIZE]


@rule
def _describe_units(
    combat: Combat, tables: CombatTables, side: int, allies: Rows, enemies: Rows, board: Planes
) -> tuple[int, int]:
    """Returns the slots that are on the board, and the spaces that they hold."""
    placed, held = taking_part(combat), 0
    allies, enemies = part(allies, 0, SIDE_SIZE), part(enemies, 0, SIDE_SIZE)  # checked once, not for each unit
    for slot in members(placed):
        unit, features = combat.units[slot], _row_for(slot, side, allies, enemies)
        _describe_card(tables, unit, features)
        if unit.standing == Standing.WAITING:
            features.waiting = 1
            placed ^= only(slot)
            continue
        space = seen_by(side, unit.space)
        features.row, features.column = tables.lookups.spots[space].row, tables.lookups.spots[space].column
        (board.ally if side_of(slot) == side else board.enemy)[space] = 1
        board.hp[space] = features.hp
        held |= tables.lookups.views[side][space]
    return placed, held


@rule
def _describe_harm(
    combat: Combat, tables: CombatTables, side: int, mover: Unit, foes: int, rows: Rows, board: Planes
) -> None:
    """How the active unit and each of its foes can hurt each other."""
    attack, defense, hp = attack_of(tables, mover), defense_of(tables, mover), hp_left(tables, mover)
    best = scratch(_Harms).best
    for slot in members(foes):
        foe, features = combat.units[slot], rows[slot - side_of(slot) * SIDE_SIZE]
        harm = _harm(attack, defense_of(tables, foe), hp_left(tables, foe))
        features.harm_from_active = harm
        features.harm_to_active = _harm(attack_of(tables, foe) * would_answer(tables, foe, mover), defense, hp)
        neighbours = tables.lookups.spots[seen_by(side, foe.space)].neighbours
        for space in range(SPACES):
            best[space] = max(best[space], harm * neighbours[space])
    for space in range(SPACES):
        board.best_harm[space] = best[space]


@rule
def _describe_threat(combat: Combat, tables: CombatTables, side: int, foes: int, empty: int, board: Planes) -> None:
    once = twice = 0
    for slot in members(foes):
        foe = combat.units[slot]
        start = footprint(foe) * (not is_ranged(tables, foe))
        area = around(spread(start, passable(tables, foe, empty), STEPS) & empty | start)
        once, twice = once | area, twice | once & area
    _shade(tables, board.threat, side, once, twice)


@rule
def _describe_fight(combat: Combat, tables: CombatTables, side: int, fight: FightFeatures) -> None:
    fight.phase[combat.phase] = 1
    fight.attacking = tables.lookups.flag[side == ATTACKER]
    fight.naval = combat.board == Board.NAVAL
    fight.quiet_rounds = ratio(combat.quiet_rounds, tables.stall_rounds)
    fight.damage_this_round = tables.lookups.flag[combat.damage_this_round]
    fight.defender_next_at = ratio(combat.defender_next_at, MOST_INITIATIVE)
    fight.cannot_defend = tables.lookups.flag[combat.turn.cannot_defend]
    fight.rooted = combat.turn.rooted
    fight.attack_bonus = ratio(combat.turn.attack_bonus, 2)
    fight.retaliation = combat.strike.blow == Blow.RETALIATION
    fight.die = ratio(combat.strike.die, 2)
    fight.rerolled = combat.strike.rerolled
    fight.strike_damage = ratio(combat.strike.damage, MOST_HP)


@rule
def observe(
    combat: Combat, tables: CombatTables, side: int, allies: Rows, enemies: Rows, board: Planes, fight: FightFeatures
) -> None:
    placed, held = _describe_units(combat, tables, side, allies, enemies, board)
    active, choices, gap = active_unit(combat), open_spaces(combat, tables), EVERYWHERE & ~existing(combat.board)
    if Phase.ROLL <= combat.phase <= Phase.SPLASH:
        _row_for(combat.strike.target, side, allies, enemies).struck = 1
    if active != NOBODY:
        mover, foes = combat.units[active], placed & slot_set(1 - side_of(active))
        _row_for(active, side, allies, enemies).active = 1
        board.active[seen_by(side, mover.space)] = tables.lookups.flag[fighting(mover)]
        _describe_harm(combat, tables, side, mover, foes, enemies if side_of(active) == side else allies, board)
        _describe_threat(combat, tables, side, foes, existing(combat.board) & ~held & ~walled(combat), board)
    _shade(tables, board.open, side, choices, choices)
    if gap | walled(combat) != 0:
        _shade(tables, board.gap, side, gap | walled(combat), gap | walled(combat) & ~gate(combat))
    _describe_fight(combat, tables, side, fight)


@rule
def observe_cards(
    combat: Combat, heroes: Array[Hero], tables: CombatTables, side: int, hand: Array[CardFeatures], seen: HeroFeatures
) -> None:
    cards, window = combat.cards, combat.cards.window
    if side < cards.heroes:
        observe_hand(heroes[seat_of(combat, side)], tables.catalogue, hand, seen)
    if 1 - side < cards.heroes:
        seen.enemy_hand = hand_size(heroes[seat_of(combat, 1 - side)]) / HAND_SLOTS
    seen.before_roll = int(window == Moment.STRIKING) - int(window == Moment.STRUCK)
    seen.after_roll = int(window == Moment.ROLLED) - int(window == Moment.ROLLED_AGAINST)
    seen.opening = int(window == Moment.OPENING) - int(window == Moment.LETHAL)
    seen.step = cards.casting.step / Step.EXCHANGE
    seen.card = tables.catalogue.cards[cards.casting.card].features.number
    seen.power = ratio(cards.casting.power, 4)
    seen.extra_attack = ratio(combat.strike.extra_attack - combat.strike.extra_defense, 8)
    seen.may_cast = cards.commands[side].spells < 1
