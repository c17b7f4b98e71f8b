"""What a battle relies on, beyond the ranges of its fields."""

from meeplegym.envs.games.nerath.combat.state import Combat, Phase, Result, Volley, figures, standing
from meeplegym.envs.games.nerath.combat.tables import (
    ATTACKER,
    DEFENDER,
    FIRST_GUARDIAN,
    NO_GUARDIAN,
    CombatTables,
    Ground,
    SideFigures,
)
from meeplegym.envs.games.nerath.tables.figures import Piece
from meeplegym.envs.games.nerath.tables.troops import (
    CASTERS,
    CASTLE,
    MARTIAL,
    WOUNDED,
    Army,
    count_of,
    hero,
    spare_berths,
)
from meeplegym.envs.kit import require, rule


@rule
def check_army(army: Army, side: SideFigures, tables: CombatTables) -> None:
    for troop, count in enumerate(army.counts):
        require((count > 0) == (army.present >> troop & 1 == 1), "a count is wrong")
    require(army.present & ~side.allowed == 0, "a troop cannot be on this ground or side, or under these house rules")
    require(max(count_of(army, MARTIAL), count_of(army, CASTERS)) <= tables.hero_limit, "there are too many heroes")
    require(army.counts[CASTLE] <= 1, "a space has one castle at most")


@rule
def _check_side(combat: Combat, tables: CombatTables, side: int) -> None:
    army, phase = combat.armies[side], combat.phase
    check_army(army, figures(combat, tables, side), tables)
    landing = Phase.ROLL <= phase <= Phase.CASUALTIES
    require(landing or combat.hits[side] == 0, "hits wait only between a roll and its casualties")
    mending = Phase.HEAL <= phase <= Phase.MEND
    require(mending or combat.mends[side] == 0, "mends wait only after the healing roll")
    may_heal = tables.healing and combat.ground != Ground.LAND and Phase.DECLARE <= phase <= Phase.DROWN
    for index, priests in enumerate(combat.healing[side]):
        require(priests <= army.counts[hero(Piece.PRIEST, index + 1)] * may_heal, "those priests cannot heal")
    if combat.ground == Ground.SEA and not Phase.CASUALTIES <= phase <= Phase.DROWN:
        require(spare_berths(army) >= 0, "a warship carries two heroes at most")
    if phase in (Phase.READY, Phase.OVER):
        require(army.present & WOUNDED == 0, "wounds last only for a battle")
    elif not Phase.CASUALTIES <= phase <= Phase.DROWN:
        require(standing(combat, side), "a battle needs two sides")


@rule
def _check_dungeon(combat: Combat, tables: CombatTables) -> None:
    inside = combat.ground == Ground.DUNGEON
    for guard in combat.guards:
        known = inside and guard.kind >= FIRST_GUARDIAN
        require(guard.kind == NO_GUARDIAN or known, "a guard is a face-up guardian in a dungeon")
        require(guard.dice <= tables.guardians[guard.kind].dice, "a guard has at most its full dice")
    striking = inside and Phase.ROLL <= combat.phase <= Phase.STRIKE
    for count in combat.rolls:
        require(striking or count == 0, "rolls wait only until the party has shared them out")
    require(combat.wards_used <= combat.boons.wards, "more wards are used than held")
    if inside:
        require(combat.hits[DEFENDER] == 0, "hits on guardians are written as rolls")
        require(combat.side == ATTACKER or combat.phase == Phase.ROLL, "guardians only roll")
        require(combat.mends[DEFENDER] == 0, "guardians do not heal")
    require(inside or combat.phase != Phase.STRIKE, "only guardians are struck")


@rule
def check(combat: Combat, tables: CombatTables) -> None:
    phase = combat.phase
    require(combat.side == ATTACKER or Phase.DECLARE <= phase <= Phase.DROWN, "this phase is the attacker's")
    require((phase == Phase.OVER) == (combat.result != Result.UNDECIDED), "a result ends the battle")
    require(phase == Phase.ROLL or combat.next_die == 0, "next_die belongs to a roll")
    require(Phase.START < phase < Phase.OVER or combat.volley == Volley.TRAPS, "a volley belongs to a round of battle")
    if Phase.DECLARE <= phase <= Phase.MEND:
        require(combat.volley == Volley.FIRST_STRIKE, "healing is part of First Strike")
    require(phase != Phase.ROLL or combat.volley != Volley.TRAPS, "traps are rolled at the start")
    require(phase != Phase.CASUALTIES or combat.hits[combat.side] > 0, "there is no hit to take")
    require(phase != Phase.CASUALTIES or combat.side == ATTACKER or combat.hits[ATTACKER] == 0, "the attacker is first")
    require(phase != Phase.MEND or combat.mends[combat.side] > 0, "there is no healing to share out")
    require(phase != Phase.MEND or combat.side == ATTACKER or combat.mends[ATTACKER] == 0, "the attacker mends first")
    if phase == Phase.DROWN:
        require(combat.ground == Ground.SEA and spare_berths(combat.armies[combat.side]) < 0, "nobody is drowning")
    _check_dungeon(combat, tables)
    _check_side(combat, tables, ATTACKER)
    _check_side(combat, tables, DEFENDER)
