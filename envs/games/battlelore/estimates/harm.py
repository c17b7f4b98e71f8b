"""What one attack can expect to do, in shares of a banner."""

from meeplegym.envs.games.battlelore.rules import targeting
from meeplegym.envs.games.battlelore.rules.combat import dice_of_strike
from meeplegym.envs.games.battlelore.rules.units import bonus
from meeplegym.envs.games.battlelore.state import Blow, Effect, Phase, State
from meeplegym.envs.games.battlelore.tables.records import KILL_WORTH, Tables
from meeplegym.envs.kit import members, rule

BARRAGE_FACES = 2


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
def expected_harm(state: State, tables: Tables, slot: int, spot: int, target: int) -> float:
    """An estimate for scores, observations and agents. It leaves out retreats and cancelled hits."""
    shield = targeting.shield_against(state, tables, slot, spot, target)
    faces = 1 + int(shield >= targeting.Shield.HIT) + int(bonus(state, slot, Effect.LORE_HITS) > 0)
    if bonus(state, slot, Effect.FLAG_HITS):
        faces += 1 + int(shield == targeting.Shield.FLAG)
    dice = targeting.dice_against(state, tables, slot, spot, target)
    return harm_of_roll(state, tables, target, dice, faces, shield == targeting.Shield.PARRIED_HIT)


@rule
def best_harm(state: State, tables: Tables, slot: int, spot: int) -> float:
    best = 0.0
    for target in members(targeting.targets_from(state, tables, slot, spot)):
        best = max(best, expected_harm(state, tables, slot, spot, target))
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
