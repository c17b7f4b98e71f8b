"""Two armies fight it out."""

from meeplegym.envs.games.homm3.combat.events import Event, Statistic
from meeplegym.envs.games.homm3.combat.game import FightGame
from meeplegym.envs.games.homm3.combat.parameters import EARLIER_STALL_RULES, read_army
from meeplegym.envs.games.homm3.combat.state import Board
from meeplegym.envs.games.homm3.naval.actions import ACTIONS
from meeplegym.envs.games.homm3.naval.estimates import score
from meeplegym.envs.games.homm3.naval.invariants import invariants
from meeplegym.envs.games.homm3.naval.observation import observe
from meeplegym.envs.games.homm3.naval.parameters import NavalCombatParameters
from meeplegym.envs.games.homm3.naval.rules.flow import apply, choices_are_public, legal, outcome, player, resample
from meeplegym.envs.games.homm3.naval.state import SIDES, State
from meeplegym.envs.games.homm3.naval.tables import Tables
from meeplegym.envs.kit import Compiled


class NavalCombat(FightGame[NavalCombatParameters, State, Tables]):
    """Heroes of Might and Magic III: two armies fight on the naval or the regular board."""

    revision = 2
    earlier_rules = {1: EARLIER_STALL_RULES}
    compiled = Compiled(player, legal, apply, observe, outcome, score, invariants, resample, choices_are_public)
    players = SIDES
    actions = ACTIONS
    events = Event
    statistics = Statistic

    @property
    def keeps_secrets(self) -> bool:
        return self.rules.hero is not None

    def build_tables(self) -> Tables:
        rules = self.rules
        tables = Tables(combat=rules.combat_tables(), board=Board[rules.board.upper()], budget=rules.budget)
        for side, army in enumerate((rules.attacker, rules.defender)):
            tables.armies[side] = read_army(army, rules.content)
        tables.has_heroes = tables.combat.secret_hands = rules.hero is not None
        tables.heroes[0], tables.heroes[1] = rules.heroes(SIDES)
        return tables

    def rules_text(self) -> str:
        opening = (
            "The attacker, seat 0, places its units in rows r0 and r1, and then the defender, seat 1, in r3 and r4."
        )
        opening += " Each hand is secret." * self.keeps_secrets
        return f"{opening}\n\n{super().rules_text()}"
