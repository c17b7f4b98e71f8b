"""From what a user calls an agent to the agent."""

import importlib
import json
import numbers
import os
import pkgutil
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from meeplegym.agents.base import BuiltIn
from meeplegym.agents.withholding import Without
from meeplegym.envs.io.errors import BadInput, find_name, quoted, unknown_name, validated
from meeplegym.envs.io.files import user_path
from meeplegym.envs.io.secrets import redacted, remember_secrets
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.policy import Agent, CompiledAgent, PythonAgent
from meeplegym.envs.runtime.sources import import_place, member_name

# Each is imported only when it is asked for.
BUILT_IN_AGENTS = {
    "random": "baselines:Random",
    "greedy": "baselines:Greedy",
    "heuristic": "heuristic:Heuristic",
    "mcts": "search.agent:Mcts",
    "expert": "search.guided_agents:Expert",
    "optimal": "solver.agent:Optimal",
    "ppo": "learned.agent:Shipped",
    "llm": "language_model:LanguageModel",
}
REMOTE_AGENTS = ("llm",)
"""They spend the user's money, so only the user may name one: never a stored file or a page."""
SENT_AGENTS: dict[str, Agent] = {}
"""In a worker: by spec, the agents that were sent to it, because it may lack their files."""


def built_in_agent(name: str) -> type[BuiltIn]:
    found: type[BuiltIn] = pkgutil.resolve_name(f"meeplegym.agents.{BUILT_IN_AGENTS[name]}")
    return found


def split_spec(spec: str) -> tuple[str, dict[str, str]]:
    """`mcts:sims=400,playout=random` as its name and its options."""
    parts = re.fullmatch(r"(.*?):([^:]*=.*)", spec.strip(), re.DOTALL)  # a value may hold colons, as URLs do
    if parts is None or os.path.exists(spec):
        return spec.strip(), {}
    head, tail = parts.groups()
    options: dict[str, str] = {}
    for pair in filter(str.strip, tail.split(",")):
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not equals or key in options:
            raise BadInput(f"in the agent {redacted(spec)!r}, give each option once, as name=value")
        options[key] = value
    return head.strip(), options


def _playable(agent: Any, game: Model | None = None) -> Any:
    """An SB3 model as an agent; anything else as it is. Only a user who has imported SB3 can hold one."""
    if "stable_baselines3" not in sys.modules:
        return agent
    from meeplegym.agents import sb3

    return sb3.ModelAgent(agent, game) if isinstance(agent, sb3.MODELS) else agent


def _literal(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


@dataclass(frozen=True)
class Recipe:
    """How an agent that was given as `module:name` or `file.py:name` is made, here or in a worker."""

    label: str
    module: str
    member: str
    options: dict[str, Any] = field(repr=False)

    def made(self) -> Agent:
        remember_secrets(self.options)
        found = getattr(importlib.import_module(self.module), self.member)
        try:
            found = found(**self.options) if self.options else found
        except TypeError as error:
            raise BadInput(redacted(f"{self.label} cannot be made with these options: {error}")) from None
        return found if isinstance(found, CompiledAgent) else NamedAgent(_playable(found), self)


class NamedAgent(PythonAgent):
    def __init__(self, agent: Any, recipe: Recipe) -> None:
        super().__init__(agent, recipe.label)
        self.recipe = recipe


def _named_agent(spec: str, name: str, options: dict[str, str]) -> Agent:
    remember_secrets(options)
    place, _, member = name.rpartition(":")
    module, values = import_place(place), {key: _literal(value) for key, value in options.items()}
    remember_secrets(values)
    return Recipe(redacted(spec), module.__name__, member_name(module, member), values).made()


def policy_path(spec: object) -> Path | None:
    """The run folder or policy file that a spec names, if it names one."""
    if not isinstance(spec, str | os.PathLike):
        return None
    name = split_spec(spec)[0] if isinstance(spec, str) else os.fspath(spec)
    if not name or name.endswith(".py") or (isinstance(spec, str) and find_name(name, BUILT_IN_AGENTS)):
        return None
    return user_path(name) if os.path.exists(os.path.expanduser(name)) else None


def policy_behind(spec: object) -> Path | None:
    """The run folder or policy file that a spec names, or that guides the search which it names."""
    name, options = split_spec(spec) if isinstance(spec, str) else ("", {})
    if find_name(name, ["mcts"]):
        return policy_path(options.get(find_name("policy", options) or ""))
    return policy_path(spec)


def is_harmless(spec: str) -> bool:
    """Whether a stored file or a page may name this agent: it neither runs users' code nor spends money."""
    name, options = split_spec(spec)
    known = find_name(name, BUILT_IN_AGENTS)
    return bool(known or policy_path(spec)) and known not in REMOTE_AGENTS and not find_name("network", options)


def resolve_agent(spec: Any, game: Model) -> Agent:
    """A built-in name, a run folder or policy file, `module:name`, `file.py:name`, or the agent itself."""
    if isinstance(spec, CompiledAgent | PythonAgent):
        return spec
    if not isinstance(spec, str | os.PathLike):
        return PythonAgent(_playable(spec, game))
    if (text := os.fspath(spec)) in SENT_AGENTS:
        return SENT_AGENTS[text]
    name, options = split_spec(text) if isinstance(spec, str) else (text, {})
    known = find_name(name, BUILT_IN_AGENTS) if isinstance(spec, str) else None
    if known is not None:
        kind, without = built_in_agent(known), options.pop(find_name("without", options) or "", None)
        label = known + (":" + ",".join(f"{key}={value}" for key, value in options.items()) if options else "")
        make: Any = getattr(kind, "make", kind)
        agent: Agent = make(label, validated(kind.options_for(game), options, f"{known} option"), game)
        if not without:
            return agent
        if not isinstance(agent, CompiledAgent):
            raise BadInput(f"{known} cannot play without a mechanic")
        return Without(agent, without, game)
    if name.endswith(".py"):
        raise BadInput(f"name the agent inside that file, as in {name}:my_agent")
    if path := policy_path(spec):
        from meeplegym.agents.learned.agent import load_policy

        return load_policy(path, options, game)
    if re.search(r":[^\W\d]\w*$", name):
        if find_name(name.partition(":")[0], BUILT_IN_AGENTS):
            raise BadInput(f"in the agent {redacted(text)!r}, give each option as name=value")
        return _named_agent(text, name, options)
    if not isinstance(spec, str) or re.search(r"[/\\]|\.(safetensors|json|zip)$", name):
        raise BadInput(f"there is no run folder or policy file {name}")
    raise unknown_name(name, BUILT_IN_AGENTS, "agent")


def resolve_pool(spec: Any, game: Model) -> tuple[list[Agent], list[float]]:
    """An environment's `opponent` as agents and their weights: one agent, a list or a dict; none for `self`."""
    if is_self(spec):
        return [], []
    listed = spec if isinstance(spec, list | tuple) else [spec]
    weighted = list(spec.items()) if isinstance(spec, Mapping) else [(one, 1.0) for one in listed]
    if not weighted:
        raise BadInput("a pool of opponents needs at least one agent")
    for one, weight in weighted:
        if is_self(one):
            raise BadInput('"self" has the caller move for every seat, so it cannot be one of a pool')
        if isinstance(weight, bool) or not isinstance(weight, numbers.Real):
            raise BadInput(f"an opponent's weight must be a number, not {quoted(weight)}")
    return [resolve_agent(one, game) for one, _ in weighted], [float(weight) for _, weight in weighted]


def is_self(spec: Any) -> bool:
    return isinstance(spec, str) and find_name(spec, ["self"]) is not None
