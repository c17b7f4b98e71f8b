"""What every adapter offers besides its library's interface: facts about the game, and changes to a live one."""

from collections.abc import Callable, Sequence
from typing import Any

import gymnasium as gym
import numpy as np

from meeplegym.envs.adapters.common import statistic_keys
from meeplegym.envs.adapters.guard import Guard
from meeplegym.envs.core.layout import Layout
from meeplegym.envs.io.errors import BadInput, find_name, match_keys, validated
from meeplegym.envs.runtime.batch import Batch
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.policy import Agent
from meeplegym.envs.runtime.variants import with_rules

# From what a user gives as `opponent` to the agents and their weights. Only a higher layer knows agents' names.
PoolReader = Callable[[Any, Model], tuple[list[Agent], list[float]]]


class Adapter:
    def _adopt(self, batch: Batch, read_pool: PoolReader | None = None) -> None:
        self._batch, self._read_pool, self._guard = batch, read_pool, Guard()

    def _started(self) -> Batch:
        if not self._batch.started:
            raise gym.error.ResetNeeded("no game has been set up, so call reset()")
        return self._batch

    @property
    def game(self) -> Model:
        """The forward model. A lone game has its episode's rules; a batch has those that it was last given."""
        return self._batch.model

    @property
    def observation_layout(self) -> Layout:
        return self.game.observation_layout

    @property
    def action_layout(self) -> Layout:
        return self.game.action_layout

    @property
    def variants(self) -> list[dict[str, Any]]:
        """Each combination of the values in `vary`. An episode's `info["variant"]` is its place in this list."""
        return [dict(draw) for draw in self._batch.variants.draws]

    def rules_text(self) -> str:
        return self.game.rules_text()

    def set_rules(self, **changes: Any) -> None:
        """Change these rules, or `vary`, from each game's next episode. A rule that is given a value stops varying."""
        batch = self._batch
        kind = type(batch.model.rules)
        known = {*kind.model_fields, *filter(None, map(kind.spelled, changes)), "vary"}  # with any cells of content
        rules = match_keys(changes, sorted(known), f"{batch.model.name} rule")
        still_varied = {name: values for name, values in batch.variants.vary.items() if name not in rules}
        vary = validated(Options, {"vary": rules.pop("vary", still_varied)}, "option").vary
        refuse_fixed_and_varied(rules, vary)
        with self._guard:
            batch.set_rules(with_rules(batch.model, rules), vary)

    def set_opponent(self, opponent: Any) -> None:
        """Draw from this agent, list of agents or dict of weights, from each game's next episode."""
        if self._batch.all_seats or self._read_pool is None:
            raise BadInput("the caller moves for every seat here, so an opponent needs an environment of its own")
        agents, weights = self._read_pool(opponent, self._batch.model)
        if not agents:
            raise BadInput('opponent="self" changes what a step is, so it needs an environment of its own')
        with self._guard:
            self._batch.set_opponents(agents, weights)

    def _setting(self, attribute: str) -> str | None:
        """The rule or option that an attribute's name spells, if any."""
        return find_name(attribute, [*type(self._batch.model.rules).model_fields, *Options.model_fields, "opponent"])

    def _attribute(self, attribute: str, slots: Sequence[int]) -> list[Any]:
        """For `get_attr`: the value that is in force in each of these games now."""
        batch, name = self._batch, self._setting(attribute)
        if name in Options.model_fields:
            return [getattr(batch.options, str(name))] * len(slots)
        if name == "opponent":
            return [self._opponent_at(slot) for slot in slots]
        if name is None and attribute not in ("game", "rules_text"):
            return [getattr(self, attribute)] * len(slots)
        if name in batch.variants.vary:
            self._started()
        models = [batch.model_at(slot) if batch.started else batch.model for slot in slots]
        if name is not None:
            return [getattr(model.rules, name) for model in models]
        return [model if attribute == "game" else model.rules_text for model in models]

    def _opponent_at(self, slot: int) -> str:
        batch = self._batch
        if batch.all_seats:
            return "self"
        if len(batch.opponents) == 1 or batch.model.num_players == 1:
            return batch.opponents[0].name
        episode = self._started().slots["episode"][slot]
        return batch.opponents[int(episode["seats"]["policy"][int(episode["seat"] == 0)])].name

    def _set_attribute(self, attribute: str, value: Any) -> None:
        """For `set_attr`, which must never store a value that is not going to be played."""
        name = self._setting(attribute)
        if name is None:
            setattr(self, attribute, value)
        elif name == "opponent":
            self.set_opponent(value)
        elif name == "vary" or name not in Options.model_fields:
            self.set_rules(**{name: value})
        else:
            raise BadInput(f"{name} is fixed when an environment is made: only rules, vary and opponent can change")


class LoneGame(Adapter):
    def _adopt(self, batch: Batch, read_pool: PoolReader | None = None) -> None:
        super()._adopt(batch, read_pool)
        self._statistics = statistic_keys(batch)
        self._action_count, self._playing = batch.model.num_actions, False
        self._take_rows()

    def _take_rows(self) -> None:
        batch = self._batch
        self._observation, self._mask, self._rewards = batch.observations[0], batch.masks[0], batch.rewards[0]
        self._action, self._report = batch.actions.data, batch.reports.view(np.uint8).data  # quicker than arrays

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_action": None, "_report": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._take_rows()  # a copy of a row is no longer part of the batch's array

    @property
    def game(self) -> Model:
        return self._batch.model_at(0) if self._batch.started else self._batch.model


def refuse_fixed_and_varied(rules: dict[str, Any], vary: dict[str, Any] | None) -> None:
    for name in (name for name in vary or () if find_name(name, rules)):
        raise BadInput(f"{name} is both given a value and listed in vary: leave one out")
