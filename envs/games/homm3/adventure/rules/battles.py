"""A fight on the map: mustering for it, its rounds, and what follows from it."""

from meeplegym.envs.games.homm3.adventure.events import FIGHTS_LOST, FIGHTS_WON, AdventureEvent
from meeplegym.envs.games.homm3.adventure.rules import army, decks, endings, movement, neutrals, siege
from meeplegym.envs.games.homm3.adventure.rules.agenda import add, drop
from meeplegym.envs.games.homm3.adventure.rules.players import are_rivals, earn, level_of, pay
from meeplegym.envs.games.homm3.adventure.state.records import State
from meeplegym.envs.games.homm3.adventure.state.steps import Do
from meeplegym.envs.games.homm3.adventure.state.terms import NEUTRAL_TIERS, Foe, Location, Resource
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.combat.rules import deployment, units
from meeplegym.envs.games.homm3.combat.rules import flow as fight_flow
from meeplegym.envs.games.homm3.combat.rules.units import seat_of, side_of
from meeplegym.envs.games.homm3.combat.state import (
    ATTACKER,
    DEFENDER,
    NOBODY,
    UNITS,
    Board,
    Combat,
    Phase,
    Stack,
    Standing,
)
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.tables.effects import Moment
from meeplegym.envs.games.homm3.tables.units import NO_CARD, SIDE_SIZE, Tier
from meeplegym.envs.kit import Chance, announce, clear, copy_into, rule, tally

RANSOM, SURRENDER_PRICE, TOWN_DEFENCE = 5, 10, 8


@rule
def players_in(state: State) -> int:
    """How many sides field a player's own army."""
    return 2 if state.battle.foe >= Foe.TOWN else 1


@rule
def side_of_seat(state: State, tables: Tables, seat: int) -> int:
    """Allies watch a fight from the attacker's side."""
    return DEFENDER if are_rivals(tables) and seat != state.combat.attacker_seat else ATTACKER


@rule
def _add_round(state: State, seat: int) -> None:
    for do in (Do.AFTER_ROUND, Do.OPEN_ROUND):
        add(state, do, seat)


@rule
def attack_player(state: State, tables: Tables, seat: int, foe: Foe) -> None:
    """The attacker has had the chance to use its town tokens, and now the defender has."""
    add(state, Do.ENGAGE, seat).foe = foe
    if tables.town_defences:
        add(state, Do.PREPARE, 1 - seat)


@rule
def engage(state: State, tables: Tables, seat: int, foe: Foe, chance: Chance) -> None:
    """The players deploy first; only then are guards drawn, placed and given their tokens."""
    combat, number = state.combat, state.players[seat].field
    announce(chance, AdventureEvent.ENGAGE, seat, foe)
    state.battle.foe = foe
    combat.attacker_seat = seat
    combat.board = Board.NAVAL if endings.is_flooded(state, tables, number) else Board.REGULAR
    combat.guarded = not are_rivals(tables)
    combat.neutral = are_rivals(tables) and foe < Foe.TOWN
    combat.at_bank = foe == Foe.BANK
    combat.limited = foe == Foe.GUARDS
    combat.cards.heroes = 2 if foe == Foe.HERO else 1
    _add_round(state, seat)
    add(state, Do.STACK, seat).amount = tables.stacks * combat.at_bank
    if foe == Foe.BANK:
        add(state, Do.BANK_GUARDS, seat)
    elif foe < Foe.TOWN:
        add(state, Do.LINE_UP, seat)
    elif siege.is_fortified(state, tables, 1 - seat, number):
        add(state, Do.PLACE_GATE, 1 - seat)
    for tier in range(NEUTRAL_TIERS - 1, -1, -1):
        for _ in range(tables.guards[state.fields[number].guard][tier] * combat.limited):
            add(state, Do.DRAW_UNIT, seat).tier = Tier(tier)
    add(state, Do.MUSTER, seat)
    for side in range(players_in(state) - 1, -1, -1):
        add(state, Do.BENCH, seat_of(combat, side))


@rule
def muster(state: State) -> None:
    combat = state.combat
    for side in range(players_in(state)):
        slot = side * SIDE_SIZE
        for place, troop in enumerate(state.players[seat_of(combat, side)].army):
            if troop.card != NO_CARD and not troop.benched:
                unit = combat.units[slot]
                unit.card = troop.card
                unit.standing = Standing.WAITING
                unit.stack = Stack.UNDRAWN if troop.stacked else Stack.NONE
                state.battle.troops[slot] = place + 1
                slot += 1
            troop.benched = False
    deployment.begin_deployment(combat)


@rule
def line_up(state: State, tables: Tables, chance: Chance) -> None:
    cards = tables.garrison if state.battle.foe == Foe.GARRISON else state.seen_units
    neutrals.line_up(state.combat, tables.combat, cards, chance)
    decks.discard_units(state, tables)


@rule
def place_bank_guards(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    bank = tables.banks.banks[state.fields[state.players[seat].field].bank - 1]
    copy_into(units.army(state.combat, DEFENDER), bank.guards.units)
    deployment.place_bank_guards(state.combat, chance)


@rule
def _tokens_left(combat: Combat, tables: Tables) -> int:
    left = 0
    for count in tables.combat.stack_pool:
        left += count
    for unit in combat.units:
        left -= unit.stack not in (Stack.NONE, Stack.UNDRAWN)
    return max(left, 0)


@rule
def deal_stack_token(state: State, tables: Tables, seat: int, for_guards: int, chance: Chance) -> None:
    slot = deployment.awaiting_token(state.combat)
    if for_guards > 0:
        deployment.stack_a_guard(state.combat, tables.combat, chance)
    elif slot != NOBODY and _tokens_left(state.combat, tables) == 0:
        state.combat.units[slot].stack = Stack.NONE
    elif slot != NOBODY:
        deployment.deal_token(state.combat, tables.combat, slot, chance)
    if for_guards > 1 or deployment.awaiting_token(state.combat) != NOBODY:
        add(state, Do.STACK, seat).amount = max(for_guards - 1, 0)


@rule
def _stand_down(state: State, tables: Tables, chance: Chance) -> int:
    """Damage heals, and flips and deaths stay. Returns a bit for each side that has no unit left."""
    combat, routed = state.combat, 0
    for slot in range(UNITS):
        if state.battle.troops[slot] > 0:
            troop = state.players[seat_of(combat, side_of(slot))].army[state.battle.troops[slot] - 1]
            troop.card = combat.units[slot].card
            restacks = tables.restack and troop.stacked and troop.card != NO_CARD
            troop.stacked = restacks or combat.units[slot].stack != Stack.NONE
    for side in range(players_in(state)):
        player = state.players[seat_of(combat, side)]
        if army.size(player) == 0:
            routed |= 1 << side
            army.give_starting_units(player, tables)
            announce(chance, AdventureEvent.NEW_ARMY, seat_of(combat, side))
    clear(combat)
    clear(state.battle)
    return routed


@rule
def go_home(state: State, tables: Tables, seat: int) -> None:
    if movement.has_home(state, tables, seat):
        add(state, Do.PORTAL, seat)
    else:
        endings.eliminate(state, seat)


@rule
def _reward(state: State, seat: int, against: int, chance: Chance) -> None:
    """`against` is the level of the guards or the hero that were beaten, or 0 where no experience is given."""
    tally(chance, FIGHTS_WON, seat)
    if state.heroes[seat].undead:
        add(state, Do.PLAY_NOW, seat).moment = Moment.AFTER_WIN
    if against >= level_of(state.players[seat]):
        add(state, Do.EXPERIENCE, seat).amount = 1 if against == level_of(state.players[seat]) else 2


@rule
def _pay_enemy(state: State, seat: int, gold: int, chance: Chance) -> None:
    announce(chance, AdventureEvent.RANSOM, seat, gold)
    earn(state.players[seat], Resource.GOLD, -gold)
    earn(state.players[1 - seat], Resource.GOLD, gold)


@rule
def _end_duel(state: State, seat: int, won: bool, has_hero: bool, chance: Chance) -> None:
    """The attacker has fought a player, whose hero may have been elsewhere."""
    winner = seat if won else 1 - seat
    loser, ransom = 1 - winner, min(state.players[1 - winner].resources[Resource.GOLD], RANSOM)
    _pay_enemy(state, loser, ransom, chance)
    piles.change_morale(state.heroes[loser], loser, -1, chance)
    if has_hero:
        _reward(state, winner, level_of(state.players[loser]), chance)
    else:
        tally(chance, FIGHTS_WON, winner)
    tally(chance, FIGHTS_LOST, loser)


@rule
def _take_field(state: State, seat: int, hero_leaves: bool) -> None:
    """A beaten hero goes home once the field has changed hands, and so never to the field that it lost."""
    if hero_leaves:
        add(state, Do.GO_HOME, 1 - seat)
    add(state, Do.CLAIM, seat)


@rule
def end(state: State, tables: Tables, seat: int, won: bool, chance: Chance) -> None:
    foe, player = state.battle.foe, state.players[seat]
    routed = _stand_down(state, tables, chance)
    if won:
        _take_field(state, seat, foe == Foe.HERO)
    elif foe >= Foe.TOWN or routed & 1 << ATTACKER != 0:
        add(state, Do.GO_HOME, seat)
    else:
        announce(chance, AdventureEvent.FALL_BACK, seat, player.footing)
        player.field = player.footing
    if foe == Foe.HERO or (foe == Foe.TOWN and not won):
        _end_duel(state, seat, won, foe == Foe.HERO, chance)
    elif won:
        _reward(state, seat, state.fields[player.field].guard * (foe == Foe.GUARDS), chance)
        if foe == Foe.TOWN:
            tally(chance, FIGHTS_LOST, 1 - seat)
    else:
        tally(chance, FIGHTS_LOST, seat)


@rule
def after_round(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    """Before it is over, a fight pauses only for the Arrow Tower, or after a round against a field's guards."""
    if state.combat.phase == Phase.OVER:
        end(state, tables, seat, state.combat.winner == ATTACKER, chance)
    elif state.combat.siege.tower_hp > 0:
        add(state, Do.AFTER_ROUND, seat)
        add(state, Do.AIM_TOWER, seat_of(state.combat, DEFENDER))
    else:
        add(state, Do.EXTEND, seat)


@rule
def extend(state: State, seat: int) -> None:
    state.players[seat].moves -= 1
    _add_round(state, seat)


@rule
def defend_town(state: State, tables: Tables, seat: int, chance: Chance) -> None:
    pay(state, seat, TOWN_DEFENCE, 0, 0, chance)
    attack_player(state, tables, 1 - seat, Foe.TOWN)


@rule
def may_surrender(state: State, tables: Tables, side: int) -> bool:
    combat = state.combat
    if state.battle.foe != Foe.HERO or combat.phase != Phase.ACT or fight_flow.is_interrupted(combat, state.heroes):
        return False
    seat = seat_of(combat, side)
    player = state.players[seat]
    at_home = state.fields[player.field].location == Location.TOWN and state.fields[player.field].owner == seat + 1
    return player.resources[Resource.GOLD] >= SURRENDER_PRICE and not (at_home or combat.cards.commands[side].trapped)


@rule
def surrender(state: State, tables: Tables, side: int, chance: Chance) -> None:
    attacker, seat = state.combat.attacker_seat, seat_of(state.combat, side)
    announce(chance, AdventureEvent.SURRENDER, seat)
    _pay_enemy(state, seat, SURRENDER_PRICE, chance)
    _stand_down(state, tables, chance)
    drop(state)  # the end of the round will not come
    if side == DEFENDER:
        _take_field(state, attacker, True)
    else:
        add(state, Do.GO_HOME, seat)
