"""The lore economy: earning it, spending it, and the price of a new card."""

from meeplegym.envs.games.battlelore.events import Event
from meeplegym.envs.games.battlelore.rules.piles import draw
from meeplegym.envs.games.battlelore.state import MOST_LORE, Deck, Side, State, Statistic
from meeplegym.envs.games.battlelore.tables.records import Tables
from meeplegym.envs.kit import Chance, announce, rule, tally


@rule
def earn(state: State, side: int, amount: int, source: int, chance: Chance) -> None:
    if amount > 0:
        state.sides[side].lore = min(state.sides[side].lore + amount, MOST_LORE)
        announce(chance, Event.LORE, side, amount, source)
        tally(chance, source, side, amount)


@rule
def earn_faces(state: State, tables: Tables, side: int, faces: int, chance: Chance) -> None:
    earn(state, side, faces * tables.economy.lore_per_face, Statistic.LORE_FROM_DICE, chance)


@rule
def spend(state: State, side: int, amount: int, chance: Chance) -> None:
    state.sides[side].lore -= amount
    tally(chance, Statistic.LORE_SPENT, side, amount)


@rule
def hand_limit(tables: Tables, side: Side) -> int:
    highest = 0
    for level in side.council:
        highest = max(highest, level)
    return tables.economy.hand_limit_base + highest


@rule
def buy_card(state: State, tables: Tables, chance: Chance) -> None:
    side = state.active
    spend(state, side, tables.economy.draw_price, chance)
    announce(chance, Event.BUY, side, tables.economy.draw_price)
    tally(chance, Statistic.CARDS_BOUGHT, side)
    draw(state.sides[side].tactics, state.tactics, Deck.TACTIC, side, chance)
