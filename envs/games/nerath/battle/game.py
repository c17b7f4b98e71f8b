"""Two armies fight for one space, on land or at sea."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, ClassVar

from meeplegym.envs.games.nerath.battle import drawing, position, text, view
from meeplegym.envs.games.nerath.battle.actions import ACTIONS
from meeplegym.envs.games.nerath.battle.estimates import score
from meeplegym.envs.games.nerath.battle.events import BattleEvent, BattleStatistic
from meeplegym.envs.games.nerath.battle.invariants import invariants
from meeplegym.envs.games.nerath.battle.mechanics import withhold
from meeplegym.envs.games.nerath.battle.observation import observe
from meeplegym.envs.games.nerath.battle.parameters import SIDE_TITLES, Parameters
from meeplegym.envs.games.nerath.battle.rules import flow
from meeplegym.envs.games.nerath.battle.state import State
from meeplegym.envs.games.nerath.battle.tables import Tables, battle_tables
from meeplegym.envs.games.nerath.combat.events import statistics_with
from meeplegym.envs.games.nerath.combat.mechanics import Mechanic
from meeplegym.envs.games.nerath.tables.pieces import PIECES, piece_rows, troop_names
from meeplegym.envs.games.nerath.tables.troops import ALL_TROOPS, listed
from meeplegym.envs.kit import Action, Announced, Compiled, Data, Game, Holding, Picture


class NerathBattle(Game[Parameters, State, Tables]):
    """Conquest of Nerath: buy an army with levelled heroes, and fight a battle on land or at sea."""

    revision = 2
    earlier_rules: ClassVar = {
        1: {"budget": 20, "defender_bonus": 1, "sea_bonus": 0, "market_percent": 0, "levy": 8, "level_cost": 1}
    }
    compiled = Compiled(
        flow.player, flow.legal, flow.apply, observe, flow.outcome, score, invariants, withhold=withhold
    )
    players = 2
    actions = ACTIONS
    events = BattleEvent
    statistics = statistics_with(BattleStatistic)
    mechanics = Mechanic

    def build_tables(self) -> Tables:
        return battle_tables(self.rules)

    def holdings(self, state: State, events: Announced) -> Iterable[Holding]:
        rows = piece_rows(self.rules.content)
        troops = [(side, ALL_TROOPS[troop]) for _, side, troop, *_ in events(BattleEvent.LEVY, BattleEvent.BUY)]
        troops += [(side, troop) for side in (0, 1) for troop in listed(self.rules.given(side))]
        return (Holding(PIECES.name, rows[troop.piece].piece, side) for side, troop in troops)

    def names(self, kind: str) -> Sequence[str]:
        return {"side": SIDE_TITLES, "guardian": ["none"], "troop": troop_names(self.rules.content)}[kind]

    def write_position(self, state: State) -> dict[str, Any]:
        return position.write(state, self.tables, self.names)

    def read_position(self, written: Mapping[str, Any]) -> State:
        return position.read(written, self.tables, self.names)

    def rules_text(self) -> str:
        return text.rules_text(self.rules)

    def data(self, state: State, seat: int) -> Data:
        return view.game_data(state, self.tables, seat)

    def text(self, state: State, seat: int) -> str:
        return text.battle_text(self.data(state, seat))

    def describe_action(self, state: State, action: int) -> Action:
        return view.describe_action(state, self.tables, action)

    def draw(self, state: State, seat: int, events: Sequence[Data]) -> Picture:
        return drawing.draw(self.data(state, seat), events)
