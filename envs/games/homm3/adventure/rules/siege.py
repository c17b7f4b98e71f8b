"""A fight at a player's own town with a Citadel: three Walls, a Gate and the Arrow Tower.

The attacker's active unit goes for one of them with `choose`: the first four options are the columns of the middle
row, and the fifth is the Tower. What they change in the rest of the fight is in combat/rules/walls.py.
"""

from meeplegym.envs.games.homm3.adventure.events import AdventureEvent
from meeplegym.envs.games.homm3.adventure.rules.agenda import new_choice
from meeplegym.envs.games.homm3.adventure.state.records import State
from meeplegym.envs.games.homm3.adventure.state.steps import Offer
from meeplegym.envs.games.homm3.adventure.state.terms import SPOTS, Building, Structure
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.combat.rules import flow as fight_flow
from meeplegym.envs.games.homm3.combat.rules.board import around, row_bits
from meeplegym.envs.games.homm3.combat.rules.damage import take_damage, wake
from meeplegym.envs.games.homm3.combat.rules.dice import FACES
from meeplegym.envs.games.homm3.combat.rules.movement import destinations
from meeplegym.envs.games.homm3.combat.rules.strikes import rolls_for_defense
from meeplegym.envs.games.homm3.combat.rules.units import (
    attack_of,
    defense_of,
    empty_spaces,
    fighting,
    held_by,
    is_ranged,
    power,
    side_of,
    slots_of,
    triggers,
    unit_id,
)
from meeplegym.envs.games.homm3.combat.rules.walls import WALL_ROW, gate, walled
from meeplegym.envs.games.homm3.combat.state import (
    ATTACKER,
    COLUMNS,
    DEFENDER,
    TOWER_ATTACK,
    TOWER_DEFENSE,
    TOWER_HP,
    Combat,
    Phase,
)
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.tables.abilities import Ability
from meeplegym.envs.kit import Chance, announce, clear, happens, holds, members, only, pick, rule

TOWER = COLUMNS  # as an option


@rule
def is_fortified(state: State, tables: Tables, seat: int, number: int) -> bool:
    """Whether a field is the town that this seat began with and still holds, and it has built the Citadel."""
    at_home = number == seat * SPOTS and state.fields[number].owner == seat + 1
    return tables.town_defences and at_home and state.players[seat].buildings[Building.CITADEL]


@rule
def _columns(area: int) -> int:
    return row_bits(area, ATTACKER, WALL_ROW)


@rule
def offer_gates(combat: Combat, offer: Offer) -> None:
    offer.may_pass = False
    for column in members(_columns(empty_spaces(combat))):
        new_choice(offer).column = column


@rule
def raise_walls(combat: Combat, gate_column: int) -> None:
    combat.siege.walls = _columns(empty_spaces(combat))
    combat.siege.gate = gate_column
    combat.siege.tower_hp = TOWER_HP


@rule
def offer_tower_targets(combat: Combat, offer: Offer) -> None:
    offer.may_pass = False
    for slot in slots_of(ATTACKER):
        if fighting(combat.units[slot]):
            choice = new_choice(offer)
            choice.unit, choice.slot = combat.units[slot].card, slot


@rule
def end_tower_activation(combat: Combat) -> None:
    combat.siege.tower_activated = True
    combat.defender_next_at = 0
    combat.phase = Phase.NEXT


@rule
def fire_tower(combat: Combat, tables: CombatTables, slot: int, chance: Chance) -> None:
    """It has no ranged penalty, and is too far away for a retaliation."""
    target, die = combat.units[slot], pick(chance, FACES) - 1
    defense = defense_of(tables, target)
    defense += power(tables, target, Ability.DEFENSE_ON_DIE) * triggers(tables, target, Ability.DEFENSE_ON_DIE, die)
    defense += rolls_for_defense(combat, tables, slot) and happens(chance, 1, FACES)
    damage = max(TOWER_ATTACK + die - defense, 0)
    announce(chance, AdventureEvent.TOWER_SHOT, unit_id(combat, slot), die, damage)
    wake(combat, slot, chance)
    take_damage(combat, tables, slot, damage, chance)
    end_tower_activation(combat)


@rule
def demolishes(combat: Combat, tables: Tables, structure: Structure) -> bool:
    """Whether the active unit can spend its whole activation to destroy one, however far away it is."""
    unit = combat.units[combat.turn.unit]
    return holds(tables.terms[unit.card].demolishes, structure) and not unit.silenced and combat.phase == Phase.ACT


@rule
def structure_of(combat: Combat, option: int) -> Structure:
    return Structure.TOWER if option == TOWER else Structure.GATE if option == combat.siege.gate else Structure.WALL


@rule
def targets(state: State, tables: Tables) -> int:
    """The options that the active unit has, as a set. A unit on the Gate shields it."""
    combat = state.combat
    if combat.siege.walls == 0 or combat.phase not in (Phase.ACT, Phase.MOVED):
        return 0
    if side_of(combat.turn.unit) != ATTACKER or fight_flow.is_interrupted(combat, state.heroes):
        return 0
    unit, defenders = combat.units[combat.turn.unit], held_by(combat, DEFENDER)
    standing = _columns(walled(combat) & ~(gate(combat) & defenders)) | (combat.siege.tower_hp > 0) << TOWER
    near, found = around(only(unit.space)), 0
    if not is_ranged(tables.combat, unit):
        found = _columns(near)
    elif combat.phase == Phase.ACT and near & defenders == 0:
        found = only(TOWER)
    for option in members(standing):
        found |= demolishes(combat, tables, structure_of(combat, option)) << option
    return found & standing


@rule
def tower_damage(combat: Combat, tables: CombatTables, die: int) -> int:
    """Of the active unit's shot."""
    attack = attack_of(tables, combat.units[combat.turn.unit]) + combat.turn.attack_bonus
    return max(attack + combat.cards.commands[ATTACKER].archery + die - TOWER_DEFENSE, 0)


@rule
def _destroy(combat: Combat, option: int, chance: Chance) -> None:
    """The Tower falls with the last Wall or Gate."""
    siege = combat.siege
    announce(chance, AdventureEvent.DESTROY, unit_id(combat, combat.turn.unit), structure_of(combat, option))
    combat.damage_this_round = True
    if option == TOWER:
        siege.tower_hp = 0
    else:
        siege.walls &= ~only(option)
    if siege.walls == 0:
        if siege.tower_hp > 0:
            announce(chance, AdventureEvent.TOWER_FALLS)
        clear(siege)


@rule
def attack(combat: Combat, tables: Tables, option: int, chance: Chance) -> None:
    if option != TOWER or demolishes(combat, tables, Structure.TOWER):
        _destroy(combat, option, chance)
        combat.phase = Phase.NEXT
        return
    die = pick(chance, FACES) - 1
    damage = tower_damage(combat, tables.combat, die)
    announce(chance, AdventureEvent.TOWER_HIT, unit_id(combat, combat.turn.unit), die, damage)
    combat.damage_this_round |= damage > 0
    combat.siege.tower_hp = max(combat.siege.tower_hp - damage, 0)
    if combat.siege.tower_hp == 0:
        announce(chance, AdventureEvent.TOWER_FALLS)
    combat.phase = Phase.STEP if destinations(combat, tables.combat) != 0 else Phase.NEXT
