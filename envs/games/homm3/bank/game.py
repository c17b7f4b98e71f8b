"""One army raids one Creature Bank."""

from collections.abc import Sequence
from typing import Any

from meeplegym.envs.games.homm3.bank.actions import ACTIONS, CARDS, TAKE
from meeplegym.envs.games.homm3.bank.estimates import score
from meeplegym.envs.games.homm3.bank.events import RaidEvent, raid_statistics
from meeplegym.envs.games.homm3.bank.invariants import invariants
from meeplegym.envs.games.homm3.bank.observation import observe
from meeplegym.envs.games.homm3.bank.parameters import LOOT_VALUES, MOST_LOOT_VALUE, CreatureBankParameters
from meeplegym.envs.games.homm3.bank.rules.flow import apply, legal, outcome, player
from meeplegym.envs.games.homm3.bank.rules.loot import extra_loot, payoff
from meeplegym.envs.games.homm3.bank.state import State
from meeplegym.envs.games.homm3.bank.tables import DRAWN, ITEMS, Tables, bank_rows, bank_table
from meeplegym.envs.games.homm3.bank.text import bank_title, heading_text, rules_text, stakes_text
from meeplegym.envs.games.homm3.bank.view import raid_data, take_action
from meeplegym.envs.games.homm3.combat.game import FightGame
from meeplegym.envs.games.homm3.combat.parameters import army_worth, read_amounts, read_army
from meeplegym.envs.games.homm3.combat.state import Board, Phase
from meeplegym.envs.games.homm3.combat.text import fight_text
from meeplegym.envs.kit import Action, Compiled, Data, fill, find_name, positions


class CreatureBank(FightGame[CreatureBankParameters, State, Tables]):
    """Heroes of Might and Magic III: one army against a Creature Bank's guards, for its loot."""

    compiled = Compiled(player, legal, apply, observe, outcome, score, invariants, payoff=payoff)
    players = 1
    actions = ACTIONS
    events = RaidEvent
    statistics = raid_statistics()
    statistic_groups = ("loot", "extra_loot")
    rewards = {"loot": "The loot's worth in gold, less that of the units lost."}

    def build_tables(self) -> Tables:
        rules = self.rules
        tables = Tables(
            combat=rules.combat_tables(),
            banks=bank_table(rules.content),
            board=Board[rules.board.upper()],
            bank=DRAWN if rules.bank is None else list(bank_rows(rules.content)).index(rules.bank),
            stacks=rules.stacks,
            army=read_army(rules.army, rules.content),
            budget=rules.budget or 0,
            has_hero=rules.hero is not None,
            hero=rules.heroes(1)[0],
        )
        fill(tables.values, read_amounts(rules.loot_values, LOOT_VALUES, 0, MOST_LOOT_VALUE).values())
        return tables

    def worst_payoff(self, reward: str) -> float:
        """The dearest army lost, and the most that any loot can count against you."""
        rules, tables = self.rules, self.tables
        banks = list(tables.banks.banks)[: tables.banks.count]
        budget = rules.budget or max(bank.budget for index, bank in enumerate(banks) if tables.bank in (DRAWN, index))
        harms = (
            sum(
                tables.values[item] * min(bank.reward[item] + extra_loot(bank, item, tables.stacks, seconds), 0)
                for item in range(ITEMS)
            )
            for bank in banks
            for seconds in range(tables.stacks * bank.has_choice + 1)
        )
        return min(harms) - (army_worth(tables.army, rules.content) or budget)

    def names(self, kind: str) -> Sequence[str]:
        return list(bank_rows(self.rules.content)) if kind == "bank" else super().names(kind)

    def write_position(self, state: State) -> dict[str, Any]:
        return {"stage": "bank", "bank": self.names("bank")[state.bank]} | super().write_position(state)

    def fixed_bank(self) -> str | None:
        return self.rules.bank

    def with_defaults(self, written: dict[str, Any]) -> dict[str, Any]:
        if "bank" not in written and self.rules.bank is None:
            positions.mistake('the position must name its "bank"')
        combat = written["combat"]
        stage = written.get("stage", "guards" if combat.phase == Phase.DEPLOY else "fight")
        combat.guarded = combat.at_bank = not find_name(stage, ["bank"])
        return ({"bank": self.rules.bank} if self.rules.bank else {}) | {"stage": stage} | written

    def rules_text(self) -> str:
        return f"{rules_text(self.rules)}\n\n{super().rules_text()}"

    def captions(self, fight: Data) -> tuple[str, str]:
        return bank_title(fight.bank), stakes_text(fight)

    def data(self, state: State, seat: int) -> Data:
        return raid_data(super().data(state, seat), state, self.tables)

    def text(self, state: State, seat: int) -> str:
        raid = self.data(state, seat)
        return f"{heading_text(raid)}\n{fight_text(raid)}"

    def describe_action(self, state: State, action: int) -> Action:
        return (
            take_action(state, self.tables, action)
            if TAKE <= action < CARDS
            else super().describe_action(state, action)
        )
