"""Names are found through wrappers, and each stands on the number that it describes."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import wrappers
from minigrid.wrappers import FullyObsWrapper, ImgObsWrapper, RGBImgPartialObsWrapper
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv, VecFrameStack

from elsewise.environments import make
from elsewise.spaces import parts
from elsewise.spec import spec_of

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

BODIES = (
    "Ant HalfCheetah Hopper Humanoid HumanoidStandup InvertedDoublePendulum InvertedPendulum Reacher Swimmer Walker2d"
)
OTHERS = "Acrobot-v1 CartPole-v1 MountainCar-v0 MountainCarContinuous-v0 Pendulum-v1 LunarLander-v3 Pusher-v5"
MORE = "LunarLanderContinuous-v3 BipedalWalker-v3 Blackjack-v1 CliffWalking-v1 FrozenLake8x8-v1"
TAXI = next(name for name in gym.registry if name.startswith("Taxi"))


def features_of(env, space="observation_space", **options):
    spaces = [
        getattr(env, f"single_{name}", None) or getattr(env, name) for name in ("observation_space", "action_space")
    ]
    return [each for _, leaf in parts(spec_of(*spaces, options, env)[space]) for each in leaf.get("features", [None])]


def names_of(env, space="observation_space", **options):
    return [each and each["name"] for each in features_of(env, space, **options)]


@pytest.mark.parametrize(
    "name",
    [*(f"{body}-v{version}" for body in BODIES.split() for version in (4, 5)), *f"{OTHERS} {MORE}".split(), TAXI],
)
def test_every_feature_and_action_has_a_name_of_its_own(name):
    env = make(name)
    for space in ("observation_space", "action_space"):
        names = names_of(env, space)
        assert None not in names
        assert len(set(names)) == len(names)


def test_a_body_is_named_after_its_own_joints():
    env = gym.make("Humanoid-v5", exclude_current_positions_from_observation=False, include_cinert_in_observation=False)
    env.reset(seed=0)
    seen = dict(zip(names_of(env), env.step(np.linspace(-0.3, 0.3, 17))[0], strict=True))
    data = env.unwrapped.data
    assert seen["torso height"] == data.joint("root").qpos[2]
    assert seen["left knee joint angle"] == data.joint("left_knee").qpos[0]
    assert seen["right hip y joint angular velocity"] == data.joint("right_hip_y").qvel[0]
    assert seen["pelvis body velocity x"] == data.body("pelvis").cvel[3]
    assert seen["left elbow joint actuator force"] == data.joint("left_elbow").qfrc_actuator[0]
    # The Ant's motors are not in the order of its joints.
    assert names_of(gym.make("Ant-v5"), "action_space")[:3] == [
        f"{j} joint torque" for j in ("hip 4", "ankle 4", "hip 1")
    ]


def test_the_landers_legs_are_on_their_sides():
    env = gym.make("LunarLander-v3")
    env.reset(seed=0)
    first, second = (leg.position.x for leg in env.unwrapped.legs)
    assert first > second
    assert names_of(env)[6:] == ["right leg", "left leg"]


@pytest.mark.parametrize(
    "stacked",
    [
        lambda: wrappers.FrameStackObservation(gym.make("LunarLander-v3"), 3),
        lambda: wrappers.FlattenObservation(wrappers.FrameStackObservation(gym.make("LunarLander-v3"), 3)),
        lambda: VecFrameStack(make_vec_env("LunarLander-v3"), 3),
        lambda: make("LunarLander-v3", (24,)),
    ],
)
def test_older_frames_keep_their_labels_and_words(stacked):
    features = features_of(stacked())
    assert [each.get("age") for each in features[::8]] == [2, 1, None]
    assert features[7] == features[23] | {"name": "left leg (t-2)", "age": 2}
    assert features[9]["words"]["more"] == "the lander had been higher one step earlier"


def test_an_environment_in_another_process_is_named():
    hoppers = [
        make_vec_env("Hopper-v5", vec_env_cls=SubprocVecEnv, vec_env_kwargs={"start_method": "fork"}),
        gym.make_vec("Hopper-v5", 1, "async"),
        gym.make_vec("Hopper-v5", 1, "sync"),
    ]
    for env in hoppers:
        assert names_of(env)[2] == "thigh joint angle"
        env.close()


def test_a_name_that_may_be_wrong_is_left_out():
    lander = gym.make("LunarLander-v3")
    assert features_of(wrappers.NormalizeObservation(lander))[6] == {"name": "right leg"}
    assert names_of(wrappers.TransformObservation(lander, lambda x: x[:2], gym.spaces.Box(0, 1, (2,)))) == [None]
    assert names_of(wrappers.TransformAction(lander, lambda a: 3 - a, None), "action_space") == [None]
    assert names_of(ImgObsWrapper(RGBImgPartialObsWrapper(make("MiniGrid-Empty-5x5-v0")))) == [None]


def test_the_users_names_come_first():
    assert names_of(gym.make("MountainCar-v0"), features=["x", "v"]) == ["x", "v"]


def test_minigrid_has_labelled_layers():
    env = ImgObsWrapper(make("MiniGrid-DoorKey-5x5-v0"))
    things, colours, _ = features_of(env)
    env.reset(seed=0)
    env.unwrapped.carrying = next(each for each in env.unwrapped.grid.grid if each and each.type == "key")
    thing, colour, _ = env.step(6)[0][tuple(things["words"]["playerAt"])]
    assert (things["labels"][str(thing)], colours["labels"][str(colour)]) == ("key", "yellow")
    assert features_of(env, "action_space")[0]["labels"]["3"] == "pick up"
    assert "playerAt" not in features_of(ImgObsWrapper(FullyObsWrapper(env.env)))[0]["words"]


def test_atari_gets_the_usual_wrappers_and_its_joystick():
    env = make("ALE/Pong-v5", (4, 84, 84))
    assert env.reset(seed=0)[0].shape == (84, 84, 4)
    assert names_of(env) == ["screen (t-3)", "screen (t-2)", "screen (t-1)", "screen"]
    labels = features_of(env, "action_space")[0]["labels"]
    assert (labels["0"], labels["5"]) == ("do nothing", "left + fire")
