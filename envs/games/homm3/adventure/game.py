"""What the three scenarios share as games: one set of compiled rules, and the Python that explains them."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, TypeVar

from meeplegym.envs.games.homm3.adventure import actions, estimates, position, view
from meeplegym.envs.games.homm3.adventure.drawing import draw_adventure
from meeplegym.envs.games.homm3.adventure.events import AdventureEvent, adventure_statistics
from meeplegym.envs.games.homm3.adventure.holdings import holdings
from meeplegym.envs.games.homm3.adventure.invariants import invariants
from meeplegym.envs.games.homm3.adventure.mechanics import Mechanic, withhold
from meeplegym.envs.games.homm3.adventure.observation import features
from meeplegym.envs.games.homm3.adventure.parameters import AdventureParameters
from meeplegym.envs.games.homm3.adventure.rules import automatic, endings, flow
from meeplegym.envs.games.homm3.adventure.state.records import State
from meeplegym.envs.games.homm3.adventure.tables import geography
from meeplegym.envs.games.homm3.adventure.tables.figures import DRAWN, Tables, common_tables
from meeplegym.envs.games.homm3.adventure.tables.maps import deal
from meeplegym.envs.games.homm3.adventure.tables.tiles import faces
from meeplegym.envs.games.homm3.adventure.text.names import names
from meeplegym.envs.games.homm3.adventure.text.overview import adventure_text
from meeplegym.envs.games.homm3.adventure.text.rulebook import map_rules
from meeplegym.envs.games.homm3.combat import text as fight_text
from meeplegym.envs.games.homm3.combat.parameters import entries
from meeplegym.envs.games.homm3.heroes import text as hero_text
from meeplegym.envs.games.homm3.heroes.tables.cards import card_names
from meeplegym.envs.games.homm3.tables.cells import DATA, FACTIONS
from meeplegym.envs.kit import (
    Action,
    Announced,
    Compiled,
    Data,
    Game,
    Hex,
    Holding,
    Map,
    Picture,
    Spaces,
    fill,
    record_from,
)

RULES_REVISION = 2
REVISION_1 = {"minor_choices": False, "restack": False, "content": DATA / "packs/revision_1"}


ParametersT = TypeVar("ParametersT", bound=AdventureParameters)


class Adventure(Game[ParametersT, State, Tables]):
    """A scenario sets its title, its goal and its own rules' text."""

    revision = RULES_REVISION + automatic.REVISION - 1
    earlier_rules: ClassVar = {1: REVISION_1}
    compiled = Compiled(
        flow.player,
        flow.legal,
        flow.apply,
        features.observe,
        endings.outcome,
        estimates.score,
        invariants,
        flow.resample,
        flow.choices_are_public,
        withhold=withhold,
    )
    cooperative = True
    actions = actions.ACTIONS
    events = AdventureEvent
    statistics = adventure_statistics()
    mechanics = Mechanic
    max_steps = 5000
    title: ClassVar[str]
    goal: ClassVar[str]

    @abstractmethod
    def scenario_text(self) -> str: ...

    @property
    def players(self) -> int:
        return self.rules.seats

    @property
    def keeps_secrets(self) -> bool:
        return not self.cooperative

    @cached_property
    def _places(self) -> list[Hex]:
        return geography.places(self.rules.placements())

    @cached_property
    def _spaces(self) -> Spaces:
        return Spaces.of_hexes(dict(zip(geography.FIELD_NAMES, self._places, strict=False)))

    def build_tables(self) -> Tables:
        rules, pack, layout = self.rules, self.rules.content, self.rules.placements()
        tables = record_from(Tables, common_tables(pack, rules.scenario, rules.difficulty))
        tables.combat, tables.map = rules.combat_tables(), geography.geography(layout)
        fill(tables.map.faces, faces(pack))
        tables.combat.secret_hands = self.keeps_secrets
        tables.players, tables.auto = self.players, rules.combat == "auto"
        tables.minor_choices, tables.restack = rules.minor_choices, rules.restack
        tables.enemy = DRAWN if rules.enemy is None else FACTIONS.index(rules.enemy)
        for kind in (geography.TileKind.FAR, geography.TileKind.NEAR):
            tables.pools[kind] = deal(rules.map_row(), kind, layout, pack)
        fill(tables.seated, [DRAWN] * len(tables.seated))
        fill(tables.seated, map(FACTIONS.index, entries(rules.factions or "")))
        return tables

    def rules_text(self) -> str:
        floods, pack = self.tables.flood_rounds != 0, self.rules.content
        fights = fight_text.rules_text("naval" if floods else "regular", self.rules.stall_text(floods))
        cards = hero_text.rules_text(range(1, len(card_names(pack))), pack)
        return "\n\n".join((self.scenario_text(), map_rules(self.tables), fights, cards))

    def data(self, state: State, seat: int) -> Data:
        return view.adventure_data(state, self.tables, self._places, seat)

    def text(self, state: State, seat: int) -> str:
        return adventure_text(self.data(state, seat), self.goal)

    def draw(self, state: State, seat: int, events: Sequence[Data]) -> Picture:
        return draw_adventure(self.data(state, seat), events, self.title, self.goal)

    def map(self, state: State, seat: int) -> Map:
        return view.adventure_map(state, self.tables, self._spaces, seat)

    def describe_action(self, state: State, action: int) -> Action:
        return view.describe_action(state, self.tables, action)

    def holdings(self, state: State, events: Announced) -> Iterable[Holding]:
        return holdings(events, self.rules.content)

    def names(self, kind: str) -> Sequence[str]:
        return names(kind, self.rules.content)

    def write_position(self, state: State) -> dict[str, Any]:
        return position.write(state, self.tables)

    def read_position(self, written: Mapping[str, Any]) -> State:
        return position.read(written, self.tables)
