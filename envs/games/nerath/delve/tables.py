"""A campaign's parameters and treasures, as compiled code reads them."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.nerath.combat.tables import FACE_DOWN, FIRST_GUARDIAN, CombatTables, combat_tables
from meeplegym.envs.games.nerath.delve.parameters import Parameters
from meeplegym.envs.games.nerath.tables.figures import MOST_GUARDS, TREASURE_KINDS, Piece, treasure_rows
from meeplegym.envs.games.nerath.tables.troops import Army, troops_of
from meeplegym.envs.kit import Array, Int8, Int16, Int32, Record, fill

DRAWN = -1
REALM_GOLD = (10, 11, 12, 13)


class Effect(IntEnum):
    GOLD = 0
    INCOME = auto()
    WAND = auto()
    WARD = auto()
    FIRST_STRIKE = auto()
    HERO = auto()
    SCOUTING = auto()


class Treasure(Record):
    copies: Int8
    points: Int8
    effect: Effect
    amount: Int8
    piece: Int8
    troops: Int32  # a bit for each troop of that piece


class Tables(Record):
    combat: CombatTables
    treasures: Annotated[Array[Treasure], TREASURE_KINDS]
    heroes: Army
    guardians: Annotated[Array[Int8], MOST_GUARDS]
    single_fight: bool
    dungeons: Int8
    rumours: Int8
    rounds: Int8
    target: Int8
    gold: Int16
    income: Int8
    levels: bool
    swaps: bool
    open_locks: bool


def campaign_tables(given: Parameters) -> Tables:
    rules, kinds, single = given.in_force(), given.guardian_kinds(), given.party is not None
    tables = Tables(
        combat=combat_tables(rules, guardians=kinds),
        heroes=rules.starting_heroes(),
        single_fight=single,
        dungeons=1 if single else rules.dungeons,
        rumours=min(rules.rumours, rules.dungeons),
        rounds=1 if single else rules.rounds,
        target=1 if single else rules.target,
        gold=DRAWN if rules.gold is None else rules.gold,
        **rules.model_dump(include={"income", "levels", "swaps", "open_locks"}),
    )
    tables.combat.traps, tables.combat.disarming = rules.traps, rules.disarm_traps
    tables.combat.disarm_before_rolling = rules.disarm_cancels == "traps"
    fill(tables.guardians, (FIRST_GUARDIAN + kinds.index(row) if row else FACE_DOWN for row in rules.given_guardians()))
    for number, row in enumerate(treasure_rows()):
        piece = Piece[row.hero.upper()]
        figures = row.model_dump(include={"copies", "points", "amount"})
        effect = Effect[row.effect.upper()]
        tables.treasures[number] = Treasure(effect=effect, piece=piece, troops=troops_of(piece), **figures)
    return tables
