"""A raid as numbers."""

from typing import Annotated

from meeplegym.envs.games.homm3.bank.rules.loot import bank_of
from meeplegym.envs.games.homm3.bank.state import Stage, State
from meeplegym.envs.games.homm3.bank.tables import ADDED, BANKS, Tables
from meeplegym.envs.games.homm3.combat import observation as fight_observation
from meeplegym.envs.games.homm3.combat.rules.board import CORNERS
from meeplegym.envs.games.homm3.combat.state import ATTACKER
from meeplegym.envs.games.homm3.heroes.observation import Hand, Situation
from meeplegym.envs.kit import Array, Float32, Record, ratio, rule


class RaidFeatures(Record):
    bank: Annotated[Array[Float32], BANKS]
    stacks: Float32
    choosing_loot: Float32
    worth_lost: Float32


class Observation(Record):
    allies: fight_observation.Allies
    enemies: fight_observation.Enemies
    board: fight_observation.BoardPlanes
    fight: fight_observation.Fight
    raid: Annotated[RaidFeatures, "Which built-in bank it is, its Stack tokens, and your losses."]
    hand: Hand
    hero: Situation


@rule
def observe(state: State, tables: Tables, seat: int, seen: Observation) -> None:
    fight_observation.observe(state.combat, tables.combat, seat, seen.allies, seen.enemies, seen.board, seen.fight)
    if state.combat.cards.heroes > 0:
        fight_observation.observe_cards(state.combat, state.heroes, tables.combat, seat, seen.hand, seen.hero)
    if bank_of(state, tables).printed != ADDED:
        seen.raid.bank[bank_of(state, tables).printed] = 1
    seen.raid.stacks = tables.stacks / len(CORNERS)
    seen.raid.choosing_loot = state.stage == Stage.LOOT
    seen.raid.worth_lost = ratio(state.combat.worth_lost[ATTACKER], 256)
