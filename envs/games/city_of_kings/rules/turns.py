"""A player's turn: their hero's impairments, and what they may spend Action tokens on."""

from meeplegym.envs.games.city_of_kings import actions
from meeplegym.envs.games.city_of_kings.events import Event, Statistic
from meeplegym.envs.games.city_of_kings.rules import heroes, maps, skills, workers
from meeplegym.envs.games.city_of_kings.rules.creatures import creature_slots, creature_tiles
from meeplegym.envs.games.city_of_kings.rules.elements import fire_at
from meeplegym.envs.games.city_of_kings.rules.walking import may_walk, steps_from
from meeplegym.envs.games.city_of_kings.rules.workers import can_gather, can_handle_tower
from meeplegym.envs.games.city_of_kings.state import Aim, Piece, Stage, State, chapter_of
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.games.city_of_kings.tables.terms import QUESTS, Character, Charge, Effect, Space, Terrain
from meeplegym.envs.kit import Chance, Mask, announce, clear, holds, mark, rule, tally


@rule
def targets(state: State, tables: Tables) -> int:
    """One bit for each creature in range."""
    reach, slots = heroes.in_range(tables, state.heroes[state.turn.seat]), 0
    for slot, creature in enumerate(state.creatures):
        slots |= int(holds(reach, creature.tile)) << slot
    return slots & creature_slots(state)


@rule
def patients(state: State, tables: Tables) -> int:
    """One bit for the player's own hero and one for the ally. A plain Heal needs a wound, and a skill does not."""
    reach, found = heroes.in_range(tables, state.heroes[state.turn.seat]), 0
    for offset in range(tables.heroes):
        hero = state.heroes[state.turn.seat ^ offset]
        found |= int(holds(reach, hero.tile) & (hero.damage | state.turn.skill != 0)) << offset
    return found


@rule
def allow_attacks(state: State, tables: Tables, mask: Mask) -> None:
    slots = targets(state, tables)
    mark(mask, slots, actions.ATTACK)
    if heroes.can_spend(state, tables, state.turn.seat, Charge.ATTACK):
        mask[actions.SPEND + Charge.ATTACK] = slots != 0 and skills.pending_skill(state, tables).effect != Effect.BOLT


@rule
def allow_heals(state: State, tables: Tables, mask: Mask) -> None:
    found = patients(state, tables)
    mask[actions.HEAL], mask[actions.HEAL + 1] = holds(found, 0), holds(found, 1)
    mask[actions.SPEND + Charge.HEAL] = heroes.can_spend(state, tables, state.turn.seat, Charge.HEAL) and found != 0


@rule
def _allow_interactions(state: State, tables: Tables, mask: Mask) -> None:
    hero = state.heroes[state.turn.seat]
    for letter in range(QUESTS):
        if holds(state.npcs[letter], hero.tile):
            mask[actions.MEET + letter] = heroes.barn_has(state, chapter_of(state, tables).quests[letter].wants)
    if holds(state.terrain[Terrain.CITY], hero.tile):
        for index, item in enumerate(tables.items):
            mask[actions.BUY + index] = item.steps > 0 and not hero.items[index] and heroes.barn_has(state, item.cost)


@rule
def _allow_work(state: State, spaces: int, mask: Mask) -> None:
    """A worker on a creature's tile is trapped."""
    worker = state.heroes[state.turn.seat].worker
    if holds(creature_tiles(state), worker.tile):
        return
    if may_walk(state, Piece.WORKER, spaces):
        mark(mask, steps_from(state, Piece.WORKER, worker.tile), actions.WORKER)
    if holds(spaces, Space.WORK):
        mask[actions.EXPLORE + 1] = holds(state.terrain[Terrain.UNEXPLORED], worker.tile)
        mask[actions.GATHER] = can_gather(state, worker)
        mask[actions.TOWER] = can_handle_tower(state, worker)


@rule
def allow_turn(state: State, tables: Tables, mask: Mask) -> None:
    hero, spaces = state.heroes[state.turn.seat], heroes.open_spaces(state, tables)
    mask[actions.PASS] = True
    if spaces == 0 and state.turn.walker == Piece.NONE:
        return
    if may_walk(state, Piece.HERO, spaces):
        mark(mask, steps_from(state, Piece.HERO, hero.tile), actions.MOVE)
    has_chelon = state.chelon.unlocked and tables.sheets[state.turn.seat].character == Character.RAPUIL
    if has_chelon and may_walk(state, Piece.CHELON, spaces):
        mark(mask, steps_from(state, Piece.CHELON, state.chelon.tile), actions.CHELON)
    mask[actions.EXPLORE] = holds(spaces, Space.EXPLORE) & holds(state.terrain[Terrain.UNEXPLORED], hero.tile)
    if holds(spaces, Space.ATTACK):
        allow_attacks(state, tables, mask)
    if holds(spaces, Space.HEAL):
        allow_heals(state, tables, mask)
    if holds(spaces, Space.INTERACT):
        _allow_interactions(state, tables, mask)
    mark(mask, skills.usable(state, tables, spaces), actions.USE)
    _allow_work(state, spaces, mask)


@rule
def action_tokens(state: State, tables: Tables) -> int:
    return tables.action_tokens + int(state.experience >= tables.extra_token_at)


@rule
def suffer_impairments(state: State, tables: Tables, chance: Chance) -> None:
    hero = state.heroes[state.turn.seat]
    if holds(state.terrain[Terrain.CITY], hero.tile):
        heroes.cure(state, state.turn.seat, chance)
    heroes.harm(hero, tables.damage[hero.poison])  # apart, because a ward meets each source
    heroes.harm(hero, fire_at(state, tables, hero.tile))
    hero.ward = 0
    state.turn.tokens = action_tokens(state, tables)
    state.stage = Stage.ACTIONS
    announce(chance, Event.TURN, state.turn.seat, state.turn.tokens)


@rule
def end_turn(state: State, tables: Tables) -> None:
    following = (state.turn.seat + 1) % tables.heroes
    clear(state.turn)
    state.turn.seat = following
    state.stage = Stage.OBJECTIVES if following == 0 else Stage.CREATURES


@rule
def begin_aim(state: State, aim: int) -> None:
    """A plain Attack or Heal takes its Action token now, unless a skill or a Charge token has begun it."""
    if state.turn.aim == Aim.NONE:
        heroes.place_action_token(state, Space.ATTACK if aim == Aim.CREATURE else Space.HEAL)
        state.turn.aim = Aim(aim)


@rule
def spend(state: State, charge: int, chance: Chance) -> None:
    state.chelon.charges[charge] -= 1
    announce(chance, Event.SPEND, state.mover, charge)
    tally(chance, Statistic.CHARGES_SPENT, state.mover)
    if charge == Charge.SHIELD:
        state.heroes[state.mover].incoming -= 1
    else:
        begin_aim(state, Aim.CREATURE if charge == Charge.ATTACK else Aim.HERO)
        state.turn.boost += 1


@rule
def buy(state: State, tables: Tables, index: int, chance: Chance) -> None:
    hero, item = state.heroes[state.mover], tables.items[index]
    heroes.place_action_token(state, Space.INTERACT)
    heroes.pay_from_barn(state, item.cost, chance)
    hero.items[index] = True
    hero.raised[item.stat] = min(hero.raised[item.stat] + item.steps, tables.tracks[item.stat].steps)
    announce(chance, Event.BUY, state.mover, index, item.stat, heroes.stat(tables, hero, item.stat))


@rule
def meet(state: State, tables: Tables, letter: int, chance: Chance) -> None:
    quest = chapter_of(state, tables).quests[letter]
    heroes.place_action_token(state, Space.INTERACT)
    heroes.pay_from_barn(state, quest.wants, chance)
    heroes.gain_experience(state, tables, quest.experience, chance)
    state.npcs[letter] = 0
    announce(chance, Event.QUEST, state.mover, letter)


@rule
def work(state: State, tables: Tables, action: int, chance: Chance) -> None:
    heroes.place_action_token(state, Space.WORK)
    if action == actions.GATHER:
        workers.gather(state, tables, chance)
    elif action == actions.TOWER:
        workers.handle_tower(state, chance)
    else:
        maps.explore(state, tables, state.heroes[state.mover].worker.tile, chance)
