"""What the rules rely on, and so what a hand-written position must respect."""

from meeplegym.envs.games.city_of_kings.engine import skills, terms
from meeplegym.envs.games.city_of_kings.engine.activation import hunting_ground, ways_out
from meeplegym.envs.games.city_of_kings.engine.chapters import PIECES, chapter_of
from meeplegym.envs.games.city_of_kings.engine.creatures import bars_in_play, life_left
from meeplegym.envs.games.city_of_kings.engine.elements import map_tiles
from meeplegym.envs.games.city_of_kings.engine.flow import action_tokens
from meeplegym.envs.games.city_of_kings.engine.grid import holds, is_connected
from meeplegym.envs.games.city_of_kings.engine.heroes import awaits_shield, health_left
from meeplegym.envs.games.city_of_kings.engine.state import Aim, Piece, Stage, State
from meeplegym.envs.games.city_of_kings.engine.tables import Tables
from meeplegym.envs.games.city_of_kings.engine.terms import NOBODY, ROOT, Character, Effect, Terrain
from meeplegym.envs.games.city_of_kings.engine.workers import load_of, resource_tiles
from meeplegym.envs.kit import Array, count_bits, require, rule

_MOST_INCOMING = 60
_MOST_STEPS = 20
_MOST_UNDRAWN = 7


@rule
def _all_between(counts: Array[int], most: int) -> bool:
    for count in counts:
        if not 0 <= count <= most:
            return False
    return True


@rule
def _check_map(state: State) -> None:
    require(count_bits(state.terrain[Terrain.CITY]) == 1, "the map needs exactly one City")
    require(count_bits(state.land) >= 3 and is_connected(state.land), "the land must be one piece of 3 tiles or more")
    for element in range(terms.ELEMENTS):
        require(state.weak[element] & state.strong[element] == 0, "a tile holds one token of each element at most")
        require((state.weak[element] | state.strong[element]) & ~map_tiles(state) == 0, "a token lies off the map")
    for tile, count in enumerate(state.attention):
        most = terms.ATTENTION_LIMIT - 1 if holds(resource_tiles(state), tile) else 0
        require(0 <= count <= most, "only a resource tile holds Attention tokens, and at most 3")


@rule
def _check_story(state: State, tables: Tables) -> None:
    require(0 <= state.chapter < tables.plots[state.story].length, "the story has no such chapter")
    require(0 <= state.laid <= (PIECES if state.stage == Stage.CHAPTER else 0), "laid counts a chapter's set-up")
    require(max(state.hope, state.morale) <= terms.MOST_HOPE, "Hope and Morale go up to 12")
    require(min(state.hope, state.morale) >= 0, "Hope and Morale cannot be negative")
    require((min(state.hope, state.morale) == 0) == (state.stage == Stage.LOST), "at 0 Hope or Morale the game is lost")
    require(0 <= state.experience <= terms.MOST_EXPERIENCE, "experience runs from 0 to 24")
    require(_all_between(state.barn, terms.MOST_IN_BARN), "the Old Barn holds 0 to 30 of each resource")
    chapter = chapter_of(state, tables)
    require(0 <= state.explored <= chapter.explore, "explored counts up to what the chapter asks")
    require(0 <= state.slain <= chapter.slay, "slain counts up to what the chapter asks")
    for area in (state.tower, state.site, state.lookout, state.npcs[0], state.npcs[1]):
        require(area & ~state.land == 0 and count_bits(area) <= 1, "a story's token stands on one tile of land")
    for letter in range(terms.QUESTS):
        require(state.npcs[letter] == 0 or chapter.quests[letter].distance > 0, "the chapter has no quest for an NPC")
    towers = count_bits(state.tower) + state.heroes[0].worker.has_tower + state.heroes[1].worker.has_tower
    if state.stage > Stage.CHAPTER:
        wanted = int(chapter.site > 0)
        require(towers == wanted == count_bits(state.site), "a tower chapter has one tower and one site; no other does")
        require((state.lookout != 0) == (chapter.lookout > 0), "there is a lookout exactly when the chapter asks")
    else:
        require(towers == count_bits(state.tower) <= state.laid, "no tower is left from an earlier chapter")
        require(state.site == 0 or state.laid > 1, "no site is left from an earlier chapter")


@rule
def _check_hero(state: State, tables: Tables, seat: int) -> None:
    hero, rapuil = state.heroes[seat], tables.sheets[seat].character == Character.RAPUIL
    require(holds(state.land, hero.tile) and holds(state.land, hero.worker.tile), "heroes and workers stand on land")
    for which, raised in enumerate(hero.raised):
        require(0 <= raised <= tables.tracks[which].steps, "a stat is raised past the end of its track")
    require(hero.damage >= 0 and health_left(tables, hero) > 0, "a hero's damage is less than their Health")
    require(0 <= hero.ward <= _MOST_INCOMING and 0 <= hero.incoming <= _MOST_INCOMING, "ward and incoming are 0 to 60")
    waits = hero.incoming == 0 or awaits_shield(state, tables, seat)
    require(waits, "damage is incoming only while a Shield token can be spent on it")
    for unspent in (hero.stat_points, hero.skill_tokens):
        require(0 <= unspent <= terms.MOST_EXPERIENCE, "unspent stat points and Skill tokens run from 0 to 24")
    require(not (rapuil and hero.has_reset), "Rapuil cannot reset her skills")
    rooted = holds(hero.skills, ROOT)
    require(not (rooted and hero.has_reset), "a reset loses Deep Learnin's for good")
    require(rooted or hero.has_reset or hero.skills == 0, "the first Skill token goes on Deep Learnin's or Chelon")
    require(_all_between(hero.worker.cargo, terms.STORAGE), "cargo runs from 0 to 6")
    require(load_of(hero.worker) <= terms.STORAGE, "a worker carries 6 resources, or the tower and nothing else")
    require(not hero.fleeing or ways_out(state, hero.tile, state.howl) != 0, "a fleeing hero needs a way out of a howl")


@rule
def _check_chelon(state: State, tables: Tables) -> None:
    chelon, unlocked = state.chelon, False
    for seat in range(tables.heroes):
        unlocked |= tables.sheets[seat].character == Character.RAPUIL and holds(state.heroes[seat].skills, ROOT)
    require(chelon.unlocked == unlocked, "Chelon is on the map exactly when Rapuil has his skill")
    require(holds(state.land, chelon.tile) or not unlocked, "Chelon stands on land")
    require(_all_between(chelon.charges, terms.CHARGE_SLOTS if unlocked else 0), "Chelon cannot hold those charges")
    require(skills.free_slots(state) >= 0, "Chelon has three Charge slots")


@rule
def _check_creatures(state: State, tables: Tables) -> None:
    count = 0
    for slot, creature in enumerate(state.creatures):
        require(0 <= creature.bar <= terms.BARS, "stat bars run from 1 to 12")
        require(_all_between(creature.undrawn, _MOST_UNDRAWN if creature.bar > 0 else 0), "undrawn runs from 0 to 7")
        if creature.bar > 0:
            count += 1
            require(holds(hunting_ground(state), creature.tile), "creatures stand on land outside the City")
            require(0 <= creature.owner < tables.heroes, "a creature's owner is a seat")
            require(creature.damage >= 0 and life_left(tables, creature) > 0, "a creature's damage is below its health")
            early = state.stage <= Stage.CHAPTER and state.laid <= PIECES - terms.STORY_CREATURES + slot
            require(slot >= terms.STORY_CREATURES or not early, "a chapter's creatures come with its set-up")
    require(count_bits(bars_in_play(state)) == count, "two creatures have the same stat bar")
    require(bars_in_play(state) & ~state.bars_taken == 0, "a stat bar in play has left the pile")


@rule
def _check_turn(state: State, tables: Tables) -> None:
    turn = state.turn
    require(0 <= turn.seat < tables.heroes, "the turn belongs to a seat")
    require(0 <= turn.creature < terms.CREATURES, "the activating creature is a slot from 0 to 5")
    require(0 <= turn.tokens <= action_tokens(state, tables), "the player has more Action tokens than the rules give")
    for space, used in enumerate(turn.used):
        require(0 <= used <= tables.spaces[space], "an action space holds too many tokens")
    require(0 <= turn.steps <= _MOST_STEPS and (turn.steps > 0) == (turn.walker != Piece.NONE), "a walker needs steps")
    require((state.howl != 0) == (state.heroes[0].fleeing or state.heroes[1].fleeing), "a howl needs a fleeing hero")
    hero = state.heroes[turn.seat]
    require(turn.skill == 0 or (0 < turn.skill < terms.SKILLS and holds(hero.skills, turn.skill)), "no such skill held")
    skill = skills.pending_skill(state, tables)
    busy = int(turn.placing) + int(turn.absorbing) + int(turn.aim != Aim.NONE)
    require(busy <= int(state.stage in (Stage.ACTIONS, Stage.LOST)), "one action is under way at most, in its stage")
    require(not turn.absorbing or skill.absorbs != NOBODY, "only an Absorb skill absorbs")
    aim = Aim.HERO if skill.effect == Effect.MEND else Aim.CREATURE
    aimed = turn.aim == aim and (skill.effect <= Effect.BOLT or skill.effect == Effect.MEND)
    require(turn.skill == 0 or turn.absorbing or aimed, "a pending skill is absorbing, or aimed at its kind of target")
    require(0 <= turn.boost <= (terms.CHARGE_SLOTS if turn.aim != Aim.NONE else 0), "a boost belongs to an action")
    require(not turn.placing or skills.can_reset(state, tables, turn.seat), "placing needs Deep Learnin's")
    require(count_bits(turn.placed) <= (terms.MOST_PLACED - 1) * turn.placing, "placed lists the use under way")


@rule
def invariants(state: State, tables: Tables) -> None:
    if state.stage == Stage.MAP:
        return
    _check_map(state)
    _check_story(state, tables)
    for seat in range(tables.heroes):
        _check_hero(state, tables, seat)
    _check_chelon(state, tables)
    _check_creatures(state, tables)
    _check_turn(state, tables)
