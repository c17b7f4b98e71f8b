"""An agent as a match seats it: named, recorded, guarded, and ready to be sent to a worker."""

import os
import threading
from contextlib import suppress
from functools import cached_property
from typing import Any

from meeplegym.agents.specs import NamedAgent, is_self, resolve_agent
from meeplegym.envs.io.errors import BadInput
from meeplegym.envs.io.secrets import redacted, remember_secrets
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.policy import Agent, CompiledAgent, PythonAgent
from meeplegym.envs.runtime.ratings import LoadedRating
from meeplegym.evaluation.matches.fingerprints import Contents, agent_contents
from meeplegym.evaluation.matches.guard import Guarded, Patience
from meeplegym.evaluation.storage.plan import AgentRecord

_loading = threading.Lock()


class _LoadedOnce(CompiledAgent):
    """Loading can cost more than a batch of episodes."""

    def __init__(self, agent: CompiledAgent) -> None:
        self.name, self._agent = agent.name, agent
        self._rating: LoadedRating | None = None

    def load(self, model: Model) -> LoadedRating:
        with _loading:
            if self._rating is None:
                self._rating = self._agent.load(model)
        return self._rating


def _remember_its_secrets(agent: Agent) -> None:
    """An exception may quote a key that the agent holds, or that its client does."""
    held = getattr(getattr(agent, "agent", None), "__dict__", {})
    for attributes in (held, *(getattr(one, "__dict__", {}) for one in held.values())):
        remember_secrets({name: value for name, value in attributes.items() if isinstance(value, str)})


class Player:
    """An agent for one game, under the name that the results give it."""

    def __init__(self, spec: Any, game: Model, name: str | None = None) -> None:
        self.game, self.agent = game, resolve_agent(spec, game)
        _remember_its_secrets(self.agent)
        self.spec = redacted(os.fspath(spec)) if isinstance(spec, str | os.PathLike) else None
        if isinstance(self.agent, CompiledAgent | NamedAgent):
            self.spec = self.agent.name
        self.name = redacted(name or self.agent.name)
        self._loaded: _LoadedOnce | None = None

    def __getstate__(self) -> dict[str, Any]:
        """An agent that was named is made afresh, as it may hold a client that cannot be pickled."""
        agent = self.agent.recipe if isinstance(self.agent, NamedAgent) else self.agent
        return {"game": self.game, "spec": self.spec, "name": self.name, "agent": agent, "_loaded": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        if not isinstance(self.agent, PythonAgent | CompiledAgent):
            self.agent = self.agent.made()
        _remember_its_secrets(self.agent)

    @property
    def runs_user_code(self) -> bool:
        return isinstance(self.agent, PythonAgent) and not self.agent.built_in

    @cached_property
    def contents(self) -> Contents | None:
        return agent_contents(self.agent) if isinstance(self.agent, PythonAgent) and self.runs_user_code else None

    def unguarded(self) -> Agent:
        if isinstance(self.agent, PythonAgent):
            return self.agent
        self._loaded = self._loaded or _LoadedOnce(self.agent)
        return self._loaded

    def guarded(self, patience: Patience, *, strict: bool, shared: bool) -> Agent:
        """`shared` says that other threads are playing this agent too."""
        if not isinstance(agent := self.unguarded(), PythonAgent):
            return agent
        return Guarded(agent.twin() if shared and agent.remembers else agent, patience, strict)

    def trained_under(self) -> dict[str, Any]:
        """For a policy that plays away from its training: the rules, and the game's revision, as they were then."""
        policy = getattr(self.agent, "policy", None)
        if policy is None or policy.rules is None:
            return {}
        rules, kind = self.game.rules, type(self.game.loaded.game)
        now = rules.model_dump(mode="json") | {"revision": self.game.revision}
        then = {**policy.rules, "revision": policy.revision}
        drawn = {name: now[name] for name, values in policy.vary.items() if name in now and now[name] in values}
        with suppress(BadInput):
            stored = kind.rules_as_of(policy.revision, policy.rules)
            if policy.revision in kind.earlier_rules:  # its rules can still be had, so they say all that differs
                then = rules.from_given(stored).model_dump(mode="json")
            if drawn:  # a preset brings other rules with it
                then |= rules.from_given({**rules.departures(stored), **drawn}).model_dump(mode="json")
        for name in policy.vary.keys() - drawn.keys():
            then[name] = [value for at, value in enumerate(policy.vary[name]) if value not in policy.vary[name][:at]]
        return {name: value for name, value in then.items() if now.get(name, value) != value}

    def record(self) -> AgentRecord:
        revision = self.agent.revision
        return AgentRecord(
            name=self.name,
            spec=self.spec,
            revision=revision if revision is None or isinstance(revision, int) else str(revision),
            fingerprint=self.contents.digest if self.contents else None,
            trained_under=self.trained_under(),
        )


def against(agent: Player, opponent: Any) -> list[Player]:
    """A line-up with the opponent in every other seat."""
    others = agent.game.num_players - 1
    if not is_self(opponent):
        return [agent, *[opponent if isinstance(opponent, Player) else Player(opponent, agent.game)] * others]
    if isinstance(agent.agent, NamedAgent) and agent.agent.remembers and others:  # it may not allow a copy
        return [agent, *[Player(agent.agent.recipe.made(), agent.game, agent.name)] * others]
    return [agent] * (others + 1)
