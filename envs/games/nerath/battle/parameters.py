"""What a user may set in `NerathBattle`."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from meeplegym.envs.games.nerath.combat.tables import ATTACKER, DEFENDER, SIDE_NAMES, Ground, may_fight
from meeplegym.envs.games.nerath.parameters.house_rules import HouseRules
from meeplegym.envs.games.nerath.parameters.notation import read_army, spelled_army
from meeplegym.envs.games.nerath.tables.figures import Piece
from meeplegym.envs.games.nerath.tables.troops import Army, Troop, listed, spare_berths
from meeplegym.envs.kit import BadInput, spoken

LEAST_BUDGET, MOST_BUDGET = 2, 60
SIDE_TITLES = [f"the {name}" for name in SIDE_NAMES]


class Parameters(HouseRules):
    ground: Literal["land", "sea"] | None = Field(
        None, description="Else sea if a given army has a warship, land if it has none, and drawn if none is given."
    )
    attacker: str | None = Field(None, description='Seat 0\'s army, as in "3 footsoldiers, wizard L2"; else bought.')
    defender: str | None = Field(None, description="Seat 1's army; else bought.")
    budget: int = Field(20, ge=LEAST_BUDGET, le=MOST_BUDGET, description="The gold for each army that is not given.")
    defender_bonus: int = Field(1, ge=-58, le=58, description="Added to the defender's budget, to even the odds.")
    levy: int = Field(8, ge=0, le=MOST_BUDGET, description="How much of each budget is spent at random in set-up.")
    level_cost: int = Field(1, ge=0, le=5, description="The gold for each of a hero's levels above the first.")
    retreat: Literal["orderly", "draw", "loss"] = Field(
        "orderly", description="What a retreat gives. `orderly` is a draw with enough hit points left, else a loss."
    )
    orderly_percent: int = Field(67, ge=1, le=100, description="The share of its hit points that is enough.")

    _spell_armies = field_validator(*SIDE_NAMES, mode="before")(spelled_army)

    def given(self, side: int) -> Army:
        return self.army(read_army((self.attacker, self.defender)[side] or ""), SIDE_TITLES[side])

    def fixed_ground(self) -> Ground | None:
        if self.ground is not None:
            return Ground[self.ground.upper()]
        troops = [*listed(self.given(ATTACKER)), *listed(self.given(DEFENDER))]
        return (Ground.SEA if Troop(Piece.WARSHIP) in troops else Ground.LAND) if troops else None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.defender is None and self.budget + self.defender_bonus < LEAST_BUDGET:
            raise BadInput(f"budget plus defender_bonus must be at least {LEAST_BUDGET}, the price of a warship")
        ground = self.fixed_ground() or Ground.LAND
        for side, text in enumerate((self.attacker, self.defender)):
            if text == "":
                raise BadInput(f"{SIDE_TITLES[side]} needs at least one piece")
            for troop in listed(self.given(side)):
                if not may_fight(troop.piece, ground, side):
                    place = "at sea" if ground == Ground.SEA else "on land"
                    raise BadInput(f"a {spoken(troop.piece.name)} cannot fight for {SIDE_TITLES[side]} {place}")
            if ground == Ground.SEA and spare_berths(self.given(side)) < 0:
                raise BadInput(f"at sea {SIDE_TITLES[side]} needs a warship for every two heroes")
        return self
