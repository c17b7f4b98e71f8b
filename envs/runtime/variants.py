"""The rules that a batch's episodes are drawn from: one model for each combination of the values in `vary`."""

import json
import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meeplegym.envs.io.errors import BadInput, match_keys, quoted
from meeplegym.envs.io.settings import overlaid
from meeplegym.envs.runtime.model import Model, Position, State, position_document
from meeplegym.envs.runtime.options import MOST_VARIANTS

Vary = Mapping[str, Sequence[Any]]


def _shapes(model: Model) -> tuple[Any, ...]:
    return model.num_actions, model.observation_layout.size, model.loaded.dtype, model.loaded.game.statistics


def with_rules(model: Model, changes: Mapping[str, Any]) -> Model:
    """The same game with some rules changed, in a way that lets the two share a batch."""
    if not changes:
        return model
    kind = type(model.loaded.game)
    given = overlaid(model.rules.model_dump(exclude_unset=True), changes)
    changed = Model(kind(kind.rules_type().from_given(given, f"{model.name} rule")), interpret=model.loaded.interpret)
    if _shapes(changed) != _shapes(model):
        raise BadInput(f"{quoted(changes)} changes the spaces of {model.name}, so it needs an environment of its own")
    return changed


def _column(values: list[Any]) -> NDArray[Any]:
    if len({type(value) for value in values}) == 1 and isinstance(values[0], int | float | str):
        return np.array(values)
    return np.array([value if isinstance(value, str) else json.dumps(value) for value in values])


def columns_of(draws: Sequence[Mapping[str, Any]], rows: Any) -> dict[str, NDArray[Any]]:
    """These rows of `draws`, as a column for each rule. Values of mixed types, and lists, become JSON text."""
    return {name: _column([draw[name] for draw in draws])[rows] for name in draws[0]}


class Variants:
    """Each combination is as likely as any other, so a value that is listed twice is drawn twice as often.

    They are in the order in which the game declares its rules, so the order of `vary`'s keys changes no episode.
    """

    def __init__(self, model: Model, vary: Vary | None) -> None:
        declared = type(model.rules).model_fields
        given = match_keys(vary or {}, declared, f"{model.name} rule to vary:")
        self.base, self.vary = model, {name: list(given[name]) for name in declared if name in given}
        count = math.prod(map(len, self.vary.values()))
        if count > MOST_VARIANTS:
            raise BadInput(f"vary gives {count:,} combinations of rules, and the limit is {MOST_VARIANTS}")
        self.models = [self._model(values) for values in product(*self.vary.values())]
        self.draws = [*map(self.draw_of, self.models)]
        self.seat_counts = sorted({one.num_players for one in self.models})

    def _model(self, values: Sequence[Any]) -> Model:
        draw = dict(zip(self.vary, values, strict=True))
        try:
            return with_rules(self.base, draw)
        except BadInput as error:
            raise BadInput(f"vary gives {quoted(draw)}, which cannot be played: {error}") from None

    def draw_of(self, model: Model) -> dict[str, Any]:
        """A model's values of the varied rules, as the game spells them."""
        return dict(model.rules.model_dump(mode="json", include=set(self.vary)))

    def spelled(self) -> dict[str, list[Any]]:
        """`vary` as the game spells its values, so that none of them is a file's name."""
        spelled, stride = {}, len(self.draws)
        for name, values in self.vary.items():
            stride //= len(values)
            spelled[name] = [draw[name] for draw in self.draws[::stride][: len(values)]]
        return spelled

    def read(self, position: Position | State) -> tuple[int, State]:
        """The combination that a position is played under, and its state."""
        if not self.vary:
            return 0, self.base.from_json(self.base.to_json(position) if isinstance(position, np.void) else position)
        if isinstance(position, np.void):
            raise BadInput("the rules vary, and a bare state does not say which it has: give game.to_json(state)")
        document = position_document(position)
        stated = match_keys(document.get("rules", {}), type(self.base.rules).model_fields, "rule")
        for name in (name for name in self.vary if name not in stated):
            raise BadInput(f'{name} varies, so the position must give it under "rules"')
        draw = self.draw_of(with_rules(self.base, {name: stated[name] for name in self.vary}))
        if draw not in self.draws:
            raise BadInput(f"the position is for {quoted(draw)}, which vary never draws")
        number = self.draws.index(draw)
        return number, self.models[number].from_json(document)
