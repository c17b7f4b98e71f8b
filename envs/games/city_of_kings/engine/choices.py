"""The legal actions."""

from meeplegym.envs.games.city_of_kings.engine import actions, skills
from meeplegym.envs.games.city_of_kings.engine.activation import ways_out
from meeplegym.envs.games.city_of_kings.engine.chapters import chapter_of
from meeplegym.envs.games.city_of_kings.engine.creatures import creature_tiles
from meeplegym.envs.games.city_of_kings.engine.grid import holds
from meeplegym.envs.games.city_of_kings.engine.heroes import barn_has, can_spend, in_range, open_spaces, raisable
from meeplegym.envs.games.city_of_kings.engine.state import Decision, Piece, State
from meeplegym.envs.games.city_of_kings.engine.tables import Tables
from meeplegym.envs.games.city_of_kings.engine.terms import QUESTS, Character, Charge, Effect, Space, Terrain
from meeplegym.envs.games.city_of_kings.engine.walking import may_walk, steps_from
from meeplegym.envs.games.city_of_kings.engine.workers import can_gather, can_handle_tower
from meeplegym.envs.kit import Mask, lowest_bit, rule


@rule
def _allow(mask: Mask, first: int, members: int) -> None:
    while members != 0:
        mask[first + lowest_bit(members)] = True
        members &= members - 1


@rule
def targets(state: State, tables: Tables) -> int:
    """One bit for each creature in range."""
    reach, slots = in_range(tables, state.heroes[state.turn.seat]), 0
    for slot, creature in enumerate(state.creatures):
        slots |= int(creature.bar > 0 and holds(reach, creature.tile)) << slot
    return slots


@rule
def patients(state: State, tables: Tables) -> int:
    """One bit for the player's own hero and one for the ally. A plain Heal needs a wound, and a skill does not."""
    reach, found = in_range(tables, state.heroes[state.turn.seat]), 0
    for offset in range(tables.heroes):
        hero = state.heroes[state.turn.seat ^ offset]
        found |= int(holds(reach, hero.tile) and (hero.damage > 0 or state.turn.skill != 0)) << offset
    return found


@rule
def _allow_attacks(state: State, tables: Tables, mask: Mask) -> None:
    slots = targets(state, tables)
    _allow(mask, actions.ATTACK, slots)
    if slots != 0 and skills.pending_skill(state, tables).effect != Effect.BOLT:
        mask[actions.SPEND + Charge.ATTACK] = can_spend(state, tables, state.turn.seat, Charge.ATTACK)


@rule
def _allow_heals(state: State, tables: Tables, mask: Mask) -> None:
    found = patients(state, tables)
    _allow(mask, actions.HEAL, found)
    mask[actions.SPEND + Charge.HEAL] = found != 0 and can_spend(state, tables, state.turn.seat, Charge.HEAL)


@rule
def _allow_interactions(state: State, tables: Tables, mask: Mask) -> None:
    hero = state.heroes[state.turn.seat]
    for letter in range(QUESTS):
        if holds(state.npcs[letter], hero.tile):
            mask[actions.MEET + letter] = barn_has(state, chapter_of(state, tables).quests[letter].wants)
    if holds(state.terrain[Terrain.CITY], hero.tile):
        for index, item in enumerate(tables.items):
            mask[actions.BUY + index] = not hero.items[index] and barn_has(state, item.cost)


@rule
def _allow_work(state: State, spaces: int, mask: Mask) -> None:
    """A worker on a creature's tile is trapped."""
    worker = state.heroes[state.turn.seat].worker
    if holds(creature_tiles(state), worker.tile):
        return
    if may_walk(state, Piece.WORKER, spaces):
        _allow(mask, actions.WORKER, steps_from(state, Piece.WORKER, worker.tile))
    if holds(spaces, Space.WORK):
        mask[actions.EXPLORE + 1] = holds(state.terrain[Terrain.UNEXPLORED], worker.tile)
        mask[actions.GATHER] = can_gather(state, worker)
        mask[actions.TOWER] = can_handle_tower(state, worker)


@rule
def _allow_turn(state: State, tables: Tables, mask: Mask) -> None:
    hero, spaces = state.heroes[state.turn.seat], open_spaces(state, tables)
    mask[actions.PASS] = True
    if spaces == 0 and state.turn.walker == Piece.NONE:
        return
    if may_walk(state, Piece.HERO, spaces):
        _allow(mask, actions.MOVE, steps_from(state, Piece.HERO, hero.tile))
    has_chelon = state.chelon.unlocked and tables.sheets[state.turn.seat].character == Character.RAPUIL
    if has_chelon and may_walk(state, Piece.CHELON, spaces):
        _allow(mask, actions.CHELON, steps_from(state, Piece.CHELON, state.chelon.tile))
    mask[actions.EXPLORE] = holds(spaces, Space.EXPLORE) and holds(state.terrain[Terrain.UNEXPLORED], hero.tile)
    if holds(spaces, Space.ATTACK):
        _allow_attacks(state, tables, mask)
    if holds(spaces, Space.HEAL):
        _allow_heals(state, tables, mask)
    if holds(spaces, Space.INTERACT):
        _allow_interactions(state, tables, mask)
    _allow(mask, actions.USE, skills.usable(state, tables, spaces))
    _allow_work(state, spaces, mask)


@rule
def legal(state: State, tables: Tables, mask: Mask) -> None:
    decision, seat = state.decision, state.mover
    if decision == Decision.ACT:
        _allow_turn(state, tables, mask)
    elif decision == Decision.SHIELD:
        mask[actions.SPEND + Charge.SHIELD] = mask[actions.PASS] = True
    elif decision == Decision.FLEE:
        _allow(mask, actions.MOVE, ways_out(state, state.heroes[seat].tile, state.howl))
    elif decision == Decision.PLACE:
        _allow(mask, actions.PLACE, skills.placeable(state, tables))
        mask[actions.PASS] = True
    elif decision == Decision.ABSORB:
        _allow(mask, actions.ABSORB, skills.absorbable(state, tables, skills.pending_skill(state, tables)))
    elif decision == Decision.ATTACK:
        _allow_attacks(state, tables, mask)
    elif decision == Decision.HEAL:
        _allow_heals(state, tables, mask)
    elif decision == Decision.LEARN:
        _allow(mask, actions.LEARN, skills.learnable(state, tables, seat))
        mask[actions.RESET] = skills.can_reset(state, tables, seat)
    elif decision == Decision.RAISE:
        _allow(mask, actions.RAISE, raisable(tables, state.heroes[seat]))
