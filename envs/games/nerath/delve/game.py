"""A company of heroes raids dungeons for treasure, and gains levels."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

from meeplegym.envs.games.nerath.combat.events import statistics_with
from meeplegym.envs.games.nerath.combat.mechanics import Mechanic
from meeplegym.envs.games.nerath.delve import drawing, position, text, view
from meeplegym.envs.games.nerath.delve.actions import ACTIONS
from meeplegym.envs.games.nerath.delve.estimates import score
from meeplegym.envs.games.nerath.delve.events import DelveEvent, DelveStatistic
from meeplegym.envs.games.nerath.delve.holdings import holdings
from meeplegym.envs.games.nerath.delve.invariants import invariants
from meeplegym.envs.games.nerath.delve.mechanics import withhold
from meeplegym.envs.games.nerath.delve.observation import observe
from meeplegym.envs.games.nerath.delve.parameters import Parameters
from meeplegym.envs.games.nerath.delve.rules import flow
from meeplegym.envs.games.nerath.delve.state import State
from meeplegym.envs.games.nerath.delve.tables import Tables, campaign_tables
from meeplegym.envs.games.nerath.tables.content import FACE_DOWN_NAME, FIRST_GUARDIANS, NO_GUARDIAN_NAME, TREASURES
from meeplegym.envs.games.nerath.tables.pieces import troop_names
from meeplegym.envs.kit import Action, Announced, Compiled, Data, Game, Holding, Picture


class NerathDelve(Game[Parameters, State, Tables]):
    """Conquest of Nerath: recruit heroes, clear dungeons, gain levels and gather treasure before time runs out."""

    revision = 2
    earlier_rules: ClassVar = {1: {"rounds": 6, "rumours": 1, "content": FIRST_GUARDIANS}}
    compiled = Compiled(
        flow.player, flow.legal, flow.apply, observe, flow.outcome, score, invariants, withhold=withhold
    )
    players = 1
    actions = ACTIONS
    events = DelveEvent
    statistics = statistics_with(DelveStatistic)
    mechanics = Mechanic
    max_steps = 5000

    def build_tables(self) -> Tables:
        return campaign_tables(self.rules)

    @cached_property
    def _guardian_names(self) -> list[str]:
        return [NO_GUARDIAN_NAME, FACE_DOWN_NAME, *(row.name for row in self.rules.guardian_kinds())]

    def holdings(self, state: State, events: Announced) -> Iterable[Holding]:
        return holdings(events, self.rules, self.names("guardian"))

    def names(self, kind: str) -> Sequence[str]:
        return {
            "side": ["the party", "the dungeon"],
            "guardian": self._guardian_names,
            "treasure": list(self.rules.content[TREASURES]),
            "troop": troop_names(self.rules.content),
        }[kind]

    def write_position(self, state: State) -> dict[str, Any]:
        return position.write(state, self.tables, self.names)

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
        return drawing.draw(self.data(state, seat), self.rules.content, events)
