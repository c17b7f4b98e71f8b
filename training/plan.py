"""A config with all that it names loaded and checked, so that a mistake shows before any file is written."""

from collections.abc import Mapping
from typing import Any

from meeplegym.agents.learned.shape import MOST_WEIGHTS, Shape
from meeplegym.agents.specs import resolve_agent, split_spec
from meeplegym.envs.io.errors import BadInput, find_name, match_name, validated, whole_number
from meeplegym.envs.io.secrets import is_secret, redacted
from meeplegym.envs.io.settings import overlaid
from meeplegym.envs.runtime.batch import MOST_BYTES
from meeplegym.envs.runtime.options import Options
from meeplegym.envs.runtime.registry import GameSpec, game_class, load_model
from meeplegym.envs.runtime.sources import import_object
from meeplegym.envs.runtime.threads import MOST_THREADS, core_count
from meeplegym.envs.runtime.variants import Variants
from meeplegym.training.config import Config
from meeplegym.training.teacher import check_teacher

_MOST_USEFUL_THREADS = 8  # networks this small get slower on more


def spelled_out(config: Config, game: GameSpec) -> Config:
    """With the game and all rules as the game itself spells them, so that a stored run depends on no rule's file."""
    kind = game_class(game)

    def rules_with(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
        return kind.rules_type().from_given(overlaid(base, changes), f"{kind.name()} rule").model_dump(mode="json")

    rules, stages = rules_with(config.rules, {}), []
    for stage in config.curriculum:
        named = {str(kind.rules_type().spelled(name)).partition(".")[0] for name in stage.rules}
        during = rules_with(kind.rules_type().departures(rules), stage.rules)
        stages.append(stage.model_copy(update={"rules": {name: during[name] for name in during if name in named}}))
    name = config.game if ":" in config.game else kind.name()
    return config.model_copy(update={"game": name, "rules": rules, "curriculum": tuple(stages)})


class Plan:
    """Imitation and the curriculum are shares of `planned_steps`, so lengthening a run does not reopen them.

    `own` is the class that `network.kind` stands for, where the caller has it. Otherwise it is imported.
    """

    def __init__(
        self, config: Config, game: GameSpec, planned_steps: int | None = None, own: type | None = None
    ) -> None:
        kind = game_class(game)
        self.config = spelled_out(config, kind)
        self._rules = kind.rules_type().departures(self.config.rules)
        self.game = load_model(kind, self._rules)
        self.planned_steps = planned_steps or config.steps
        self.threads = config.threads or min(core_count(), _MOST_USEFUL_THREADS)
        self.game_threads = config.threads or min(core_count(), MOST_THREADS)
        self.options = validated(
            Options,
            {
                "seat": config.seat,
                "reward": match_name(config.reward, ["outcome", "shaped", *kind.rewards], "reward"),
                "gamma": config.learning.gamma,
                "illegal": "forfeit" if config.is_masked else "fallback",
                "max_steps": config.max_steps,
                "vary": config.vary,
            },
            "setting",
        )
        self._stages = [(stage.until, self._variants(kind, stage.rules)) for stage in config.curriculum]
        self._last_stage = Variants(self.game, self.options.vary)
        self.config = self.config.model_copy(update={"vary": self._last_stage.spelled()})
        self.stages = [*(variants for _, variants in self._stages), self._last_stage]
        seats = {self.game.num_players}.union(*(variants.seat_counts for variants in self.stages))
        if 1 in seats and len(seats) > 1:
            raise BadInput("neither a curriculum nor vary can mix solo games with games for several players")
        if config.seat is not None:
            whole_number(config.seat, f"a seat of {self.game.name}", 0, min(seats) - 1)
        # A match has the same seats in every episode.
        self.validation_vary = self.options.vary if self._last_stage.seat_counts == [self.game.num_players] else None
        self.shape = Shape(config.network, self.game.observation_layout, self.game.action_layout)
        self.own = (own or import_object(config.network.kind)) if config.network.is_own else None
        self._check_sizes()
        for spec in config.agent_specs:
            if any(is_secret(*option) for option in split_spec(spec)[1].items()):
                raise BadInput(f"a run stores its config, so have {redacted(spec)} read its key from the environment")
        self.opponents = [resolve_agent(name, self.game) for name in config.opponents.agents]
        examiner = config.validation.opponent
        self.examiner = None if find_name(examiner, ["self"]) else resolve_agent(examiner, self.game)
        self.imitated_steps = round(config.imitation.share * self.planned_steps)
        taught = self.imitated_steps or config.imitation.anchor
        self.teacher = check_teacher(resolve_agent(config.imitation.agent, self.game)) if taught else None

    def _variants(self, kind: GameSpec, stage: Mapping[str, Any]) -> Variants:
        """A rule that a stage sets does not vary during it."""
        vary = {name: values for name, values in (self.options.vary or {}).items() if not find_name(name, stage)}
        return Variants(load_model(kind, overlaid(self._rules, stage)), vary)

    def _weights(self) -> int:
        if not self.config.network.is_own:
            return self.shape.weights
        from meeplegym.agents.learned.own import unloaded

        if not (weights := sum(one.numel() for one in unloaded(self.own, self.shape).parameters())):
            raise BadInput(f"the network {self.config.network.kind} has no weights to train")
        return weights

    def _check_sizes(self) -> None:
        config, observed = self.config, 4 * self.shape.observation.size
        if (weights := self._weights()) > MOST_WEIGHTS:
            raise BadInput(f"this network has {weights:,} weights, and the limit is {MOST_WEIGHTS:,}")
        if config.algorithm == "dqn":
            needed, setting = 2 * observed * max(config.replay.size, config.envs), "the replay size"
        elif config.searches:
            needed = (observed + 5 * self.shape.actions.size) * min(config.replay.size, config.steps)
            setting = "the replay size"
        else:
            needed, setting = (observed + self.shape.actions.size) * config.steps_per_update, "envs or rollout"
        if needed > MOST_BYTES:
            raise BadInput(
                f"the stored steps need {needed / 2**30:.0f} GB, and the limit is {MOST_BYTES // 2**30} GB: "
                f"lower {setting}"
            )

    def rules_at(self, steps: int) -> Variants:
        """Those of the curriculum's stage."""
        return next((stage for until, stage in self._stages if steps < until * self.planned_steps), self._last_stage)
