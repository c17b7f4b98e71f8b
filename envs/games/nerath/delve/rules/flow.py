"""The order of play in a campaign: set-up, the camp between delves, and the end."""

from meeplegym.envs.games.nerath.combat.rules import flow as combat_flow
from meeplegym.envs.games.nerath.combat.state import Phase, Result, figures
from meeplegym.envs.games.nerath.combat.tables import ATTACKER, FACE_DOWN, Ground
from meeplegym.envs.games.nerath.delve.actions import DELVE, ENTER, RECRUIT, REST, SEND, SEND_ALL, SWAP
from meeplegym.envs.games.nerath.delve.events import DelveEvent
from meeplegym.envs.games.nerath.delve.rules import dungeons
from meeplegym.envs.games.nerath.delve.state import Stage, State
from meeplegym.envs.games.nerath.delve.tables import DRAWN, REALM_GOLD, Tables
from meeplegym.envs.games.nerath.tables.figures import HERO_TYPES, Piece
from meeplegym.envs.games.nerath.tables.troops import FRESH, LEVELS, add, hero, join
from meeplegym.envs.kit import CHANCE, OVER, SET_UP, Chance, Mask, announce, clear, copy_into, mark, members, pick, rule

SWAPPED = Piece.ROGUE - Piece.FIGHTER  # and as far from a wizard to a priest


@rule
def player(state: State, tables: Tables) -> int:
    if state.stage == Stage.FIGHT:
        return combat_flow.player(state.combat)
    if state.stage < Stage.SWAP:
        return SET_UP
    if state.stage <= Stage.PARTY:
        return ATTACKER
    return OVER if state.stage == Stage.DONE else CHANCE


@rule
def _lowest_ready(state: State, piece: int) -> int:
    """The level of the lowest such hero, or 0."""
    for level in range(1, LEVELS + 1):
        if state.ready.counts[hero(piece, level)] > 0:
            return level
    return 0


@rule
def _legal_in_camp(state: State, tables: Tables, mask: Mask) -> None:
    party = figures(state.combat, tables.combat, ATTACKER)
    mask[REST] = True
    for number in range(tables.dungeons):
        mask[DELVE + number] = state.ready.present != 0 and not state.visited[number]
    for piece in range(0 if dungeons.has_delved(state) else HERO_TYPES):
        exists = party.allowed >> hero(piece, 1) & 1 == 1
        if exists and party.troops[hero(piece, 1)].worth <= state.gold:
            mask[RECRUIT + piece] = dungeons.has_room_for(state, tables, piece)
        if exists and state.stage == Stage.SWAP and piece >= SWAPPED:
            mask[SWAP + piece - SWAPPED] = _lowest_ready(state, piece - SWAPPED) > 0


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    if state.stage == Stage.FIGHT:
        combat_flow.legal(state.combat, tables.combat, mask)
    elif state.stage == Stage.PARTY:
        mark(mask, state.ready.present, SEND - FRESH)
        mask[SEND_ALL] = state.ready.present != 0
        mask[ENTER] = state.combat.armies[ATTACKER].present != 0
    else:
        _legal_in_camp(state, tables, mask)


@rule
def _set_up(state: State, tables: Tables, chance: Chance) -> None:
    state.round, state.combat.ground = 1, Ground.DUNGEON
    if tables.single_fight:
        copy_into(state.combat.armies[ATTACKER], tables.heroes)
        copy_into(state.dungeons[0], tables.guardians)
        state.visited[0], state.stage = True, Stage.REVEAL
        return
    copy_into(state.ready, tables.heroes)
    state.gold = REALM_GOLD[pick(chance, len(REALM_GOLD))] if tables.gold == DRAWN else tables.gold
    for number in range(tables.dungeons):
        state.dungeons[number][0] = FACE_DOWN
    state.stage = Stage.RUMOURS


@rule
def _rest(state: State, tables: Tables, chance: Chance) -> None:
    join(state.ready, state.spent)
    clear(state.visited)
    if state.round == tables.rounds:
        state.stage = Stage.DONE
        return
    state.round += 1
    dungeons.earn(state, tables.income + state.extra_income)
    announce(chance, DelveEvent.ROUND, state.round, tables.income + state.extra_income)


@rule
def _camp(state: State, tables: Tables, action: int, chance: Chance) -> None:
    if action < RECRUIT:
        piece = action - SWAP
        level = _lowest_ready(state, piece)
        add(state.ready, hero(piece, level), -1)
        add(state.ready, hero(piece + SWAPPED, level), 1)
        announce(chance, DelveEvent.SWAP, piece)
        return
    state.stage = Stage.CAMP
    if action < DELVE:
        troop = hero(action - RECRUIT, 1)
        add(state.ready, troop, 1)
        state.gold -= figures(state.combat, tables.combat, ATTACKER).troops[troop].worth
        announce(chance, DelveEvent.RECRUIT, action - RECRUIT)
    elif action == REST:
        _rest(state, tables, chance)
    else:
        state.stage, state.dungeon = Stage.PARTY, action - DELVE
        state.visited[state.dungeon] = True
        announce(chance, DelveEvent.DELVE, state.dungeon + 1)


@rule
def _send(state: State, troop: int, count: int, chance: Chance) -> None:
    add(state.ready, troop, -count)
    add(state.combat.armies[ATTACKER], troop, count)
    announce(chance, DelveEvent.SEND, troop, count)


@rule
def _choose_party(state: State, tables: Tables, action: int, chance: Chance) -> None:
    if action < SEND_ALL:
        _send(state, action - SEND + FRESH, 1, chance)
        return
    for troop in members(state.ready.present if action == SEND_ALL else 0):
        _send(state, troop, state.ready.counts[troop], chance)
    dungeons.enter(state, tables, chance)


@rule
def _turn_up(state: State, tables: Tables, chance: Chance) -> None:
    """One guardian that a rumour or scouting shows."""
    stop = tables.rumours if state.stage == Stage.RUMOURS else tables.dungeons
    if dungeons.face_down(state, 0, stop) < stop:
        dungeons.reveal(state, tables, dungeons.face_down(state, 0, stop), chance)
    if dungeons.face_down(state, 0, stop) == stop:
        state.stage = Stage.SWAP if state.stage == Stage.RUMOURS and tables.swaps else Stage.CAMP


@rule
def apply(state: State, tables: Tables, action: int, chance: Chance) -> None:
    stage = state.stage
    if stage == Stage.FIGHT:
        combat_flow.apply(state.combat, tables.combat, action, chance)
        if state.combat.result == Result.WON and not tables.single_fight:
            state.stage = Stage.SEARCH
        elif state.combat.phase == Phase.OVER:
            dungeons.leave(state, tables, chance)
    elif stage == Stage.SWAP or stage == Stage.CAMP:
        _camp(state, tables, action, chance)
    elif stage == Stage.PARTY:
        _choose_party(state, tables, action, chance)
    elif stage == Stage.REVEAL:
        dungeons.enter(state, tables, chance)
    elif stage == Stage.SEARCH:
        dungeons.search(state, tables, chance)
        dungeons.leave(state, tables, chance)
    elif stage == Stage.TREASURE:
        dungeons.draw_treasure(state, tables, chance)
    elif stage == Stage.SET_UP:
        _set_up(state, tables, chance)
    else:
        _turn_up(state, tables, chance)


@rule
def outcome(state: State, tables: Tables, seat: int) -> float:
    return 1.0 if state.points >= tables.target else -1.0
