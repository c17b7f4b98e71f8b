"""meeplegym beside Pgx, PettingZoo and OpenSpiel, in one run on one machine: `make peers`.

    python benchmarks/peers.py [--seconds S] [--release PATH] [GAME ...]

Each figure is the median of five rounds of uniformly random legal play. Ours and the peer's rounds alternate, so
that a busy moment hurts both.
"""

import argparse
from collections.abc import Callable

import connect_four
import gymnasium as gym
import jax
import jax.numpy as jnp
import numpy as np
import pettingzoo
import pgx
import release
from pgx.experimental import act_randomly, auto_reset
from release import BATCH, rules_of

import meeplegym
from meeplegym.cli.common import print_table
from meeplegym.envs.runtime.registry import game_names
from meeplegym.evaluation import speed

Work = Callable[[], int]


def stock_pgx_steps(name: str) -> Work:
    """Pgx with its own `auto_reset` and `act_randomly`, and JAX's default generator."""
    env, key = pgx.make(name), jax.random.key(0)
    state, advance = jax.jit(jax.vmap(env.init))(jax.random.split(key, BATCH)), jax.vmap(auto_reset(env.step, env.init))

    @jax.jit
    def step(state, key):
        key, choosing, rolling = jax.random.split(key, 3)
        return advance(state, act_randomly(choosing, state.legal_action_mask), jax.random.split(rolling, BATCH)), key

    return _repeated(step, state, key)


def _repeated(step: Callable, state, key) -> Work:
    def work() -> int:
        nonlocal state, key
        state, key = step(state, key)
        state.observation.block_until_ready()
        return BATCH

    return work


def pgx_steps(name: str) -> Work:
    """One jitted call chooses, steps and restarts the whole batch.

    Finished games restart from the batch's first states, which is quicker than Pgx's own `auto_reset`.
    """
    env = pgx.make(name)
    key = jax.random.key(0, impl="unsafe_rbg")  # JAX's fastest generator
    start = jax.jit(jax.vmap(env.init))(jax.random.split(key, BATCH))

    @jax.jit
    def step(state, key):
        key, choosing, rolling = jax.random.split(key, 3)
        mask = state.legal_action_mask
        actions = jnp.argmax(jnp.where(mask, jax.random.uniform(choosing, mask.shape), -1.0), axis=1)
        state = jax.vmap(env.step)(state, actions, jax.random.split(rolling, BATCH))
        over = state.terminated | state.truncated

        def restart(first, now):
            return jnp.where(over.reshape(-1, *[1] * (now.ndim - 1)), first, now)

        return jax.tree.map(restart, start, state), key

    return _repeated(step, start, key)


def aec_steps(env: pettingzoo.AECEnv, steps: int = 500) -> Work:
    """The standard loop over recorded random games, counting moves."""
    rng, games = np.random.default_rng(0), []
    while sum(map(len, games)) < steps:
        env.reset(seed=len(games))
        games.append([])
        for _ in env.agent_iter():
            seen, _, terminated, truncated, _ = env.last()
            if not (terminated or truncated):
                games[-1].append(int(rng.choice(np.flatnonzero(seen["action_mask"]))))
            env.step(None if terminated or truncated else games[-1][-1])

    def work() -> int:
        for seed, moves in enumerate(games):
            env.reset(seed=seed)
            coming = iter(moves)
            for _ in env.agent_iter():
                _, _, terminated, truncated, _ = env.last()
                env.step(None if terminated or truncated else next(coming))
        return sum(map(len, games))

    return work


def table(title: str, games: list[str], ours: Callable[[str], Work], peers: dict[str, Work], seconds: float) -> None:
    rates = np.array([speed.side_by_side(seconds, ours(game), *peers.values()) for game in games])
    rows = [
        (game, f"{own:,.0f}", *(f"{own / peer:.{1 + (own < 5 * peer)}f}" for peer in theirs))
        for game, (own, *theirs) in zip(games, rates, strict=True)
    ]
    rows.append(("The peer's steps/s", "", *(f"{peer:,.0f}" for peer in np.median(rates[:, 1:], 0))))
    print_table(title, ("Game", "Steps/s", *(f"x {name}" for name in peers)), rows)


def batched(game: str) -> Work:
    return speed.batched_steps(gym.make_vec(f"meeplegym/{game}-v0", num_envs=BATCH, opponent="self", **rules_of(game)))


def single(game: str) -> Work:
    return speed.replayed_steps(gym.make(f"meeplegym/{game}-v0", opponent="self", **rules_of(game)), steps=2000)


def in_turns(game: str) -> Work:
    return aec_steps(meeplegym.make_aec(game, **rules_of(game)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=game_names())
    parser.add_argument("--seconds", type=float, default=2.0)
    parser.add_argument("--match-games", type=int, default=100, help="games against OpenSpiel's search")
    parser.add_argument("--release", type=release.python_of, help="an installed release to compare batches with")
    arguments = parser.parse_args()
    games, seconds = arguments.games, arguments.seconds
    ways = {"stock": stock_pgx_steps, "tuned": pgx_steps}
    pgx_peers = {f"{name}, {way}": ways[way](name) for name in ("connect_four", "backgammon") for way in ways}
    table(f"{BATCH:,} envs, beside Pgx", games, batched, pgx_peers, seconds)
    if arguments.release:
        release.compare(arguments.release, games, seconds)
    cartpole = speed.replayed_steps(gym.make("CartPole-v1"), steps=2000)
    table("One env", games, single, {"OpenSpiel": connect_four.spiel_steps(), "CartPole-v1": cartpole}, seconds / 2)
    zoo = aec_steps(pettingzoo.make("aec", "classic/connect_four_v3"))
    table("AEC", games, in_turns, {"PettingZoo": zoo}, seconds / 2)
    if "ConnectFour" in arguments.games:
        connect_four.compare(arguments.seconds, arguments.match_games)


if __name__ == "__main__":
    main()
