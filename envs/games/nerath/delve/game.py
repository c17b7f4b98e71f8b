"""A company of heroes raids dungeons for treasure, and gains levels."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from functools import cached_property
from typing import Any, cast

from meeplegym.envs.games.nerath import drawing
from meeplegym.envs.games.nerath.combat import positions
from meeplegym.envs.games.nerath.combat import state as engine
from meeplegym.envs.games.nerath.combat import words as battle
from meeplegym.envs.games.nerath.combat.state import ATTACKER, FACE_DOWN, STRIKE, Ground
from meeplegym.envs.games.nerath.delve import campaign, dungeons, words
from meeplegym.envs.games.nerath.delve.invariants import invariants
from meeplegym.envs.games.nerath.delve.observation import observe
from meeplegym.envs.games.nerath.delve.prospects import score
from meeplegym.envs.games.nerath.delve.rules import NerathDelveRules, campaign_tables
from meeplegym.envs.games.nerath.delve.state import ACTIONS, DUNGEONS, Stage, State, Statistic, Tables
from meeplegym.envs.games.nerath.figures import spoken, treasure_rows
from meeplegym.envs.games.nerath.notation import FACE_DOWN_NAME
from meeplegym.envs.games.nerath.troops import FRESH, hero
from meeplegym.envs.io.errors import find_name, whole_number
from meeplegym.envs.kit import Action, Compiled, Data, Game, Picture

_ARMIES = ("ready", "spent", "party")
_DERIVED = ("ground", "extra_income", "scouting")


class NerathDelve(Game[NerathDelveRules, State, Tables]):
    """Conquest of Nerath: recruit heroes, clear dungeons, gain levels and gather treasure before time runs out."""

    compiled = Compiled(campaign.player, campaign.legal, campaign.apply, observe, campaign.outcome, score, invariants)
    actions = ACTIONS
    statistics = cast(
        type[IntEnum], IntEnum("DelveStatistic", [*engine.Statistic.__members__, *Statistic.__members__], start=0)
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
        return self._guardian_names if kind == "guardian" else [row.name for row in treasure_rows()]

    def write_position(self, state: State) -> dict[str, Any]:
        armies = dict(zip(_ARMIES, (state.ready, state.spent, state.combat.armies[ATTACKER]), strict=True))
        written = positions.write(state, self.names, armies, _DERIVED)
        if "guards" in written:
            written["guards"] = [guard | {"dice": guard.get("dice", 0)} for guard in written["guards"]]
        if Stage.PARTY <= state.stage <= Stage.SEARCH or state.dungeon:
            written["dungeon"] = state.dungeon + 1
        # These have defaults other than zero, so they are always written.
        always = {"stage": "set_up", "round": 0, "points": 0, "dungeons": []}
        return always | written

    def read_position(self, written: Mapping[str, Any]) -> State:
        given = positions.respelled(written, State, _ARMIES, _DERIVED)
        usual: dict[str, Any] = {"stage": "fight" if "guards" in given else "camp", "round": 1}
        if find_name(given.get("stage", usual["stage"]), ["fight"]):
            usual["phase"] = "start"
        guards = given.get("guards")
        if isinstance(guards, list):
            given["guards"] = [{"kind": guard} if isinstance(guard, str) else guard for guard in guards]
        state = super().read_position(positions.nested(usual | given, _ARMIES))
        state.ready, state.spent, state.combat.armies[ATTACKER] = (positions.army(given, key) for key in _ARMIES)
        state.dungeon = whole_number(state.dungeon if "dungeon" in given else 1, "state.dungeon", 1, DUNGEONS) - 1
        if state.stage != Stage.SET_UP:
            self._complete(state, given)
        return state

    def _complete(self, state: State, given: Mapping[str, Any]) -> None:
        """Add what a position need not say."""
        state.combat.ground = Ground.DUNGEON
        state.visited[state.dungeon] |= Stage.PARTY <= state.stage <= Stage.SEARCH
        for guard, entry in zip(state.combat.guards, given.get("guards", ()), strict=False):
            if not find_name("dice", entry):
                guard.dice = self.tables.combat.guardians[guard.kind].dice
        for number in range(0 if "dungeons" in given else self.tables.dungeons):
            if number != state.dungeon or "guards" not in given:
                state.dungeons[number][0] = FACE_DOWN
        for kind, count in enumerate(state.treasures):
            for _ in range(min(count, self.tables.treasures[kind].copies)):
                dungeons.keep(state, self.tables, kind)
                state.points += 0 if "points" in given else self.tables.treasures[kind].points

    def rules_text(self) -> str:
        return words.rules_text(self.rules)

    def data(self, state: State, seat: int) -> Data:
        return words.campaign_data(state, self.tables, self._guardian_names)

    def text(self, state: State, seat: int) -> str:
        return words.campaign_text(self.data(state, seat))

    def describe_action(self, state: State, action: int) -> Action:
        combat, tables, names = state.combat, self.tables, self._guardian_names
        if action < STRIKE:
            return battle.describe_action(combat, tables.combat, action)
        kind, index = ACTIONS.split(action)
        name = super().describe_action(state, action).name
        if kind == "strike":
            target = words.guard_data(state, tables, names, index)
            return Action(action, kind, f"{name} {spoken(target.name)}", target=target)
        if kind == "delve":
            return Action(action, kind, name, dungeon=words.dungeon_data(state, tables, names, index))
        troop = {"send": FRESH + index, "recruit": hero(index, 1)}.get(kind)
        if troop is not None:
            return Action(action, kind, name, troop=battle.troop_data(combat, tables.combat, ATTACKER, troop, 1))
        return Action(action, kind, spoken(name))

    def describe_event(self, kind: int, values: Sequence[int]) -> Data:
        return words.describe_event(kind, values, self._guardian_names)

    def draw(self, state: State, seat: int, events: Sequence[Data]) -> Picture:
        return drawing.delve_picture(self.data(state, seat), events)
