"""The heuristic for NerathDelve: a balanced company, safe fights while there is time, and two parties if it can."""

from meeplegym.agents.base import RulesOfThumb
from meeplegym.agents.heuristics.nerath.combat import rate_fight
from meeplegym.agents.heuristics.nerath.parties import Party, add_hero, add_heroes, fight_odds, odds_against
from meeplegym.envs.games.nerath.combat.actions import RETREAT
from meeplegym.envs.games.nerath.combat.state import Phase, figures
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, Threat
from meeplegym.envs.games.nerath.delve.actions import DELVE, ENTER, RECRUIT, SEND, SEND_ALL, SWAP
from meeplegym.envs.games.nerath.delve.estimates import sum_threats
from meeplegym.envs.games.nerath.delve.rules.dungeons import has_delved
from meeplegym.envs.games.nerath.delve.state import Stage, State
from meeplegym.envs.games.nerath.delve.tables import Tables
from meeplegym.envs.games.nerath.tables.figures import Piece
from meeplegym.envs.games.nerath.tables.troops import CASTERS, FIGHTERS, FRESH, PRIESTS, ROGUES, count_of
from meeplegym.envs.kit import Mask, Values, copy_into, members, rule, scratch

_SAFE, _WORTH_TRYING, _HOPELESS = 0.92, 0.72, 0.3  # estimated chances of winning a battle
_THRIFT = 0.2
_FIGHTERS_PER_ROGUE = 4 / 3


@rule
def _caution(state: State, tables: Tables) -> float:
    """Heroes are worth saving only for later rounds."""
    return min((tables.rounds - state.round) / 2.5, 1.0)


@rule
def _rate_recruits(state: State, tables: Tables, values: Values) -> None:
    """The cheap heroes first, and then priests and wizards by turns."""
    fighters, rogues = count_of(state.ready, FIGHTERS), count_of(state.ready, ROGUES)
    short_of_priests = 2 * count_of(state.ready, PRIESTS) <= count_of(state.ready, CASTERS)
    values[SWAP], values[SWAP + 1] = 20 if rogues == 0 else -1, -1
    values[RECRUIT + Piece.FIGHTER] = 13
    values[RECRUIT + Piece.ROGUE] = 14 if _FIGHTERS_PER_ROGUE * (rogues + 1) <= fighters else 10
    values[RECRUIT + Piece.WIZARD] = 11
    values[RECRUIT + Piece.PRIEST] = 12 if short_of_priests and tables.combat.healing and tables.levels else 9


@rule
def _rate_camp(state: State, tables: Tables, mask: Mask, values: Values) -> None:
    _rate_recruits(state, tables, values)
    ready, threat = scratch(Party), scratch(Threat)
    add_heroes(ready, state.ready, state, tables)
    least = (_WORTH_TRYING if has_delved(state) else _HOPELESS) * _caution(state, tables)
    for number in range(tables.dungeons):
        if mask[DELVE + number]:
            sum_threats(threat, state.dungeons[number], tables)
            odds = odds_against(ready, threat, state, tables)
            values[DELVE + number] = 1 + odds + 0.025 * threat.gold if odds >= least else -1.0


@rule
def _best_odds_elsewhere(state: State, tables: Tables) -> float:
    rest, threat, best = scratch(Party), scratch(Threat), 0.0
    add_heroes(rest, state.ready, state, tables)
    for number in range(tables.dungeons):
        if not state.visited[number]:
            sum_threats(threat, state.dungeons[number], tables)
            best = max(best, odds_against(rest, threat, state, tables))
    return best


@rule
def _rate_party(state: State, tables: Tables, values: Values) -> None:
    """Send heroes until the fight is safe. Hold the rest back only if they can take another dungeon."""
    army, caution = state.combat.armies[ATTACKER], _caution(state, tables)
    if _best_odds_elsewhere(state, tables) < _WORTH_TRYING * (0.7 + 0.3 * caution):
        values[SEND_ALL] = 20
        return
    party, larger, threat = scratch(Party), scratch(Party), scratch(Threat)
    add_heroes(party, army, state, tables)
    sum_threats(threat, state.dungeons[state.dungeon], tables)
    odds = odds_against(party, threat, state, tables)
    values[ENTER] = 10 if odds >= _SAFE * (0.8 + 0.2 * caution) else -1
    troops = figures(state.combat, tables.combat, ATTACKER).troops
    for troop in members(state.ready.present):
        # Whoever helps most against these guardians, with a lean to a mixed party and to a rogue for the locks.
        copy_into(larger, party)
        add_hero(larger, troop, 1, state, tables)
        gain = 4 * (odds_against(larger, threat, state, tables) - odds) / troops[troop].worth
        first_rogue = ROGUES >> troop & 1 == 1 and army.present & ROGUES == 0
        values[SEND + troop - FRESH] = 5 + gain + 0.28 / (1 + army.counts[troop]) + 0.37 * first_rogue


@rule
def rate(state: State, tables: Tables, mask: Mask, values: Values) -> None:
    if state.stage == Stage.PARTY:
        _rate_party(state, tables, values)
    elif state.stage != Stage.FIGHT:
        _rate_camp(state, tables, mask, values)
    elif state.combat.phase == Phase.PRESS:
        values[RETREAT] = _HOPELESS * _caution(state, tables) - fight_odds(state, tables) - 1e-6
    else:
        rate_fight(state.combat, tables.combat, values, _THRIFT * _caution(state, tables))


NERATH_DELVE = RulesOfThumb(rate, revision=2)
