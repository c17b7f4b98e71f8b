"""What is true of every raid."""

from meeplegym.envs.games.homm3.bank.rules.loot import bank_of
from meeplegym.envs.games.homm3.bank.rules.set_up import stacked_guards
from meeplegym.envs.games.homm3.bank.state import Stage, State
from meeplegym.envs.games.homm3.bank.tables import DRAWN, Tables
from meeplegym.envs.games.homm3.combat import invariants as combat_invariants
from meeplegym.envs.games.homm3.combat.rules.board import CORNERS
from meeplegym.envs.games.homm3.combat.rules.units import army, fighting
from meeplegym.envs.games.homm3.combat.state import ATTACKER, DEFENDER, Phase, Standing
from meeplegym.envs.kit import require, rule


@rule
def invariants(state: State, tables: Tables) -> None:
    combat, stage = state.combat, state.stage
    combat_invariants.check_single_fight(combat, state.heroes, tables.combat)
    require(stage == Stage.BANK or tables.bank in (DRAWN, state.bank), "the position's bank is not the rules' bank")
    require((stage >= Stage.LOOT) == (combat.phase == Phase.OVER), "the loot follows the fight's end")
    require((stage < Stage.FIGHT) == (combat.phase <= Phase.DEPLOY), "the fight follows the set-up")
    require(combat.phase != Phase.DEPLOY or stage == Stage.GUARDS, "the player deploys just before the guards")
    taken = state.firsts_taken + state.seconds_taken
    require(taken <= (tables.stacks if stage >= Stage.LOOT else 0), "there is one extra for each Stacked guard")
    if stage == Stage.LOOT:
        choosing = combat.winner == ATTACKER and bank_of(state, tables).has_choice and taken < tables.stacks
        require(choosing, "there is no extra to choose")
    if Stage.BANK < stage < Stage.FIGHT:
        combat_invariants.check_tokens_suffice(combat, tables.combat, max(tables.stacks - stacked_guards(combat), 0))
        for place, guard in enumerate(army(combat, DEFENDER)):
            ready = fighting(guard) if stage == Stage.TOKENS else guard.standing == Standing.WAITING
            require(ready == (place < len(CORNERS)), "before the fight there are four guards, which wait until placed")
        for unit in army(combat, ATTACKER):
            require(
                stage == Stage.TOKENS or not fighting(unit) or unit.space not in CORNERS, "the corners are the guards'"
            )
