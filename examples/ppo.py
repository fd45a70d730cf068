"""PPO with Stable-Baselines3, on the vector environment.

python -m pipeline agent=examples/ppo.py:Ppo ai=sensors ghosts=aipac
"""

import numpy as np
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv

ROUNDS = 20  # of learning, each followed by a point of the learning curve
POINTS_PER_REWARD = 100


class Ppo:
    def __init__(self, steps=4_000_000, envs=256, learning_rate=1e-3):
        self.steps = steps
        self.envs = envs
        self.learning_rate = learning_rate

    def train(self, task):
        envs = Adapter(task.make_vec(self.envs, autoreset_mode="SameStep"))
        settings = {"n_steps": 32, "batch_size": 4 * self.envs, "n_epochs": 4, "gamma": 0.99, "ent_coef": 0.01}
        self.model = PPO("MlpPolicy", envs, learning_rate=self.learning_rate, seed=task.seed, device="cpu", **settings)
        for done in range(1, ROUNDS + 1):
            self.model.learn(self.steps * done // ROUNDS - self.model.num_timesteps, reset_num_timesteps=False)
            task.log(score=task.validate(self.act))
            task.progress(done / ROUNDS)
        self.model.save(task.folder / "model.zip")

    def act(self, observations, masks):
        return self.model.predict(observations, deterministic=True)[0]

    def choose(self, game):
        return self.act(game.observation, game.action_mask)


class Adapter(VecEnv):
    """One of Gymnasium's vector environments as one of Stable-Baselines3's own."""

    def __init__(self, envs):
        self.envs = envs
        super().__init__(envs.num_envs, envs.single_observation_space, envs.single_action_space)

    def reset(self):
        return self.envs.reset(seed=self._seeds)[0]

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        observations, points, terminated, truncated, infos = self.envs.step(self.actions)
        ended = terminated | truncated
        each = [{} for _ in ended]
        for game in np.flatnonzero(ended):
            each[game] = {"terminal_observation": infos["final_obs"][game]}  # a limit ends the real game too
        return observations, points / POINTS_PER_REWARD, ended, each

    def get_attr(self, name, indices=None):
        return [getattr(self.envs, name)] * self.num_envs

    def close(self):
        self.envs.close()

    set_attr = env_method = env_is_wrapped = None  # PPO calls none of these
