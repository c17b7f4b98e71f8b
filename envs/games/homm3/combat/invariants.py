"""What is true of every fight, and so must be true of a hand-written one."""

from meeplegym.envs.games.homm3.combat.rules.attacks import splash_targets
from meeplegym.envs.games.homm3.combat.rules.board import existing
from meeplegym.envs.games.homm3.combat.rules.casting import aims, moment_of, second_aims
from meeplegym.envs.games.homm3.combat.rules.deployment import next_to_deploy
from meeplegym.envs.games.homm3.combat.rules.dice import may_reroll
from meeplegym.envs.games.homm3.combat.rules.flow import debtor
from meeplegym.envs.games.homm3.combat.rules.strikes import push_spaces, rescuer
from meeplegym.envs.games.homm3.combat.rules.turns import next_in_line
from meeplegym.envs.games.homm3.combat.rules.units import (
    army,
    card_of,
    fighting,
    held_by,
    max_hp,
    run_by_ai,
    seat_of,
    spaces_open_to,
)
from meeplegym.envs.games.homm3.combat.state import (
    ATTACKER,
    DEFENDER,
    NOBODY,
    Board,
    Combat,
    Phase,
    Stack,
    Standing,
    Step,
    Unit,
)
from meeplegym.envs.games.homm3.combat.tables import CombatTables
from meeplegym.envs.games.homm3.heroes.invariants import check_hero
from meeplegym.envs.games.homm3.heroes.state import Hero
from meeplegym.envs.games.homm3.heroes.tables.cards import NO_HERO_CARD
from meeplegym.envs.games.homm3.heroes.tables.effects import Moment
from meeplegym.envs.games.homm3.tables.units import NO_CARD, Tier
from meeplegym.envs.kit import Array, holds, lowest_bit, only, require, rule


@rule
def _check_unit(tables: CombatTables, unit: Unit, setting_up: bool) -> None:
    if unit.card == NO_CARD:
        marked = unit.activated or unit.retaliated or unit.defending or unit.paralysed or unit.corroded
        figures = unit.space | unit.standing | unit.damage | unit.stack | unit.boost | unit.boost_rounds
        figures |= unit.extra_attack | unit.extra_hp | unit.extra_initiative | unit.fire_shield
        require(figures == 0 and not marked and not unit.power_spent, "a unit needs a card")
        return
    require(unit.damage < max_hp(tables, unit), "a unit's damage must be less than its HP")
    require(unit.stack == Stack.NONE or card_of(tables, unit).tier == Tier.NONE, "only bank units are Stacked")
    require(fighting(unit) or unit.damage == 0, "a unit off the board has no damage")
    require(setting_up or unit.standing != Standing.WAITING, "no unit waits once the fight has begun")
    require(setting_up or not fighting(unit) or unit.stack != Stack.UNDRAWN, "a fighting unit's token is drawn")


@rule
def _check_turn(combat: Combat, tables: CombatTables) -> None:
    phase, turn, strike = combat.phase, combat.turn, combat.strike
    paused = combat.guarded or combat.cards.heroes > 0
    require(phase not in (Phase.ROLL, Phase.HIT, Phase.LAND, Phase.FOLLOW_UP) or paused, "no game rests there")
    if Phase.ROLL <= phase <= Phase.PUSH:
        require(fighting(combat.units[strike.attacker]), "the striking unit must be on the board")
        require(fighting(combat.units[strike.target]), "the struck unit must be on the board")
    if Phase.HEAL <= phase < Phase.OVER:
        require(fighting(combat.units[turn.unit]), "the active unit must be on the board")
        require(combat.units[turn.unit].activated, "the active unit must be marked as activated")
    if phase in (Phase.HEAL, Phase.ACT, Phase.MOVED, Phase.STEP, Phase.RETURN, Phase.GUARD, Phase.OFFER):
        by_ai = phase in (Phase.GUARD, Phase.OFFER)
        require(run_by_ai(combat, turn.unit) == by_ai, "guards act in the guard phase, and only they do")
    free = spaces_open_to(combat, turn.unit)
    require(phase != Phase.RETURN or holds(free, turn.origin), "the space to return to must be empty")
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
    if combat.board == Board.GRAPPLED:
        require(
            tables.grapple and not combat.guarded and combat.phase != Phase.DEPLOY, "these ships cannot have grappled"
        )
    require(combat.phase != Phase.DEPLOY or next_to_deploy(combat) != NOBODY, "no unit is waiting to deploy")
    # The last unit may fall while a compulsory second attack, or a hero's card, is still to be settled.
    settling = Phase.ROLL <= combat.phase <= Phase.SPLASH or (combat.phase == Phase.NEXT and combat.cards.heroes > 0)
    if not setting_up and not settling and combat.phase != Phase.OVER:
        require(
            held_by(combat, ATTACKER) != 0 and held_by(combat, DEFENDER) != 0, "each side needs a unit on the board"
        )


@rule
def check_tokens_suffice(combat: Combat, tables: CombatTables, still_to_deal: int) -> None:
    spare = -still_to_deal
    for count in tables.stack_pool:
        spare += count
    for side in (ATTACKER, DEFENDER):
        for unit in army(combat, side):
            spare -= unit.stack != Stack.NONE
    require(spare >= 0, "there are more Stacked units than tokens in stack_pool")


@rule
def _check_card_in_play(combat: Combat, heroes: Array[Hero], tables: CombatTables) -> None:
    casting = combat.cards.casting
    way = tables.catalogue.cards[casting.card].ways[casting.way]
    if casting.card == NO_HERO_CARD:
        require(casting.step >= Step.FEED, "the step needs a card")
        require(debtor(combat, heroes) == NOBODY, "draws and discards that are owed come before an exchange")
    else:
        require(way.moments != 0, "the card has no second way")
    require(casting.step != Step.AIM or aims(combat, tables, casting.side, casting.card, way) != 0, "nobody to aim at")
    require(casting.step != Step.AIM_AGAIN or second_aims(combat, tables) != 0, "there is no second unit to aim at")


@rule
def check_cards(combat: Combat, heroes: Array[Hero], tables: CombatTables) -> None:
    cards, casting = combat.cards, combat.cards.casting
    require(combat.attacker_seat < len(heroes), "the attacker's seat does not exist")
    require(cards.heroes <= (1 if combat.guarded or combat.neutral else 2), "each player has at most one hero")
    require(cards.heroes < 2 or seat_of(combat, 1) < len(heroes), "the defender's seat does not exist")
    for hero in heroes:
        check_hero(hero)
    if cards.window != Moment.NONE:
        require(cards.side < cards.heroes, "only a side with a hero has a pause")
        striking = Moment.STRIKING <= cards.window <= Moment.LETHAL and Phase.ROLL <= combat.phase <= Phase.LAND
        require(striking or (cards.window == Moment.OPENING and combat.phase == Phase.NEXT), "no such pause comes now")
    if casting.step != Step.NONE:
        require(casting.side < cards.heroes and moment_of(combat) != Moment.NONE, "no card can be played now")
        require(casting.step != Step.COUNTER or cards.heroes == 2, "only a hero can counter a Spell")
        if Step.AIM < casting.step <= Step.TELEPORT:
            require(casting.target != NOBODY and fighting(combat.units[casting.target]), "the card needs a target")
        _check_card_in_play(combat, heroes, tables)


@rule
def check_single_fight(combat: Combat, heroes: Array[Hero], tables: CombatTables) -> None:
    """For a game that is one fight and nothing more."""
    require(not (combat.limited or combat.neutral), "only a scenario's fights are limited or neutral")
    require(combat.siege.walls == 0 and combat.siege.tower_hp == 0, "only a scenario's town has walls and a tower")
    require(combat.attacker_seat == 0, "seat 0 attacks")
    check(combat, tables)
    check_cards(combat, heroes, tables)
