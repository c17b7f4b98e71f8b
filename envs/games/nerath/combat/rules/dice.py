"""The rolls: traps, healing and volleys. Each draw is a number of successes among equal dice."""

from meeplegym.envs.games.nerath.combat.events import Event
from meeplegym.envs.games.nerath.combat.state import Combat, Volley, figures, first_strikers
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, DEFENDER, CombatTables, Ground
from meeplegym.envs.games.nerath.tables.figures import D6, D8, DIE_SIDES, TO_HIT
from meeplegym.envs.games.nerath.tables.troops import PRIESTS, highest_rogue
from meeplegym.envs.kit import Array, Chance, announce, count_bits, counts_by, hits, members, rule, scratch

DIE_SIZES = len(DIE_SIDES)
TRAP_DIE, DISARM_DIE, HEALING_DIE = 8, 10, 8
_MOST_BRANCHES = 2000  # above this, the rest of a volley waits for the next apply
_Pool = counts_by(DIE_SIZES, int)


@rule
def successes(chance: Chance, dice: int, sides: int) -> int:
    """How many show 6 or more. No dice make no draw."""
    return hits(chance, dice, sides - TO_HIT + 1, sides) if dice > 0 else 0


@rule
def _inflict(combat: Combat, side: int, count: int, chance: Chance) -> None:
    stopped = min(count, combat.boons.wards - combat.wards_used) if side == ATTACKER else 0
    if stopped > 0:
        combat.wards_used += stopped
        announce(chance, Event.WARD, stopped)
    combat.hits[side] += count - stopped


@rule
def check_traps(combat: Combat, tables: CombatTables, chance: Chance) -> None:
    """Disarming can only help, so the highest rogue always tries. Its draw comes first."""
    traps = 0
    for guard in combat.guards:
        traps += guard.dice > 0
    level = highest_rogue(combat.armies[ATTACKER]) if tables.disarming else 0
    disarmed = min(successes(chance, level, DISARM_DIE), traps)
    if tables.disarm_before_rolling:
        sprung = successes(chance, traps - disarmed, TRAP_DIE)
    else:
        sprung = max(successes(chance, traps, TRAP_DIE) - disarmed, 0)
    announce(chance, Event.TRAPS, traps, disarmed, sprung)
    _inflict(combat, ATTACKER, sprung, chance)


@rule
def healing_dice(combat: Combat, side: int) -> int:
    dice = 0
    for index, priests in enumerate(combat.healing[side]):
        dice += (index + 1) * priests
    return dice


@rule
def roll_healing(combat: Combat, chance: Chance) -> None:
    dice = healing_dice(combat, combat.side)
    combat.mends[combat.side] = successes(chance, dice, HEALING_DIE)
    announce(chance, Event.HEAL, combat.side, dice, combat.mends[combat.side])


@rule
def _rolling_troops(combat: Combat, tables: CombatTables) -> int:
    first = first_strikers(combat, tables, combat.side)
    return combat.armies[combat.side].present & (first if combat.volley == Volley.FIRST_STRIKE else ~first)


@rule
def _wands(combat: Combat) -> int:
    return combat.boons.wands if combat.side == ATTACKER and combat.volley == Volley.FIRST_STRIKE else 0


@rule
def has_dice(combat: Combat, tables: CombatTables) -> bool:
    """Whether the side has anything that rolls in this volley."""
    if combat.side == DEFENDER:
        for guard in combat.guards:
            if guard.dice > 0 and tables.guardians[guard.kind].first_strike == (combat.volley == Volley.FIRST_STRIKE):
                return True
    return _rolling_troops(combat, tables) != 0 or _wands(combat) > 0


@rule
def _gather(combat: Combat, tables: CombatTables, pool: Array[int]) -> None:
    side, first = combat.side, combat.volley == Volley.FIRST_STRIKE
    troops = figures(combat, tables, side).troops
    for number in members(_rolling_troops(combat, tables)):
        troop, count = troops[number], combat.armies[side].counts[number]
        if PRIESTS >> number & 1:
            count -= combat.healing[side][troop.level - 1]
        pool[troop.die] += count * troop.dice
        pool[D6] += count * troop.extra_d6
    pool[D8] += _wands(combat)
    for guard in combat.guards:
        guardian = tables.guardians[guard.kind]
        if side == DEFENDER and guardian.first_strike == first:
            pool[guardian.die] += guard.dice


@rule
def _living_armors(combat: Combat, tables: CombatTables) -> int:
    armors = 0
    for guard in combat.guards:
        if guard.dice > 0:
            armors |= 1 << tables.guardians[guard.kind].armor
    return armors


@rule
def _roll_event(combat: Combat) -> int:
    return Event.FIRST_STRIKE_ROLL if combat.volley == Volley.FIRST_STRIKE else Event.ROLL


@rule
def _roll_at_guardians(combat: Combat, dice: int, sides: int, armors: int, chance: Chance) -> None:
    """Of the dice that pierce one armor, how many pierce the next one too: a draw for each that they can reach."""
    faces, below, count = sides, -1, dice
    for armor in members(armors):
        if count == 0 or TO_HIT + armor > sides:
            return
        winning = sides - TO_HIT - armor + 1
        count = hits(chance, count, winning, faces)
        combat.rolls[armor] += count
        if below < 0:
            announce(chance, _roll_event(combat), ATTACKER, dice, sides, count, TO_HIT + armor)
        else:
            combat.rolls[below] -= count
            announce(chance, Event.PIERCE, count, TO_HIT + armor)
        faces, below = winning, armor


@rule
def roll_volley(combat: Combat, tables: CombatTables, chance: Chance) -> bool:
    """Roll the side's dice, smallest first. False if some are left for another apply."""
    pool, side, branches = scratch(_Pool).counts, combat.side, 1
    _gather(combat, tables, pool)
    armors = _living_armors(combat, tables) if combat.ground == Ground.DUNGEON and side == ATTACKER else 0
    for die in range(combat.next_die, DIE_SIZES):
        dice, sides, before = pool[die], DIE_SIDES[die], branches
        if dice == 0:
            continue
        for _ in range(max(count_bits(armors), 1)):
            branches *= dice + 1
        if before > 1 and branches > _MOST_BRANCHES:
            combat.next_die = die
            return False
        if armors:
            _roll_at_guardians(combat, dice, sides, armors, chance)
        else:
            count = successes(chance, dice, sides)
            announce(chance, _roll_event(combat), side, dice, sides, count, TO_HIT)
            _inflict(combat, 1 - side, count, chance)
    combat.next_die = 0
    return True
