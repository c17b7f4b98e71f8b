"""The three games, which differ only in their heroes and their stories."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, TypeVar

from meeplegym.envs.games.city_of_kings import drawing, position, view
from meeplegym.envs.games.city_of_kings.actions import ACTIONS
from meeplegym.envs.games.city_of_kings.estimates import score
from meeplegym.envs.games.city_of_kings.events import Event, Statistic
from meeplegym.envs.games.city_of_kings.holdings import holdings
from meeplegym.envs.games.city_of_kings.invariants import invariants
from meeplegym.envs.games.city_of_kings.mechanics import Mechanic, withhold
from meeplegym.envs.games.city_of_kings.observation import observe
from meeplegym.envs.games.city_of_kings.parameters import (
    AlliesParameters,
    NeobaParameters,
    Parameters,
    RapuilParameters,
)
from meeplegym.envs.games.city_of_kings.rules import flow
from meeplegym.envs.games.city_of_kings.state import State
from meeplegym.envs.games.city_of_kings.tables.content import DATA, STORIES
from meeplegym.envs.games.city_of_kings.tables.figures import (
    boss_names,
    figure_tables,
    item_names,
    plot_of,
    skill_names,
)
from meeplegym.envs.games.city_of_kings.tables.grid import TILE_NAMES
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.games.city_of_kings.tables.stories import Story
from meeplegym.envs.games.city_of_kings.tables.terms import Character
from meeplegym.envs.games.city_of_kings.text import rulebook, situation
from meeplegym.envs.kit import Action, Announced, Compiled, Data, Game, Holding, Map, Picture, fill

ParametersT = TypeVar("ParametersT", bound=Parameters)


class KingsGame(Game[ParametersT, State, Tables]):
    compiled = Compiled(
        flow.player, flow.legal, flow.apply, observe, flow.outcome, score, invariants, withhold=withhold
    )
    revision = 2
    earlier_rules: ClassVar = {1: {"content": DATA / "packs/revision_1"}}
    mechanics = Mechanic
    cooperative = True
    actions = ACTIONS
    events = Event
    statistics = Statistic
    max_steps = 2000
    characters: ClassVar[tuple[Character, ...]]
    own_stories: ClassVar[tuple[str, ...]]

    @property
    def players(self) -> int:
        return len(self.characters)

    @cached_property
    def stories(self) -> dict[str, Story]:
        """Those that an episode draws from, under the names that positions use."""
        story = self.rules.story
        if isinstance(story, Story):
            return {story.name: story}
        return {name: self.rules.content[STORIES][name] for name in ((story,) if story else self.own_stories)}

    def build_tables(self) -> Tables:
        rules = self.rules
        tables = figure_tables(rules.content, self.characters, rules.maps, rules.extra_health)
        tables.pits, tables.action_tokens, tables.plot_count = rules.pits, rules.action_tokens, len(self.stories)
        fill(tables.damage, (0, rules.weak_damage, rules.strong_damage))
        fill(tables.plots, [plot_of(rules.content, story, rules.hope, rules.morale) for story in self.stories.values()])
        return tables

    @cached_property
    def _names(self) -> dict[str, Sequence[str]]:
        return {
            "tile": TILE_NAMES,
            "story": list(self.stories),
            "story_title": [story.name for story in self.stories.values()],
            "boss": boss_names(self.rules.content),
            "item": item_names(self.rules.content),
            "hero": [character.name.title() for character in self.characters],
            "skill": [name for seat in range(self.players) for name in skill_names(self.tables, seat)],
        }

    def holdings(self, state: State, events: Announced) -> Iterable[Holding]:
        return holdings(events, self.tables)

    def names(self, kind: str) -> Sequence[str]:
        return self._names[kind]

    def write_position(self, state: State) -> dict[str, Any]:
        return position.write(state, self.tables, self.names)

    def read_position(self, written: Mapping[str, Any]) -> State:
        return position.read(written, self.tables, self.names)

    def rules_text(self) -> str:
        return rulebook.rules_text(self.tables, list(self.stories.values()))

    def data(self, state: State, seat: int) -> Data:
        return view.game_data(state, self.tables, list(self.stories.values())[state.story], seat)

    def text(self, state: State, seat: int) -> str:
        return situation.game_text(self.data(state, seat))

    def draw(self, state: State, seat: int, events: Sequence[Data]) -> Picture:
        return drawing.draw(self.data(state, seat), self.tables, events)

    def map(self, state: State, seat: int) -> Map:
        return view.game_map(state)

    def describe_action(self, state: State, action: int) -> Action:
        return view.describe_action(state, self.tables, action)


class Neoba(KingsGame[NeobaParameters]):
    """The City of Kings: Neoba alone, placing and absorbing fire, frost and poison."""

    characters = (Character.NEOBA,)
    own_stories = ("embers",)


class Rapuil(KingsGame[RapuilParameters]):
    """The City of Kings: Rapuil and her turtle Chelon guard the building of a tower."""

    characters = (Character.RAPUIL,)
    own_stories = ("beacon",)


class AncientAllies(KingsGame[AlliesParameters]):
    """The City of Kings: Rapuil and Neoba play one of three stories together."""

    characters = (Character.RAPUIL, Character.NEOBA)
    own_stories = ("watchtower", "two_crowns", "lost_kin")
