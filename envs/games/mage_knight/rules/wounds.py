"""Turning the dial: damage, healing, captivity and elimination."""

from meeplegym.envs.games.mage_knight.events import Event, Statistic
from meeplegym.envs.games.mage_knight.rules.chests import bequeath_chests, touch_chests
from meeplegym.envs.games.mage_knight.rules.dials import has, life
from meeplegym.envs.games.mage_knight.rules.settlements import is_open, lift, open_neighbour, stand
from meeplegym.envs.games.mage_knight.rules.warriors import seat_of
from meeplegym.envs.games.mage_knight.state import NOBODY, State
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.board import Terrain
from meeplegym.envs.games.mage_knight.tables.figures import Ability
from meeplegym.envs.kit import Chance, announce, clear, rule, tally

HEALING = 2


@rule
def take_captive(state: State, captor: int, who: int, chance: Chance) -> None:
    lift(state, who)
    state.warriors[who].captor, state.index.captive[captor] = captor, who
    tally(chance, Statistic.CAPTURES, seat_of(captor))
    announce(chance, Event.CAPTURE, captor, who)


@rule
def set_free(state: State, who: int, place: int, chance: Chance) -> None:
    state.index.captive[state.warriors[who].captor] = NOBODY
    state.warriors[who].captor = NOBODY
    announce(chance, Event.FREED, who, place)
    stand(state, who, place, chance)


@rule
def eliminate(state: State, tables: Tables, who: int, killer: int, chance: Chance) -> None:
    """`killer` is nobody unless it died in close combat. Its captive takes its hex, or the nearest dry one."""
    place, captive = state.warriors[who].hex, state.index.captive[who]
    announce(chance, Event.ELIMINATED, who, state.warriors[who].figure)
    bequeath_chests(state, who, killer, chance)
    lift(state, who)
    state.index.captive[state.warriors[who].captor] = NOBODY
    state.index.present &= ~(1 << who)
    state.index.captains &= ~(1 << who)
    clear(state.warriors[who])
    if captive != NOBODY:
        if state.terrain[place] == Terrain.DEEP_WATER and is_open(state, open_neighbour(state, tables, place)):
            place = open_neighbour(state, tables, place)
        set_free(state, captive, place, chance)
        touch_chests(state, tables, captive, chance)


@rule
def _slay_captive_if_berserk(state: State, tables: Tables, who: int, chance: Chance) -> None:
    if state.index.captive[who] != NOBODY and has(state, tables, who, Ability.BERSERK):
        eliminate(state, tables, state.index.captive[who], NOBODY, chance)


@rule
def take_clicks(state: State, tables: Tables, who: int, clicks: int, killer: int, chance: Chance) -> None:
    announce(chance, Event.DAMAGE, who, clicks)
    if clicks >= life(state, tables, who):
        eliminate(state, tables, who, killer, chance)
    else:
        state.warriors[who].wounds += clicks
        _slay_captive_if_berserk(state, tables, who, chance)


@rule
def after_toughness(state: State, tables: Tables, who: int, damage: int) -> int:
    return max(damage - 1, 0) if has(state, tables, who, Ability.TOUGHNESS) else damage


@rule
def harm(state: State, tables: Tables, by: int, who: int, damage: int, close: bool, chance: Chance) -> int:
    """Damage from an attack or an ability. Returns the clicks dealt."""
    clicks = after_toughness(state, tables, who, damage)
    if clicks >= life(state, tables, who):
        tally(chance, Statistic.KILLS, seat_of(by))
    take_clicks(state, tables, who, clicks, by if close else NOBODY, chance)
    return clicks


@rule
def heal(state: State, tables: Tables, who: int, clicks: int, chance: Chance) -> None:
    """Never past the start, which for a hero is his present level."""
    healed = min(clicks, state.warriors[who].wounds)
    if healed > 0:
        state.warriors[who].wounds -= healed
        announce(chance, Event.HEAL, who, healed)
        _slay_captive_if_berserk(state, tables, who, chance)
