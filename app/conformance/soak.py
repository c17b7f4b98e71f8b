"""Long compiled runs that check every state, under rules drawn from the parameters' own ranges."""

from typing import Any

import numpy as np

from meeplegym.agents.heuristic import Heuristic
from meeplegym.conformance.packs import random_pack
from meeplegym.conformance.values import random_value
from meeplegym.envs.compiler import library
from meeplegym.envs.compiler.primitives import call, clear, copy_into, require, rule, scratch
from meeplegym.envs.compiler.records import Array, Bytes, Float32, Record, point
from meeplegym.envs.content.parameters import ContentRules
from meeplegym.envs.core.chance import Chance, random_below
from meeplegym.envs.core.game import NO_ACTION, OVER, AnyGame, Mask
from meeplegym.envs.core.ranges import ALL_IN_RANGE, Limit, first_out_of_range
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.runtime import calls
from meeplegym.envs.runtime.engine import Engine
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.ratings import Desk, Rating, choose, new_desk
from meeplegym.envs.runtime.registry import load_model

_EDITS = 40  # of a random pack
_LONGEST_GAME = 200_000  # applies
_STYLES = 4


class _Bench(Record):
    limits: Array[Limit]
    invariants: int
    heuristic: Rating
    state: Bytes
    before: Bytes
    action: int
    mask: Mask
    observation: Array[Float32]


@rule
def _check(engine: Engine, bench: _Bench, seat: int) -> None:
    calls.observe(engine, bench.state, seat, bench.observation)
    outside = 0
    for value in bench.observation:
        outside += not abs(value) <= 1
    require(outside == 0, "an observation is outside -1 to 1")
    require(abs(calls.score(engine, bench.state, seat)) <= 1, "a score is outside -1 to 1")


@rule
def _play_game(engine: Engine, bench: _Bench, desk: Desk, chance: Chance) -> int:
    """Each game mixes the heuristic into random play at its own rate, because random play alone stays shallow."""
    decisions, skill = 0, random_below(chance, _STYLES)
    clear(bench.state)
    for _ in range(_LONGEST_GAME):
        seat, bench.action = calls.player(engine, bench.state), NO_ACTION
        copy_into(bench.before, bench.state)
        if seat == OVER:
            _check(engine, bench, random_below(chance, engine.players))
            break
        if seat >= 0:
            _check(engine, bench, seat if random_below(chance, 4) > 0 else random_below(chance, engine.players))
            calls.legal(engine, bench.state, bench.mask)
            require(calls.count_legal(bench.mask) > 0, "the seat to move has no legal action")
            bench.action = calls.random_legal(bench.mask, chance)
            if random_below(chance, 10) < skill * skill:
                bench.action = choose(engine, bench.heuristic, bench.state, bench.mask, chance, desk)
            decisions += 1
        calls.apply(engine, bench.state, bench.action, chance)
        require(first_out_of_range(bench.state, bench.limits) == ALL_IN_RANGE, "a field is outside its range")
        call(bench.invariants, bench.state, engine.tables)
    return decisions


@rule
def _play(engine: Engine, bench: _Bench, desk: Desk, decisions: int, seed: int) -> int:
    done, chance = 0, scratch(Chance)
    chance.stream = seed
    while done < decisions:
        done += max(_play_game(engine, bench, desk, chance), 1)
    return done


def soak(model: Model, decisions: int, seed: int) -> int:
    """Play at least this many decisions and return how many. A fault raises an AssertionError with its position."""
    invariants, engine = model.loaded.game.compiled.invariants, model.loaded.engine
    heuristic = Heuristic("heuristic", Heuristic.options_for(model)(), model).load(model)
    checker = library.load(f"{invariants.__module__} invariants", [invariants])[invariants]
    bench, before = _Bench(invariants=checker.address, heuristic=heuristic.rating), np.zeros(1, model.loaded.dtype)
    after, ranges = np.zeros_like(before), model.loaded.game.ranges
    point(bench, state=after.view(np.uint8), before=before.view(np.uint8), limits=ranges.limits)
    point(bench, mask=np.zeros(engine.actions, bool), observation=np.zeros(engine.observation_size, np.float32))
    try:
        desk = new_desk(engine, heuristic.workspace_bytes)
        return int(library.load("the soak", [_play])[_play](engine, bench, desk, decisions, seed))
    except (ValueError, IndexError, ArithmeticError) as fault:
        cause = ranges.complaint(model.loaded.record(after)) or fault
        raise AssertionError(
            f"{model.name}: {cause}, at action {bench.action} in\n{model.to_json(before[0])}"
        ) from None


def random_rules(game: type[AnyGame], rng: np.random.Generator) -> dict[str, Any]:
    """Valid rules, with about half the parameters changed and the ends of their ranges favoured."""
    chosen: dict[str, Any] = {}
    kind = game.rules_type()
    for name, schema in kind.model_json_schema()["properties"].items():
        examples = {"enum": schema["examples"]} if "examples" in schema else schema
        value = random_value(examples, rng) if rng.random() < 0.5 else None
        if name == "content" and issubclass(kind, ContentRules) and rng.random() < 0.5:
            value = random_pack(kind.data_files.built_in, rng, _EDITS).changes
        if value is not None:
            try:
                load_model(game, chosen | {name: value})
            except BadInput:
                continue  # it does not go with an earlier choice
            chosen[name] = value
    return chosen
