"""The order of a battle: traps once, then rounds of healing, First Strike, the main volley and the choice to go on."""

from meeplegym.envs.games.nerath.combat.actions import ATTACK, DROWN, HEAL, HIT, MEND, PRESS, RETREAT, STRIKE
from meeplegym.envs.games.nerath.combat.events import Event, Statistic
from meeplegym.envs.games.nerath.combat.rules import casualties, dice
from meeplegym.envs.games.nerath.combat.state import Combat, Phase, Result, Volley, standing
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, DEFENDER, CombatTables, Ground
from meeplegym.envs.games.nerath.tables.figures import Piece
from meeplegym.envs.games.nerath.tables.troops import HEROES, LEVELS, WOUNDED_FIGHTERS, hero
from meeplegym.envs.kit import CHANCE, OVER, Chance, Mask, announce, clear, mark, rule, tally


@rule
def player(combat: Combat) -> int:
    if combat.phase == Phase.START or combat.phase == Phase.HEAL or combat.phase == Phase.ROLL:
        return CHANCE
    return OVER if combat.phase == Phase.OVER else combat.side


@rule
def free_priests(combat: Combat, tables: CombatTables) -> int:
    """A bit for each level with a priest who may yet declare healing. On land no fighter is ever wounded."""
    army, levels = combat.armies[combat.side], 0
    if tables.healing and army.present & WOUNDED_FIGHTERS:
        for index in range(LEVELS):
            if army.counts[hero(Piece.PRIEST, index + 1)] > combat.healing[combat.side][index]:
                levels |= 1 << index
    return levels


@rule
def legal(combat: Combat, tables: CombatTables, mask: Mask) -> None:
    present = combat.armies[combat.side].present
    if combat.phase == Phase.CASUALTIES:
        mark(mask, present, HIT)
    elif combat.phase == Phase.PRESS:
        mask[PRESS] = mask[RETREAT] = True
    elif combat.phase == Phase.STRIKE:
        mark(mask, casualties.strikable(combat, tables), STRIKE)
    elif combat.phase == Phase.DECLARE:
        mask[ATTACK] = True
        mark(mask, free_priests(combat, tables), HEAL)
    elif combat.phase == Phase.MEND:
        mark(mask, present & WOUNDED_FIGHTERS, MEND)
    elif combat.phase == Phase.DROWN:
        mark(mask, present & HEROES, DROWN)


@rule
def _begin_round(combat: Combat, chance: Chance) -> None:
    combat.phase, combat.volley = Phase.DECLARE, Volley.FIRST_STRIKE
    tally(chance, Statistic.BATTLE_ROUNDS, ATTACKER)
    if combat.ground != Ground.DUNGEON:
        tally(chance, Statistic.BATTLE_ROUNDS, DEFENDER)


@rule
def _finish(combat: Combat, tables: CombatTables, result: Result, chance: Chance) -> None:
    combat.phase, combat.result = Phase.OVER, result
    combat.volley, combat.wards_used = Volley.TRAPS, 0
    announce(chance, Event.END, result)
    for side in range(2):
        clear(combat.healing[side])
        casualties.recover(combat, tables, side, chance)


@rule
def _end_volley(combat: Combat, tables: CombatTables, chance: Chance) -> None:
    if not standing(combat, ATTACKER):
        _finish(combat, tables, Result.LOST, chance)  # even if the defender has fallen too
    elif not standing(combat, DEFENDER):
        _finish(combat, tables, Result.WON, chance)
    elif combat.volley == Volley.TRAPS:
        _begin_round(combat, chance)
    elif combat.volley == Volley.FIRST_STRIKE:
        combat.phase, combat.volley = Phase.ROLL, Volley.MAIN
    else:
        combat.phase = Phase.PRESS
        clear(combat.healing)


@rule
def _move_on(combat: Combat, tables: CombatTables, chance: Chance) -> None:
    """Guardians only roll, so in a dungeon every other phase is the party's alone."""
    if combat.side == ATTACKER and (combat.ground != Ground.DUNGEON or combat.phase == Phase.ROLL):
        combat.side = DEFENDER
        return
    combat.side = ATTACKER
    if combat.phase == Phase.DROWN:
        _end_volley(combat, tables, chance)
    else:
        combat.phase = Phase(combat.phase + 1)


@rule
def _waits(combat: Combat, tables: CombatTables, chance: Chance) -> bool:
    """Do what needs neither a choice nor a roll, and tell whether the side's phase needs one."""
    if combat.phase == Phase.DECLARE:
        return free_priests(combat, tables) != 0
    if combat.phase == Phase.HEAL:
        return dice.healing_dice(combat, combat.side) > 0
    if combat.phase == Phase.MEND:
        return casualties.settle_mends(combat, tables, chance)
    if combat.phase == Phase.ROLL:
        return dice.has_dice(combat, tables)
    if combat.phase == Phase.STRIKE:
        return casualties.settle_strikes(combat, tables, chance)
    if combat.phase == Phase.CASUALTIES:
        return casualties.settle_hits(combat, tables, chance)
    if combat.phase == Phase.DROWN:
        return casualties.settle_drowning(combat, tables, chance)
    return True


@rule
def apply(combat: Combat, tables: CombatTables, action: int, chance: Chance) -> None:
    phase, done = combat.phase, False
    if phase == Phase.ROLL:
        done = dice.roll_volley(combat, tables, chance)
    elif phase == Phase.CASUALTIES:
        casualties.take_hit(combat, tables, action - HIT, chance)
    elif phase == Phase.STRIKE:
        casualties.strike(combat, tables, action - STRIKE, chance)
    elif phase == Phase.MEND:
        casualties.mend(combat, tables, action - MEND, chance)
    elif phase == Phase.DROWN:
        casualties.drown(combat, tables, action - DROWN, chance)
    elif phase == Phase.START:
        if combat.ground == Ground.DUNGEON and tables.traps:
            dice.check_traps(combat, tables, chance)
        combat.phase = Phase.CASUALTIES
    elif phase == Phase.HEAL:
        dice.roll_healing(combat, chance)
        done = True
    elif action == PRESS:
        announce(chance, Event.PRESS, ATTACKER)
        _begin_round(combat, chance)
    elif action == RETREAT:
        tally(chance, Statistic.RETREATS, ATTACKER)
        _finish(combat, tables, Result.RETREATED, chance)
    elif action == ATTACK:
        done = True
    else:
        combat.healing[combat.side][action - HEAL] += 1
        announce(chance, Event.DECLARE, combat.side, action - HEAL + 1)
    while done or not _waits(combat, tables, chance):
        _move_on(combat, tables, chance)
        done = False
