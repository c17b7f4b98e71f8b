"""The three scenarios of Naval Battles, each with its own rules in words. Their figures are in data/scenarios.toml."""

from typing import ClassVar

from meeplegym.envs.games.homm3.adventure.game import REVISION_1, Adventure
from meeplegym.envs.games.homm3.adventure.parameters import (
    BarbarianBreakoutParameters,
    IslandOfFireParameters,
    TentacleSwamplandParameters,
)
from meeplegym.envs.games.homm3.adventure.rules.battles import RANSOM, SURRENDER_PRICE, TOWN_DEFENCE
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.adventure.text.effects import unit_text
from meeplegym.envs.games.homm3.bank.text import bank_title
from meeplegym.envs.games.homm3.combat.parameters import EARLIER_STALL_RULES
from meeplegym.envs.kit import members


class IslandOfFire(Adventure[IslandOfFireParameters]):
    """Heroes of Might and Magic III: build an army and beat six Creature Banks in 16 rounds."""

    title, goal = "Island of Fire", "Banks won"

    def scenario_text(self) -> str:
        row = self.rules.figures()
        return (
            f"Win at all {self.tables.map.tiles - 1} Creature Banks by the end of round {row.rounds}. Each tile that "
            f"you discover gets one: the {bank_title(row.far_bank)} on a Far tile, and on the Near tiles in turn the "
            f"{', '.join(map(bank_title, row.near_banks))}. Each win also gives an Empowered token, which upgrades an "
            "Ability as you gain it. Some locations tell a story, which is given below."
        )


class BarbarianBreakout(Adventure[BarbarianBreakoutParameters]):
    """Heroes of Might and Magic III: two to four allies must each storm the Enemy Town in 11 rounds."""

    title, goal = "Barbarian Breakout", "Obelisks and cubes"

    def _unit_text(self, card: int) -> str:
        few = self.tables.combat.units.cards[card].few
        told = f"{self.names('unit title')[card]}: {unit_text(self.tables, card)}"
        return f"{told}. As a Few: {unit_text(self.tables, few)}" if few else told

    def scenario_text(self) -> str:
        garrison = "".join(f"\n- {self._unit_text(card)}" for card in self.tables.garrison if card)
        return (
            f"All win if every player has beaten the Enemy Town's garrison by the end of round {self.tables.rounds}. "
            "The town, on the enemy tile, is shut until somebody has visited the Obelisk of every Near tile. "
            f'"{self.goal}" counts those Obelisks, and the players who have won at the town. '
            "Your first visit to each Obelisk gives an Empowered token, which upgrades an Ability as you "
            "gain it. You cannot take an ally's field or stop on its hero's. Adjacent heroes may barter Artifacts "
            "and Spells, one for one, and at a Trading Post you may give resources. Hands are open. Whoever discovers "
            "a tile may put a Creature Bank on its blocked field. The garrison fights to the end, gives no "
            f"experience, and is whole again each time:{garrison}"
        )


class TentacleSwampland(Adventure[TentacleSwamplandParameters]):
    """Heroes of Might and Magic III: two heroes race for six mines on a map that floods."""

    earlier_rules: ClassVar = {
        1: REVISION_1 | EARLIER_STALL_RULES | {"town_defences": False, "flooded_capture_pays": True}
    }
    cooperative = False
    title, goal = "Gorlam's Tentacle Swampland", "Mines"

    def scenario_text(self) -> str:
        tables = self.tables
        flood = (
            f" In rounds {', '.join(map(str, members(tables.flood_rounds)))}, the fields that are marked "
            '"edge" are flooded: their mines pay no income, and fights on them are on the naval board. Other fights '
            "are on a regular board."
        )
        return (
            f"If a player holds {tables.mines_to_end} mines at the end of a round, one more is played, and then most "
            f"mines wins, or equal numbers draw. Otherwise round {tables.rounds} ends in a draw. Entering the enemy's "
            "mine takes it and its income; entering its hero's field starts a fight, whose loser pays the winner "
            f"{RANSOM} gold, loses 1 morale and goes home. The winner gains experience as from guards of the loser's "
            f'level. In such a fight you may "surrender" as a unit of yours activates, except in your own town: pay '
            f"the enemy {SURRENDER_PRICE} gold, and go home with the units that you have left. Hands are secret. A "
            "player with no town or settlement loses on a defeat, or at the fourth end of a round in a row without "
            "one. You run the neutral units that your opponent "
            f"fights: they must attack, or else advance.{flood * bool(tables.flood_rounds)} Neutral shooters deploy on "
            "the back line. Whoever discovers a tile may put a Creature Bank on its blocked field. An attacked town or "
            f"settlement falls, unless its owner pays {TOWN_DEFENCE} gold to defend it with its units. "
            "An attacker that loses to them pays and goes home as if to a hero. A win at a Creature Bank also "
            "gives an Empowered token, which upgrades an Ability as you gain it."
        )

    def build_tables(self) -> Tables:
        tables = super().build_tables()
        tables.town_defences, tables.flooded_capture_pays = self.rules.town_defences, self.rules.flooded_capture_pays
        return tables
