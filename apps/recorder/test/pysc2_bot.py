"""A PySC2 agent that plays two episodes at `--sc2_port`, and prints the reward and the army's pixels of each step."""

import json
import os
import random
from pathlib import Path

# PySC2 4.0.0 passes a second argument, which Python 3.11 no longer takes.
shuffle = random.shuffle
random.shuffle = lambda items, _=None: shuffle(items)

from absl import app  # noqa: E402
from pysc2.env import sc2_env  # noqa: E402
from pysc2.lib.actions import FUNCTIONS  # noqa: E402
from pysc2.maps import lib  # noqa: E402


class Assault(lib.Map):
    filename = "Assault"
    players = 1
    score_index = 0
    step_mul = 16
    game_steps_per_episode = 1000


def main(_):
    # PySC2 looks for the game's files even when it launches nothing.
    for name in ("Versions/Base75689/SC2_x64", "Maps/Assault.SC2Map"):
        path = Path(os.environ["SC2PATH"], name)
        path.parent.mkdir(parents=True)
        path.touch(0o755)
    interface = sc2_env.AgentInterfaceFormat(sc2_env.Dimensions(screen=64, minimap=32), camera_width_world_units=64)
    players = [sc2_env.Agent(sc2_env.Race.terran)]
    rewards, pixels = [], []
    with sc2_env.SC2Env(map_name="Assault", players=players, agent_interface_format=interface, random_seed=5) as env:
        for _ in range(2):
            [step] = env.reset()
            while not step.last():
                pixels.append(int((step.observation.feature_screen.player_relative == 1).sum()))
                action = FUNCTIONS.select_army("select") if step.first() else FUNCTIONS.Attack_screen("now", [32, 6])
                [step] = env.step([action])
                rewards.append(int(step.reward))
    print(json.dumps({"rewards": rewards, "pixels": pixels}))


app.run(main)
