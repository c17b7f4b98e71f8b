"""The game that the other files of this folder make up."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any, ClassVar

from meeplegym.envs.games.battlelore import position
from meeplegym.envs.games.battlelore.actions import ACTIONS, MOVE
from meeplegym.envs.games.battlelore.drawing import draw_battle
from meeplegym.envs.games.battlelore.estimates.score import score
from meeplegym.envs.games.battlelore.events import Event
from meeplegym.envs.games.battlelore.holdings import holdings
from meeplegym.envs.games.battlelore.invariants import invariants
from meeplegym.envs.games.battlelore.mechanics import Mechanic, withhold
from meeplegym.envs.games.battlelore.observation.features import observe
from meeplegym.envs.games.battlelore.parameters import Parameters
from meeplegym.envs.games.battlelore.rules import flow
from meeplegym.envs.games.battlelore.rules.movement import Reach
from meeplegym.envs.games.battlelore.rules.piles import resample
from meeplegym.envs.games.battlelore.rules.victory import outcome
from meeplegym.envs.games.battlelore.state import HEXES, SIDES, State, Statistic
from meeplegym.envs.games.battlelore.tables.build import build_tables
from meeplegym.envs.games.battlelore.tables.content import DATA
from meeplegym.envs.games.battlelore.tables.names import names
from meeplegym.envs.games.battlelore.tables.records import Tables
from meeplegym.envs.games.battlelore.text.battle import battle_text
from meeplegym.envs.games.battlelore.text.rulebook import rules_text
from meeplegym.envs.games.battlelore.view import choices
from meeplegym.envs.games.battlelore.view.battle import battle_data, battle_map
from meeplegym.envs.kit import Action, Announced, Compiled, Data, Game, Holding, Map, Picture, bytes_of


class LoreBattle(Game[Parameters, State, Tables]):
    """BattleLore with tactical cards: earn lore by dice and manoeuvre, and spend it on hidden cards."""

    revision = 2
    earlier_rules: ClassVar = {1: {"declare_all": True, "content": DATA / "packs/revision_1"}}
    compiled = Compiled(
        flow.player,
        flow.legal,
        flow.apply,
        observe,
        outcome,
        score,
        invariants,
        resample,
        flow.choices_are_public,
        withhold=withhold,
    )
    players = SIDES
    actions = ACTIONS
    events = Event
    statistics = Statistic
    mechanics = Mechanic
    max_steps = 10_000

    def build_tables(self) -> Tables:
        rules = self.rules
        councils = [rules.councils(side) for side in range(SIDES)]
        return build_tables(rules.content, rules.battlefield, rules.economy(), councils, rules.turn_limit)

    def rules_text(self) -> str:
        return rules_text(self.rules)

    def data(self, state: State, seat: int) -> Data:
        return battle_data(state, self.tables, seat)

    def text(self, state: State, seat: int) -> str:
        return battle_text(self.data(state, seat), self.rules.content)

    def draw(self, state: State, seat: int, events: Sequence[Data]) -> Picture:
        return draw_battle(self.data(state, seat), self.tables, self.rules.battlefield.name, events)

    def map(self, state: State, seat: int) -> Map:
        return battle_map(state, self.tables)

    def describe_action(self, state: State, action: int) -> Action:
        if MOVE <= action < MOVE + HEXES:
            return choices.move_action(state, self.tables, action, self._reach_in(bytes_of(state).tobytes()))
        return choices.describe_action(state, self.tables, action)

    @cached_property
    def _reach_in(self) -> Callable[[bytes], Reach]:
        """A view describes dozens of moves from one state, and one search serves them all."""
        return lru_cache(1)(partial(choices.reach_in, self.tables))

    def holdings(self, state: State, events: Announced) -> Iterable[Holding]:
        return holdings(events, self.tables)

    def names(self, kind: str) -> Sequence[str]:
        return names(self.tables, kind)

    def write_position(self, state: State) -> dict[str, Any]:
        return position.write_position(state, self.tables)

    def read_position(self, written: Mapping[str, Any]) -> State:
        return position.read_position(written, self.tables)
