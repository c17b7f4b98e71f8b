"""What an agent can be denied, to measure what it is worth."""

from enum import IntEnum, auto

from meeplegym.envs.games.city_of_kings import actions
from meeplegym.envs.games.city_of_kings.rules import skills
from meeplegym.envs.games.city_of_kings.rules.creatures import creature_tiles
from meeplegym.envs.games.city_of_kings.state import Decision, State
from meeplegym.envs.games.city_of_kings.tables.grid import EVERYWHERE
from meeplegym.envs.games.city_of_kings.tables.records import Skill, Tables
from meeplegym.envs.games.city_of_kings.tables.terms import NEOBA_PLACES, NOBODY, ROOT, Effect, Element, Stat
from meeplegym.envs.kit import Mask, members, rule


class Mechanic(IntEnum):
    DEEP_LEARNINS = 0
    EMPTY_TILES = auto()  # placing a token where no creature stands
    PLACING_AHEAD = auto()  # absorbing an element that he cannot place at this time of day
    RANGE = auto()  # raising it, by a level or an item
    ABSORPTION = auto()  # any skill that absorbs poison to heal
    LAVA_NET = auto()  # any skill that absorbs fire to snare
    CHARGES = auto()
    RESOURCE_SKILLS = auto()


@rule
def _is_part_of(skill: Skill, mechanic: int) -> bool:
    if mechanic == Mechanic.ABSORPTION:
        return skill.absorbs == Element.POISON and skill.effect == Effect.MEND
    if mechanic == Mechanic.LAVA_NET:
        return skill.absorbs == Element.FIRE and skill.effect == Effect.SNARE
    if mechanic == Mechanic.CHARGES:
        return Effect.CHARGE_ATTACK <= skill.effect <= Effect.CHARGE_SHIELD
    return mechanic == Mechanic.RESOURCE_SKILLS and skill.resource != NOBODY


@rule
def _withhold_placing(state: State, tables: Tables, allowed: int, mask: Mask) -> None:
    for tile in members(EVERYWHERE & ~allowed):
        mask[actions.PLACE + tile] = False
    if state.decision == Decision.ACT and skills.placeable(state, tables) & allowed == 0:
        mask[actions.USE + ROOT] = False


@rule
def withhold(state: State, tables: Tables, mechanic: int, mask: Mask) -> None:
    """A skill that is denied cannot be learnt either, so that its Skill token goes to another."""
    for index, skill in enumerate(tables.sheets[state.mover].skills):
        if _is_part_of(skill, mechanic):
            mask[actions.USE + index] = mask[actions.LEARN + index] = False
        elif mechanic == Mechanic.PLACING_AHEAD and skill.absorbs not in (NOBODY, NEOBA_PLACES[state.time]):
            mask[actions.USE + index] = False
    if mechanic in (Mechanic.DEEP_LEARNINS, Mechanic.EMPTY_TILES):
        _withhold_placing(state, tables, creature_tiles(state) if mechanic == Mechanic.EMPTY_TILES else 0, mask)
    elif mechanic == Mechanic.RANGE:
        mask[actions.RAISE + Stat.RANGE] = False
        for index, item in enumerate(tables.items):
            mask[actions.BUY + index] &= item.stat != Stat.RANGE
    elif mechanic == Mechanic.CHARGES:
        for tile in members(EVERYWHERE if state.lookout == 0 else 0):  # he is then only good for a lookout
            mask[actions.CHELON + tile] = False
