"""Masked PPO with self-play, in one file as CleanRL would write it: `python examples/libraries/cleanrl_ppo.py`."""

import copy

import gymnasium as gym
import numpy as np
import torch
from torch import nn
from torch.distributions import Categorical

import meeplegym

GAME, ENVS, STEPS = "ConnectFour", 128, 32
EPOCHS, MINIBATCHES, LEARNING_RATE = 3, 8, 2e-3
GAMMA, LAMBDA, CLIP, ENTROPY = 0.99, 0.9, 0.2, 0.02
SNAPSHOT_EVERY, SNAPSHOTS_KEPT = 5, 4


class Agent(nn.Module):
    def __init__(self, features, actions):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(features, 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU())
        self.actor, self.critic = nn.Linear(128, actions), nn.Linear(128, 1)

    def forward(self, obs, masks):
        hidden = self.body(obs)
        return Categorical(logits=self.actor(hidden).masked_fill(~masks, -1e8)), self.critic(hidden).squeeze(-1)

    @torch.no_grad()
    def act_arrays(self, obs, masks):
        """This one method makes it a meeplegym agent: an opponent in a batch, or a player in an evaluation."""
        return self(torch.as_tensor(obs), torch.as_tensor(masks))[0].sample().numpy()


@torch.no_grad()
def rollout(envs, agent, obs, masks):
    """STEPS steps in every env, flattened, and where the envs then stand."""
    rows = []
    for _ in range(STEPS):
        policy, values = agent(obs, masks)
        actions = policy.sample()
        following, rewards, terminated, truncated, info = envs.step(actions.numpy())
        if len(capped := np.flatnonzero(truncated & ~terminated)):  # the game would have gone on
            last = torch.as_tensor(np.stack(info["final_obs"][capped]))
            rewards[capped] += GAMMA * agent(last, masks[capped])[1].numpy()
        going_on = torch.as_tensor(~(terminated | truncated))
        rows.append((obs, masks, actions, policy.log_prob(actions), values, torch.as_tensor(rewards).float(), going_on))
        obs, masks = torch.as_tensor(following), torch.as_tensor(info["action_mask"]).bool()
    *kept, values, rewards, going_on = map(torch.stack, zip(*rows, strict=True))
    advantages, advantage, next_value = torch.zeros_like(values), 0.0, agent(obs, masks)[1]
    for step in reversed(range(STEPS)):
        delta = rewards[step] + GAMMA * next_value * going_on[step] - values[step]
        advantages[step] = advantage = delta + GAMMA * LAMBDA * going_on[step] * advantage
        next_value = values[step]
    return [column.flatten(0, 1) for column in (*kept, advantages, advantages + values)], obs, masks


def learn(agent, optimizer, batch):
    for _ in range(EPOCHS):
        for rows in torch.randperm(ENVS * STEPS).chunk(MINIBATCHES):
            obs, masks, actions, old_log_probs, advantages, returns = (column[rows] for column in batch)
            policy, values = agent(obs, masks)
            ratio = (policy.log_prob(actions) - old_log_probs).exp()
            advantages = (advantages - advantages.mean()) / (advantages.std() + 1e-8)
            gain = torch.min(ratio * advantages, ratio.clamp(1 - CLIP, 1 + CLIP) * advantages)
            loss = (0.5 * (values - returns) ** 2 - gain - ENTROPY * policy.entropy()).mean()
            optimizer.zero_grad()
            loss.backward()
            nn.utils.clip_grad_norm_(agent.parameters(), 0.5)
            optimizer.step()


def main(updates=100, episodes=1000):
    torch.manual_seed(0)
    envs = gym.make_vec(f"meeplegym/{GAME}-v0", ENVS, opponent="random", autoreset_mode="SameStep")
    agent = Agent(envs.single_observation_space.shape[0], envs.single_action_space.n)
    optimizer, snapshots = torch.optim.Adam(agent.parameters(), LEARNING_RATE), []
    obs, info = envs.reset(seed=0)
    obs, masks = torch.as_tensor(obs), torch.as_tensor(info["action_mask"]).bool()
    for update in range(1, updates + 1):
        batch, obs, masks = rollout(envs, agent, obs, masks)
        learn(agent, optimizer, batch)
        if update % SNAPSHOT_EVERY == 0:
            snapshots = [*snapshots, copy.deepcopy(agent)][-SNAPSHOTS_KEPT:]
            envs.set_opponent(["random", *snapshots])  # games under way keep their opponents
    return meeplegym.evaluate(GAME, agent, "random", episodes)


if __name__ == "__main__":
    print(main())
