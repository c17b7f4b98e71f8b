"""The parameters of `NerathBattle`, as compiled code reads them."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.nerath.battle.parameters import Parameters
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, DEFENDER, CombatTables, Ground, combat_tables
from meeplegym.envs.games.nerath.tables.troops import FOR_SALE, FRESH, Army
from meeplegym.envs.kit import Array, Int8, Record, fill

DRAWN = -1
DEAREST = 18  # a level 4 wizard at the highest level_cost


class Retreat(IntEnum):
    ORDERLY = 0
    DRAW = auto()
    LOSS = auto()


class Tables(Record):
    combat: CombatTables
    affordable: Annotated[Array[int], DEAREST + 1]  # for each amount of gold, a bit for each unwounded troop
    given: Annotated[Array[Army], 2]
    budgets: Annotated[Array[Int8], 2]
    levy: Int8
    ground: Int8
    retreat: Retreat
    orderly_percent: Int8


def battle_tables(rules: Parameters) -> Tables:
    ground = rules.fixed_ground()
    tables = Tables(
        combat=combat_tables(rules, rules.level_cost),
        levy=rules.levy,
        orderly_percent=rules.orderly_percent,
        ground=DRAWN if ground is None else ground,
        retreat=Retreat[rules.retreat.upper()],
    )
    troops, for_sale = tables.combat.sides[Ground.LAND][ATTACKER].troops, range(FRESH, FRESH + FOR_SALE)
    for gold in range(DEAREST + 1):
        tables.affordable[gold] = sum(1 << troop for troop in for_sale if troops[troop].worth <= gold)
    fill(tables.given, map(rules.given, (ATTACKER, DEFENDER)))
    tables.budgets[ATTACKER] = 0 if rules.attacker else rules.budget
    tables.budgets[DEFENDER] = 0 if rules.defender else rules.budget + rules.defender_bonus
    return tables
