"""What the two games of a single fight share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar, cast

from meeplegym.envs.games.homm3.combat.drawing import draw_fight
from meeplegym.envs.games.homm3.combat.holdings import fight_holdings
from meeplegym.envs.games.homm3.combat.parameters import FightParameters
from meeplegym.envs.games.homm3.combat.position import fight_names, nested, write_fight
from meeplegym.envs.games.homm3.combat.state import Board, Combat
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.combat.text import SIDE_NAMES, fight_text, rules_text
from meeplegym.envs.games.homm3.combat.view import describe_action, fight_data, fight_map
from meeplegym.envs.games.homm3.heroes import text as hero_text
from meeplegym.envs.games.homm3.heroes.state import Hero
from meeplegym.envs.kit import Action, Announced, Array, Data, Game, Holding, Map, Picture, StateT, TablesT

ParametersT = TypeVar("ParametersT", bound=FightParameters)


class FightGame(Game[ParametersT, StateT, TablesT]):
    """A game whose state has a `combat`. Its positions list each side's units, and leave out what the rules fix."""

    animated = True
    max_steps = 500

    def _fight(self, state: Any) -> tuple[Combat, Array[Hero], CombatTables]:
        return state.combat, state.heroes, cast(Any, self.tables).combat

    def rules_text(self) -> str:
        pool = ", ".join(f"{count} {kind.name.lower()}" for kind, count in self.rules.token_counts().items())
        tokens = f'Stack tokens are drawn after deployment from a pool of {pool}; until then they are "undrawn".'
        text = f"{rules_text(self.rules.board, self.rules.stall_text(self.rules.board == 'naval'))} {tokens}"
        cards = [card for hero in self.rules.heroes(self.players) for card in hero.deck if card]
        return text if self.rules.hero is None else f"{text}\n\n{hero_text.rules_text(cards, self.rules.content)}"

    def data(self, state: StateT, seat: int) -> Data:
        return fight_data(*self._fight(state), seat)

    def text(self, state: StateT, seat: int) -> str:
        return fight_text(self.data(state, seat))

    def map(self, state: Any, seat: int) -> Map:
        return fight_map(state.combat)

    def describe_action(self, state: StateT, action: int) -> Action:
        return describe_action(*self._fight(state), self.actions["play"].start, action)

    def draw(self, state: StateT, seat: int, events: Sequence[Data]) -> Picture:
        fight, first_card = self.data(state, seat), self.actions["play"].start if self.rules.hero else None
        return draw_fight(fight, events, *self.captions(fight), first_card)

    def captions(self, fight: Data) -> tuple[str, str]:
        """The picture's title, and what is at stake."""
        limit = self.rules.stall_text(fight.board == "naval")
        return f"You are the {SIDE_NAMES[fight.side]}", f"The last side on the board wins. {limit}"

    def holdings(self, state: StateT, events: Announced) -> Iterable[Holding]:
        return fight_holdings(events, self.rules.content)

    def names(self, kind: str) -> Sequence[str]:
        return fight_names(kind, self.rules.content)

    def write_position(self, state: StateT) -> dict[str, Any]:
        return write_fight(state, self.names)

    def read_position(self, written: Mapping[str, Any]) -> StateT:
        given = nested(written, self.state_type(), cast(Any, self.tables).combat, self.fixed_bank())
        if given["combat"].board != Board.GRAPPLED:
            given["combat"].board = Board[self.rules.board.upper()]
        return super().read_position(self.with_defaults(given))

    def fixed_bank(self) -> str | None:
        """The bank of a position that names none."""
        return None

    def with_defaults(self, written: dict[str, Any]) -> dict[str, Any]:
        """Add what a position need not say."""
        return written
