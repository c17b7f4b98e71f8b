"""A fight between two armies as numbers."""

from meeplegym.envs.games.homm3.combat import observation as fight_observation
from meeplegym.envs.games.homm3.heroes.observation import Hand, Situation
from meeplegym.envs.games.homm3.naval.state import State
from meeplegym.envs.games.homm3.naval.tables import Tables
from meeplegym.envs.kit import Record, rule


class Observation(Record):
    allies: fight_observation.Allies
    enemies: fight_observation.Enemies
    board: fight_observation.BoardPlanes
    fight: fight_observation.Fight
    hand: Hand
    hero: Situation


@rule
def observe(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    fight_observation.observe(state.combat, tables.combat, seat, seen.allies, seen.enemies, seen.board, seen.fight)
    if state.combat.cards.heroes > 0:
        fight_observation.observe_cards(state.combat, state.heroes, tables.combat, seat, seen.hand, seen.hero)
