"""What is true of every fight between two armies."""

from meeplegym.envs.games.homm3.combat import invariants as combat_invariants
from meeplegym.envs.games.homm3.combat.rules import deployment
from meeplegym.envs.games.homm3.combat.state import NOBODY, Board, Phase
from meeplegym.envs.games.homm3.naval.state import State
from meeplegym.envs.games.homm3.naval.tables import Tables
from meeplegym.envs.kit import require, rule


@rule
def invariants(state: State, tables: Tables) -> None:
    combat, mustering = state.combat, state.armies_to_muster
    require(mustering == 0 or combat.phase == Phase.READY, "armies are mustered before deployment")
    require(combat.board != Board.GRAPPLED or tables.board == Board.NAVAL, "only the naval board has a gap to close")
    combat_invariants.check_single_fight(combat, state.heroes, tables.combat)
    if combat.phase in (Phase.READY, Phase.DEPLOY):
        combat_invariants.check_tokens_suffice(combat, tables.combat, 0)
    if combat.phase == Phase.READY and mustering == 0:
        require(deployment.next_to_deploy(combat) == NOBODY, 'units that wait need the phase "deploy"')
