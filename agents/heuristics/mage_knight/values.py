"""What warriors, blows, captives and chests are worth to the HeroCaptains heuristic, on one scale with gold."""

from meeplegym.envs.games.mage_knight.rules.attacks import odds, roll_needed
from meeplegym.envs.games.mage_knight.rules.dials import can_fight, dial, has, life, points
from meeplegym.envs.games.mage_knight.rules.targeting import plain_targets, special_targets
from meeplegym.envs.games.mage_knight.rules.wounds import HEALING, after_toughness
from meeplegym.envs.games.mage_knight.state import Special, State
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.deck import Effect, in_gold
from meeplegym.envs.games.mage_knight.tables.figures import Ability
from meeplegym.envs.kit import Record, count_bits, members, rule

NEVER, FIRST = -1000.0, 1000.0
_CAPTAIN = 100.0
_KILL_SHARE = 0.3  # of a warrior's worth, which only its last click takes
_CAPTIVE_PER_POINT, _CAPTIVE_CAPTAIN, _CAPTIVE_GARRISON = 4.0, 50.0, 16.0
_CAPTOR_IDLED, _GARRISON_IDLED, _CAPTAIN_IDLED = 0.5, 0.2, 100.0  # the first two for each point
_PER_BONUS, _PER_INCH = 0.14, 0.03  # of the holder's worth
_DIE, _ESCAPE = 3.5, 1 / 6


class Settings(Record):
    levels: bool  # whether it saves and pays for levels
    captures: bool  # whether it takes captives
    chests: bool  # whether it goes out of its way for chests


@rule
def worth(state: State, tables: Tables, who: int) -> float:
    return points(state, tables, who) + (_CAPTAIN if state.warriors[who].captain else 0.0)


@rule
def loss(state: State, tables: Tables, who: int, clicks: float) -> float:
    left = life(state, tables, who)
    return worth(state, tables, who) * (1.0 if clicks >= left else (1 - _KILL_SHARE) * clicks / left)


@rule
def push_cost(state: State, tables: Tables, who: int) -> float:
    return loss(state, tables, who, 1.0) if state.warriors[who].fatigue > 0 else 0.0


@rule
def is_garrison(state: State, who: int) -> bool:
    site = state.index.site[state.warriors[who].hex]
    return site > 0 and state.settlements[site - 1].token == 0


@rule
def bonus_worth(state: State, tables: Tables, who: int, chest: int) -> float:
    treasure = tables.treasures[state.chests[chest].treasure]
    return worth(state, tables, who) * (_PER_BONUS * (treasure.attack + treasure.defense) + _PER_INCH * treasure.speed)


@rule
def is_better_cashed(state: State, tables: Tables, who: int, chest: int) -> bool:
    return bonus_worth(state, tables, who, chest) < in_gold(tables.treasures[state.chests[chest].treasure].value)


@rule
def _odds_of_sale(state: State, tables: Tables) -> float:
    """That a card lets a captive be sold before it escapes."""
    sales, left = 0, 0
    for number in range(tables.deck.kinds):
        copies = tables.deck.cards[number].copies - state.discards[number]
        left += copies
        sales += copies if tables.deck.cards[number].effect == Effect.SOLD_INTO_SLAVERY else 0
    return sales / (sales + _ESCAPE * left)


@rule
def _capture_worth(state: State, tables: Tables, who: int, target: int) -> float:
    """A captor cannot fight, which matters little in a garrison. A wounded enemy is better finished off."""
    left = life(state, tables, target)
    health = left / (left + state.warriors[target].wounds)
    prize = _CAPTIVE_PER_POINT * points(state, tables, target) + _CAPTIVE_CAPTAIN * state.warriors[target].captain
    gain = (prize * _odds_of_sale(state, tables) + _CAPTIVE_GARRISON * is_garrison(state, target)) * health * health
    idled = _GARRISON_IDLED if is_garrison(state, who) else _CAPTOR_IDLED
    return gain - idled * points(state, tables, who) - _CAPTAIN_IDLED * state.warriors[who].captain


@rule
def blow(state: State, tables: Tables, who: int, target: int, special: int) -> float:
    if special in (Special.HEAL, Special.REGENERATE):
        return 0.6 * loss(state, tables, target, 1.0) * min(state.warriors[target].wounds, HEALING)
    chance = odds(tables, roll_needed(state, tables, who, target, special))
    if special == Special.CAPTURE:
        return chance * _capture_worth(state, tables, who, target)
    damage = float(after_toughness(state, tables, target, dial(state, tables, who).damage))
    if special in (Special.WEAPON_MASTER, Special.MAGIC_BLAST):
        damage = _DIE - (1.0 if has(state, tables, target, Ability.TOUGHNESS) else 0.0)
    elif special in (Special.FLAME, Special.TWO_TARGETS):
        damage = float(after_toughness(state, tables, target, 1))
    return chance * loss(state, tables, target, damage)


@rule
def best_blow(state: State, tables: Tables, who: int, targets: int, special: int) -> float:
    best, total, count = 0.0, 0.0, count_bits(targets)
    for target in members(targets):
        value = blow(state, tables, who, target, special)
        best, total = max(best, value), total + value
    if special == Special.TWO_TARGETS and count > 0:
        return 2 * total / count
    return total if special == Special.SWEEP else best


@rule
def best_attack(state: State, tables: Tables, who: int, options: Settings) -> float:
    if not can_fight(state, tables, who):
        return 0.0
    plain = plain_targets(state, tables, who)
    best = best_blow(state, tables, who, plain, Special.NONE)
    for special in range(Special.CAPTURE if options.captures else Special.WEAPON_MASTER, Special.REGENERATE + 1):
        best = max(best, best_blow(state, tables, who, special_targets(state, tables, who, special, plain), special))
    return best
