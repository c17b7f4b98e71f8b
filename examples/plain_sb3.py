"""Train with Stable-Baselines3 itself, and measure the result: `python examples/plain_sb3.py`."""

from sb3_contrib import MaskablePPO

import meeplegym


def main(steps=200_000, episodes=500):
    envs = meeplegym.make_sb3("CreatureBank", num_envs=64, reward="shaped", gamma=0.99, seed=0)
    model = MaskablePPO("MlpPolicy", envs, n_steps=32, batch_size=512, n_epochs=2, learning_rate=1e-3, seed=0)
    model.learn(steps)

    def trained(view):
        action, _ = model.predict(view.obs, action_masks=view.mask, deterministic=True)
        return int(action)

    for agent in ("random", trained):
        print(meeplegym.evaluate("CreatureBank", agent, episodes=episodes))


if __name__ == "__main__":
    main()
