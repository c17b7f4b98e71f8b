"""`random` and `greedy`, which know nothing of any one game."""

from meeplegym.agents.base import BuiltIn
from meeplegym.envs.compiler.primitives import copy_into, part, rule, scratch
from meeplegym.envs.compiler.records import Bytes
from meeplegym.envs.core.chance import Chance, Script, begin_exploring, next_branch
from meeplegym.envs.core.game import Mask, Values
from meeplegym.envs.runtime import calls
from meeplegym.envs.runtime.engine import Engine
from meeplegym.envs.runtime.model import Model
from meeplegym.envs.runtime.policy import CompiledAgent
from meeplegym.envs.runtime.ratings import UNIFORM, LoadedRating, Rating

_RESOLUTION = 2**32  # sums that differ only by rounding count as a tie


class Random(BuiltIn, CompiledAgent):
    """Any legal action, each as likely."""

    def load(self, model: Model) -> LoadedRating:
        return LoadedRating(Rating(address=UNIFORM))


@rule
def rate_greedily(
    state: Bytes, tables: Bytes, mask: Mask, values: Values, options: Bytes, chance: Chance, engine: Engine, room: Bytes
) -> None:
    seat, after = calls.player(engine, state), part(room, 0, engine.state_size)
    dice, script = scratch(Chance), scratch(Script)
    for action in range(len(mask)):
        if not mask[action]:
            continue
        begin_exploring(dice, script)
        expected = 0.0
        while True:
            copy_into(after, state)
            calls.apply(engine, after, action, dice)
            expected += dice.probability * calls.score(engine, after, seat)
            if not next_branch(dice):
                break
        values[action] = round(expected * _RESOLUTION) / _RESOLUTION


class Greedy(BuiltIn, CompiledAgent):
    """The action with the best score estimate one step ahead, averaged exactly over its dice."""

    def load(self, model: Model) -> LoadedRating:
        return LoadedRating.of("the greedy agent", rate_greedily, workspace_bytes=model.loaded.dtype.itemsize)
