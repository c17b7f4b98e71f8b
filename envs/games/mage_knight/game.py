"""HeroCaptains: its parameters, its tables, and the game that ties the rules together."""

from collections.abc import Mapping, Sequence
from typing import Any, cast

from pydantic import Field

from meeplegym.envs.core import hexes
from meeplegym.envs.games.mage_knight import decisions, standing, text, words
from meeplegym.envs.games.mage_knight.actions import ACTIONS
from meeplegym.envs.games.mage_knight.board import Terrain, build_board, grid_offset, radius_for
from meeplegym.envs.games.mage_knight.deck import CHEST_DIAL, deck_counts
from meeplegym.envs.games.mage_knight.drawing import draw_game
from meeplegym.envs.games.mage_knight.features import build_features
from meeplegym.envs.games.mage_knight.figures import FIRST_TROOP, HEROES, HIRING_FACTIONS, figure_rows
from meeplegym.envs.games.mage_knight.invariants import invariants, rebuild_index
from meeplegym.envs.games.mage_knight.observation import observe
from meeplegym.envs.games.mage_knight.state import MOST_CHESTS, State, Statistic, Tables
from meeplegym.envs.io.errors import find_name
from meeplegym.envs.kit import Action, BadInput, Compiled, Data, Game, Mask, Picture, Rules, fill

_TWO_DICE = (1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1)
_TERRAIN_ODDS = {
    Terrain.HINDERING: 4,
    Terrain.ELEVATED: 2,
    Terrain.SHALLOW_WATER: 2,
    Terrain.DEEP_WATER: 2,
    Terrain.BLOCKING: 2,
}


class HeroCaptainsRules(Rules):
    players: int = Field(2, ge=2, le=4, description="The number of players.")
    captains: int = Field(1, ge=1, le=5, description="Captains for each player, which also sets the starting gold.")
    actions: int = Field(2, ge=1, le=8, description="Actions in a turn.")
    hero_captains: bool = Field(True, description="Whether captains are heroes. If not, Baton Pass replaces Level Up.")
    chests: int = Field(
        3, ge=0, le=MOST_CHESTS, description="Chests set aside. With 0, Nightfall replaces Lost Treasure."
    )
    rounds: int = Field(30, ge=1, le=200, description="The round after which the tie-break decides.")
    terrain: int = Field(25, ge=0, le=50, description="Pieces of terrain scattered, for every 100 hexes.")


class HeroCaptains(Game[HeroCaptainsRules, State, Tables]):
    """Mage Knight Lands of Conquest: hero captains hire troops, take settlements and hunt for treasure chests."""

    compiled = Compiled(
        decisions.player, decisions.legal, decisions.apply, observe, standing.outcome, standing.score, invariants
    )
    actions = ACTIONS
    statistics = Statistic
    max_steps = 100_000  # the round limit ends every game

    @property
    def players(self) -> int:
        return self.rules.players

    def build_tables(self) -> Tables:
        rules, in_play = self.rules, self.rules.players * self.rules.captains
        settlements = max(3 * rules.players + 1, in_play + 2)
        board = build_board(radius_for(rules.players, settlements))
        tables = Tables(
            **rules.model_dump(exclude={"terrain"}),
            heroes_repeat=in_play > HEROES,
            gold=30 + 30 * rules.captains,
            settlements=settlements,
            terrain_pieces=(board.size - 1) * rules.terrain // 100,
            board=board,
            features=build_features(),
        )
        for number, row in figure_rows().items():
            tables.figures[number] = row.laid_out()
        heroes, troops = list(tables.figures)[:FIRST_TROOP], list(tables.figures)[FIRST_TROOP:]
        tables.captain_reserve = max(hero.points[1] for hero in heroes)
        for faction in range(HIRING_FACTIONS):
            tables.cheapest[faction] = min(troop.points[0] for troop in troops if troop.faction == faction)
        fill(tables.deck, deck_counts(rules.hero_captains, rules.chests > 0))
        fill(tables.two_dice, _TWO_DICE)
        fill(tables.at_least, (sum(_TWO_DICE[lowest:]) / sum(_TWO_DICE) for lowest in range(len(_TWO_DICE))))
        fill(tables.terrain_odds, (_TERRAIN_ODDS.get(terrain, 0) for terrain in Terrain))
        fill(tables.treasures, CHEST_DIAL)
        fill(tables.nearby, (grid_offset(step) for step in hexes.within(2) if hexes.distance(hexes.ORIGIN, step) == 2))
        return tables

    def rules_text(self) -> str:
        return text.rules_text(self.tables)

    def data(self, state: State, seat: int) -> Data:
        return words.game_data(state, self.tables, seat)

    def text(self, state: State, seat: int) -> str:
        return text.position_text(self.data(state, seat))

    def draw(self, state: State, seat: int, events: Sequence[Data]) -> Picture:
        mask = [False] * ACTIONS.size
        if decisions.player(state, self.tables) == seat:
            decisions.legal(state, self.tables, cast(Mask, mask))
        legal = [self.describe_action(state, action) for action, allowed in enumerate(mask) if allowed]
        return draw_game(self.data(state, seat), legal, events)

    def describe_action(self, state: State, action: int) -> Action:
        return words.describe_action(state, self.tables, action)

    def describe_event(self, kind: int, values: Sequence[int]) -> Data:
        return words.describe_event(kind, values)

    def names(self, kind: str) -> Sequence[str]:
        return words.all_names()[kind]

    def write_position(self, state: State) -> dict[str, Any]:
        written = super().write_position(state)
        written.pop("index", None)
        written.pop("mover", None)
        return written if state.mover == state.turn else written | {"mover": state.mover}

    def read_position(self, written: Mapping[str, Any]) -> State:
        if find_name("index", written):
            raise BadInput("a HeroCaptains position has no index: it is worked out from the rest")
        state = super().read_position(written)
        if not find_name("mover", written):
            state.mover = state.turn
        rebuild_index(state)
        return state
