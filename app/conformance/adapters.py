"""The checkers of Gymnasium, Stable-Baselines3 and PettingZoo."""

import contextlib
import io
import warnings

import gymnasium as gym
from gymnasium.envs.registration import EnvSpec

from meeplegym.conformance.trial import Trial
from meeplegym.factories import make_aec


def check_interfaces(trial: Trial) -> None:
    from gymnasium.utils.env_checker import check_env as gymnasium_checker
    from pettingzoo.test.api_test import api_test
    from pettingzoo.test.seed_test import seed_test
    from stable_baselines3.common.env_checker import check_env as sb3_checker

    model = trial.model
    spec = EnvSpec(f"meeplegym/{model.name}-v0", "meeplegym.factories:Env", kwargs={"game": model})
    # The checkers step without masks, show every render mode, and warn about any Dict observation.
    with warnings.catch_warnings(), contextlib.redirect_stdout(io.StringIO()):
        warnings.simplefilter("ignore")
        gymnasium_checker(gym.make(spec).unwrapped)
        sb3_checker(gym.make(spec))
        api_test(make_aec(model), num_cycles=10 * trial.episodes)
        seed_test(lambda: make_aec(model), num_cycles=5 * trial.episodes)
