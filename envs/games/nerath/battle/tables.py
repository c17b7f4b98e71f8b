"""The parameters of `NerathBattle`, as compiled code reads them."""

from enum import IntEnum, auto
from typing import Annotated

from meeplegym.envs.games.nerath.battle.parameters import GROUNDS, MOST_LEVEL_COST, Parameters
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, DEFENDER, CombatTables, Ground, combat_tables
from meeplegym.envs.games.nerath.tables.figures import MOST_COST
from meeplegym.envs.games.nerath.tables.pieces import piece_rows
from meeplegym.envs.games.nerath.tables.troops import ALL_TROOPS, FOR_SALE, FRESH, LEVELS, TROOPS, Army
from meeplegym.envs.kit import Array, Int8, Int16, Int32, Record, fill

DRAWN = -1
DEAREST = MOST_COST + MOST_LEVEL_COST * (LEVELS - 1)


class Retreat(IntEnum):
    ORDERLY = 0
    DRAW = auto()
    LOSS = auto()


class Tables(Record):
    combat: CombatTables
    affordable: Annotated[Array[int], DEAREST + 1]  # for each amount of gold, a bit for each unwounded troop
    given: Annotated[Array[Army], 2]
    budgets: Annotated[Array[Annotated[Array[Int8], 2]], len(GROUNDS)]  # of each side
    bags: Annotated[Array[Annotated[Array[Int8], TROOPS]], len(GROUNDS)]
    always_on_sale: Int32  # a bit for each troop
    market_percent: Int16
    levy: Int8
    ground: Int8
    retreat: Retreat
    orderly_percent: Int8


def battle_tables(rules: Parameters) -> Tables:
    fixed, rows = rules.fixed_ground(), piece_rows(rules.content)
    tables = Tables(
        combat=combat_tables(rules, rules.level_cost),
        ground=DRAWN if fixed is None else fixed,
        retreat=Retreat[rules.retreat.upper()],
        **rules.model_dump(include={"market_percent", "levy", "orderly_percent"}),
    )
    troops = tables.combat.sides[Ground.LAND][ATTACKER].troops
    for_sale = [troop for troop in range(FRESH, FRESH + FOR_SALE) if ALL_TROOPS[troop].piece in rows]
    for gold in range(DEAREST + 1):
        tables.affordable[gold] = sum(1 << troop for troop in for_sale if troops[troop].worth <= gold)
    for troop in for_sale:
        row = rows[ALL_TROOPS[troop].piece]
        if row.always_on_sale:
            tables.always_on_sale |= 1 << troop
        else:
            tables.bags[Ground.LAND][troop], tables.bags[Ground.SEA][troop] = row.land_bag, row.sea_bag
    fill(tables.given, map(rules.given, (ATTACKER, DEFENDER)))
    for ground in rules.grounds():
        fill(tables.budgets[ground], (rules.gold_of(side, ground) for side in (ATTACKER, DEFENDER)))
    return tables
