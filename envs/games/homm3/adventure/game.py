"""What the three scenarios share as games: their common parameters, their words, and one set of compiled rules."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from typing import Any, ClassVar, Literal, Self, TypeVar, cast

from pydantic import Field, field_validator, model_validator

from meeplegym.envs.compiler.records import record_from
from meeplegym.envs.core.hexes import Hex
from meeplegym.envs.games.homm3.adventure import actions, auto, engine, geography, goals, observation, positions, words
from meeplegym.envs.games.homm3.adventure.drawing import draw_adventure
from meeplegym.envs.games.homm3.adventure.geography import Placement, faces_named
from meeplegym.envs.games.homm3.adventure.invariants import invariants
from meeplegym.envs.games.homm3.adventure.overview import overview, overview_text
from meeplegym.envs.games.homm3.adventure.scripts import Library, library
from meeplegym.envs.games.homm3.adventure.state import State
from meeplegym.envs.games.homm3.adventure.tables import DRAWN, Tables, common_tables
from meeplegym.envs.games.homm3.bank.tables import DIFFICULTIES
from meeplegym.envs.games.homm3.combat import text as fight_text
from meeplegym.envs.games.homm3.combat import view as fight_view
from meeplegym.envs.games.homm3.combat.actions import PASS
from meeplegym.envs.games.homm3.combat.events import Statistic
from meeplegym.envs.games.homm3.combat.parameters import CombatParameters, entries
from meeplegym.envs.games.homm3.heroes import text as hero_text
from meeplegym.envs.games.homm3.heroes import view as hero_view
from meeplegym.envs.games.homm3.tables.units import FACTIONS
from meeplegym.envs.io.errors import match_name
from meeplegym.envs.kit import Action, BadInput, Compiled, Data, Game, Picture, fill

RULES_REVISION = 1
REWARD_UNITS = 4  # two Dragon Fly Hives and two Griffin Conservatories
CORE_NEAR_TILES = ("N1", "N2", "N3", "N4", "N5", "N6")
_MAP_RULES = """The map is tiles of seven fields, named like B.ne (tile B, north-east; c is its centre). You have 3 \
movement a round. One buys a step, the discovery of an adjacent tile (which you then turn), or one more round against \
guards. Nobody enters a blocked field or crosses the outer edges of a sealed one.

Guards of a level below yours give way at once. Others fight one round for free; a win gives 1 experience, or 2 if \
their level is above yours, and every 2 experience is a level, with more cards. A Creature Bank fights to the end, \
gives no experience, and pays its reward once. Mines and settlements raise your income, which is paid in rounds 3, 5, \
7 and so on. Stables and Trading Posts work on every visit, and other locations once.

Once a round each, anywhere, you may build, buy units (all in a row), and pay the Mage Guild for a Spell. A dwelling \
lets you recruit Few of its tier, and the Citadel lets you reinforce them to Packs. Five units fight, and losses last. \
Each turn opens with discarding what you like and drawing up to your limit. A second negative morale costs your hand."""


class AdventureRules(CombatParameters):
    scenario: ClassVar[str]
    enemy: ClassVar[str | None] = None

    difficulty: Literal["easy", "normal", "hard", "impossible"] = Field(
        "easy", description="Sets the guards, the banks' Stack tokens and the starting bonus."
    )
    combat: Literal["auto", "play"] = Field("auto", description="Whether a fixed policy fights the battles, or you do.")
    factions: str | None = Field(None, description='By seat, as in "castle, dungeon"; the rest are drawn.')
    layout: str | None = Field(None, description='The tiles\' places, as in "start 1 4 nw, far 2 1"; else the default.')

    @property
    def seats(self) -> int:
        raise NotImplementedError

    @field_validator("factions", mode="before")
    @classmethod
    def _spell_factions(cls, given: object) -> str | None:
        playable = [faction for faction in FACTIONS if faction != cls.enemy]
        names = [] if given is None else [match_name(entry, playable, "faction") for entry in entries(given)]
        if len(set(names)) < len(names):
            raise BadInput("each player has a different faction")
        return ", ".join(names) or None

    @field_validator("layout", mode="before")
    @classmethod
    def _spell_layout(cls, given: object) -> str | None:
        return None if given is None else ", ".join(map(str, geography.read_layout(given)))

    def placements(self) -> list[Placement]:
        if self.layout is None:
            return geography.default_layout(self.scenario, self.seats)
        return geography.read_layout(self.layout)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(entries(self.factions or "")) > self.seats:
            raise BadInput(f"factions names more than the {self.seats} that play")
        if self.layout is not None:
            geography.check_layout(self.placements(), geography.default_layout(self.scenario, self.seats))
        self.check_tokens(DIFFICULTIES.index(self.difficulty) + 1 + REWARD_UNITS)
        return self


def _statistics() -> type[IntEnum]:
    names = [
        "COMBAT_ROUNDS",
        *list(Statistic.__members__)[1:],
        "FIGHTS_WON",
        "FIGHTS_LOST",
        "BANKS_WON",
        "TILES_REVEALED",
    ]
    return cast(type[IntEnum], IntEnum("AdventureStatistic", names, start=0))


AdventureRulesT = TypeVar("AdventureRulesT", bound=AdventureRules)


class Adventure(Game[AdventureRulesT, State, Tables]):
    """A scenario sets its title, its goal and its own rules' text, and fills in its part of the tables."""

    revision = RULES_REVISION + auto.REVISION - 1
    compiled = Compiled(
        engine.player,
        engine.legal,
        engine.apply,
        observation.observe,
        goals.outcome,
        observation.score,
        invariants,
        engine.resample,
        engine.choices_are_public,
    )
    actions = actions.ACTIONS
    statistics = _statistics()
    max_steps = 5000
    title: ClassVar[str]
    goal: ClassVar[str]
    scenario_text: ClassVar[str]

    @property
    def players(self) -> int:
        return self.rules.seats

    @property
    def keeps_secrets(self) -> bool:
        return not self.cooperative

    @property
    def cooperative(self) -> bool:
        return True

    @cached_property
    def _places(self) -> list[Hex]:
        return geography.places(self.rules.placements())

    @property
    def _scripts(self) -> Library:
        return library(self.tables.stacks)

    def build_tables(self) -> Tables:
        rules = self.rules
        tables = record_from(Tables, common_tables(rules.difficulty))
        tables.combat, tables.map = rules.combat_tables(), geography.geography(rules.placements())
        tables.combat.secret_hands = self.keeps_secrets
        tables.players, tables.auto = self.players, rules.combat == "auto"
        tables.enemy = DRAWN if rules.enemy is None else FACTIONS.index(rules.enemy)
        tables.pools[geography.TileKind.NEAR].faces = faces_named(*CORE_NEAR_TILES)
        fill(tables.seated, [DRAWN] * len(tables.seated))
        fill(tables.seated, map(FACTIONS.index, entries(rules.factions or "")))
        return tables

    def rules_text(self) -> str:
        fights = fight_text.rules_text("regular", self.rules.stall_rounds)
        who = "A fixed policy fights your battles, and plays your cards in them." * (self.rules.combat == "auto")
        return "\n\n".join(filter(None, (self.scenario_text, _MAP_RULES, who, fights, hero_text.RULES_TEXT)))

    def data(self, state: State, seat: int) -> Data:
        return overview(state, self.tables, self._scripts, self._places, seat)

    def text(self, state: State, seat: int) -> str:
        return overview_text(self.data(state, seat), self.goal)

    def draw(self, state: State, seat: int, events: Sequence[Data]) -> Picture:
        return draw_adventure(self.data(state, seat), events, self.title, self.goal)

    def describe_action(self, state: State, action: int) -> Action:
        tables, debtor = self.tables, engine.debtor(state, self.tables)
        if action in (PASS, actions.SURRENDER):
            return Action(action, *[self.actions.split(action)[0]] * 2)
        if engine.is_fighting(state):
            return fight_view.describe_action(state.combat, state.heroes, tables.combat, actions.CARDS, action)
        if debtor >= 0:
            return hero_view.hand_action(state.heroes[debtor], action, action - actions.CARDS, "discard")
        if state.depth == 0:
            return words.turn_action(state, tables, action)
        option = words.options(state, tables, self._scripts)[action - actions.CHOOSE]
        return Action(action, "choose", option.pop("name"), **option)

    def describe_event(self, kind: int, values: Sequence[int]) -> Data:
        return words.describe_event(self._scripts, kind, values)

    def write_position(self, state: State) -> dict[str, Any]:
        return positions.write(state, self.tables)

    def read_position(self, written: Mapping[str, Any]) -> State:
        return positions.read(written, self.tables)
