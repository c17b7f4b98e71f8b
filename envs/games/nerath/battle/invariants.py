"""What `NerathBattle` relies on, beyond the ranges of its fields."""

from meeplegym.envs.games.nerath.battle.rules.buying import offers
from meeplegym.envs.games.nerath.battle.state import Stage, State
from meeplegym.envs.games.nerath.battle.tables import DRAWN, Tables
from meeplegym.envs.games.nerath.combat import invariants as combat_invariants
from meeplegym.envs.games.nerath.combat.state import Phase, Result
from meeplegym.envs.games.nerath.combat.tables import Ground
from meeplegym.envs.games.nerath.tables.troops import WOUNDED
from meeplegym.envs.kit import require, rule


@rule
def invariants(state: State, tables: Tables) -> None:
    combat = state.combat
    require(combat.ground != Ground.DUNGEON, "the ground is land or sea")
    require(state.stage == Stage.GROUND or tables.ground in (DRAWN, combat.ground), "the rules name another ground")
    combat_invariants.check(combat, tables.combat)
    require((state.stage == Stage.FIGHT) == (combat.phase != Phase.READY), "the battle follows the buying")
    require(not state.drawn or combat.result == Result.RETREATED, "only a retreat is a draw")
    require(not state.dealt or Stage.DEAL <= state.stage <= Stage.BUY, "a market lasts until the battle")
    require(state.dealt or (state.stage != Stage.DEAL and state.market.present == 0), "lots belong to a market")
    require(state.market.present & (WOUNDED | tables.always_on_sale) == 0, "such a troop is never in a lot")
    for troop, count in enumerate(state.market.counts):
        require((count > 0) == (state.market.present >> troop & 1 == 1), "a count is wrong")
        require(state.stage != Stage.DEAL or count <= tables.bags[combat.ground][troop], "the bag has too few")
    for side in range(2):
        require(state.stage != Stage.FIGHT or state.gold[side] == 0, "gold is only for buying")
        if Stage.GROUND < state.stage < Stage.FIGHT:
            has_or_can_buy = combat.armies[side].present | offers(state, tables, side)
            require(has_or_can_buy != 0, "each side needs an army, or the gold for one")
