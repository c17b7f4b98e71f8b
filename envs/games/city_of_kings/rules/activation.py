"""A creature's activation: movement, healing, its attacks, and then its special abilities."""

from meeplegym.envs.games.city_of_kings.events import Event
from meeplegym.envs.games.city_of_kings.rules.creatures import bar_of, has, priority_target, wound
from meeplegym.envs.games.city_of_kings.rules.elements import (
    creature_enters,
    fire_at,
    map_tiles,
    place_token,
    strength_at,
)
from meeplegym.envs.games.city_of_kings.rules.heroes import harm
from meeplegym.envs.games.city_of_kings.state import Creature, Stage, State, Step
from meeplegym.envs.games.city_of_kings.tables import terms
from meeplegym.envs.games.city_of_kings.tables.grid import Direction, first_steps, shifted
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.games.city_of_kings.tables.terms import Ability, Element, Strength, Terrain
from meeplegym.envs.kit import Chance, announce, holds, lowest_bit, members, only, pick, rule

_ABILITY_STEPS = tuple(Step[ability.name] for ability in Ability)
_USUAL_STEPS = sum(1 << step for step in (Step.IMPAIRMENTS, Step.CHASE, Step.HEAL, Step.ATTACK, Step.DONE))


@rule
def creature_land(state: State) -> int:
    """Creatures cross unexplored tiles freely, and keep out of Pits and the City."""
    return state.land & ~state.terrain[Terrain.CITY]


@rule
def reach_of(tables: Tables, creature: Creature) -> int:
    return tables.within[creature.tile][bar_of(tables, creature).range]


@rule
def _advance(state: State, tables: Tables, slot: int, direction: int, chance: Chance) -> bool:
    ahead = shifted(only(state.creatures[slot].tile), direction) & creature_land(state)
    if ahead != 0:
        creature_enters(state, tables, slot, lowest_bit(ahead), chance)
    return ahead != 0


@rule
def _poison_trail(state: State, tables: Tables, slot: int, chance: Chance) -> None:
    """It goes north or south first, then east or west, and stops short of a tile that it cannot enter."""
    creature, card = state.creatures[slot], tables.position_cards[pick(chance, tables.position_card_count)]
    place_token(state, tables, Element.POISON, Strength.STRONG, creature.tile, chance, slot)
    for step in range(abs(card.south) + abs(card.east)):
        if step < abs(card.south):
            direction = Direction.SOUTH if card.south > 0 else Direction.NORTH
        else:
            direction = Direction.EAST if card.east > 0 else Direction.WEST
        if not _advance(state, tables, slot, direction, chance) or creature.bar == 0:
            return
        place_token(state, tables, Element.POISON, Strength.STRONG, creature.tile, chance, slot)


@rule
def _chase(state: State, tables: Tables, slot: int, chance: Chance) -> None:
    """Towards the Priority Target until it is in range; of equal steps, the northernmost and then the westernmost."""
    creature = state.creatures[slot]
    steps, prey = bar_of(tables, creature).chase, state.heroes[priority_target(state, tables, creature)]
    goals = tables.within[prey.tile][bar_of(tables, creature).range]
    while steps > 0 and creature.bar > 0:
        ahead = first_steps(creature.tile, goals, creature_land(state), 0)
        if ahead == 0:
            return
        steps -= 1 + strength_at(state, Element.FROST, lowest_bit(ahead))
        creature_enters(state, tables, slot, lowest_bit(ahead), chance)


@rule
def _strike(state: State, tables: Tables, slot: int, seat: int, attack: int, chance: Chance) -> None:
    creature = state.creatures[slot]
    if attack > 0 and holds(reach_of(tables, creature), state.heroes[seat].tile):
        amount = max(attack - strength_at(state, Element.FROST, creature.tile), 0)
        announce(chance, Event.STRIKE, slot, seat, amount)
        harm(state.heroes[seat], amount)


@rule
def _lance(state: State, tables: Tables, slot: int, ability: int, chance: Chance) -> None:
    """The line starts beside the creature, and runs over Pits and across gaps."""
    for tile in members(tables.beyond[state.creatures[slot].tile][terms.DIRECTIONS[state.time]] & map_tiles(state)):
        for element in range(terms.ELEMENTS):
            if ability in (element, Ability.ELEMENTAL_LANCE):
                place_token(state, tables, element, Strength.STRONG, tile, chance)


@rule
def ways_out(state: State, tile: int, howl: int) -> int:
    """The steps that lead by a shortest legal way to a tile beyond the howl."""
    return first_steps(tile, ~howl, state.land, state.terrain[Terrain.UNEXPLORED])


@rule
def _eerie_howl(state: State, tables: Tables, slot: int) -> None:
    """A hero with no legal way out stays."""
    howl = reach_of(tables, state.creatures[slot])
    for seat in range(tables.heroes):
        if ways_out(state, state.heroes[seat].tile, howl) != 0:
            state.heroes[seat].fleeing = True
            state.howl = howl


@rule
def _use_ability(state: State, tables: Tables, slot: int, ability: int, chance: Chance) -> None:
    announce(chance, Event.ABILITY, slot, ability)
    if ability == Ability.PATROL:
        _advance(state, tables, slot, terms.DIRECTIONS[state.time], chance)
    elif ability == Ability.POISON_TRAIL:
        _poison_trail(state, tables, slot, chance)
    elif ability == Ability.EERIE_HOWL:
        _eerie_howl(state, tables, slot)
    else:
        _lance(state, tables, slot, ability, chance)


@rule
def _take_step(state: State, tables: Tables, slot: int, step: int, chance: Chance) -> None:
    creature = state.creatures[slot]
    bar = bar_of(tables, creature)
    if step == Step.IMPAIRMENTS:
        suffered = tables.damage[creature.poison] + fire_at(state, tables, creature.tile)
        if suffered > 0:
            wound(state, tables, slot, suffered, chance)
        if creature.idle:
            creature.idle = False
            state.turn.step = Step.DONE
            announce(chance, Event.IDLE, slot)
    elif step == Step.CHASE:
        _chase(state, tables, slot, chance)
    elif step == Step.HEAL:
        healed = min(bar.heal, creature.damage)
        if healed > 0:
            creature.damage -= healed
            announce(chance, Event.RECOVER, slot, healed)
    elif step == Step.ATTACK:
        _strike(state, tables, slot, priority_target(state, tables, creature), bar.attack, chance)
    elif step == Step.ATTACK_ALL:
        for seat in range(tables.heroes):
            _strike(state, tables, slot, seat, bar.attack_all, chance)
    elif step >= Step.FIRE_LANCE:
        _use_ability(state, tables, slot, step - Step.FIRE_LANCE, chance)
    else:
        _use_ability(state, tables, slot, Ability.PATROL if step == Step.PATROL else Ability.POISON_TRAIL, chance)


@rule
def _steps_of(tables: Tables, creature: Creature) -> int:
    """One bit for each step that can do something for this creature, and one for the end."""
    steps = _USUAL_STEPS | int(bar_of(tables, creature).attack_all > 0) << Step.ATTACK_ALL
    for ability, step in enumerate(_ABILITY_STEPS):
        steps |= int(has(creature, ability)) << step
    return steps


@rule
def activate(state: State, tables: Tables, chance: Chance) -> None:
    """Run the player's next creature to the end of its activation, or until a hero has damage to take."""
    turn, waiting = state.turn, 0
    for slot, creature in enumerate(state.creatures):
        waiting |= int((creature.bar > 0) & (creature.owner == turn.seat)) << slot
    waiting &= -only(turn.creature + int(turn.step == Step.DONE))
    if not holds(waiting, turn.creature):
        turn.step = Step.IMPAIRMENTS
    if waiting == 0:
        turn.creature = 0
        state.stage = Stage.IMPAIRMENTS
        return
    slot = turn.creature = lowest_bit(waiting)
    steps = _steps_of(tables, state.creatures[slot])
    while turn.step != Step.DONE and state.creatures[slot].bar > 0:
        step = lowest_bit(steps & -only(turn.step))
        turn.step = Step(min(step + 1, Step.DONE))
        if step != Step.DONE:
            _take_step(state, tables, slot, step, chance)
        if state.heroes[0].incoming + state.heroes[1].incoming > 0:
            return
