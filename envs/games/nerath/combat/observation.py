"""The parts of an observation that both games have."""

from typing import Annotated

from meeplegym.envs.games.nerath.combat.estimates import Strength
from meeplegym.envs.games.nerath.combat.state import Combat, Phase, Volley, figures
from meeplegym.envs.games.nerath.combat.tables import CombatTables, TroopFeatures
from meeplegym.envs.games.nerath.tables.troops import LEVELS
from meeplegym.envs.kit import Array, Float32, Record, copy_into, members, ratio, rule


class Totals(Record):
    pieces: Float32
    health: Float32
    fire: Float32
    first_fire: Float32
    worth: Float32


class SideFeatures(Record):
    totals: Totals
    hits: Float32
    mends: Float32
    healing: Annotated[Array[Float32], LEVELS]


class BattleFeatures(Record):
    phase: Annotated[Array[Float32], Phase]
    volley: Annotated[Array[Float32], Volley]
    odds: Float32


Battle = Annotated[BattleFeatures, "The pending decision, and an estimate of your chance of winning the battle."]


@rule
def observe_totals(strength: Strength, seen: Totals) -> None:
    seen.pieces, seen.health = ratio(strength.pieces, 32), ratio(strength.health, 32)
    seen.fire, seen.first_fire = ratio(strength.fire[0], 16), ratio(strength.first_fire, 8)
    seen.worth = ratio(strength.worth, 64)


@rule
def observe_side(
    combat: Combat, tables: CombatTables, side: int, strength: Strength, rows: Array[TroopFeatures], seen: SideFeatures
) -> None:
    army, troops = combat.armies[side], figures(combat, tables, side).troops
    for troop in members(army.present):
        copy_into(rows[troop], troops[troop].features)
        rows[troop].count = tables.count_features[army.counts[troop]]
    for troop in members(army.present & combat.boons.first_strikers):
        rows[troop].first_strike = 1
    observe_totals(strength, seen.totals)
    seen.hits, seen.mends = ratio(combat.hits[side], 16), ratio(combat.mends[side], 8)
    for index, priests in enumerate(combat.healing[side]):
        if priests > 0:
            seen.healing[index] = ratio(priests, 4)


@rule
def observe_battle(combat: Combat, odds: float, seen: BattleFeatures) -> None:
    seen.phase[combat.phase] = 1
    seen.volley[combat.volley] = 1
    seen.odds = odds
