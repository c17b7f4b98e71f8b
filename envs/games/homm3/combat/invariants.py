"""What is true of every fight, and so must be true of a hand-written one."""

from meeplegym.envs.games.homm3.cards import NO_CARD, Tier
from meeplegym.envs.games.homm3.combat.attacks import splash_targets
from meeplegym.envs.games.homm3.combat.board import SPACES, existing, holds, only
from meeplegym.envs.games.homm3.combat.decisions import BOOST_ROUNDS
from meeplegym.envs.games.homm3.combat.deployment import next_to_deploy
from meeplegym.envs.games.homm3.combat.dice import may_reroll
from meeplegym.envs.games.homm3.combat.state import (
    ATTACKER,
    DEFENDER,
    NOBODY,
    UNITS,
    Combat,
    CombatTables,
    Phase,
    Stack,
    Standing,
    Unit,
)
from meeplegym.envs.games.homm3.combat.strikes import push_spaces, rescuer
from meeplegym.envs.games.homm3.combat.turns import next_in_line
from meeplegym.envs.games.homm3.combat.units import army, card_of, empty_spaces, fighting, held_by, max_hp, run_by_ai
from meeplegym.envs.kit import lowest_bit, require, rule

MOST_BONUS, MOST_DAMAGE, MOST_WORTH = 9, 80, 5000


@rule
def _check_unit(tables: CombatTables, unit: Unit, setting_up: bool) -> None:
    if unit.card == NO_CARD:
        marked = unit.activated or unit.retaliated or unit.defending or unit.paralysed or unit.corroded
        figures = unit.space | unit.standing | unit.damage | unit.stack | unit.boost | unit.boost_rounds
        figures |= unit.extra_attack | unit.extra_hp | unit.extra_initiative | unit.fire_shield
        require(figures == 0 and not marked and not unit.power_spent, "a unit needs a card")
        return
    require(0 <= unit.damage < max_hp(tables, unit), "a unit's damage must be from 0 to less than its HP")
    require(unit.stack == Stack.NONE or card_of(tables, unit).tier == Tier.NONE, "only bank units are Stacked")
    require(min(unit.extra_attack, unit.extra_hp, unit.fire_shield) >= 0, "only Initiative has a negative extra")
    require(0 <= unit.boost <= MOST_BONUS, "a boost is from 0 to 9")
    require(0 <= unit.boost_rounds <= BOOST_ROUNDS, "a boost lasts at most 2 rounds")
    require(fighting(unit) or unit.damage == 0, "a unit off the board has no damage")
    require(setting_up or unit.standing != Standing.WAITING, "no unit waits once the fight has begun")
    require(setting_up or not fighting(unit) or unit.stack != Stack.UNDRAWN, "a fighting unit's token is drawn")


@rule
def _check_turn(combat: Combat, tables: CombatTables) -> None:
    phase, turn, strike = combat.phase, combat.turn, combat.strike
    require(min(turn.unit, turn.target, strike.attacker, strike.target) >= 0, "slots are numbered from 0 to 9")
    require(max(turn.unit, turn.target, strike.attacker, strike.target) < UNITS, "slots are numbered from 0 to 9")
    require(0 <= turn.origin < SPACES and 0 <= turn.target_space < SPACES, "spaces are numbered from 0 to 19")
    require(0 <= turn.attack_bonus <= MOST_BONUS, "an attack bonus is from 0 to 9")
    require(-1 <= strike.die <= 2 and abs(strike.second_die) <= 1, "a die shows -1, 0 or 1")
    require(0 <= strike.damage <= MOST_DAMAGE, "a strike deals from 0 to 80 damage")
    paused = combat.guarded or combat.cards.heroes > 0
    require(phase not in (Phase.ROLL, Phase.HIT, Phase.LAND, Phase.FOLLOW_UP) or paused, "no game rests there")
    if Phase.ROLL <= phase <= Phase.PUSH:
        require(fighting(combat.units[strike.attacker]), "the striking unit must be on the board")
        require(fighting(combat.units[strike.target]), "the struck unit must be on the board")
    if Phase.HEAL <= phase < Phase.OVER and (combat.cards.heroes == 0 or not Phase.ROLL <= phase <= Phase.SPLASH):
        require(fighting(combat.units[turn.unit]), "the active unit must be on the board")
        require(combat.units[turn.unit].activated, "the active unit must be marked as activated")
    if phase in (Phase.HEAL, Phase.ACT, Phase.MOVED, Phase.STEP, Phase.RETURN, Phase.GUARD, Phase.OFFER):
        by_ai = phase in (Phase.GUARD, Phase.OFFER)
        require(run_by_ai(combat, turn.unit) == by_ai, "guards act in the guard phase, and only they do")
    require(phase != Phase.RETURN or holds(empty_spaces(combat), turn.origin), "the space to return to must be empty")
    require(phase != Phase.REROLL or may_reroll(combat, tables), "this die may not be rerolled")
    require(phase != Phase.RESCUE or rescuer(combat, tables) != NOBODY, "nobody can cancel this strike")
    require(phase != Phase.PUSH or push_spaces(combat) != 0, "the pushed unit has nowhere to go")
    require(phase != Phase.SPLASH or splash_targets(combat, tables) != 0, "nobody is next to the target")
    if phase == Phase.ACTIVATE:
        ready = next_in_line(combat, tables)
        require(ready != 0 and not run_by_ai(combat, lowest_bit(ready)), "no player's unit is next to activate")


@rule
def check(combat: Combat, tables: CombatTables) -> None:
    taken, setting_up = 0, combat.phase in (Phase.READY, Phase.DEPLOY)
    for unit in combat.units:
        _check_unit(tables, unit, setting_up)
        if fighting(unit):
            require(holds(existing(combat.board), unit.space), "a unit stands in the naval board's gap")
            require(not holds(taken, unit.space), "two units stand on one space")
            taken |= only(unit.space)
    _check_turn(combat, tables)
    require(combat.phase != Phase.DEPLOY or next_to_deploy(combat) != NOBODY, "no unit is waiting to deploy")
    # The last unit may fall while a compulsory second attack, or a hero's card, is still to be settled.
    settling = Phase.ROLL <= combat.phase <= Phase.SPLASH or (combat.phase == Phase.NEXT and combat.cards.heroes > 0)
    if not setting_up and not settling and combat.phase != Phase.OVER:
        require(
            held_by(combat, ATTACKER) != 0 and held_by(combat, DEFENDER) != 0, "each side needs a unit on the board"
        )
    require(0 <= combat.quiet_rounds <= tables.stall_rounds, "quiet_rounds is from 0 to stall_rounds")
    require(combat.winner in (ATTACKER, DEFENDER), "the winner is 0 or 1")
    for worth in combat.worth_lost:
        require(0 <= worth <= MOST_WORTH, "worth_lost is from 0 to 5000")


@rule
def check_tokens_suffice(combat: Combat, tables: CombatTables, still_to_deal: int) -> None:
    spare = -still_to_deal
    for count in tables.stack_pool:
        spare += count
    for side in (ATTACKER, DEFENDER):
        for unit in army(combat, side):
            spare -= unit.stack != Stack.NONE
    require(spare >= 0, "there are more Stacked units than tokens in stack_pool")
