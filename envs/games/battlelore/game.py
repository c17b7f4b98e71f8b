"""The game that the other files of this folder make up."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any

from meeplegym.envs.compiler.records import bytes_of
from meeplegym.envs.games.battlelore import decisions, position, scoring, views, words
from meeplegym.envs.games.battlelore.actions import ACTIONS, MOVE
from meeplegym.envs.games.battlelore.board import HEXES, SIDES
from meeplegym.envs.games.battlelore.drawing import draw_battle
from meeplegym.envs.games.battlelore.invariants import invariants
from meeplegym.envs.games.battlelore.movement import Reach
from meeplegym.envs.games.battlelore.observation import observe
from meeplegym.envs.games.battlelore.parameters import LoreBattleRules, build_tables
from meeplegym.envs.games.battlelore.piles import resample
from meeplegym.envs.games.battlelore.state import State, Statistic
from meeplegym.envs.games.battlelore.tables import Tables
from meeplegym.envs.kit import Action, Compiled, Data, Game, Picture


class LoreBattle(Game[LoreBattleRules, State, Tables]):
    """BattleLore with tactical cards: earn lore by dice and manoeuvre, and spend it on hidden cards."""

    compiled = Compiled(
        decisions.player,
        decisions.legal,
        decisions.apply,
        observe,
        scoring.outcome,
        scoring.score,
        invariants,
        resample,
        decisions.choices_are_public,
    )
    actions = ACTIONS
    statistics = Statistic
    max_steps = 10_000

    @property
    def players(self) -> int:
        return SIDES

    def build_tables(self) -> Tables:
        return build_tables(self.rules)

    def rules_text(self) -> str:
        return words.rules_text(self.rules)

    def data(self, state: State, seat: int) -> Data:
        return views.battle_data(state, self.tables, seat)

    def text(self, state: State, seat: int) -> str:
        return words.battle_text(self.data(state, seat))

    def draw(self, state: State, seat: int, events: Sequence[Data]) -> Picture:
        return draw_battle(self.data(state, seat), self.rules.battlefield.name, events)

    def describe_action(self, state: State, action: int) -> Action:
        if MOVE <= action < MOVE + HEXES:
            return views.move_action(state, self.tables, action, self._reach_in(bytes_of(state).tobytes()))
        return views.describe_action(state, self.tables, action)

    @cached_property
    def _reach_in(self) -> Callable[[bytes], Reach]:
        """A view describes dozens of moves from one state, and one search serves them all."""
        return lru_cache(1)(partial(views.reach_in, self.tables))

    def describe_event(self, kind: int, values: Sequence[int]) -> Data:
        return words.describe_event(kind, values)

    def write_position(self, state: State) -> dict[str, Any]:
        return position.write_position(state)

    def read_position(self, written: Mapping[str, Any]) -> State:
        return position.read_position(written, self.tables)
