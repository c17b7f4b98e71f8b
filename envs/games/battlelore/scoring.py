"""Who has won, and who is likely to."""

from meeplegym.envs.games.battlelore.combat import dice_of_strike
from meeplegym.envs.games.battlelore.state import Blow, Duty, Phase, State
from meeplegym.envs.games.battlelore.tables import KILL_WORTH, Tables
from meeplegym.envs.games.battlelore.targeting import attacks_left, best_harm, expected_harm, harm_of_roll
from meeplegym.envs.games.battlelore.units import banners_of, has_won, side_of, slots_of
from meeplegym.envs.kit import rule

# Worth, in banners.
LORE_WORTH, CARD_WORTH = 0.025, 0.1
USEFUL_LORE = 12
BARRAGE_FACES = 2


@rule
def outcome(state: State, tables: Tables, seat: int) -> float:
    """At the turn limit, the most banners win."""
    lead = int(has_won(state, tables, seat)) - int(has_won(state, tables, 1 - seat))
    if lead == 0:
        lead = banners_of(state, tables, seat) - banners_of(state, tables, 1 - seat)
    return 1.0 if lead > 0 else -1.0 if lead < 0 else 0.0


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
        return harm_of_roll(state, tables, strike.target, dice_of_strike(state, tables), BARRAGE_FACES, False)
    return expected_harm(state, tables, strike.attacker, state.units[strike.attacker].hex, strike.target)


@rule
def _progress(state: State, tables: Tables, side: int) -> float:
    """Banners, with parts of one for the enemy's wounds, the attacks still to come in this turn, lore and cards."""
    owner = state.sides[side]
    progress = banners_of(state, tables, side) + LORE_WORTH * min(owner.lore, USEFUL_LORE)
    progress += CARD_WORTH * owner.tactics.size
    for slot in slots_of(state, 1 - side):
        unit = state.units[slot]
        if unit.figures > 0:
            full = tables.kinds[unit.kind].figures
            progress += (full - unit.figures) / (full + KILL_WORTH)
    for slot in slots_of(state, side):
        unit = state.units[slot]
        if unit.duty != Duty.IDLE and attacks_left(state, tables, slot) > 0:
            progress += best_harm(state, tables, slot, unit.hex)
    return progress + (pending_harm(state, tables) if side_of(state.strike.target) != side else 0.0)


@rule
def score(state: State, tables: Tables, seat: int) -> float:
    lead = (_progress(state, tables, seat) - _progress(state, tables, 1 - seat)) / tables.banners
    return lead / (0.6 + abs(lead))
