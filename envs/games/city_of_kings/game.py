"""The three games, which differ only in their heroes and their stories."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any, ClassVar, Literal

from pydantic import Field, field_validator

from meeplegym.envs.games.city_of_kings import drawing, positions, rulebook, views
from meeplegym.envs.games.city_of_kings.engine import flow
from meeplegym.envs.games.city_of_kings.engine.actions import ACTIONS
from meeplegym.envs.games.city_of_kings.engine.choices import legal
from meeplegym.envs.games.city_of_kings.engine.estimate import score
from meeplegym.envs.games.city_of_kings.engine.grid import TILE_NAMES
from meeplegym.envs.games.city_of_kings.engine.invariants import invariants
from meeplegym.envs.games.city_of_kings.engine.observation import observe
from meeplegym.envs.games.city_of_kings.engine.state import State
from meeplegym.envs.games.city_of_kings.engine.tables import Tables
from meeplegym.envs.games.city_of_kings.engine.terms import MOST_HOPE, Character, Statistic
from meeplegym.envs.games.city_of_kings.events import describe_event
from meeplegym.envs.games.city_of_kings.figures import boss_names, figure_tables, figures
from meeplegym.envs.games.city_of_kings.stories import Story, built_in_story, plot_of, resolved_story
from meeplegym.envs.kit import Action, Compiled, Data, Game, Picture, Rules, fill


class KingsRules(Rules):
    story: str | Story | None = Field(
        None, description="A built-in story's name, or your own as a TOML file or a table; else the game's own."
    )
    maps: Literal["standard", "held_out"] = Field("standard", description="The family that the map is drawn from.")
    pits: int = Field(2, ge=0, le=4, description="Pits on the map.")
    hope: int | None = Field(None, ge=1, le=MOST_HOPE, description="Hope at the start; else the story's.")
    morale: int | None = Field(None, ge=1, le=MOST_HOPE, description="Morale at the start; else the story's.")
    action_tokens: int = Field(4, ge=2, le=7, description="Action tokens a turn, before the one that levels bring.")
    extra_health: int = Field(0, ge=-10, le=20, description="Added to every creature's health, which stays above 0.")
    weak_damage: int = Field(1, ge=0, le=5, description="The damage of weak fire and of weak poison.")
    strong_damage: int = Field(2, ge=0, le=5, description="The damage of strong fire and of strong poison.")

    @field_validator("story", mode="before")
    @classmethod
    def _read_story(cls, given: object) -> str | Story | None:
        return None if given is None else resolved_story(given)


class KingsGame(Game[KingsRules, State, Tables]):
    compiled = Compiled(flow.player, legal, flow.apply, observe, flow.outcome, score, invariants)
    actions = ACTIONS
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

    def names(self, kind: str) -> Sequence[str]:
        if kind == "tile":
            return TILE_NAMES
        return {"story": list(self.stories), "boss": boss_names(), "item": list(figures().items)}[kind]

    def write_position(self, state: State) -> dict[str, Any]:
        return positions.write(state, self.tables, self.names)

    def read_position(self, written: Mapping[str, Any]) -> State:
        return positions.read(written, self.tables, self.names)

    def rules_text(self) -> str:
        return rulebook.rules_text(self.tables, list(self.stories.values()))

    def data(self, state: State, seat: int) -> Data:
        return views.game_data(state, self.tables, list(self.stories.values())[state.story], seat)

    def text(self, state: State, seat: int) -> str:
        return views.game_text(self.data(state, seat))

    def draw(self, state: State, seat: int, events: Sequence[Data]) -> Picture:
        return drawing.draw(self.data(state, seat), events)

    def describe_action(self, state: State, action: int) -> Action:
        return views.describe_action(state, self.tables, action)

    def describe_event(self, kind: int, values: Sequence[int]) -> Data:
        return describe_event(kind, values, self.characters, list(self.stories.values()))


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
