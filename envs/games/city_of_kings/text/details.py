"""Each action's cost and effect, in a line."""

from collections.abc import Callable
from functools import partial

from meeplegym.envs.games.city_of_kings.estimates import blow_of, lair_odds, lance_line, threatened
from meeplegym.envs.games.city_of_kings.rules.elements import fire_at, strength_at
from meeplegym.envs.games.city_of_kings.rules.heroes import health_left, stat
from meeplegym.envs.games.city_of_kings.rules.maps import terrain_at
from meeplegym.envs.games.city_of_kings.rules.skills import pending_skill, power
from meeplegym.envs.games.city_of_kings.rules.walking import MOVE_SPACES, MOVE_STATS
from meeplegym.envs.games.city_of_kings.rules.workers import load_of
from meeplegym.envs.games.city_of_kings.state import Aim, Decision, Piece, State, chapter_of
from meeplegym.envs.games.city_of_kings.tables.content import ITEMS
from meeplegym.envs.games.city_of_kings.tables.figures import skills_of
from meeplegym.envs.games.city_of_kings.tables.grid import TILE_NAMES
from meeplegym.envs.games.city_of_kings.tables.records import Tables
from meeplegym.envs.games.city_of_kings.tables.terms import (
    NEOBA_PLACES,
    STORAGE,
    Character,
    Charge,
    Effect,
    Element,
    Resource,
    Space,
    Stat,
    Strength,
    Terrain,
)
from meeplegym.envs.games.city_of_kings.tables.words import words_of
from meeplegym.envs.games.city_of_kings.text.rulebook import goods_text, item_text, skill_cost, skill_effect
from meeplegym.envs.kit import Data, holds, pack_of


def _cost(space: Space) -> str:
    return f"1 token on {space.name.replace('_', ' ').title()}"


def _joined(*parts: str) -> str:
    return "; ".join(filter(None, parts))


def _tile_text(tile: Data) -> str:
    tokens = [f"{strength} {element}" for element, strength in tile.tokens.items()]
    return ", ".join([tile.terrain, *tokens, *(f"creature {creature.number}" for creature in tile.creatures)])


def _threat_text(state: State, tables: Tables, tile: int) -> str:
    threat = 0
    for creature in filter(lambda one: one.bar, state.creatures):
        threat += blow_of(state, tables, creature) * holds(threatened(tables, creature), tile)
        threat += tables.damage[Strength.STRONG] * holds(lance_line(state, tables, creature), tile)
    return f"threat {threat}" * (threat > 0)


def _step(piece: Piece, state: State, tables: Tables, tile: int, facts: Data) -> str:
    hero, turn = state.heroes[state.mover], state.turn
    going = turn.walker == piece
    steps = turn.steps if going else stat(tables, hero, MOVE_STATS[piece])
    left = max(steps - 1 - strength_at(state, Element.FROST, tile), 0)
    effects = []
    if piece == Piece.HERO:
        fire = max(fire_at(state, tables, tile) - hero.ward, 0)
        cures = facts.terrain == "city" and hero.poison != Strength.NONE
        effects = [f"{fire} damage" * bool(fire), "poisons you" * ("poison" in facts.tokens), "cures poison" * cures]
        effects.append(_threat_text(state, tables, tile))
    elif piece == Piece.WORKER and facts.creatures:
        effects, left = ["is trapped"], 0
    elif piece == Piece.WORKER and facts.terrain == "city" and any(hero.worker.cargo):
        effects = ["unloads"]
    cost = "free" if going else _cost(MOVE_SPACES[piece])
    cost = "flight" if state.decision == Decision.FLEE else f"{cost}, steps left: {left}"
    return _joined(cost, _tile_text(facts), *effects)


def _luck(state: State, tables: Tables) -> str:
    dice = stat(tables, state.heroes[state.mover], Stat.LUCK)
    return f", and up to {dice} by Luck" * (dice > 0)


def _attack(state: State, tables: Tables, slot: int, facts: Data) -> str:
    target, bolt = facts.target, pending_skill(state, tables).effect == Effect.BOLT
    survives = facts.damage < target.hp
    return _joined(
        _cost(Space.ATTACK) * (state.turn.aim == Aim.NONE),
        f"deals {facts.damage}{_luck(state, tables) * (not bolt)} to the {target.hp} health on {target.tile}",
        f"a survivor reflects {target.reflect}" * bool(target.reflect and not bolt) if survives else "slays it",
    )


def _heal(state: State, tables: Tables, offset: int, facts: Data) -> str:
    target, skill = facts.target, pending_skill(state, tables)
    amount = stat(tables, state.heroes[state.mover], Stat.HEAL) + power(state, tables, skill) + state.turn.boost
    return _joined(
        _cost(Space.HEAL) * (state.turn.aim == Aim.NONE),
        f"heals {target.name} ({target.hp}/{target.stats.health}) by {amount}{_luck(state, tables)}",
        "cures poison" * (skill.effect == Effect.MEND),
    )


def _place(state: State, tables: Tables, tile: int, facts: Data) -> str:
    heroes = [tables.sheets[seat].character for seat in range(tables.heroes) if state.heroes[seat].tile == tile]
    there = ", ".join([_tile_text(facts), *(Character(hero).name.title() for hero in heroes)])
    return f"weak {NEOBA_PLACES[state.time].name.lower()} on: {there}"


def _absorb(state: State, tables: Tables, tile: int, facts: Data) -> str:
    return f"removes the {Element(pending_skill(state, tables).absorbs).name.lower()} from: {_tile_text(facts)}"


def _skill(state: State, tables: Tables, index: int, facts: Data) -> str:
    row = skills_of(tables, state.mover)[index]
    now = power(state, tables, tables.sheets[state.mover].skills[index])
    sign = "+" * ("+{amount}" in Effect[row.effect.upper()].text)  # a bonus to a stat must not read as the whole damage
    drawn = f"; now {sign}{now} in all" * (row.per_token > 0 and state.decision == Decision.ACT)
    return f"{skill_cost(row)}: {skill_effect(row)}{drawn}"


def _raise(state: State, tables: Tables, which: int, facts: Data) -> str:
    box, track = state.heroes[state.mover].raised[which], tables.tracks[which].values
    now, after = track[box], track[box + 1]
    if after > now:
        return f"from {now} to {after}"
    later = next((boxes for boxes, value in enumerate(list(track)[box + 1 :]) if value > now), 0)
    return f"stays at {now}" + f", and rises with {later} more point{'s' * (later > 1)} spent on it" * bool(later)


def _spend(state: State, tables: Tables, charge: int, facts: Data) -> str:
    if charge == Charge.SHIELD:
        return "1 less damage"
    cost = _cost(Space.ATTACK if charge == Charge.ATTACK else Space.HEAL) * (state.turn.aim == Aim.NONE)
    return _joined(cost, f"+1 to the {facts.charge}, whose target you then choose")


def _buy(state: State, tables: Tables, index: int, facts: Data) -> str:
    return f"{_cost(Space.INTERACT)}; {item_text(pack_of(tables)[ITEMS][facts.item])}"


def _meet(state: State, tables: Tables, letter: int, facts: Data) -> str:
    quest = chapter_of(state, tables).quests[letter]
    wants = goods_text(dict(zip(words_of(Resource), quest.wants, strict=True)))
    return f"{_cost(Space.INTERACT)}; pays {wants} for {quest.experience} experience"


def _explore(state: State, tables: Tables, by_worker: int, facts: Data) -> str:
    hero = state.heroes[state.mover]
    cost, tile = (_cost(Space.WORK), hero.worker.tile) if by_worker else (_cost(Space.EXPLORE), hero.tile)
    return f"{cost}; turns up {TILE_NAMES[tile]}, a Lair or a Den {lair_odds(state, tables):.0%} of the time"


def _gather(state: State, tables: Tables, index: int, facts: Data) -> str:
    hero = state.heroes[state.mover]
    dice, room = stat(tables, hero, Stat.GATHER), STORAGE - load_of(hero.worker)
    resource = Resource(terrain_at(state, hero.worker.tile) - Terrain.FOREST).name.lower()
    amount = " to ".join(dict.fromkeys(str(min(count, room)) for count in (dice, 2 * dice)))
    attention = f"up to {dice} Attention on top of {state.attention[hero.worker.tile]}"
    return f"{_cost(Space.WORK)}; {amount} {resource}, and {attention}"


def _pass(state: State, tables: Tables, index: int, facts: Data) -> str:
    hero = state.heroes[state.mover]
    if state.decision == Decision.SHIELD:
        return f"{hero.incoming} of your {health_left(tables, hero)} health"
    unused = f"Action tokens unused: {state.turn.tokens}" * bool(state.turn.tokens)
    return _joined(unused, _threat_text(state, tables, hero.tile)) if state.decision == Decision.ACT else ""


# By kind of action. Each takes the action's place among its kind, and its arguments.
DETAILS: dict[str, Callable[[State, Tables, int, Data], str]] = {
    "move": partial(_step, Piece.HERO),
    "worker": partial(_step, Piece.WORKER),
    "chelon": partial(_step, Piece.CHELON),
    "place": _place,
    "absorb": _absorb,
    "attack": _attack,
    "heal": _heal,
    "use": _skill,
    "learn": _skill,
    "reset": lambda *_: "uses up this Skill token, gives back those placed, and loses deep_learnins for good",
    "raise": _raise,
    "spend": _spend,
    "buy": _buy,
    "meet": _meet,
    "explore": _explore,
    "gather": _gather,
    "tower": lambda *_: _cost(Space.WORK),
    "pass": _pass,
}
