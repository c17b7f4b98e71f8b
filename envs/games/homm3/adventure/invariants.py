"""What is true of every adventure beyond its fields' ranges, and so must be true of a hand-written one."""

from meeplegym.envs.games.homm3.adventure.rules import army
from meeplegym.envs.games.homm3.adventure.rules.agenda import pending
from meeplegym.envs.games.homm3.adventure.rules.battles import players_in
from meeplegym.envs.games.homm3.adventure.rules.flow import is_fighting
from meeplegym.envs.games.homm3.adventure.rules.players import are_rivals
from meeplegym.envs.games.homm3.adventure.state.records import HIDDEN, Field, Player, State
from meeplegym.envs.games.homm3.adventure.state.steps import Do, Task
from meeplegym.envs.games.homm3.adventure.state.terms import LONGEST_SEARCH, NO_OWNER, SPOTS, Foe, Location
from meeplegym.envs.games.homm3.adventure.tables.figures import Tables
from meeplegym.envs.games.homm3.adventure.tables.geography import TileKind
from meeplegym.envs.games.homm3.adventure.tables.maps import Scenario
from meeplegym.envs.games.homm3.adventure.tables.scripts import NO_SCRIPT
from meeplegym.envs.games.homm3.combat import invariants as combat_invariants
from meeplegym.envs.games.homm3.combat.rules.board import CORNERS
from meeplegym.envs.games.homm3.combat.rules.units import fighting, held_by, seat_of, side_of, slots_of, standing_as
from meeplegym.envs.games.homm3.combat.rules.walls import gate, walled
from meeplegym.envs.games.homm3.combat.state import ATTACKER, DEFENDER, Stack, Standing
from meeplegym.envs.games.homm3.heroes.invariants import check_pile
from meeplegym.envs.games.homm3.heroes.rules import piles
from meeplegym.envs.games.homm3.heroes.state import Pile
from meeplegym.envs.games.homm3.heroes.tables.effects import Moment
from meeplegym.envs.games.homm3.tables.units import NO_CARD, SIDE_SIZE, UNITS_PER_FACTION, Tier
from meeplegym.envs.kit import count_bits, holds, require, rule

_BATTLE_STEPS = (
    *(Do.BENCH, Do.MUSTER, Do.LINE_UP, Do.BANK_GUARDS, Do.PLACE_GATE, Do.STACK),
    *(Do.OPEN_ROUND, Do.AIM_TOWER, Do.AFTER_ROUND, Do.EXTEND),
)


@rule
def _count(state: State, do: Do) -> int:
    count = 0
    for index in range(state.depth):
        count += state.agenda[index].do == do
    return count


@rule
def _check_player(state: State, tables: Tables, player: Player) -> None:
    for number in (player.field, player.footing):
        require(state.fields[number].location != Location.UNKNOWN, "a hero stands on a revealed field")
    require(army.size(player) > 0, "an army has at least one unit")
    for slot in range(UNITS_PER_FACTION):
        few, card = tables.factions[player.faction].recruits[slot], player.army[slot].card
        require(card in (NO_CARD, few, tables.combat.units.cards[few].pack), "the first seven slots are the faction's")


@rule
def _check_field(tables: Tables, field: Field) -> None:
    require((field.location == Location.BANK) == (field.bank > 0), "a bank, and only a bank, says which it is")
    flaggable = Location.TOWN <= field.location < Location.STABLES
    require(field.owner == NO_OWNER or flaggable, "no seat can own this field")
    require(field.location != Location.ENEMY_TOWN or tables.scenario == Scenario.BREAKOUT, "there is no Enemy Town")


@rule
def _check_map(state: State, tables: Tables) -> None:
    faces = 0
    for tile, laid in enumerate(state.tiles):
        require(laid.face == HIDDEN or (tile < tables.map.tiles and not holds(faces, laid.face)), "a tile is laid once")
        faces |= 1 << laid.face
        for number in range(tile * SPOTS, (tile + 1) * SPOTS):
            _check_field(tables, state.fields[number])
            require(laid.face != HIDDEN or state.fields[number].location == Location.UNKNOWN, "a hidden tile is blank")
    for kind in (TileKind.FAR, TileKind.NEAR):
        spare = count_bits(tables.pools[kind].faces & ~faces)
        for tile in range(tables.map.tiles):
            spare -= tables.map.sites[tile].kind == kind and state.tiles[tile].face == HIDDEN
        require(spare >= 0, "too few tiles are left for the hidden places")


@rule
def _check_neutrals(tables: Tables, pile: Pile) -> None:
    check_pile(pile)
    for index in range(piles.size(pile)):
        require(tables.combat.units.cards[pile[index]].tier != Tier.NONE, "a neutral unit has a tier")


@rule
def _check_decks(state: State, tables: Tables) -> None:
    for deck in state.decks:
        check_pile(deck.cards)
        check_pile(deck.discards)
    for neutrals in state.neutrals:
        _check_neutrals(tables, neutrals.cards)
        _check_neutrals(tables, neutrals.discards)
    _check_neutrals(tables, state.seen_units)
    check_pile(state.seen_cards)
    searching = _count(state, Do.KEEP_CARD) + _count(state, Do.TOP_DISCARD) > 0
    require(piles.size(state.seen_cards) == 0 or searching, "cards are seen only to keep one")
    drawn = piles.size(state.seen_units) + _count(state, Do.DRAW_UNIT)
    awaited = _count(state, Do.HIRE) + _count(state, Do.LINE_UP) > 0
    require(drawn <= (SIDE_SIZE if awaited else 0), "up to five neutral units are drawn, to hire or to line up")


@rule
def _check_foe(state: State, tables: Tables, seat: int, foe: Foe) -> None:
    field = state.fields[state.players[seat].field]
    require(foe != Foe.NONE and (foe < Foe.TOWN or are_rivals(tables)), "there is no such foe in this scenario")
    require(foe != Foe.GUARDS or field.guard > 0, "the hero's field has no guards to fight")
    require(foe != Foe.BANK or field.bank > 0, "the hero's field has no bank to fight")
    require(foe != Foe.GARRISON or field.location == Location.ENEMY_TOWN, "the hero's field has no garrison to fight")


@rule
def _check_task(state: State, tables: Tables, task: Task, following: Do) -> None:
    do, scripts = task.do, tables.scripts.scripts
    require(do != Do.NOTHING, "a task needs a `do`")
    require(do not in _BATTLE_STEPS or state.battle.foe != Foe.NONE, "this task belongs to a battle")
    require(do not in (Do.DEFEND_TOWN, Do.PREPARE) or are_rivals(tables), "only rivals attack each other")
    require(do != Do.PLACE_GATE or (state.battle.foe >= Foe.TOWN and following == Do.STACK), "no siege begins here")
    require(do != Do.AIM_TOWER or (state.combat.siege.tower_hp > 0 and following == Do.AFTER_ROUND), "no Tower shoots")
    require(task.amount >= 0 or do in (Do.GOLD, Do.MATERIALS, Do.VALUABLES, Do.MORALE, Do.MOVE), "this cannot be lost")
    require(do not in (Do.ROLL, Do.CHOICE) or scripts[task.script].choices > 0, "this script has no choices")
    require(do != Do.KEEP_DIE or scripts[task.first].parent != NO_SCRIPT, "a die's face is a choice of its script")
    require(do != Do.UNIT or task.unit != NO_CARD, "a unit needs a card")
    require(do != Do.FACTION or state.tiles[task.seat].face == HIDDEN, "this seat has its faction already")
    if do == Do.ENGAGE:
        _check_foe(state, tables, task.seat, task.foe)
    elif do == Do.LOOK:
        room = LONGEST_SEARCH - piles.size(state.seen_cards)
        require(following == Do.KEEP_CARD and max(task.cards, 1) <= room, "up to five cards are seen, to keep one")
    elif do == Do.PLAY_NOW:
        awaited = Do.PORTAL if task.moment == Moment.EMPOWER else Do.ENGAGE
        require(task.moment == Moment.AFTER_WIN or following == awaited, "no card can be played at this moment")
        require(task.moment in (Moment.AFTER_WIN, Moment.EMPOWER, Moment.EQUAL_GUARD), "this is no moment of the map")
    elif do == Do.BARTER_FOR:
        require(piles.find(state.heroes[task.seat].hand, task.card) >= 0, "the card to give is in the hand")
    elif do in (Do.REVEAL, Do.ROTATE, Do.PLACE_BANK, Do.BANK_TOKEN):
        require(tables.map.sites[task.tile].kind in (TileKind.FAR, TileKind.NEAR), "only Far and Near tiles are dealt")
        require((state.tiles[task.tile].face == HIDDEN) == (do == Do.REVEAL), "a tile is revealed once, and first")


@rule
def _check_battle(state: State, tables: Tables) -> None:
    combat, foe = state.combat, state.battle.foe
    require(combat.attacker_seat < tables.players, "the attacker's seat does not exist")
    _check_foe(state, tables, combat.attacker_seat, foe)
    require(combat.guarded != are_rivals(tables), "the rulebook runs the defenders, unless there are rivals")
    require(combat.at_bank == (foe == Foe.BANK), "a fight is at a bank when its foe is one")
    require(_count(state, Do.AFTER_ROUND) + _count(state, Do.EXTEND) == 1, "a battle needs a task that can end it")
    require(pending(state) in _BATTLE_STEPS or pending(state) == Do.DRAW_UNIT, "other tasks wait for the battle")
    for slot, place in enumerate(state.battle.troops):
        require(place == 0 or side_of(slot) < players_in(state), "only a player's unit comes from an army slot")
    unstacked = 0
    for slot in slots_of(DEFENDER):
        unstacked += fighting(combat.units[slot]) and combat.units[slot].stack == Stack.NONE
    for index in range(state.depth - 1, -1, -1):
        task = state.agenda[index]
        at_its_bank = foe == Foe.BANK and task.seat == combat.attacker_seat
        require(task.do != Do.BANK_GUARDS or at_its_bank, "a bank's guards are placed only for its attacker")
        unstacked = len(CORNERS) if task.do == Do.BANK_GUARDS else unstacked - task.amount * (task.do == Do.STACK)
        require(unstacked >= 0, "each Stack token needs a guard")
    for side in range(players_in(state) if pending(state) == Do.MUSTER else 0):
        require(army.size(state.players[seat_of(combat, side)]) <= SIDE_SIZE, "five units fight")


@rule
def _check_siege(state: State) -> None:
    combat = state.combat
    require(combat.siege.walls != 0 or combat.siege.tower_hp == 0, "the Arrow Tower falls with the last Wall")
    if combat.siege.walls != 0:
        require(state.battle.foe >= Foe.TOWN and not combat.limited, "only a player's town has Walls")
        raised = _count(state, Do.MUSTER) + _count(state, Do.PLACE_GATE) + standing_as(combat, Standing.WAITING) == 0
        require(raised, "the Walls go up once, after deployment")
        held = held_by(combat, ATTACKER) | held_by(combat, DEFENDER) & ~gate(combat)
        require(held & walled(combat) == 0, "no unit stands on a Wall, and only a defender on the Gate")


@rule
def invariants(state: State, tables: Tables) -> None:
    for index in range(state.depth):
        _check_task(state, tables, state.agenda[index], state.agenda[index - 1].do if index > 0 else Do.NOTHING)
    for seat in range(tables.players):
        setting_up = state.round == 0 and pending(state) in (Do.NOTHING, Do.FACTION)
        if not setting_up or state.tiles[seat].face != HIDDEN:
            _check_player(state, tables, state.players[seat])
    _check_map(state, tables)
    _check_decks(state, tables)
    _check_siege(state)
    if state.battle.foe != Foe.NONE:
        _check_battle(state, tables)
    require(state.battle.foe != Foe.NONE or not is_fighting(state), "a fight needs a foe")
    combat_invariants.check(state.combat, tables.combat)
    combat_invariants.check_cards(state.combat, state.heroes, tables.combat)
