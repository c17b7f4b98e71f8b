"""What one attack can expect to do, in shares of a banner."""

from meeplegym.envs.games.battlelore.rules import areas, targeting
from meeplegym.envs.games.battlelore.rules.combat import dice_of_strike
from meeplegym.envs.games.battlelore.rules.units import bonus, distance
from meeplegym.envs.games.battlelore.state import Blow, Effect, Phase, State
from meeplegym.envs.games.battlelore.tables.records import KILL_WORTH, Tables
from meeplegym.envs.kit import rule

BARRAGE_FACES = 2
Arms = tuple[targeting.Strength, int, bool]
"""What a unit brings against any target: its strength, the faces that hit, and whether cavalry parries one."""


@rule
def harm_of_roll(state: State, tables: Tables, target: int, dice: int, faces: int, parried: bool) -> float:
    """The share of a banner that a roll can expect to win, where so many faces of a die hit."""
    unit = state.units[target]
    worth = tables.odds[dice][faces].worth[parried][unit.figures]
    return worth / (tables.kinds[unit.kind].figures + KILL_WORTH)


@rule
def barrage_harm(state: State, tables: Tables, target: int, dice: int) -> float:
    return harm_of_roll(state, tables, target, dice, BARRAGE_FACES, False)


@rule
def arms_of(state: State, tables: Tables, slot: int, moving: bool, melee: bool) -> Arms:
    shield = targeting.shield_of(state, tables, slot, moving, melee)
    faces = 1 + int(shield >= targeting.Shield.HIT) + int(bonus(state, slot, Effect.LORE_HITS) > 0)
    if bonus(state, slot, Effect.FLAG_HITS):
        faces += 1 + int(shield == targeting.Shield.FLAG)
    return targeting.strength_of(state, tables, slot, moving), faces, shield == targeting.Shield.PARRIED_HIT


@rule
def harm_with(state: State, tables: Tables, arms: Arms, spot: int, target: int) -> float:
    strength, faces, parried = arms
    dice = targeting.dice_with(state, tables, strength, spot, target)
    return harm_of_roll(state, tables, target, dice, faces, parried & targeting.is_mounted(state, tables, target))


@rule
def expected_harm(state: State, tables: Tables, slot: int, spot: int, target: int) -> float:
    """An estimate for scores, observations and agents. It leaves out retreats and cancelled hits."""
    moving, melee = state.units[slot].hex != spot, distance(tables, spot, state.units[target].hex) == 1
    return harm_with(state, tables, arms_of(state, tables, slot, moving, melee), spot, target)


@rule
def best_harm(state: State, tables: Tables, slot: int, spot: int) -> float:
    """A line of sight costs more than an estimate, so only a better target's is traced."""
    melee = targeting.is_engaged(state, tables, slot, spot)
    enemies = targeting.enemies_in_range(state, tables, slot, spot)
    arms, best = arms_of(state, tables, slot, state.units[slot].hex != spot, melee), 0.0
    for _ in range(areas.size(enemies) * targeting.may_attack(state, tables, slot, melee)):
        end, enemies = areas.take(enemies)
        harm = harm_with(state, tables, arms, spot, state.occupants[end] - 1)
        if melee or (harm > best and targeting.can_aim(state, tables, slot, spot, end)):
            best = max(best, harm)
    return best


@rule
def harm_of_hits(state: State, tables: Tables, slot: int, hits: int) -> float:
    unit = state.units[slot]
    worth = max(hits, 0) if hits < unit.figures else unit.figures + KILL_WORTH
    return worth / (tables.kinds[unit.kind].figures + KILL_WORTH)


@rule
def pending_harm(state: State, tables: Tables) -> float:
    """What the blow that is under way will cost its target, in banners."""
    strike = state.strike
    if state.phase == Phase.ANSWER_ROLL:
        return harm_of_hits(state, tables, strike.target, strike.hits)
    if state.phase != Phase.ROLL and state.phase != Phase.ANSWER_ATTACK:
        return 0.0
    if strike.blow == Blow.BARRAGE:
        return barrage_harm(state, tables, strike.target, dice_of_strike(state, tables))
    return expected_harm(state, tables, strike.attacker, state.units[strike.attacker].hex, strike.target)
