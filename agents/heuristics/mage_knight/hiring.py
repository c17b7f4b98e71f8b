"""When the HeroCaptains heuristic hires, and whom."""

from meeplegym.agents.heuristics.mage_knight.values import FIRST, NEVER, Settings, is_garrison
from meeplegym.envs.games.mage_knight import actions
from meeplegym.envs.games.mage_knight.rules.settlements import on_offer, unheld
from meeplegym.envs.games.mage_knight.rules.warriors import army
from meeplegym.envs.games.mage_knight.state import Phase, State
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.deck import Effect
from meeplegym.envs.games.mage_knight.tables.figures import HERO_FACTION, TOP_LEVEL, Figure, first_level
from meeplegym.envs.kit import Values, count_bits, members, rule

_SCOUTS = 4  # the spare troops that it keeps while settlements stand empty
_WAR_CHEST = 14  # the gold at which it hires a fighter
_LEVEL_SAVING = 0.7  # of a level's price: a turn's income brings the rest
_PER_ATTACK, _PER_DEFENSE, _PER_DAMAGE, _PER_RANGE, _PER_GOLD = 2.5, 0.6, 2.5, 0.6, 0.2  # in clicks
_ABOVE_ANY_PRICE = 100.0


@rule
def _needs_scouts(state: State, tables: Tables) -> bool:
    spare = 0
    for who in members(state.index.free & army(state.turn)):
        spare += 0 if is_garrison(state, who) or state.warriors[who].captain else 1
    return spare < min(count_bits(unheld(state, tables)), _SCOUTS * tables.captains)


@rule
def _spare_gold(state: State, tables: Tables, options: Settings) -> float:
    """It saves for a level for each captain, while a card that sells one is still to be drawn."""
    price = 0
    for card in members(tables.deck.with_effect[Effect.LEVEL_UP] if options.levels else 0):
        if state.discards[card] < tables.deck.cards[card].copies:
            price = max(price, tables.deck.cards[card].amount)
    return state.gold[state.turn] - _LEVEL_SAVING * price * count_bits(state.index.captains & army(state.turn))


@rule
def wants_to_hire(state: State, tables: Tables, number: int, options: Settings) -> bool:
    gold = _spare_gold(state, tables, options)
    if gold < tables.towns[state.settlements[number].faction].cheapest:
        return False
    return gold >= _WAR_CHEST or _needs_scouts(state, tables)


@rule
def _might(figure: Figure) -> float:
    click = figure.clicks[TOP_LEVEL - 1 if figure.faction == HERO_FACTION else 0]
    offense = _PER_ATTACK * click.attack + _PER_DAMAGE * click.damage + _PER_RANGE * figure.range
    return offense + _PER_DEFENSE * click.defense + figure.length


@rule
def rate_recruits(state: State, tables: Tables, values: Values, options: Settings) -> None:
    gold, cheap = _spare_gold(state, tables, options), state.phase == Phase.HIRE and _needs_scouts(state, tables)
    for place, kind in enumerate(on_offer(state, tables).figures):
        figure = tables.figures[kind]
        price = figure.points[first_level(figure)]
        value = _ABOVE_ANY_PRICE - price if cheap else _might(figure) - _PER_GOLD * price
        values[actions.RECRUIT + place] = value - _ABOVE_ANY_PRICE * (price > gold)
    values[actions.DONE] = NEVER if wants_to_hire(state, tables, state.pending.settlement, options) else FIRST
