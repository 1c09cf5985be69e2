"""Learns to beat `random`, with MaskablePPO. It needs warlog[lab] and sb3-contrib."""

import sys

import gymnasium
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableMultiInputActorCriticPolicy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor
from stable_baselines3.common.vec_env import DummyVecEnv
from torch import nn

import warlog_lab


def wanted(seen):
    return {name: seen["observation"][name] for name in ("game", "pieces", "options", "words")}


class AgainstRandom(gymnasium.Env):
    """One seat. Wins come too seldom to learn from, so it also earns by its `progress`."""

    def __init__(self, ruleset, seat):
        self.aec = warlog_lab.env(ruleset, bots=["random", None] if seat else [None, "random"])
        (agent,) = self.aec.possible_agents
        self.observation_space = gymnasium.spaces.Dict(wanted(self.aec.observation_space(agent)))
        self.action_space = self.aec.action_space(agent)

    def reset(self, seed=None, options=None):
        self.aec.reset(seed=seed)
        self.seen = self.aec.last()[0]
        return wanted(self.seen), {}

    def step(self, action):
        before = self.progress()
        self.aec.step(action)
        while len(self.aec.options) == 1:
            self.aec.step(0)
        self.seen, reward, is_over, is_cut_short, _ = self.aec.last()
        return wanted(self.seen), reward + self.progress() - before, is_over, is_cut_short, {}

    def progress(self):
        """Harm done, less some of the harm taken and of the distance to the enemy."""
        game, pieces = (
            dict(zip(self.aec.columns[name], self.seen["observation"][name].T, strict=True))
            for name in ("game", "pieces")
        )
        far = pieces["to_enemy"] @ pieces["own"] / max(1, pieces["own"].sum())
        return 4 * game["own_health"] - 10 * game["enemy_health"] - 3 * far

    def action_masks(self):
        return self.seen["action_mask"]


class Scorer(BaseFeaturesExtractor):
    """One small network scores every option, and another values the game."""

    def __init__(self, space):
        super().__init__(space, features_dim=space["options"].shape[0] + 1)
        context = space["game"].shape[0] + space["pieces"].shape[1]
        self.words = nn.EmbeddingBag(int(space["words"].high.max()) + 1, 32, padding_idx=0)
        nn.init.zeros_(self.words.weight)
        self.columns = nn.Linear(space["options"].shape[1] + context, 32)
        self.score = nn.Sequential(nn.ReLU(), nn.Linear(32, 1))
        self.value = nn.Sequential(nn.Linear(context, 32), nn.ReLU(), nn.Linear(32, 1))

    def forward(self, seen):
        context = torch.cat([seen["game"], seen["pieces"][:, 0]], dim=1)
        present = seen["options"][..., 0] > 0
        rows = torch.cat([3 * seen["options"][present], context[present.nonzero()[:, 0]]], dim=1)
        hidden = self.columns(rows) + self.words(seen["words"][present].long())
        scores = torch.zeros(present.shape).masked_scatter(present, self.score(hidden))
        return torch.cat([scores, self.value(context)], dim=1)


class Policy(MaskableMultiInputActorCriticPolicy):
    """The scorer has done it all, so the usual last layers only take its output apart."""

    def _build(self, lr_schedule):
        self._build_mlp_extractor()
        self.action_net, self.value_net = lambda out: out[:, :-1], lambda out: out[:, -1:]
        self.optimizer = torch.optim.Adam(self.parameters(), lr_schedule(1))


def wins(model, seats, games):
    won = 0
    for seed in range(games):
        env = seats[seed % 2]
        (seen, _), ended = env.reset(seed=1_000_000 + seed), [False]
        while not any(ended):
            action, _ = model.predict(seen, action_masks=env.action_masks())
            seen, _, *ended, _ = env.step(action)
        won += env.aec.last(observe=False)[1] > 0
    return won


if __name__ == "__main__":
    ruleset, steps, games = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    torch.set_num_threads(1)
    seats = [AgainstRandom(ruleset, seat % 2) for seat in range(8)]
    model = MaskablePPO(
        Policy,
        DummyVecEnv([lambda env=env: env for env in seats]),
        learning_rate=0.005,
        n_steps=128,
        batch_size=256,
        n_epochs=3,
        gamma=0.95,
        gae_lambda=0.8,
        ent_coef=0.03,
        policy_kwargs={"features_extractor_class": Scorer, "net_arch": []},
        seed=0,
    )
    model.learn(steps).save(f"{ruleset}.zip")
    print(f"It won {wins(model, seats, games)} of {games} against random.")
