"""What `NerathBattle` relies on, beyond the ranges of its fields."""

from meeplegym.envs.games.nerath.battle.rules.buying import offers
from meeplegym.envs.games.nerath.battle.state import Stage, State
from meeplegym.envs.games.nerath.battle.tables import DRAWN, Tables
from meeplegym.envs.games.nerath.combat import invariants as combat_invariants
from meeplegym.envs.games.nerath.combat.state import Phase, Result
from meeplegym.envs.games.nerath.combat.tables import Ground
from meeplegym.envs.kit import require, rule


@rule
def invariants(state: State, tables: Tables) -> None:
    combat = state.combat
    require(combat.ground != Ground.DUNGEON, "the ground is land or sea")
    require(state.stage == Stage.GROUND or tables.ground in (DRAWN, combat.ground), "the rules name another ground")
    combat_invariants.check(combat, tables.combat)
    require((state.stage == Stage.FIGHT) == (combat.phase != Phase.READY), "the battle follows the buying")
    require(not state.drawn or combat.result == Result.RETREATED, "only a retreat is a draw")
    for side in range(2):
        require(state.stage != Stage.FIGHT or state.gold[side] == 0, "gold is only for buying")
        if Stage.GROUND < state.stage < Stage.FIGHT:
            has_or_can_buy = combat.armies[side].present | offers(state, tables, side, state.gold[side])
            require(has_or_can_buy != 0, "each side needs an army, or the gold for one")
