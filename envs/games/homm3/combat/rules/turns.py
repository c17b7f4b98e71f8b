"""Rounds, initiative, and the start of an activation."""

from meeplegym.envs.games.homm3.combat.events import Event, Statistic
from meeplegym.envs.games.homm3.combat.rules import stalls
from meeplegym.envs.games.homm3.combat.rules.damage import heal
from meeplegym.envs.games.homm3.combat.rules.units import (
    card_of,
    fighting,
    has,
    initiative_of,
    is_beaten,
    is_ranged,
    neighbour_with,
    note_statistic,
    power,
    run_by_ai,
    side_of,
    slot_set,
    slots_of,
    unit_id,
)
from meeplegym.envs.games.homm3.combat.rules.walls import tower_comes_before
from meeplegym.envs.games.homm3.combat.state import ATTACKER, DEFENDER, NOBODY, UNITS, Board, Combat, Phase
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.tables.abilities import Ability
from meeplegym.envs.kit import Chance, announce, clear, count_bits, lowest_bit, members, only, rule


@rule
def _count_for_both(combat: Combat, statistic: int, chance: Chance) -> None:
    for side in (ATTACKER, DEFENDER):
        note_statistic(combat, chance, statistic, side)


@rule
def _open_round(combat: Combat, chance: Chance) -> None:
    announce(chance, Event.ROUND)
    _count_for_both(combat, Statistic.ROUNDS, chance)


@rule
def begin_fight(combat: Combat, chance: Chance) -> None:
    _open_round(combat, chance)
    combat.phase = Phase.NEXT


@rule
def next_in_line(combat: Combat, tables: CombatTables) -> int:
    """The units that may activate next: those of the highest Initiative, with the sides taking turns in a tie."""
    ready, tied, highest = 0, 0, 1
    for slot in range(UNITS - 1, -1, -1):  # LLVM would make slower vector code of a shift for each slot
        ready = 2 * ready + (fighting(combat.units[slot]) > combat.units[slot].activated)
    for slot in members(ready):
        initiative = initiative_of(tables, combat.units[slot])
        tied = tied * (initiative <= highest) | (initiative >= highest) << slot
        highest = max(highest, initiative)
    attackers, defenders = tied & slot_set(ATTACKER), tied & slot_set(DEFENDER)
    return defenders if (attackers == 0) | (defenders != 0) & (combat.defender_next_at == highest) else attackers


@rule
def wounded_allies(combat: Combat) -> int:
    found = 0
    for slot in slots_of(side_of(combat.turn.unit)):
        if slot != combat.turn.unit and combat.units[slot].damage > 0:
            found |= only(slot)
    return found


@rule
def heal_ally(combat: Combat, tables: CombatTables, slot: int, chance: Chance) -> None:
    heal(combat, slot, power(tables, combat.units[combat.turn.unit], Ability.HEAL_ALLY_OR_ATTACK_BONUS), chance)


@rule
def activate(combat: Combat, tables: CombatTables, slot: int, chance: Chance) -> None:
    unit, turn, side = combat.units[slot], combat.turn, side_of(slot)
    combat.defender_next_at = initiative_of(tables, unit) if side == ATTACKER else 0
    unit.activated = True
    turn.unit = slot
    turn.origin = unit.space
    turn.cannot_defend = unit.defending
    turn.rooted = neighbour_with(combat, tables, unit.space, 1 - side, Ability.ROOT_ADJACENT) != NOBODY
    unit.defending = False
    heal(combat, slot, power(tables, unit, Ability.REGENERATE), chance)
    combat.phase = Phase.GUARD if run_by_ai(combat, slot) else Phase.ACT
    if unit.paralysed:
        announce(chance, Event.SKIP, unit_id(combat, slot))
        unit.paralysed = False
        combat.phase = Phase.NEXT
    elif has(tables, unit, Ability.HEAL_ALLY_OR_ATTACK_BONUS):
        if wounded_allies(combat) == 0:
            turn.attack_bonus = card_of(tables, unit).powers[Ability.HEAL_ALLY_OR_ATTACK_BONUS].second
            announce(chance, Event.BONUS, unit_id(combat, slot), turn.attack_bonus)
        elif run_by_ai(combat, slot):
            heal_ally(combat, tables, lowest_bit(wounded_allies(combat)), chance)
        else:
            combat.phase = Phase.HEAL


@rule
def _end_fight(combat: Combat, winner: int, chance: Chance) -> None:
    announce(chance, Event.END, winner)
    combat.winner = winner
    combat.phase = Phase.OVER


@rule
def _expire_cards(combat: Combat, tables: CombatTables) -> None:
    for side, command in enumerate(combat.cards.commands):
        for slot in slots_of(side):
            unit = combat.units[slot]
            unit.fire_shield = 0
            if fighting(unit) and is_ranged(tables, unit):
                unit.extra_initiative -= command.swift - command.swift_next
        command.archery, command.swift = command.archery_next, command.swift_next
        command.spells = command.archery_next = command.swift_next = 0


@rule
def _end_round(combat: Combat, tables: CombatTables, chance: Chance) -> None:
    for slot, unit in enumerate(combat.units):
        unit.activated = unit.retaliated = False
        if unit.boost_rounds == 1:
            announce(chance, Event.BOOST_END, unit_id(combat, slot))
        unit.boost_rounds = max(unit.boost_rounds - 1, 0)
        unit.boost = unit.boost if unit.boost_rounds > 0 else 0
    combat.quiet_rounds = 0 if combat.damage_this_round else combat.quiet_rounds + 1
    combat.damage_this_round = combat.siege.tower_activated = False
    combat.defender_next_at = 0
    if combat.cards.heroes > 0:
        _expire_cards(combat, tables)
    if combat.quiet_rounds >= tables.stall_rounds and stalls.would_grapple(combat, tables):
        announce(chance, Event.GRAPPLE, combat.quiet_rounds)
        _count_for_both(combat, Statistic.GRAPPLES, chance)
        combat.board, combat.quiet_rounds = Board.GRAPPLED, 0
    if combat.quiet_rounds >= tables.stall_rounds:
        winner = stalls.stall_winner(combat, tables)
        announce(chance, Event.STALL, combat.quiet_rounds, 1 - winner)
        _count_for_both(combat, Statistic.STALLS, chance)
        _end_fight(combat, winner, chance)
    elif combat.limited:
        combat.phase = Phase.READY
    else:
        _open_round(combat, chance)


@rule
def _tower_is_next(combat: Combat, tables: CombatTables, ready: int) -> bool:
    if ready == 0:
        return tower_comes_before(combat, DEFENDER, 0)
    slot = lowest_bit(ready)
    return tower_comes_before(combat, side_of(slot), initiative_of(tables, combat.units[slot]))


@rule
def go_on(combat: Combat, tables: CombatTables, chance: Chance) -> None:
    """From the end of one activation to the start of the next, or to the end of the fight."""
    while combat.phase == Phase.NEXT:
        clear(combat.turn)
        ready, lost = next_in_line(combat, tables), is_beaten(combat, ATTACKER)
        if lost or is_beaten(combat, DEFENDER):
            _end_fight(combat, DEFENDER if lost else ATTACKER, chance)
        elif combat.siege.tower_hp > 0 and _tower_is_next(combat, tables, ready):
            combat.phase = Phase.READY  # the embedding game fires it
        elif ready == 0:
            _end_round(combat, tables, chance)
        elif (count_bits(ready) > 1) & (not run_by_ai(combat, lowest_bit(ready))):
            combat.phase = Phase.ACTIVATE
        else:
            activate(combat, tables, lowest_bit(ready), chance)
