"""A company of heroes raids dungeons for treasure, and gains levels."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from typing import Any, cast

from meeplegym.envs.games.nerath.combat.events import Statistic
from meeplegym.envs.games.nerath.delve import drawing, position, text, view
from meeplegym.envs.games.nerath.delve.actions import ACTIONS
from meeplegym.envs.games.nerath.delve.estimates import score
from meeplegym.envs.games.nerath.delve.events import DelveEvent, DelveStatistic
from meeplegym.envs.games.nerath.delve.invariants import invariants
from meeplegym.envs.games.nerath.delve.observation import observe
from meeplegym.envs.games.nerath.delve.parameters import Parameters
from meeplegym.envs.games.nerath.delve.rules import flow
from meeplegym.envs.games.nerath.delve.state import State
from meeplegym.envs.games.nerath.delve.tables import Tables, campaign_tables
from meeplegym.envs.games.nerath.parameters.notation import FACE_DOWN_NAME
from meeplegym.envs.games.nerath.tables.figures import treasure_rows
from meeplegym.envs.kit import Action, Compiled, Data, Game, Picture


class NerathDelve(Game[Parameters, State, Tables]):
    """Conquest of Nerath: recruit heroes, clear dungeons, gain levels and gather treasure before time runs out."""

    compiled = Compiled(flow.player, flow.legal, flow.apply, observe, flow.outcome, score, invariants)
    actions = ACTIONS
    events = DelveEvent
    statistics = cast(
        type[IntEnum], IntEnum("Statistics", [*Statistic.__members__, *DelveStatistic.__members__], start=0)
    )
    max_steps = 5000

    @property
    def players(self) -> int:
        return 1

    def build_tables(self) -> Tables:
        return campaign_tables(self.rules)

    @cached_property
    def _guardian_names(self) -> list[str]:
        return ["none", FACE_DOWN_NAME, *(row.name for row in self.rules.guardian_kinds())]

    def names(self, kind: str) -> Sequence[str]:
        treasures = [row.name for row in treasure_rows()]
        return {"side": ["the party", "the dungeon"], "guardian": self._guardian_names, "treasure": treasures}[kind]

    def write_position(self, state: State) -> dict[str, Any]:
        return position.write(state, self.names)

    def read_position(self, written: Mapping[str, Any]) -> State:
        return position.read(written, self.tables, self.names)

    def rules_text(self) -> str:
        return text.rules_text(self.rules)

    def data(self, state: State, seat: int) -> Data:
        return view.campaign_data(state, self.tables, self._guardian_names)

    def text(self, state: State, seat: int) -> str:
        return text.campaign_text(self.data(state, seat))

    def describe_action(self, state: State, action: int) -> Action:
        return view.describe_action(state, self.tables, self._guardian_names, action)

    def draw(self, state: State, seat: int, events: Sequence[Data]) -> Picture:
        return drawing.draw(self.data(state, seat), events)
