"""Two armies fight for one space, on land or at sea."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from meeplegym.envs.games.nerath import drawing
from meeplegym.envs.games.nerath import pitched_battle as battle
from meeplegym.envs.games.nerath.combat import positions, words
from meeplegym.envs.games.nerath.combat.state import ATTACKER, DEFENDER, DROWN, Ground, Result, Statistic
from meeplegym.envs.games.nerath.figures import Piece, spoken
from meeplegym.envs.games.nerath.house_rules import SIDE_NAMES, HouseRules, combat_tables, may_fight
from meeplegym.envs.games.nerath.notation import read_army, spelled_army
from meeplegym.envs.games.nerath.pitched_battle import LEAST_BUDGET, MOST_BUDGET, Retreat, Stage, State, Tables
from meeplegym.envs.games.nerath.troops import FOR_SALE, FRESH, TROOP_NAMES, Army, Troop, listed, spare_berths
from meeplegym.envs.io.errors import find_name
from meeplegym.envs.kit import Action, BadInput, Compiled, Data, Game, Picture, fill

_SIDES = [f"the {name}" for name in SIDE_NAMES]
_RETREATS = {
    "orderly": "A retreat is a draw if the attacker still has {percent}% of its hit points, and otherwise a loss.",
    "draw": "A retreat is a draw.",
    "loss": "A retreat is a loss.",
}


class NerathBattleRules(HouseRules):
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
        return self.army(read_army((self.attacker, self.defender)[side] or ""), _SIDES[side])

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
                raise BadInput(f"{_SIDES[side]} needs at least one piece")
            for troop in listed(self.given(side)):
                if not may_fight(troop.piece, ground, side):
                    place = "at sea" if ground == Ground.SEA else "on land"
                    raise BadInput(f"a {spoken(troop.piece.name)} cannot fight for {_SIDES[side]} {place}")
            if ground == Ground.SEA and spare_berths(self.given(side)) < 0:
                raise BadInput(f"at sea {_SIDES[side]} needs a warship for every two heroes")
        return self


class NerathBattle(Game[NerathBattleRules, State, Tables]):
    """Conquest of Nerath: buy an army with levelled heroes, and fight a battle on land or at sea."""

    compiled = Compiled(
        battle.player, battle.legal, battle.apply, battle.observe, battle.outcome, battle.score, battle.invariants
    )
    actions = battle.ACTIONS
    statistics = Statistic

    @property
    def players(self) -> int:
        return 2

    def build_tables(self) -> Tables:
        rules, ground = self.rules, self.rules.fixed_ground()
        tables = Tables(
            combat=combat_tables(rules, rules.level_cost),
            levy=rules.levy,
            orderly_percent=rules.orderly_percent,
            ground=battle.DRAWN if ground is None else ground,
            retreat=Retreat[rules.retreat.upper()],
        )
        troops, for_sale = tables.combat.sides[Ground.LAND][ATTACKER].troops, range(FRESH, FRESH + FOR_SALE)
        for gold in range(battle.DEAREST + 1):
            tables.affordable[gold] = sum(1 << troop for troop in for_sale if troops[troop].worth <= gold)
        fill(tables.given, map(rules.given, (ATTACKER, DEFENDER)))
        tables.budgets[ATTACKER] = 0 if rules.attacker else rules.budget
        tables.budgets[DEFENDER] = 0 if rules.defender else rules.budget + rules.defender_bonus
        return tables

    def names(self, kind: str) -> Sequence[str]:
        return ["none"]  # there are no guardians

    def write_position(self, state: State) -> dict[str, Any]:
        armies = dict(zip(SIDE_NAMES, state.combat.armies, strict=True))
        head = {"stage": "ground", "ground": Ground(state.combat.ground).name.lower()}
        return head | positions.write(state, self.names, armies, ()) | {"attacker_health": state.attacker_health}

    def read_position(self, written: Mapping[str, Any]) -> State:
        given = positions.respelled(written, State, SIDE_NAMES, ())
        armies = [positions.army(given, name) for name in SIDE_NAMES]
        afloat = any(Troop(Piece.WARSHIP) in listed(army) for army in armies)
        usual = {"stage": "buy" if "gold" in given else "fight", "ground": "sea" if afloat else "land"}
        if self.tables.ground != battle.DRAWN:
            usual["ground"] = Ground(self.tables.ground).name
        if find_name(given.get("stage", usual["stage"]), ["fight"]):
            usual["phase"] = "start"
        state = super().read_position(positions.nested(usual | given, SIDE_NAMES))
        fill(state.combat.armies, armies)
        if "attacker_health" not in given and state.stage == Stage.FIGHT:
            state.attacker_health = battle.attacker_health(state, self.tables)
        return state

    def rules_text(self) -> str:
        rules, retreat = self.rules, _RETREATS[self.rules.retreat].format(percent=self.rules.orderly_percent)
        return (
            "Seat 0 attacks one space, on land or at sea, and seat 1 defends it. The last side standing wins. "
            f"{retreat} A side that is not given an army has a budget, of which up to {rules.levy} "
            "gold is spent for it at random. Then, from the defender, the sides take turns to buy a troop until they "
            f"can buy no more. A hero costs {rules.level_cost} more for each level above the first.\n\n"
            f"{words.rules_text(rules)}\n\n"
            "On land only: footsoldier (1 gold, d6), siege engine (2, d8, two when attacking), monster (3, d12) and "
            "one defending castle (4, d20). On land or at sea: storm elemental (3, d8, two at sea) and dragon (5, "
            "d20, two hit points; it cannot defend at sea). At sea only: warship (2, d8). A warship carries two "
            "heroes, and after each volley the heroes left without a berth drown."
        )

    def data(self, state: State, seat: int) -> Data:
        combat = state.combat
        data = words.battle_data(combat)
        if state.stage == Stage.BUY:
            data.update(decision="buy", prompt=f"Buy a troop. Gold left: {state.gold[state.buyer]}.")
        own, enemy = (words.side_data(combat, self.tables.combat, side) for side in (seat, 1 - seat))
        own["gold"], enemy["gold"] = state.gold[seat], state.gold[1 - seat]
        mover, health = battle.player(state, self.tables), battle.attacker_health(state, self.tables)
        data.update(
            ground=Ground(combat.ground).name.lower(),
            side=SIDE_NAMES[seat],
            mover=SIDE_NAMES[mover] if mover >= 0 else None,
            own=own,
            enemy=enemy,
            attacker_health=health,
            attacker_starting_health=state.attacker_health,
            retreat_draws=state.drawn if combat.result else battle.retreat_draws(state, self.tables, health),
            result=Result(combat.result).name.lower() if combat.result else None,
        )
        return data

    def text(self, state: State, seat: int) -> str:
        data = self.data(state, seat)
        lines = [f"You are the {data.side}, {'at sea' if data.ground == 'sea' else 'on land'}."]
        for title, side in (("Your army", data.own), ("The enemy", data.enemy)):
            lines += words.side_lines(title + f" ({side.gold} gold to spend)" * (side.gold > 0), side)
        if data.result:
            lines.append(f"The attacker has {data.result}." + " It is a draw." * data.retreat_draws)
        elif state.stage == Stage.FIGHT:
            health = f"The attacker has {data.attacker_health} of its {data.attacker_starting_health} hit points."
            lines.append(f"{health} A retreat would be a {'draw' if data.retreat_draws else 'loss'} for it.")
        if data.mover == data.side:
            lines.append(f"{spoken(data.volley).capitalize()} volley. {data.prompt}" if data.volley else data.prompt)
        return "\n".join(lines)

    def describe_action(self, state: State, action: int) -> Action:
        combat, tables = state.combat, self.tables.combat
        if action >= battle.BUY:
            troop = words.troop_data(combat, tables, state.buyer, action - battle.BUY + FRESH, 1)
            return Action(action, "buy", f"buy {troop.name}", troop=troop)
        if action >= DROWN:
            return words.troop_action(combat, tables, action, "drown", action - DROWN)
        return words.describe_action(combat, tables, action)

    def describe_event(self, kind: int, values: Sequence[int]) -> Data:
        if kind != battle.BOUGHT:
            return words.describe_event(kind, values, _SIDES)
        side, troop, verb = values[0], TROOP_NAMES[values[1]], "levies" if values[2] else "buys"
        text = f"{_SIDES[side].capitalize()} {verb} a {troop}."
        return Data(kind="levy" if values[2] else "buy", text=text, side=side, troop=troop)

    def draw(self, state: State, seat: int, events: Sequence[Data]) -> Picture:
        offers = battle.offers(state, self.tables, seat, state.gold[seat]) if state.stage == Stage.BUY else 0
        market = [
            words.troop_data(state.combat, self.tables.combat, seat, troop, 1)
            for troop in range(FRESH, FRESH + FOR_SALE)
            if offers >> troop & 1
        ]
        return drawing.battle_picture(self.data(state, seat), market, events)
