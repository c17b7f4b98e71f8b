"""What a user may set in `NerathBattle`."""

from typing import ClassVar, Literal, Self

from pydantic import Field, field_validator, model_validator

from meeplegym.envs.games.nerath.combat.tables import ATTACKER, DEFENDER, SIDE_NAMES, Ground, may_fight
from meeplegym.envs.games.nerath.parameters.house_rules import HouseRules
from meeplegym.envs.games.nerath.parameters.notation import read_army, spelled_army
from meeplegym.envs.games.nerath.tables.content import BATTLE_CONTENT
from meeplegym.envs.games.nerath.tables.figures import Piece
from meeplegym.envs.games.nerath.tables.pieces import piece_rows
from meeplegym.envs.games.nerath.tables.troops import Army, Troop, listed, spare_berths
from meeplegym.envs.kit import BadInput, spoken

LEAST_BUDGET, MOST_BUDGET, MOST_GOLD = 2, 60, 120
MOST_LEVEL_COST = 5
GROUNDS = {Ground.LAND: "on land", Ground.SEA: "at sea"}
SIDE_TITLES = [f"the {name}" for name in SIDE_NAMES]


class Parameters(HouseRules):
    data_files: ClassVar = BATTLE_CONTENT
    ground: Literal["land", "sea"] | None = Field(
        None, description="Else sea if a given army has a warship, land if it has none, and drawn if none is given."
    )
    attacker: str | None = Field(None, description='Seat 0\'s army, as in "3 footsoldiers, wizard L2"; else bought.')
    defender: str | None = Field(None, description="Seat 1's army; else bought.")
    budget: int = Field(24, ge=LEAST_BUDGET, le=MOST_BUDGET, description="The gold for each army that is not given.")
    defender_bonus: int = Field(4, ge=-58, le=58, description="Added to the defender's budget, to even the odds.")
    sea_bonus: int = Field(1, ge=-58, le=58, description="At sea, added to the defender's budget as well.")
    market_percent: int = Field(
        110, ge=0, le=300, description="The market's worth, as a share of all the gold. At 0 anything is sold singly."
    )
    levy: int = Field(0, ge=0, le=MOST_BUDGET, description="How much of each budget is spent at random in set-up.")
    level_cost: int = Field(
        0, ge=0, le=MOST_LEVEL_COST, description="The gold for each of a hero's levels above the first."
    )
    retreat: Literal["orderly", "draw", "loss"] = Field(
        "orderly", description="What a retreat gives. `orderly` is a draw with enough hit points left, else a loss."
    )
    orderly_percent: int = Field(67, ge=1, le=100, description="The share of its hit points that is enough.")

    _spell_armies = field_validator(*SIDE_NAMES, mode="before")(spelled_army)

    def given(self, side: int) -> Army:
        return self.army(read_army((self.attacker, self.defender)[side] or "", self.content), SIDE_TITLES[side])

    def fixed_ground(self) -> Ground | None:
        if self.ground is not None:
            return Ground[self.ground.upper()]
        troops = [*listed(self.given(ATTACKER)), *listed(self.given(DEFENDER))]
        return (Ground.SEA if Troop(Piece.WARSHIP) in troops else Ground.LAND) if troops else None

    def grounds(self) -> list[Ground]:
        return [ground for ground in GROUNDS if self.fixed_ground() in (None, ground)]

    def gold_of(self, side: int, ground: Ground) -> int:
        if (self.attacker, self.defender)[side]:
            return 0
        return self.budget + (self.defender_bonus + self.sea_bonus * (ground == Ground.SEA)) * (side == DEFENDER)

    def _check_army(self, side: int, ground: Ground) -> None:
        rows = piece_rows(self.content)
        for troop in listed(self.given(side)):
            if not may_fight(troop.piece, rows[troop.piece], ground, side):
                name = spoken(rows[troop.piece].piece)
                raise BadInput(f"a {name} cannot fight for {SIDE_TITLES[side]} {GROUNDS[ground]}")
        if ground == Ground.SEA and spare_berths(self.given(side)) < 0:
            raise BadInput(f"at sea {SIDE_TITLES[side]} needs a warship for every two heroes")

    def _check_gold(self, side: int, ground: Ground) -> None:
        prices = [
            row.cost
            for piece, row in piece_rows(self.content).items()
            if may_fight(piece, row, ground, side)
            and self.fielded(Troop(piece)) == Troop(piece)
            and not (ground == Ground.SEA and Troop(piece).is_hero)
        ]
        if not prices:
            raise BadInput(f"under these house rules no piece can fight for {SIDE_TITLES[side]} {GROUNDS[ground]}")
        if not min(prices) <= (gold := self.gold_of(side, ground)) <= MOST_GOLD:
            raise BadInput(
                f"{SIDE_TITLES[side]} would have {gold} gold {GROUNDS[ground]}: its budget with any bonus must be at "
                f"least {min(prices)}, the price of its cheapest piece, and at most {MOST_GOLD}"
            )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for side, text in enumerate((self.attacker, self.defender)):
            if text == "":
                raise BadInput(f"{SIDE_TITLES[side]} needs at least one piece")
            for ground in reversed(self.grounds()):  # the sea's pieces are the dearer
                (self._check_army if text else self._check_gold)(side, ground)
        return self
