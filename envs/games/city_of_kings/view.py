"""A position as data and as text, and the actions' names."""

from collections.abc import Iterable
from enum import IntEnum
from functools import cache

from meeplegym.envs.games.city_of_kings import actions
from meeplegym.envs.games.city_of_kings.estimates import rounds_left
from meeplegym.envs.games.city_of_kings.position import held_skills, map_rows
from meeplegym.envs.games.city_of_kings.rules import skills
from meeplegym.envs.games.city_of_kings.rules.chapters import worker_tiles
from meeplegym.envs.games.city_of_kings.rules.creatures import bar_of, creature_tiles, life_left
from meeplegym.envs.games.city_of_kings.rules.elements import strength_at
from meeplegym.envs.games.city_of_kings.rules.heroes import health_left, stat
from meeplegym.envs.games.city_of_kings.rules.maps import left_in_deck, terrain_at
from meeplegym.envs.games.city_of_kings.rules.walking import steps_from
from meeplegym.envs.games.city_of_kings.state import Decision, Piece, Stage, State, chapter_of
from meeplegym.envs.games.city_of_kings.tables import terms
from meeplegym.envs.games.city_of_kings.tables.figures import boss_names, item_names, skill_names
from meeplegym.envs.games.city_of_kings.tables.grid import SIDE, TILE_NAMES, TILES, tile_names
from meeplegym.envs.games.city_of_kings.tables.records import BAR_FIGURES, Tables
from meeplegym.envs.games.city_of_kings.tables.stories import Story
from meeplegym.envs.games.city_of_kings.tables.terms import (
    Ability,
    Character,
    Charge,
    Element,
    Resource,
    Space,
    Stat,
    Strength,
    Terrain,
    Time,
)
from meeplegym.envs.games.city_of_kings.tables.words import words_of
from meeplegym.envs.games.city_of_kings.text.details import DETAILS
from meeplegym.envs.games.city_of_kings.text.rulebook import goods_text
from meeplegym.envs.kit import Action, Data, Map, Spaces, holds, members, pack_of

_SPACES = Spaces.of_squares(TILE_NAMES, SIDE)
PASSES = {"act": "end turn", "shield": "take damage", "place": "stop placing"}  # by decision


@cache
def _word(kind: type[IntEnum], value: int) -> str:
    return kind(value).name.lower()


def _counts(kind: type[IntEnum], counts: Iterable[int]) -> Data:
    return Data(zip(words_of(kind), counts, strict=True))


def _place(tile: int) -> Data:
    return Data(tile=TILE_NAMES[tile], row=tile // SIDE, column=tile % SIDE)


def _one_tile(area: int) -> str | None:
    return next(iter(tile_names(area)), None)


def _character(tables: Tables, seat: int) -> Character:
    return Character(tables.sheets[seat].character)


def _tile_data(state: State, tile: int) -> Data:
    tokens = {_word(Element, one): strength_at(state, one, tile) for one in Element}
    return Data(
        _place(tile),
        terrain=_word(Terrain, terrain_at(state, tile)),
        tokens=Data({element: _word(Strength, strength) for element, strength in tokens.items() if strength}),
        attention=state.attention[tile],
    )


def _hero_data(state: State, tables: Tables, seat: int) -> Data:
    hero, worker = state.heroes[seat], state.heroes[seat].worker
    return Data(
        _place(hero.tile),
        name=_character(tables, seat).name.title(),
        seat=seat,
        hp=health_left(tables, hero),
        stats=_counts(Stat, (stat(tables, hero, which) for which in Stat)),
        raised=_counts(Stat, hero.raised),
        poison=_word(Strength, hero.poison),
        ward=hero.ward,
        incoming=hero.incoming,
        skills=held_skills(state, tables, seat),
        skill_tokens=hero.skill_tokens,
        stat_points=hero.stat_points,
        has_reset=hero.has_reset,
        equipment=[name for name, owned in zip(item_names(pack_of(tables)), hero.items, strict=True) if owned],
        worker=Data(
            _place(worker.tile),
            cargo=_counts(Resource, worker.cargo),
            has_tower=worker.has_tower,
            trapped=holds(creature_tiles(state), worker.tile),
        ),
    )


def _creature_data(state: State, tables: Tables, slot: int) -> Data:
    creature = state.creatures[slot]
    bar = bar_of(tables, creature)
    return Data(
        _place(creature.tile),
        number=slot + 1,
        bar=creature.bar,
        boss=boss_names(pack_of(tables))[creature.boss] if creature.boss else None,
        objective=slot < terms.STORY_CREATURES,
        owner=creature.owner,
        hp=life_left(tables, creature),
        max_hp=bar.health,
        **{name: getattr(bar, name) for name in BAR_FIGURES},
        abilities=[word for word, source in _counts(Ability, creature.abilities).items() if source],
        poison=_word(Strength, creature.poison),
        idle=creature.idle,
    )


def _objectives(state: State, tables: Tables) -> list[str]:
    """What the chapter still asks."""
    chapter, left = chapter_of(state, tables), []
    if state.explored < chapter.explore and state.terrain[Terrain.UNEXPLORED]:
        left.append(f"explore {chapter.explore - state.explored} more")
    if state.slain < chapter.slay:
        left.append(f"slay {chapter.slay - state.slain} more")
    if any(have < need for have, need in zip(state.barn, chapter.deliver, strict=True)):
        left.append(f"have {goods_text(_counts(Resource, chapter.deliver))} in the Old Barn")
    if state.tower != state.site:
        left.append(f"set the tower ({_one_tile(state.tower) or 'carried'}) down on {_one_tile(state.site)}")
    if state.lookout & ~worker_tiles(state, tables):
        left.append(f"have a worker on {_one_tile(state.lookout)}")
    for quest in _quests(state, tables):
        left.append(
            f"meet NPC {quest.npc} on {quest.tile}" + f" with {goods_text(quest.wants)}" * any(quest.wants.values())
        )
    return left + [f"slay creature {slot + 1}" for slot in range(terms.STORY_CREATURES) if state.creatures[slot].bar]


def _quests(state: State, tables: Tables) -> list[Data]:
    return [
        Data(npc=letter, tile=_one_tile(area), wants=_counts(Resource, quest.wants), experience=quest.experience)
        for letter, area, quest in zip("AB", state.npcs, chapter_of(state, tables).quests, strict=True)
        if area
    ]


def _turn_data(state: State, tables: Tables) -> Data:
    turn = state.turn
    return Data(
        seat=turn.seat,
        tokens=turn.tokens,
        used=_counts(Space, turn.used),
        walker=_word(Piece, turn.walker),
        steps=turn.steps,
        placed=tile_names(turn.placed),
        skill=skill_names(tables, turn.seat)[turn.skill] if turn.skill else None,
        boost=turn.boost,
    )


def game_data(state: State, tables: Tables, story: Story, seat: int) -> Data:
    heroes = [_hero_data(state, tables, one) for one in range(tables.heroes)]
    places, decision = _word(Element, terms.NEOBA_PLACES[state.time]), Decision(state.decision)
    prompt = {Stage.WON: "The story is won.", Stage.LOST: "The story is lost."}.get(Stage(state.stage), "")
    if decision.text:
        mover = heroes[state.mover]
        prompt = f"{mover.name}: {decision.text.format(incoming=mover.incoming, places=places)}."
    chelon = Data(_place(state.chelon.tile), charges=_counts(Charge, state.chelon.charges))
    return Data(
        decision=decision.name.lower() if decision.text else None,
        prompt=prompt,
        mover=state.mover if decision.text else None,
        story=story.name,
        chapter=state.chapter + 1,
        chapters=len(story.chapters),
        chapter_name=story.chapters[state.chapter].name,
        objectives=[] if state.stage == Stage.WON else _objectives(state, tables),
        time=_word(Time, state.time),
        direction=terms.DIRECTIONS[state.time].name.lower(),
        places=places,
        hope=state.hope,
        rounds_left=max(rounds_left(state) - 1, 0),
        morale=state.morale,
        experience=state.experience,
        barn=_counts(Resource, state.barn),
        map=map_rows(state),
        tiles=[_tile_data(state, tile) for tile in range(TILES) if terrain_at(state, tile) < terms.TERRAINS],
        deck=Data({_word(Terrain, one): left_in_deck(state, tables, one) for one in Terrain if tables.deck[one]}),
        pile=list(members(tables.pile & ~state.bars_taken)),
        hero=heroes[seat],
        ally=heroes[1 - seat] if tables.heroes > 1 else None,
        chelon=chelon if state.chelon.unlocked else None,
        creatures=[_creature_data(state, tables, slot) for slot in range(terms.CREATURES) if state.creatures[slot].bar],
        tower=_one_tile(state.tower),
        site=_one_tile(state.site),
        lookout=_one_tile(state.lookout),
        quests=_quests(state, tables),
        turn=_turn_data(state, tables),
    )


def game_map(state: State) -> Map:
    """Paths are a hero's, which no piece bars."""
    return Map(_SPACES, ["tile"], steps=lambda tile: tile_names(steps_from(state, Piece.HERO, TILE_NAMES.index(tile))))


def _named_action(state: State, tables: Tables, action: int) -> Action:
    kind, index = actions.ACTIONS.split(action)
    seat, labels = state.mover, actions.ACTIONS[kind].labels
    if action < actions.ATTACK:
        here = [_creature_data(state, tables, slot) for slot in range(terms.CREATURES) if state.creatures[slot].bar]
        creatures = [creature for creature in here if creature.tile == TILE_NAMES[index]]
        return Action(action, kind, f"{kind} {labels[index]}", **_tile_data(state, index), creatures=creatures)
    if kind == "attack":
        skill, target = skills.pending_skill(state, tables), _creature_data(state, tables, index)
        damage = skills.aimed_damage(state, tables, seat, state.creatures[index], skill)
        return Action(action, kind, f"attack {labels[index]}", target=target, damage=damage)
    if kind == "heal":
        return Action(action, kind, f"heal {labels[index]}", target=_hero_data(state, tables, seat ^ index))
    if kind in ("use", "learn"):
        name = skill_names(tables, seat)[index]
        return Action(action, kind, f"{kind} {name}", skill=name)
    if kind == "buy":
        name = item_names(pack_of(tables))[index]
        return Action(action, kind, f"buy {name}", item=name)
    if kind == "tower":
        return Action(action, kind, "set down tower" if state.heroes[seat].worker.has_tower else "pick up tower")
    if kind == "pass":
        return Action(action, kind, PASSES[_word(Decision, state.decision)])
    if labels:
        argument = {"raise": "stat", "spend": "charge", "meet": "npc", "explore": "piece"}[kind]
        return Action(action, kind, f"{kind} {labels[index]}", **{argument: labels[index]})
    return Action(action, kind, kind)


def describe_action(state: State, tables: Tables, action: int) -> Action:
    named = _named_action(state, tables, action)
    if detail := DETAILS[named.kind](state, tables, actions.ACTIONS.split(action)[1], named.arguments):
        named.arguments["detail"] = detail
    return named
