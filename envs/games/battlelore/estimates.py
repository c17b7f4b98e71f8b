"""What attacks, places and positions are worth, from the open board, in banners. No rule depends on these."""

from typing import Annotated

from meeplegym.envs.games.battlelore.rules import targeting
from meeplegym.envs.games.battlelore.rules.combat import dice_of_strike
from meeplegym.envs.games.battlelore.rules.movement import Reach, explore, may_fight_from
from meeplegym.envs.games.battlelore.rules.orders import Groups, admit, group_of
from meeplegym.envs.games.battlelore.rules.units import bonus, distance, side_of
from meeplegym.envs.games.battlelore.rules.victory import banners_of
from meeplegym.envs.games.battlelore.state import SLOTS, Blow, Branch, Duty, Effect, Orders, Phase, State
from meeplegym.envs.games.battlelore.tables.board import MOST_RANGE
from meeplegym.envs.games.battlelore.tables.records import KILL_WORTH, Command, Tables, Weapon
from meeplegym.envs.kit import Array, Record, lowest_bit, members, rule, scratch

# Worth, in banners.
LORE_WORTH, CARD_WORTH = 0.025, 0.1
USEFUL_LORE = 12
BARRAGE_FACES = 2
NEXT_DOOR, FARTHER = 0.5, 0.3  # the weights of an enemy that is adjacent, and of one that must move or shoot


class Gains(Record):
    """What an order is worth to each unit."""

    of: Annotated[Array[float], SLOTS]


@rule
def harm_of_roll(state: State, tables: Tables, target: int, dice: int, faces: int, parried: bool) -> float:
    """The share of a banner that a roll can expect to win, where so many faces of a die hit."""
    unit, odds = state.units[target], tables.odds[dice][faces]
    worth = odds.parried[unit.figures] if parried else odds.plain[unit.figures]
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


@rule
def threat(state: State, tables: Tables, enemy: int, slot: int, spot: int) -> float:
    """What an enemy's plain attack would do to a unit on a hex."""
    kind = tables.kinds[state.units[enemy].kind]
    dice = min(kind.dice, targeting.terrain_cap(tables, state.units[enemy].hex, spot))
    mounted = tables.kinds[state.units[slot].kind].branch == Branch.CAVALRY
    faces = 1 if kind.weapon == Weapon.BOW or kind.weapon == Weapon.GUN else 2
    return harm_of_roll(state, tables, slot, dice, faces, mounted and kind.weapon == Weapon.SHORT_SWORD)


@rule
def danger(state: State, tables: Tables, slot: int, spot: int) -> float:
    """The threats of the enemies that are near enough to a hex, whatever stands in their way."""
    total, distances = 0.0, tables.geometry.sites[spot].distances
    for enemy in members(state.sides[1 - side_of(slot)].alive):
        unit = state.units[enemy]
        gap, kind = distances[unit.hex], tables.kinds[unit.kind]
        if gap <= max(kind.move + 1, kind.range):
            total += threat(state, tables, enemy, slot, spot) * (NEXT_DOOR if gap == 1 else FARTHER)
    return min(total, 1.0)


@rule
def opening(state: State, tables: Tables, slot: int, nearest: int) -> float:
    """The best attack of a unit whose nearest enemy is so far away, after a move if it still has one."""
    unit = state.units[slot]
    kind = tables.kinds[unit.kind]
    if targeting.attacks_left(state, tables, slot) == 0 or (nearest > kind.move + kind.range and not unit.inspired):
        return 0.0
    best = best_harm(state, tables, slot, unit.hex)
    if unit.duty <= Duty.TO_MOVE:
        reach, armed = scratch(Reach), MOST_RANGE if unit.inspired else kind.range
        explore(state, tables, slot, reach)
        for index in range(1, reach.count):
            spot = reach.hexes[index]
            if may_fight_from(reach, spot) and distance(tables, unit.hex, spot) + armed >= nearest:
                best = max(best, best_harm(state, tables, slot, spot))
    return best


@rule
def best_of(gains: Gains, slots: int) -> int:
    best = lowest_bit(slots)
    for slot in members(slots):
        best = slot if gains.of[slot] > gains.of[best] else best
    return best


@rule
def best_openings(state: State, tables: Tables, command: Command, orders: Orders, openings: Gains) -> float:
    """Their sum over the best units that a card's orders can reach."""
    groups, total, untried = scratch(Groups), 0.0, state.sides[state.active].alive
    while untried != 0:
        best = best_of(openings, untried)
        if openings.of[best] == 0:
            break
        untried ^= 1 << best
        if admit(groups, orders, group_of(state, tables, command, best)):
            total += openings.of[best]
    return total


@rule
def _progress(state: State, tables: Tables, side: int) -> float:
    """Banners, with parts of one for the enemy's wounds, the attacks still to come in this turn, lore and cards."""
    owner = state.sides[side]
    progress = banners_of(state, tables, side) + LORE_WORTH * min(owner.lore, USEFUL_LORE)
    progress += CARD_WORTH * owner.tactics.size
    for slot in members(state.sides[1 - side].alive):
        unit = state.units[slot]
        full = tables.kinds[unit.kind].figures
        progress += (full - unit.figures) / (full + KILL_WORTH)
    for slot in members(state.sides[side].alive):
        unit = state.units[slot]
        if unit.duty != Duty.IDLE and targeting.attacks_left(state, tables, slot) > 0:
            progress += best_harm(state, tables, slot, unit.hex)
    return progress + (pending_harm(state, tables) if side_of(state.strike.target) != side else 0.0)


@rule
def score(state: State, tables: Tables, seat: int) -> float:
    lead = (_progress(state, tables, seat) - _progress(state, tables, 1 - seat)) / tables.banners
    return lead / (0.6 + abs(lead))
