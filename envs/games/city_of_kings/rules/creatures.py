"""Creatures: the pile of stat bars, the bags of abilities, wounds, and the Priority Target."""

from meeplegym.envs.games.city_of_kings.events import Event, Statistic
from meeplegym.envs.games.city_of_kings.rules.heroes import gain_experience, health_left, tally_for_all
from meeplegym.envs.games.city_of_kings.state import Creature, State, chapter_of
from meeplegym.envs.games.city_of_kings.tables import terms
from meeplegym.envs.games.city_of_kings.tables.records import Bar, Tables
from meeplegym.envs.games.city_of_kings.tables.terms import NOBODY, Ability, Bag, Source
from meeplegym.envs.kit import (
    Chance,
    announce,
    clear,
    copy_into,
    counts_by,
    holds,
    lowest_bit,
    members,
    rule,
    scratch,
    weighted,
)

_Tokens = counts_by(Ability)


@rule
def bar_of(tables: Tables, creature: Creature) -> Bar:
    return tables.bars[creature.boss][creature.bar]


@rule
def life_left(tables: Tables, creature: Creature) -> int:
    return bar_of(tables, creature).health - creature.damage


@rule
def has(creature: Creature, ability: int) -> bool:
    return creature.abilities[ability] != Source.NONE


@rule
def creature_slots(state: State) -> int:
    """One bit for each creature in play."""
    slots = 0
    for slot, creature in enumerate(state.creatures):
        slots |= int(creature.bar > 0) << slot
    return slots


@rule
def creature_tiles(state: State) -> int:
    area = 0
    for creature in state.creatures:
        area |= int(creature.bar > 0) << creature.tile
    return area


@rule
def bars_in_play(state: State) -> int:
    bars = 0
    for creature in state.creatures:
        bars |= 1 << creature.bar
    return bars & ~1


@rule
def _pile_bar_above(state: State, tables: Tables, number: int) -> int:
    """The closest higher bar in the pile. Failing that, the highest that is not in play."""
    higher = tables.pile & ~state.bars_taken & -(2 << number)
    if higher != 0:
        return lowest_bit(higher)
    for free in members(tables.pile & ~bars_in_play(state)):
        number = free
    return number


@rule
def story_bar(state: State, tables: Tables, wanted: int) -> int:
    """The bar that a story asks for comes from the discards or from within the pile, unless it is in play."""
    return _pile_bar_above(state, tables, wanted) if holds(bars_in_play(state), wanted) else wanted


@rule
def set_up_creature(state: State, tables: Tables, slot: int, bar: int, boss: int, tile: int, chance: Chance) -> None:
    creature = state.creatures[slot]
    creature.bar = bar
    creature.boss = boss
    creature.tile = tile
    copy_into(creature.undrawn, bar_of(tables, creature).draws)
    state.bars_taken |= 1 << bar
    announce(chance, Event.SPAWN, slot, bar, boss, tile)


@rule
def spawn(state: State, tables: Tables, tile: int, bonus_abilities: int, chance: Chance) -> None:
    """A creature with the pile's next bar, for the player who revealed it. None comes while every slot is full."""
    for slot in range(terms.STORY_CREATURES, terms.CREATURES):
        if state.creatures[slot].bar == 0:
            set_up_creature(state, tables, slot, _pile_bar_above(state, tables, 0), 0, tile, chance)
            state.creatures[slot].owner = state.turn.seat
            state.creatures[slot].undrawn[Bag.EASY] += bonus_abilities
            return


@rule
def awaiting_abilities(state: State) -> int:
    for slot, creature in enumerate(state.creatures):
        if creature.undrawn[Bag.EASY] | creature.undrawn[Bag.MEDIUM] | creature.undrawn[Bag.HARD] != 0:
            return slot
    return NOBODY


@rule
def draw_ability(state: State, tables: Tables, chance: Chance) -> None:
    """One token from a bag, which lacks those on creatures in play. An ability that it already has is redrawn."""
    slot = awaiting_abilities(state)
    creature, tokens, bag, total = state.creatures[slot], scratch(_Tokens), 0, 0
    while bag < terms.BAGS - 1 and creature.undrawn[bag] == 0:
        bag += 1
    creature.undrawn[bag] -= 1
    for ability in range(terms.ABILITIES):
        left = tables.bags[bag][ability]
        for other in state.creatures:
            left -= other.abilities[ability] == Source.EASY + bag
        tokens.counts[ability] = 0 if has(creature, ability) else max(left, 0)
        total += tokens.counts[ability]
    if total > 0:
        drawn = weighted(chance, tokens.counts)
        creature.abilities[drawn] = Source(Source.EASY + bag)
        announce(chance, Event.GAIN, slot, drawn)


@rule
def wound(state: State, tables: Tables, slot: int, amount: int, chance: Chance) -> None:
    """However a creature dies, the party gains its experience."""
    creature = state.creatures[slot]
    announce(chance, Event.WOUND, slot, amount)
    if amount < life_left(tables, creature):
        creature.damage += amount
        return
    announce(chance, Event.SLAY, slot, bar_of(tables, creature).experience)
    gain_experience(state, tables, bar_of(tables, creature).experience, chance)
    tally_for_all(tables, chance, Statistic.CREATURES_SLAIN)
    state.slain = min(state.slain + 1, chapter_of(state, tables).slay)
    clear(creature)


@rule
def priority_target(state: State, tables: Tables, creature: Creature) -> int:
    """The nearest hero; then the one with less health left; then the creature's owner. Never a worker or Chelon."""
    if tables.heroes == 1:
        return 0
    owner, other = state.heroes[creature.owner], state.heroes[1 - creature.owner]
    nearer = tables.distances[creature.tile][owner.tile] - tables.distances[creature.tile][other.tile]
    weaker = health_left(tables, owner) - health_left(tables, other)
    return 1 - creature.owner if nearer > 0 or (nearer == 0 and weaker > 0) else creature.owner
