"""meeplegym beside Pgx, PettingZoo and OpenSpiel, in one run on one machine: `make peers`.

    python benchmarks/peers.py [--seconds S] [--stock-pgx] [GAME ...]

Each figure is the median of five rounds of uniformly random legal play. Ours and the peer's rounds alternate, so
that a busy moment hurts both.
"""

import argparse
from collections.abc import Callable

import connect_four
import gymnasium as gym
import jax
import jax.numpy as jnp
import pgx
from pgx.experimental import act_randomly, auto_reset

from meeplegym.cli.common import print_table
from meeplegym.envs.core.registry import game_class, game_names
from meeplegym.evaluation import speed

BATCH = 1024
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


def batched_table(games: list[str], seconds: float, peer: Callable[[str], Work]) -> None:
    peers = (peer("connect_four"), peer("backgammon"))
    cartpole = speed.replayed_steps(gym.make("CartPole-v1"), steps=2000)
    rows = []
    for game in games:
        env_id = f"meeplegym/{game}-v0"
        # With the default, one step of a scenario can hold a whole fight.
        settings = {"opponent": "self"} | (
            {"combat": "play"} if "combat" in game_class(game).rules_type().model_fields else {}
        )
        batched = speed.batched_steps(gym.make_vec(env_id, num_envs=BATCH, **settings))
        single = speed.replayed_steps(gym.make(env_id, **settings), steps=2000)
        ours, four, backgammon, alone, pole = speed.side_by_side(seconds, batched, *peers, single, cartpole)
        ratios = (f"{ours / four:.2f} ({four:,.0f})", f"{ours / backgammon:.1f} ({backgammon:,.0f})")
        rows.append((game, f"{ours:,.0f}", *ratios, f"{alone:,.0f}", f"{alone / pole:.2f} ({pole:,.0f})"))
    header = ("Game", f"{BATCH:,} envs", "x Pgx Connect Four", "x Pgx backgammon", "One env", "x CartPole-v1")
    print_table("Steps per second, with each peer's own in brackets", header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=game_names())
    parser.add_argument("--seconds", type=float, default=2.0)
    parser.add_argument("--stock-pgx", action="store_true", help="time Pgx with its own, slower, helpers")
    parser.add_argument("--match-games", type=int, default=100, help="games against OpenSpiel's search")
    arguments = parser.parse_args()
    batched_table(arguments.games, arguments.seconds, stock_pgx_steps if arguments.stock_pgx else pgx_steps)
    if "ConnectFour" in arguments.games:
        connect_four.compare(arguments.seconds, arguments.match_games)


if __name__ == "__main__":
    main()
