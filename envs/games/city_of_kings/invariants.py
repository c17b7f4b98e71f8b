"""What the rules rely on beyond the ranges of the fields, and so what a hand-written position must respect."""

from meeplegym.envs.games.city_of_kings.rules import skills
from meeplegym.envs.games.city_of_kings.rules.activation import creature_land, ways_out
from meeplegym.envs.games.city_of_kings.rules.chapters import PIECES
from meeplegym.envs.games.city_of_kings.rules.creatures import awaiting_abilities, bars_in_play, life_left
from meeplegym.envs.games.city_of_kings.rules.elements import map_tiles
from meeplegym.envs.games.city_of_kings.rules.heroes import awaits_shield, health_left
from meeplegym.envs.games.city_of_kings.rules.turns import action_tokens
from meeplegym.envs.games.city_of_kings.rules.workers import load_of, resource_tiles
from meeplegym.envs.games.city_of_kings.state import Aim, Piece, Stage, State, chapter_of
from meeplegym.envs.games.city_of_kings.tables import terms
from meeplegym.envs.games.city_of_kings.tables.grid import is_connected
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.games.city_of_kings.tables.terms import CHARGE_SLOTS, NOBODY, ROOT, Character, Effect, Terrain
from meeplegym.envs.kit import count_bits, holds, members, require, rule


@rule
def _check_map(state: State) -> None:
    require(count_bits(state.terrain[Terrain.CITY]) == 1, "the map needs exactly one City")
    require(count_bits(state.land) >= 3 and is_connected(state.land), "the land must be one piece of 3 tiles or more")
    for element in range(terms.ELEMENTS):
        require(state.weak[element] & state.strong[element] == 0, "a tile holds one token of each element at most")
        require((state.weak[element] | state.strong[element]) & ~map_tiles(state) == 0, "a token lies off the map")
    for tile, count in enumerate(state.attention):
        require(count == 0 or holds(resource_tiles(state), tile), "only a resource tile holds Attention tokens")


@rule
def _check_story(state: State, tables: Tables) -> None:
    require(state.chapter < tables.plots[state.story].length, "the story has no such chapter")
    require(state.laid <= (PIECES if state.stage == Stage.CHAPTER else 0), "laid counts a chapter's set-up")
    require((min(state.hope, state.morale) == 0) == (state.stage == Stage.LOST), "at 0 Hope or Morale the game is lost")
    chapter = chapter_of(state, tables)
    require(state.explored <= chapter.explore, "explored counts up to what the chapter asks")
    require(state.slain <= chapter.slay, "slain counts up to what the chapter asks")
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
        require(raised <= tables.tracks[which].steps, "a stat is raised past the end of its track")
    require(health_left(tables, hero) > 0, "a hero's damage is less than their Health")
    waits = hero.incoming == 0 or awaits_shield(state, tables, seat)
    require(waits, "damage is incoming only while a Shield token can be spent on it")
    for index in members(hero.skills):
        require(tables.sheets[seat].skills[index].effect != Effect.NONE, "the hero's tree has no such skill")
    require(not (rapuil and hero.has_reset), "Rapuil cannot reset her skills")
    rooted = holds(hero.skills, ROOT)
    require(not (rooted and hero.has_reset), "a reset loses Deep Learnin's for good")
    require(rooted or hero.has_reset or hero.skills == 0, "the first Skill token goes on Deep Learnin's or Chelon")
    require(load_of(hero.worker) <= terms.STORAGE, "a worker carries 6 resources, or the tower and nothing else")
    require(not hero.fleeing or ways_out(state, hero.tile, state.howl) != 0, "a fleeing hero needs a way out of a howl")


@rule
def _check_chelon(state: State, tables: Tables) -> None:
    chelon, unlocked = state.chelon, False
    for seat in range(tables.heroes):
        unlocked |= tables.sheets[seat].character == Character.RAPUIL and holds(state.heroes[seat].skills, ROOT)
    require(chelon.unlocked == unlocked, "Chelon is on the map exactly when Rapuil has his skill")
    require(holds(state.land, chelon.tile) or not unlocked, "Chelon stands on land")
    require(unlocked or skills.free_slots(state) == CHARGE_SLOTS, "Chelon cannot hold those charges")
    require(skills.free_slots(state) >= 0, "Chelon has three Charge slots")


@rule
def _check_creatures(state: State, tables: Tables) -> None:
    require(state.bars_taken & ~tables.pile == 0, "there is no stat bar with that number")
    count = 0
    for slot, creature in enumerate(state.creatures):
        if creature.bar > 0:
            count += 1
            require(holds(creature_land(state), creature.tile), "creatures stand on land outside the City")
            require(life_left(tables, creature) > 0, "a creature's damage is below its health")
            early = state.stage <= Stage.CHAPTER and state.laid <= PIECES - terms.STORY_CREATURES + slot
            require(slot >= terms.STORY_CREATURES or not early, "a chapter's creatures come with its set-up")
    slot = awaiting_abilities(state)
    require(slot == NOBODY or state.creatures[slot].bar > 0, "an empty slot draws no abilities")
    require(count_bits(bars_in_play(state)) == count, "two creatures have the same stat bar")
    require(bars_in_play(state) & ~state.bars_taken == 0, "a stat bar in play has left the pile")


@rule
def _check_turn(state: State, tables: Tables) -> None:
    turn = state.turn
    require(turn.tokens <= action_tokens(state, tables), "the player has more Action tokens than the rules give")
    for space, used in enumerate(turn.used):
        require(used <= tables.spaces[space], "an action space holds too many tokens")
    require((turn.steps > 0) == (turn.walker != Piece.NONE), "a walker needs steps")
    require((state.howl != 0) == (state.heroes[0].fleeing or state.heroes[1].fleeing), "a howl needs a fleeing hero")
    hero = state.heroes[turn.seat]
    require(turn.skill == 0 or holds(hero.skills, turn.skill), "no such skill held")
    skill = skills.pending_skill(state, tables)
    busy = int(turn.placing) + int(turn.absorbing) + int(turn.aim != Aim.NONE)
    require(busy <= int(state.stage in (Stage.ACTIONS, Stage.LOST)), "one action is under way at most, in its stage")
    require(not turn.absorbing or skill.absorbs != NOBODY, "only an Absorb skill absorbs")
    aim = Aim.HERO if skill.effect == Effect.MEND else Aim.CREATURE
    aimed = turn.aim == aim and (skill.effect <= Effect.BOLT or skill.effect == Effect.MEND)
    require(turn.skill == 0 or turn.absorbing or aimed, "a pending skill is absorbing, or aimed at its kind of target")
    # The decision that follows the present one must have a choice too.
    aims_next = turn.absorbing and Effect.STRIKE <= skill.effect <= Effect.BOLT
    require(not aims_next or skills.has_creature_in_range(state, tables), "an attack needs a creature in range")
    require(turn.boost == 0 or turn.aim != Aim.NONE, "a boost belongs to an action")
    require(turn.boost <= skills.free_slots(state), "a boost has left a Charge slot free")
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
