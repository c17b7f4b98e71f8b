"""The troops' and guardians' figures under the house rules in force, as compiled code reads them."""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.nerath.parameters.house_rules import HouseRules
from meeplegym.envs.games.nerath.tables.figures import (
    ARMORS,
    DIE_SIDES,
    GUARDIAN_KINDS,
    MOST_GUARDS,
    TO_HIT,
    GuardianRow,
    Piece,
    PieceRow,
    hit_chance,
)
from meeplegym.envs.games.nerath.tables.pieces import piece_rows
from meeplegym.envs.games.nerath.tables.troops import ALL_TROOPS, GONE, MOST_OF_A_KIND, TROOPS, Troop
from meeplegym.envs.kit import Array, Float32, Int8, Int32, Record, fill

ATTACKER, DEFENDER = 0, 1  # in a dungeon, the party and the guardians
NO_GUARDIAN, FACE_DOWN, FIRST_GUARDIAN = 0, 1, 2
GUARDIAN_NUMBERS = FIRST_GUARDIAN + GUARDIAN_KINDS + MOST_GUARDS  # the last are for those that a user describes
SIDE_NAMES = ("attacker", "defender")


class Ground(IntEnum):
    LAND = 0
    SEA = auto()
    DUNGEON = auto()


class TroopFeatures(Record):
    count: Float32
    health: Float32
    fire: Float32  # expected hits in a round
    piercing: Float32  # the same against armor 8
    first_strike: Float32
    worth: Float32


class TroopFigures(Record):
    """A troop on one ground and one side, under the house rules in force."""

    fire: Annotated[Array[float], ARMORS]  # expected hits in a round
    features: TroopFeatures
    level: Int8
    worth: Int8
    health: Int8  # the hits that remove it
    die: Int8
    dice: Int8
    extra_d6: Int8
    when_hit: Int8
    when_mended: Int8
    unwounded: Int8


class SideFigures(Record):
    troops: Annotated[Array[TroopFigures], TROOPS]
    allowed: Int32  # a bit for each troop that can be here
    first_strikers: Int32


class Threat(Record):
    """The sums from which guardians' strength is estimated."""

    dice: Annotated[Array[float], ARMORS]
    fire: float
    first_fire: float
    gold: float
    monsters: float


class GuardianFigures(Record):
    threat: Threat  # of a face-down guardian, the average
    hit_chance: float
    copies: Int8
    dice: Int8
    die: Int8
    armor: Int8  # 0 to 2, for 6 to 8
    first_strike: bool
    gold: Int8


class CombatTables(Record):
    sides: Annotated[Array[Annotated[Array[SideFigures], 2]], Ground]
    guardians: Annotated[Array[GuardianFigures], GUARDIAN_NUMBERS]
    count_features: Annotated[Array[Float32], MOST_OF_A_KIND + 1]  # how an observation shows each count
    guardian_numbers: Int8  # how many of them are in use
    hero_limit: Int8
    healing: bool
    traps: bool
    disarming: bool
    disarm_before_rolling: bool


def may_fight(piece: Piece, row: PieceRow, ground: Ground, side: int) -> bool:
    if ground == Ground.DUNGEON:
        return side == ATTACKER and Troop(piece).is_hero
    return (row.at_sea if ground == Ground.SEA else row.on_land) in ("both", SIDE_NAMES[side])


def _full_health(troop: Troop, row: PieceRow, rules: HouseRules, ground: Ground) -> int:
    if troop.piece == Piece.FIGHTER and rules.fighter_health and ground != Ground.LAND:
        return troop.level
    return 1 + row.durable


def _troop_figures(troop: Troop, rules: HouseRules, ground: Ground, side: int, level_cost: int) -> TroopFigures:
    row = piece_rows(rules.content)[troop.piece]
    health = _full_health(troop, row, rules, ground) - troop.wounds
    steps = troop.level - 1 if troop.piece == Piece.ROGUE and rules.rogue_dice else 0
    sides = DIE_SIDES[min(DIE_SIDES.index(row.die) + steps, len(DIE_SIDES) - 1)]
    dice = max(row.attacking_dice if side == ATTACKER else 1, row.sea_dice if ground == Ground.SEA else 1)
    extra = troop.level - 1 if troop.piece == Piece.WIZARD and rules.wizard_dice else 0
    fire = [dice * hit_chance(sides, armor) + extra * hit_chance(6, armor) for armor in range(TO_HIT, TO_HIT + ARMORS)]
    worth = row.cost + level_cost * (troop.level - 1)

    def with_wounds(wounds: int) -> int:
        return ALL_TROOPS.index(troop._replace(wounds=wounds))

    figures = TroopFigures(
        features=TroopFeatures(
            health=health / 4,
            fire=min(fire[0], 1),
            piercing=min(fire[-1], 1),
            first_strike=row.first_strike,
            worth=min(worth / 8, 1),
        ),
        level=troop.level,
        worth=worth,
        health=health,
        die=DIE_SIDES.index(sides),
        dice=dice,
        extra_d6=extra,
        when_hit=with_wounds(troop.wounds + 1) if health > 1 else GONE,
        when_mended=with_wounds(max(troop.wounds - 1, 0)),
        unwounded=with_wounds(0),
    )
    fill(figures.fire, fire)
    return figures


def _side_figures(rules: HouseRules, ground: Ground, side: int, level_cost: int) -> SideFigures:
    figures, rows = SideFigures(), piece_rows(rules.content)
    for number, troop in enumerate(ALL_TROOPS):
        if troop.piece not in rows:
            continue
        figures.troops[number] = _troop_figures(troop, rules, ground, side, level_cost)
        exists = rules.fielded(troop) == troop and figures.troops[number].health > 0
        figures.allowed |= (exists and may_fight(troop.piece, rows[troop.piece], ground, side)) << number
        figures.first_strikers |= rows[troop.piece].first_strike << number
    return figures


def _threat(shares: Sequence[tuple[GuardianRow, float]]) -> Threat:
    threat = Threat(monsters=1)
    for row, share in shares:
        fire = share * row.dice * hit_chance(row.die)
        threat.dice[row.armor - TO_HIT] += share * row.dice
        threat.fire += fire
        threat.first_fire += fire * row.first_strike
        threat.gold += share * row.gold
    return threat


def combat_tables(given: HouseRules, level_cost: int = 1, guardians: Sequence[GuardianRow] = ()) -> CombatTables:
    rules = given.in_force()
    tables = CombatTables(hero_limit=rules.most_heroes, healing=rules.priest_healing)
    fill(tables.count_features, (count / (count + 3) for count in range(MOST_OF_A_KIND + 1)))  # no cap merges two
    for ground in Ground:
        fill(tables.sides[ground], (_side_figures(rules, ground, side, level_cost) for side in (ATTACKER, DEFENDER)))
    tables.guardian_numbers = FIRST_GUARDIAN + len(guardians)
    tokens = sum(row.copies for row in guardians)
    tables.guardians[FACE_DOWN].threat = _threat([(row, row.copies / tokens) for row in guardians])
    for number, row in enumerate(guardians, FIRST_GUARDIAN):
        tables.guardians[number] = GuardianFigures(
            threat=_threat([(row, 1)]),
            hit_chance=hit_chance(row.die),
            die=DIE_SIDES.index(row.die),
            armor=row.armor - TO_HIT,
            **row.model_dump(include={"copies", "dice", "first_strike", "gold"}),
        )
    return tables
