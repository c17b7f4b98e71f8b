"""The heuristic for NerathDelve: a balanced company, safe fights while there is time, and two parties if it can."""

from meeplegym.agents.base import RulesOfThumb
from meeplegym.agents.heuristics.nerath.combat import rate_fight
from meeplegym.envs.games.nerath.combat.actions import RETREAT
from meeplegym.envs.games.nerath.combat.estimates import Strength, entry_odds, measure
from meeplegym.envs.games.nerath.combat.state import Phase, figures
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, Threat
from meeplegym.envs.games.nerath.delve.actions import DELVE, ENTER, RECRUIT, SEND, SEND_ALL, SWAP
from meeplegym.envs.games.nerath.delve.estimates import dungeon_odds, party_odds, sum_threats
from meeplegym.envs.games.nerath.delve.rules.dungeons import has_delved
from meeplegym.envs.games.nerath.delve.state import Stage, State
from meeplegym.envs.games.nerath.delve.tables import Tables
from meeplegym.envs.games.nerath.tables.figures import Piece
from meeplegym.envs.games.nerath.tables.troops import FIGHTERS, FRESH, HERO_TROOPS, PRIESTS, ROGUES, count_of, hero
from meeplegym.envs.kit import Mask, Values, rule, scratch

_SAFE, _WORTH_TRYING, _HOPELESS = 0.9, 0.75, 0.35  # estimated chances of winning a battle
_THRIFT = 0.2
_FIGHTERS_PER_ROGUE = 2


@rule
def _caution(state: State, tables: Tables) -> float:
    """Heroes are worth saving only for later rounds."""
    return min((tables.rounds - state.round) / 2, 1.0)


@rule
def _rate_camp(state: State, tables: Tables, mask: Mask, values: Values) -> None:
    fighters, rogues = count_of(state.ready, FIGHTERS), count_of(state.ready, ROGUES)
    veterans = fighters - state.ready.counts[hero(Piece.FIGHTER, 1)]
    values[SWAP], values[SWAP + 1] = 20 if rogues == 0 else -1, -1
    values[RECRUIT + Piece.FIGHTER] = 13
    values[RECRUIT + Piece.ROGUE] = 14 if _FIGHTERS_PER_ROGUE * (rogues + 1) <= fighters else 10
    values[RECRUIT + Piece.WIZARD] = 11
    values[RECRUIT + Piece.PRIEST] = 12 if veterans >= 3 and count_of(state.ready, PRIESTS) == 0 else 9
    ready = scratch(Strength)
    measure(ready, state.ready, state.combat, tables.combat, ATTACKER)
    for number in range(tables.dungeons):
        if mask[DELVE + number]:
            threat = scratch(Threat)
            sum_threats(threat, state.dungeons[number], tables)
            odds = entry_odds(ready, threat, state.combat, tables.combat)
            least = _WORTH_TRYING if has_delved(state) else _HOPELESS
            values[DELVE + number] = odds + 0.01 * threat.gold if odds >= least * _caution(state, tables) else -1.0


@rule
def _rate_party(state: State, tables: Tables, mask: Mask, values: Values) -> None:
    """Send heroes until the fight is safe. Hold the rest back only if they can take another dungeon."""
    party, rest = scratch(Strength), scratch(Strength)
    odds, elsewhere, caution = party_odds(state, tables, party), 0.0, _caution(state, tables)
    measure(rest, state.ready, state.combat, tables.combat, ATTACKER)
    for number in range(tables.dungeons):
        if not state.visited[number]:
            elsewhere = max(elsewhere, dungeon_odds(state, tables, rest, number))
    if elsewhere < _WORTH_TRYING * (0.6 + 0.4 * caution):
        values[SEND_ALL] = 10
    values[ENTER] = 5 if odds >= _SAFE * (0.8 + 0.2 * caution) else -1
    troops = figures(state.combat, tables.combat, ATTACKER).troops
    needs_rogue = count_of(state.combat.armies[ATTACKER], ROGUES) == 0
    for troop in range(FRESH, HERO_TROOPS):
        # A rogue for the locks, and then the type of which the party has fewest.
        crowd = state.combat.armies[ATTACKER].counts[troop]
        values[SEND + troop - FRESH] = 1 + (troops[troop].worth / 10 + 1) / (1 + crowd)
        values[SEND + troop - FRESH] += needs_rogue and ROGUES >> troop & 1 == 1


@rule
def rate(state: State, tables: Tables, mask: Mask, values: Values) -> None:
    if state.stage == Stage.PARTY:
        _rate_party(state, tables, mask, values)
    elif state.stage != Stage.FIGHT:
        _rate_camp(state, tables, mask, values)
    elif state.combat.phase == Phase.PRESS:
        values[RETREAT] = _HOPELESS * _caution(state, tables) - party_odds(state, tables, scratch(Strength)) - 1e-6
    else:
        rate_fight(state.combat, tables.combat, values, _THRIFT * _caution(state, tables))


NERATH_DELVE = RulesOfThumb(rate)
