"""The three games, which differ only in their heroes and their stories."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar

from meeplegym.envs.games.city_of_kings import drawing, position, view
from meeplegym.envs.games.city_of_kings.actions import ACTIONS
from meeplegym.envs.games.city_of_kings.estimates import score
from meeplegym.envs.games.city_of_kings.events import Event, Statistic
from meeplegym.envs.games.city_of_kings.invariants import invariants
from meeplegym.envs.games.city_of_kings.observation import observe
from meeplegym.envs.games.city_of_kings.parameters import Parameters
from meeplegym.envs.games.city_of_kings.rules import flow
from meeplegym.envs.games.city_of_kings.state import State
from meeplegym.envs.games.city_of_kings.tables.figures import boss_names, figure_tables, figures, skill_names
from meeplegym.envs.games.city_of_kings.tables.grid import TILE_NAMES
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.games.city_of_kings.tables.stories import Story, built_in_story, plot_of
from meeplegym.envs.games.city_of_kings.tables.terms import Character
from meeplegym.envs.games.city_of_kings.text import rulebook, situation
from meeplegym.envs.kit import Action, Compiled, Data, Game, Map, Picture, fill


class KingsGame(Game[Parameters, State, Tables]):
    compiled = Compiled(flow.player, flow.legal, flow.apply, observe, flow.outcome, score, invariants)
    actions = ACTIONS
    events = Event
    statistics = Statistic
    max_steps = 2000
    characters: ClassVar[tuple[Character, ...]]
    own_stories: ClassVar[tuple[str, ...]]

    @property
    def players(self) -> int:
        return len(self.characters)

    @property
    def cooperative(self) -> bool:
        return True

    @cached_property
    def stories(self) -> dict[str, Story]:
        """Those that an episode draws from, under the names that positions use."""
        story = self.rules.story
        if isinstance(story, Story):
            return {story.name: story}
        return {name: built_in_story(name) for name in ((story,) if story else self.own_stories)}

    def build_tables(self) -> Tables:
        rules = self.rules
        tables = figure_tables(self.characters, rules.maps, rules.extra_health)
        tables.pits, tables.action_tokens, tables.plot_count = rules.pits, rules.action_tokens, len(self.stories)
        fill(tables.damage, (0, rules.weak_damage, rules.strong_damage))
        fill(tables.plots, [plot_of(story, rules.hope, rules.morale) for story in self.stories.values()])
        return tables

    @cached_property
    def _names(self) -> dict[str, Sequence[str]]:
        return {
            "tile": TILE_NAMES,
            "story": list(self.stories),
            "story_title": [story.name for story in self.stories.values()],
            "boss": boss_names(),
            "item": list(figures().items),
            "hero": [character.name.title() for character in self.characters],
            "skill": [name for character in self.characters for name in skill_names(character)],  # seat by seat
        }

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
        return drawing.draw(self.data(state, seat), events)

    def map(self, state: State, seat: int) -> Map:
        return view.game_map(state)

    def describe_action(self, state: State, action: int) -> Action:
        return view.describe_action(state, self.tables, action)


class Neoba(KingsGame):
    """The City of Kings: Neoba alone, placing and absorbing fire, frost and poison."""

    characters = (Character.NEOBA,)
    own_stories = ("embers",)


class Rapuil(KingsGame):
    """The City of Kings: Rapuil and her turtle Chelon guard the building of a tower."""

    characters = (Character.RAPUIL,)
    own_stories = ("beacon",)


class AncientAllies(KingsGame):
    """The City of Kings: Rapuil and Neoba play one of three stories together."""

    characters = (Character.RAPUIL, Character.NEOBA)
    own_stories = ("watchtower", "two_crowns", "lost_kin")
