"""`without=`: any compiled agent, denied some of a game's mechanics, which shows what they are worth."""

from typing import Any

from meeplegym.envs.compiler.primitives import copy_into, rule, scratch
from meeplegym.envs.compiler.records import Bytes, Record
from meeplegym.envs.core.chance import Chance
from meeplegym.envs.core.game import Mask, Values
from meeplegym.envs.io.errors import match_name
from meeplegym.envs.runtime import calls
from meeplegym.envs.runtime.engine import Engine
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.policy import CompiledAgent
from meeplegym.envs.runtime.ratings import LoadedRating, Rating, rate

_NEVER = -1e300


class Denial(Record):
    agent: Rating
    mechanics: int


@rule
def rate_without(
    state: Bytes, tables: Bytes, mask: Mask, values: Values, denial: Denial, chance: Chance, engine: Engine, room: Bytes
) -> None:
    """The agent's own search sees the same limit, so it does not plan on moves that it will be refused."""
    limited = scratch(Engine)
    copy_into(limited, engine)
    limited.withheld = denial.mechanics
    limited.withheld_from = (1 << engine.players) - 1 if engine.cooperative else 1 << calls.player(engine, state)
    calls.legal(limited, state, mask)  # borrowed, and put right below
    rate(limited, denial.agent, state, mask, chance, values, room)
    for action in range(len(mask)):
        if not mask[action]:
            values[action] = _NEVER
    calls.legal(engine, state, mask)


class Without(CompiledAgent):
    """`mechanics` has "+" between its names."""

    def __init__(self, agent: CompiledAgent, mechanics: str, game: Model) -> None:
        known = {member.name.lower(): member.value for member in game.loaded.game.mechanics or ()}
        names = {match_name(name, known, f"mechanic of {game.name}") for name in mechanics.split("+")}
        self._agent, self._mechanics = agent, sum(1 << known[name] for name in names)
        self.name = f"{agent.name}{',' if '=' in agent.name else ':'}without={mechanics}"
        self.revision = agent.revision

    @property
    def policy(self) -> Any:
        return getattr(self._agent, "policy", None)

    def load(self, model: Model) -> LoadedRating:
        inner = self._agent.load(model)
        denial = Denial(agent=inner.rating, mechanics=self._mechanics)
        vars(denial)["owner"] = inner  # the copy of its rating points into memory that it owns
        return LoadedRating.of(
            "withholding", rate_without, denial, inner.workspace_bytes, thinks_long=inner.thinks_long
        )
