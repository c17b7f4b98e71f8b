"""The heuristic against random moves, in PettingZoo's loop: `python examples/pettingzoo_loop.py`."""

import meeplegym


def main(games=20):
    env = meeplegym.make_aec("NavalCombat")
    heuristic = meeplegym.make_agent("heuristic", env.game)
    env.action_space("player_1").seed(0)
    totals = dict.fromkeys(env.possible_agents, 0.0)
    for seed in range(games):
        env.reset(seed=seed)
        for agent in env.agent_iter():
            seen, reward, terminated, truncated, _ = env.last()
            totals[agent] += reward
            if terminated or truncated:
                env.step(None)
            elif agent == "player_0":
                env.step(heuristic.act(env.view()))
            else:
                env.step(env.action_space(agent).sample(seen["action_mask"]))
    print(f"Total rewards in {games} games: {totals}")


if __name__ == "__main__":
    main()
