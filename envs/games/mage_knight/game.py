"""HeroCaptains: the game that ties the rules together."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar, cast

from meeplegym.envs.games.mage_knight import position, view
from meeplegym.envs.games.mage_knight.actions import ACTIONS
from meeplegym.envs.games.mage_knight.build import build_tables
from meeplegym.envs.games.mage_knight.drawing import draw_game
from meeplegym.envs.games.mage_knight.estimates import score
from meeplegym.envs.games.mage_knight.events import Event, Statistic
from meeplegym.envs.games.mage_knight.holdings import holdings
from meeplegym.envs.games.mage_knight.invariants import invariants
from meeplegym.envs.games.mage_knight.mechanics import Mechanic, withhold
from meeplegym.envs.games.mage_knight.observation import observe
from meeplegym.envs.games.mage_knight.parameters import Parameters
from meeplegym.envs.games.mage_knight.rules import flow
from meeplegym.envs.games.mage_knight.rules.victory import outcome
from meeplegym.envs.games.mage_knight.state import State
from meeplegym.envs.games.mage_knight.tables import Tables
from meeplegym.envs.games.mage_knight.tables.catalogue import catalogue_of
from meeplegym.envs.games.mage_knight.tables.content import DATA
from meeplegym.envs.games.mage_knight.text.details import detail
from meeplegym.envs.games.mage_knight.text.position import position_text
from meeplegym.envs.games.mage_knight.text.rules import rules_text
from meeplegym.envs.kit import Action, Announced, Compiled, Data, Game, Holding, Map, Mask, Picture


class HeroCaptains(Game[Parameters, State, Tables]):
    """Mage Knight Lands of Conquest: hero captains hire troops, take settlements and hunt for treasure chests."""

    revision = 2
    earlier_rules: ClassVar = {1: {"chests": 3, "content": DATA / "packs" / "revision_1"}}
    compiled = Compiled(flow.player, flow.legal, flow.apply, observe, outcome, score, invariants, withhold=withhold)
    actions = ACTIONS
    events = Event
    statistics = Statistic
    mechanics = Mechanic
    max_steps = 100_000  # the round limit ends every game

    @property
    def players(self) -> int:
        return self.rules.players

    def build_tables(self) -> Tables:
        return build_tables(self.rules)

    def rules_text(self) -> str:
        return rules_text(self.tables)

    def data(self, state: State, seat: int) -> Data:
        return view.game_data(state, self.tables, seat)

    def text(self, state: State, seat: int) -> str:
        return position_text(self.data(state, seat), catalogue_of(self.tables))

    def draw(self, state: State, seat: int, events: Sequence[Data]) -> Picture:
        mask = [False] * ACTIONS.size
        if flow.player(state, self.tables) == seat:
            flow.legal(state, self.tables, cast(Mask, mask))
        legal = [view.describe_action(state, self.tables, action) for action, allowed in enumerate(mask) if allowed]
        return draw_game(self.data(state, seat), catalogue_of(self.tables), legal, events)

    def map(self, state: State, seat: int) -> Map:
        return view.game_map(state, self.tables)

    def describe_action(self, state: State, action: int) -> Action:
        described = view.describe_action(state, self.tables, action)
        if line := detail(state, self.tables, described):
            described.arguments["detail"] = line
        return described

    def holdings(self, state: State, events: Announced) -> Iterable[Holding]:
        return holdings(events, self.rules.content)

    def names(self, kind: str) -> Sequence[str]:
        return position.all_names(self.rules.content)[kind]

    def write_position(self, state: State) -> dict[str, Any]:
        return position.write(state, self.names)

    def read_position(self, written: Mapping[str, Any]) -> State:
        return position.read(written, self.names)
