"""One card in a fight: whether it can be played, whom it can be aimed at, and what it does."""

from meeplegym.envs.games.homm3.combat.events import Event
from meeplegym.envs.games.homm3.combat.rules.board import around, distance
from meeplegym.envs.games.homm3.combat.rules.damage import heal, paralyse, take_damage
from meeplegym.envs.games.homm3.combat.rules.dice import extra_roll
from meeplegym.envs.games.homm3.combat.rules.units import (
    army,
    card_of,
    fighting,
    has,
    held_by,
    is_ranged,
    neighbour_with,
    power,
    side_of,
    unit_id,
    units_in,
)
from meeplegym.envs.games.homm3.combat.state import (
    MOST_BONUS,
    MOST_CHANGE,
    MOST_EXTRA,
    NOBODY,
    UNITS,
    Blow,
    Combat,
    Phase,
    Stack,
    Step,
    Unit,
)
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.heroes.actions import AIM_ALLY
from meeplegym.envs.games.homm3.heroes.tables.cards import FIRST, MOST_WAYS, SECOND, CardKind, Entry, Way
from meeplegym.envs.games.homm3.heroes.tables.effects import TIERS, Aim, Effect, Moment
from meeplegym.envs.games.homm3.tables.abilities import Ability
from meeplegym.envs.games.homm3.tables.units import SIDE_SIZE
from meeplegym.envs.kit import Chance, announce, count_bits, holds, lowest_bit, only, rule

HIGHEST_TIER = len(TIERS)


@rule
def changed_by(change: int, amount: int) -> int:
    return min(max(change + amount, -MOST_CHANGE), MOST_CHANGE)


@rule
def moment_of(combat: Combat) -> Moment:
    """The open window, or else the activation of a unit that has not yet attacked."""
    if combat.cards.window != Moment.NONE:
        return combat.cards.window
    return Moment.ACTIVATION if combat.phase in (Phase.ACT, Phase.MOVED) else Moment.NONE


@rule
def is_cast(entry: Entry, manner: int) -> bool:
    return entry.kind == CardKind.SPELL and manner == FIRST


@rule
def cast_at(entry: Entry, strength: int) -> Way:
    """The strongest form of a Spell that this Power reaches."""
    best = FIRST
    for index in range(SECOND + 1, MOST_WAYS):
        best = index if 0 < entry.ways[index].power <= strength else best
    return entry.ways[best]


@rule
def drained(combat: Combat, tables: CombatTables, side: int) -> int:
    total = 0
    for unit in army(combat, 1 - side):
        stacked = power(tables, unit, Ability.STACKED_POWER_DRAIN) * (unit.stack != Stack.NONE)
        total += (power(tables, unit, Ability.POWER_DRAIN) + stacked) * fighting(unit)
    return total


@rule
def net_power(combat: Combat, tables: CombatTables) -> int:
    return max(combat.cards.casting.power - drained(combat, tables, combat.cards.casting.side), 0)


@rule
def _may_cast(combat: Combat, tables: CombatTables, side: int) -> bool:
    for unit in army(combat, 1 - side):
        if unit.stack != Stack.NONE and has(tables, unit, Ability.STACKED_SPELL_LOCK):
            return False
    return combat.cards.commands[side].spells < 1


@rule
def is_immune(tables: CombatTables, unit: Unit, card: int) -> bool:
    arrow = card == tables.catalogue.magic_arrow and has(tables, unit, Ability.IMMUNE_MAGIC_ARROW)
    spell = tables.catalogue.cards[card].kind == CardKind.SPELL
    return spell and (arrow or unit.warded or has(tables, unit, Ability.IMMUNE_SPELLS))


@rule
def _can_touch(tables: CombatTables, unit: Unit, card: int, way: Way) -> bool:
    """Bank units have no tier, and so escape whatever names one."""
    ranked = way.tier == 0 or card_of(tables, unit).tier < HIGHEST_TIER
    return ranked and not is_immune(tables, unit, card)


@rule
def needs_aim(way: Way, moment: Moment) -> bool:
    """During a strike a card acts on one of its two units."""
    return way.aim != Aim.NONE and moment in (Moment.OPENING, Moment.ACTIVATION)


@rule
def unit_in_strike(combat: Combat, way: Way, moment: Moment) -> int:
    on_striker = way.amounts[Effect.ATTACK] != 0 or (moment == Moment.STRIKING and way.amounts[Effect.DEFENSE] == 0)
    return combat.strike.attacker if on_striker else combat.strike.target


@rule
def aims(combat: Combat, tables: CombatTables, side: int, card: int, way: Way) -> int:
    found = 0
    for slot in range(UNITS):
        unit = combat.units[slot]
        wanted = fighting(unit) and (side_of(slot) == side) == (way.aim == Aim.ALLY)
        found |= (wanted and _can_touch(tables, unit, card, way)) << slot
    return found


@rule
def aimed_unit(side: int, index: int) -> int:
    """The slot that an `aim` action names, by its index among the cards' actions."""
    return (index - AIM_ALLY + side * SIDE_SIZE) % UNITS


@rule
def _nearest(combat: Combat, space: int, excluded: int) -> int:
    found, least = 0, UNITS
    for slot in range(UNITS):
        if fighting(combat.units[slot]) and not holds(excluded, slot):
            gap = distance(space, combat.units[slot].space)
            found = only(slot) if gap < least else found | (gap == least) << slot
            least = min(least, gap)
    return found


@rule
def swaps(way: Way) -> bool:
    return way.amounts[Effect.SWAP_UNITS] + way.amounts[Effect.SWAP_AT_START] > 0


@rule
def second_aims(combat: Combat, tables: CombatTables) -> int:
    casting = combat.cards.casting
    way, space = tables.catalogue.cards[casting.card].ways[casting.way], combat.units[casting.target].space
    if way.amounts[Effect.CHAIN] > 0:
        return _nearest(combat, space, only(casting.target))
    if way.amounts[Effect.BLAST] > 0:
        return units_in(combat, around(only(space)))
    return units_in(combat, held_by(combat, casting.side) & ~only(space)) if swaps(way) else 0


@rule
def is_playable(combat: Combat, tables: CombatTables, side: int, card: int, manner: int, moment: Moment) -> bool:
    entry = tables.catalogue.cards[card]
    way, cast = entry.ways[manner], is_cast(entry, manner)
    early = cast and moment == Moment.OPENING and combat.cards.commands[side].early_spells > 0
    if not holds(way.moments, Moment.ACTIVATION if early else moment) or (cast and not _may_cast(combat, tables, side)):
        return False
    if moment == Moment.COUNTER:
        return net_power(combat, tables) <= way.amounts[Effect.COUNTER_SPELL]
    if needs_aim(way, moment):
        return count_bits(aims(combat, tables, side, card, way)) > swaps(way)
    if Moment.STRIKING <= moment <= Moment.LETHAL:
        unit = combat.units[unit_in_strike(combat, way, moment)]
        return _can_touch(tables, unit, card, way) and not (way.amounts[Effect.NON_RANGED] and is_ranged(tables, unit))
    return True


@rule
def spell_damage(combat: Combat, tables: CombatTables, slot: int, card: int, amount: int) -> int:
    unit, aura = combat.units[slot], Ability.SPELL_DAMAGE_REDUCTION_AURA
    shelter = neighbour_with(combat, tables, unit.space, side_of(slot), aura)
    amount -= power(tables, unit, Ability.SPELL_DAMAGE_REDUCTION) + power(tables, unit, aura)
    amount -= 0 if shelter == NOBODY else power(tables, combat.units[shelter], aura)
    return 0 if is_immune(tables, unit, card) else max(amount, 0)


@rule
def _hurt(combat: Combat, tables: CombatTables, slot: int, amount: int, chance: Chance) -> None:
    if slot != NOBODY:
        damage = spell_damage(combat, tables, slot, combat.cards.casting.card, amount)
        announce(chance, Event.HURT, unit_id(combat, slot), damage)
        take_damage(combat, tables, slot, damage, chance)


@rule
def _deal_damage(combat: Combat, tables: CombatTables, way: Way, chance: Chance) -> None:
    """Of equally near units, the last bolt of a chain takes an enemy."""
    casting, third = combat.cards.casting, NOBODY
    if way.amounts[Effect.CHAIN] > 0 and casting.second != NOBODY:
        near = _nearest(combat, combat.units[casting.target].space, only(casting.target) | only(casting.second))
        enemies = near & units_in(combat, held_by(combat, 1 - casting.side))
        third = lowest_bit(enemies if enemies != 0 else near) if near != 0 else NOBODY
    damage, chained = way.amounts[Effect.DAMAGE], way.amounts[Effect.CHAIN]
    for slot, amount in ((casting.target, damage), (casting.second, chained if chained > 0 else damage), (third, 1)):
        _hurt(combat, tables, slot, amount, chance)


@rule
def multiplier(tables: CombatTables, way: Way, unit: Unit) -> int:
    return 2 if holds(tables.catalogue.favourites[unit.card], way.amounts[Effect.DOUBLE]) else 1


@rule
def void_die(combat: Combat) -> None:
    combat.strike.no_die = True
    combat.strike.die = combat.strike.second_die = 0


@rule
def _change_strike(combat: Combat, way: Way, moment: Moment, times: int, chance: Chance) -> None:
    strike, amounts = combat.strike, way.amounts
    attack = times * amounts[Effect.ATTACK] + amounts[Effect.ANY_STAT] * (moment == Moment.STRIKING)
    defense = times * amounts[Effect.DEFENSE] + amounts[Effect.ANY_STAT] * (moment == Moment.STRUCK)
    strike.extra_attack = changed_by(strike.extra_attack, attack)
    strike.extra_defense = changed_by(strike.extra_defense, defense)
    strike.tripled |= amounts[Effect.DIE_TIMES] > 0
    if amounts[Effect.NO_DIE] + amounts[Effect.CANCEL_DIE] > 0:
        void_die(combat)
    if amounts[Effect.READY_RETALIATION] > 0:
        combat.units[strike.target].retaliated = False
    if amounts[Effect.CANCEL_LETHAL] > 0:
        announce(chance, Event.CANCEL, unit_id(combat, strike.target))
        combat.turn.cancelled |= strike.blow == Blow.FIRST
        combat.phase = Phase.FOLLOW_UP
        combat.cards.window = Moment.NONE
        combat.cards.asked = combat.cards.side = 0


@rule
def _enchant(combat: Combat, tables: CombatTables, way: Way, slot: int, times: int, chance: Chance) -> None:
    unit, amounts = combat.units[slot], way.amounts
    quickened = times * amounts[Effect.INITIATIVE] + amounts[Effect.ANY_STAT] * needs_aim(way, moment_of(combat))
    unit.extra_attack = min(unit.extra_attack + amounts[Effect.MIGHT], MOST_EXTRA)
    unit.extra_hp = min(unit.extra_hp + times * amounts[Effect.HEALTH], MOST_EXTRA)
    unit.extra_initiative = min(max(unit.extra_initiative + quickened, -MOST_EXTRA), MOST_EXTRA)
    unit.fire_shield = min(unit.fire_shield + amounts[Effect.FIRE_SHIELD], MOST_EXTRA)
    unit.silenced |= amounts[Effect.SILENCE] > 0
    unit.warded |= amounts[Effect.SPELL_IMMUNE] > 0
    heal(combat, slot, amounts[Effect.HEAL], chance)
    if amounts[Effect.CLEANSE] > 0:
        unit.paralysed = unit.corroded = unit.silenced = False
        unit.extra_initiative = max(unit.extra_initiative, 0)
    if amounts[Effect.PARALYSE] > 0:
        paralyse(combat, tables, slot, chance)
    if swaps(way):
        other = combat.units[combat.cards.casting.second]
        announce(chance, Event.MOVE, unit_id(combat, slot), unit.space, other.space)
        announce(chance, Event.MOVE, unit_id(combat, combat.cards.casting.second), other.space, unit.space)
        unit.space, other.space = other.space, unit.space


@rule
def _command(combat: Combat, tables: CombatTables, side: int, way: Way) -> None:
    command, amounts = combat.cards.commands[side], way.amounts
    command.cards_as_attack |= amounts[Effect.CARDS_AS_ATTACK] > 0
    combat.cards.commands[1 - side].trapped |= amounts[Effect.NO_ESCAPE] > 0
    command.early_spells = min(command.early_spells + (amounts[Effect.EARLY_SPELL] > 0), MOST_BONUS)
    command.spells = changed_by(command.spells, -int(amounts[Effect.EARLY_SPELL] > 1))
    command.archery = min(command.archery + (amounts[Effect.ARCHERY] > 0), MOST_BONUS)
    if amounts[Effect.ARCHERY] > 1 and command.swift < MOST_BONUS:
        command.archery_next += 1
        command.swift += 1
        command.swift_next += 1
        for unit in army(combat, side):
            unit.extra_initiative += fighting(unit) and is_ranged(tables, unit)


@rule
def resolve(combat: Combat, tables: CombatTables, chance: Chance) -> Step:
    """Carry out the card being played. Returns the step that it still needs."""
    casting, moment = combat.cards.casting, moment_of(combat)
    entry, slot = tables.catalogue.cards[casting.card], casting.target
    way = cast_at(entry, net_power(combat, tables)) if is_cast(entry, casting.way) else entry.ways[casting.way]
    if is_cast(entry, casting.way):
        announce(chance, Event.CAST, casting.card, net_power(combat, tables))
    _command(combat, tables, casting.side, way)
    if slot == NOBODY:
        return Step.NONE
    unit = combat.units[slot]
    aimed = entry.kind in (CardKind.SPELL, CardKind.SPECIALTY)
    too_weak = 0 < way.tier <= card_of(tables, unit).tier
    if too_weak or (aimed and extra_roll(tables, unit, Ability.RESIST_CARD_ON_ROLL, chance)):
        announce(chance, Event.RESIST, unit_id(combat, slot))
        return Step.NONE
    times = multiplier(tables, way, unit)
    _enchant(combat, tables, way, slot, times, chance)
    if moment >= Moment.STRIKING:
        _change_strike(combat, way, moment, times, chance)
    if way.amounts[Effect.DAMAGE] > 0:
        _deal_damage(combat, tables, way, chance)
    if way.amounts[Effect.CARDS_FOR_ATTACK] + way.amounts[Effect.CARDS_FOR_DEFENSE] > 0:
        return Step.FEED
    return Step.TELEPORT if way.amounts[Effect.TELEPORT] > 0 else Step.NONE
