"""A party's odds in a dungeon, with the healing that the game's own estimate leaves out."""

from meeplegym.agents.heuristics.nerath.combat import HEALS_PER_LEVEL
from meeplegym.envs.games.nerath.combat.estimates import Strength, add_troops, attacker_odds, entry_odds
from meeplegym.envs.games.nerath.combat.state import figures, first_strikers
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, Threat
from meeplegym.envs.games.nerath.delve.state import State
from meeplegym.envs.games.nerath.delve.tables import Tables
from meeplegym.envs.games.nerath.tables.figures import ARMORS, Piece
from meeplegym.envs.games.nerath.tables.troops import FIGHTERS, PRIESTS, Army, hero
from meeplegym.envs.kit import Record, copy_into, members, rule, scratch

_USEFUL = 0.4  # the share of its healing that a party really gains: a healer does not attack, and may lack a patient


class Party(Record):
    strength: Strength
    healing: float  # wounds a round


@rule
def add_hero(party: Party, number: int, count: int, state: State, tables: Tables) -> None:
    troop = figures(state.combat, tables.combat, ATTACKER).troops[number]
    add_troops(party.strength, troop, count, first_strikers(state.combat, tables.combat, ATTACKER) >> number & 1)
    if PRIESTS >> number & 1 and tables.combat.healing:
        party.healing += count * troop.level * HEALS_PER_LEVEL


@rule
def add_heroes(party: Party, army: Army, state: State, tables: Tables) -> None:
    for number in members(army.present):
        add_hero(party, number, army.counts[number], state, tables)


@rule
def _rounds(party: Party, threat: Threat) -> float:
    rounds = 0.0
    for armor in range(ARMORS):
        rounds += threat.dice[armor] / party.strength.fire[armor]
    return rounds


@rule
def odds_against(party: Party, threat: Threat, state: State, tables: Tables) -> float:
    strength = scratch(Strength)
    copy_into(strength, party.strength)
    if party.healing > 0:  # from the second round on
        healed = min(party.healing, threat.fire, strength.health - strength.pieces)
        strength.health += _USEFUL * healed * max(_rounds(party, threat) - 1, 0.0)
    return entry_odds(strength, threat, state.combat, tables.combat)


@rule
def fight_odds(state: State, tables: Tables) -> float:
    army, strength = state.combat.armies[ATTACKER], scratch(Strength)
    if army.present & PRIESTS and army.present & FIGHTERS & ~(1 << hero(Piece.FIGHTER, 1)):
        party, threat = scratch(Party), scratch(Threat)
        add_heroes(party, army, state, tables)
        for guard in state.combat.guards:
            guardian = tables.combat.guardians[guard.kind]
            threat.dice[guardian.armor] += guard.dice
            threat.fire += guard.dice * guardian.hit_chance
        strength.health = _USEFUL * min(party.healing, threat.fire) * _rounds(party, threat)
    return attacker_odds(state.combat, tables.combat, strength, scratch(Strength))
