"""What the two games of a single fight share."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

from meeplegym.envs.core import positions
from meeplegym.envs.core.game import StateT, TablesT
from meeplegym.envs.games.homm3.combat import events as fight_events
from meeplegym.envs.games.homm3.combat import text as fight_text
from meeplegym.envs.games.homm3.combat.drawing import draw_fight
from meeplegym.envs.games.homm3.combat.parameters import FightParameters
from meeplegym.envs.games.homm3.combat.position import FROM_PARAMETERS, SIDES, fight_names
from meeplegym.envs.games.homm3.combat.state import Combat, Standing, Unit
from meeplegym.envs.games.homm3.heroes.text import RULES_TEXT
from meeplegym.envs.games.homm3.tables.units import SIDE_SIZE
from meeplegym.envs.io.errors import find_name
from meeplegym.envs.kit import BadInput, Data, Game, Picture

ParametersT = TypeVar("ParametersT", bound=FightParameters)


class FightGame(Game[ParametersT, StateT, TablesT]):
    """A game whose state has a `combat`. Its positions list each side's units, and leave out what the rules fix."""

    animated = True

    def describe_event(self, kind: int, values: Sequence[int]) -> Data:
        return fight_events.describe_event(kind, values)

    def draw(self, state: StateT, seat: int, events: Sequence[Data]) -> Picture:
        fight = self.data(state, seat)
        return draw_fight(
            fight, events, self.heading(fight), first_card=self.actions["play"].start if self.rules.hero else None
        )

    def heading(self, fight: Data) -> str:
        return f"You are the {fight_text.SIDE_NAMES[fight.side]}"

    def names(self, kind: str) -> Sequence[str]:
        return fight_names(kind)

    def fight_rules_text(self) -> str:
        text = fight_text.rules_text(self.rules.board, self.rules.stall_rounds)
        return text if self.rules.hero is None else f"{text}\n\n{RULES_TEXT}"

    def write_position(self, state: StateT) -> dict[str, Any]:
        written = positions.write(state, self.names)
        combat = {name: value for name, value in written.pop("combat", {}).items() if name not in FROM_PARAMETERS}
        units = combat.pop("units", [])
        for unit in units:
            if "standing" in unit:
                del unit["space"]
        sides = [units[:SIDE_SIZE], units[SIDE_SIZE:]]
        for side in sides:
            while side and not side[-1]:
                side.pop()
        return written | {"phase": combat.pop("phase", "ready")} | dict(zip(SIDES, sides, strict=True)) | combat

    def read_position(self, written: Mapping[str, Any]) -> StateT:
        inner = [name for name in Combat._shapes_ if name not in (*FROM_PARAMETERS, "units")]
        outer = [name for name in self.state_type()._shapes_ if name != "combat"]
        given = positions.keyed(written, [*outer, *SIDES, *inner], "state")
        units = []
        for side in SIDES:
            listed = given.get(side, [])
            if not isinstance(listed, list) or len(listed) > SIDE_SIZE:
                raise BadInput(f"{side} must be a list of at most {SIDE_SIZE} units")
            for index, unit in enumerate(listed):
                fighting = positions.read(Unit, unit, self.names, f"{side}[{index}]").standing == Standing.FIGHTING
                if unit and fighting != bool(find_name("space", unit)):
                    raise BadInput(f'{side}[{index}] needs a "space", or else a "standing" of "waiting" or "reserve"')
            units += listed + [{}] * (SIDE_SIZE - len(listed))
        stated = {name: given[name] for name in inner if name in given}
        positions.read(Combat, stated, self.names)  # so that a message names the key as the file has it
        combat = {"phase": "next", "units": units} | stated
        state = {name: given[name] for name in outer if name in given}
        if isinstance(state.get("heroes"), list):
            combat.setdefault("cards", {"heroes": len(state["heroes"]), "opened": True})
        return super().read_position(self.with_defaults(state | {"combat": combat | {"board": self.rules.board}}))

    def with_defaults(self, written: dict[str, Any]) -> dict[str, Any]:
        """Add what a position need not say."""
        return written
