"""Masked PPO in TorchRL, on a native batch: `python examples/libraries/torchrl_ppo.py`."""

import gymnasium as gym
import torch
from tensordict.nn import TensorDictModule
from torchrl.data import Binary, Composite
from torchrl.envs import GymWrapper, default_info_dict_reader
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

import meeplegym

GAME, ENVS, STEPS = "ConnectFour", 64, 32


class Trained:
    def __init__(self, network):
        self.network = network

    @torch.no_grad()
    def act_arrays(self, obs, masks):
        return self.network(torch.as_tensor(obs)).masked_fill(~torch.as_tensor(masks), -torch.inf).argmax(1).numpy()


def make_env():
    # TorchRL resets finished games itself.
    envs = gym.make_vec(f"meeplegym/{GAME}-v0", ENVS, opponent="random", autoreset_mode="Disabled")
    mask = Binary(shape=(ENVS, int(envs.single_action_space.n)), dtype=torch.int8)
    env = GymWrapper(envs, categorical_action_encoding=True)
    env.set_info_dict_reader(default_info_dict_reader(["action_mask"], Composite(action_mask=mask, shape=(ENVS,))))
    env.set_seed(0)
    return env


def legal_choice(logits, action_mask):
    return MaskedCategorical(logits=logits, mask=action_mask.bool())


def main(updates=50, episodes=1000):
    torch.manual_seed(0)
    env, game = make_env(), meeplegym.load_game(GAME)
    network = MLP(game.observation_layout.size, game.num_actions, num_cells=[128])
    actor = ProbabilisticActor(
        TensorDictModule(network, ["observation"], ["logits"]),
        in_keys=["logits", "action_mask"],
        distribution_class=legal_choice,
        return_log_prob=True,
    )
    critic = ValueOperator(MLP(game.observation_layout.size, 1, num_cells=[128]))
    advantage, loss = GAE(gamma=0.99, lmbda=0.9, value_network=critic), ClipPPOLoss(actor, critic)
    optimizer = torch.optim.Adam(loss.parameters(), 3e-3)
    for _ in range(updates):
        with torch.no_grad():
            steps = advantage(env.rollout(STEPS, actor, break_when_any_done=False)).reshape(-1)
        for rows in torch.randperm(len(steps)).chunk(8):
            losses = loss(steps[rows])
            optimizer.zero_grad()
            (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
            optimizer.step()
    return meeplegym.evaluate(GAME, Trained(network), "random", episodes)


if __name__ == "__main__":
    print(main())
