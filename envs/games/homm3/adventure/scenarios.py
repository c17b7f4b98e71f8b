"""The three scenarios of Naval Battles: what each one's rules change in the adventure."""

from meeplegym.envs.games.homm3.adventure.game import Adventure
from meeplegym.envs.games.homm3.adventure.parameters import (
    BarbarianBreakoutParameters,
    IslandOfFireParameters,
    TentacleSwamplandParameters,
)
from meeplegym.envs.games.homm3.adventure.tables.figures import Scenario, Tables
from meeplegym.envs.games.homm3.adventure.tables.geography import TileKind, faces_named
from meeplegym.envs.games.homm3.bank.tables import bank_rows
from meeplegym.envs.games.homm3.combat.parameters import EARLIER_STALL_RULES
from meeplegym.envs.games.homm3.tables.units import card_numbers
from meeplegym.envs.kit import fill

ISLAND_BANKS = ("imp_cache", "griffin_conservatory", "naga_bank", "pyramid", "dragon_utopia")
GARRISON = ("goblins_pack", "wolf_raiders_pack", "orcs_pack", "cyclopes_few", "behemoths_few")
FLOOD_ROUNDS = (4, 5, 6, 10, 11, 12)


class IslandOfFire(Adventure[IslandOfFireParameters]):
    """Heroes of Might and Magic III: build an army and beat six Creature Banks in 16 rounds."""

    title, goal = "Island of Fire", "Banks won"
    scenario_text = (
        "Win at all six Creature Banks by the end of round 16. Each tile that you discover gets one: an Imp Cache on a "
        "Far tile, and on the Near tiles in turn a Griffin Conservatory, a Naga Bank, a Pyramid and a Dragon Utopia. "
        "Each win also gives an Empowered token, which upgrades an Ability as you gain it. Trading Posts work once. "
        "Your first Water Wheel and Trading Post, the Witch Huts and the Mystical Garden tell a story instead, "
        "whose later scenes depend on the words that you note down."
    )

    def build_tables(self) -> Tables:
        tables = super().build_tables()
        tables.scenario, tables.rounds = Scenario.ISLAND, 16
        fill(tables.resources, (10, 4, 0))
        fill(tables.bank_order, map(list(bank_rows()).index, ISLAND_BANKS))
        # F5 has a Trading Post. Any four Near tiles with two Witch Huts have another, and a Water Wheel.
        far, near = tables.pools[TileKind.FAR], tables.pools[TileKind.NEAR]
        far.wanted, far.least = faces_named("F5"), 1
        near.wanted, near.least = faces_named("N1", "N2", "N3"), 2
        return tables


class BarbarianBreakout(Adventure[BarbarianBreakoutParameters]):
    """Heroes of Might and Magic III: two to four allies must each storm the Enemy Town in 11 rounds."""

    title, goal = "Barbarian Breakout", "Obelisks and cubes"
    scenario_text = (
        "All win if every player has beaten the Enemy Town's garrison by the end of round 11. It is Packs of Goblins, "
        "Wolf Raiders and Orcs with Few Cyclopes and Behemoths, afresh each time. The town is shut until somebody has "
        "visited the Obelisk of every Near tile. Your first visit to each Obelisk gives an Empowered token, which "
        "upgrades an Ability as you gain it. You cannot take an ally's field or stop on its hero's. Adjacent heroes "
        "may exchange Artifacts and Spells, and at a Trading Post you may give resources. Hands are open. "
        "Whoever discovers a tile may put a Creature Bank on its blocked field."
    )

    def build_tables(self) -> Tables:
        tables = super().build_tables()
        tables.scenario, tables.rounds, tables.city_hall = Scenario.BREAKOUT, 11, True
        tables.pools[TileKind.NEAR].faces = faces_named("N3", "N4", "N5", "N7", "#N2")
        fill(tables.resources, (10, 4, 0))
        fill(tables.garrison, (card_numbers()[f"stronghold_{unit}"] for unit in GARRISON))
        return tables


class TentacleSwampland(Adventure[TentacleSwamplandParameters]):
    """Heroes of Might and Magic III: two heroes race for six mines on a map that floods."""

    revision = 2
    earlier_rules = {1: EARLIER_STALL_RULES}
    title, goal = "Gorlam's Tentacle Swampland", "Mines"
    scenario_text = (
        "If a player holds six mines at the end of a round, one more is played, and then most mines wins. Otherwise "
        "round 14 ends in a draw. Entering the enemy's mine takes it; entering its hero's field starts a fight, whose "
        "loser pays 5 gold and goes home. A player with no town or settlement loses on a defeat, or after three full "
        "rounds. You run the neutral units that your opponent fights: they must attack, or else advance. In rounds 4-6 "
        "and 10-12, mines on the map's edge pay nothing and fights there are on the naval board, which lacks r2c1 and "
        "r2c2. Neutral shooters deploy on the back line. Whoever discovers a tile may put a Creature Bank on its "
        "blocked field. An attacked town or settlement falls, unless its owner pays 8 gold to defend it with its "
        "units. A win at a Creature Bank also gives an Empowered token, which upgrades an Ability as you gain it."
    )

    @property
    def cooperative(self) -> bool:
        return False

    def build_tables(self) -> Tables:
        tables = super().build_tables()
        tables.scenario, tables.rounds, tables.gold_income = Scenario.SWAMPLAND, 14, 1
        tables.flood_rounds = sum(1 << number for number in FLOOD_ROUNDS)
        fill(tables.resources, (16, 4, 1))
        return tables
