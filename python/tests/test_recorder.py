from functools import partial

import gymnasium as gym
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.vector import AutoresetMode
from toys import Counter, Sampled, check_counter, play

import elsewise


def value_of(observations):
    return observations @ [100, 10, 1]


def counters(count, **options):
    return gym.vector.SyncVectorEnv([partial(Counter, lane) for lane in range(count)], **options)


@pytest.mark.parametrize("wrapped", [False, True])
@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_rows_belong_to_their_observation_in_every_autoreset_mode(server, mode, wrapped):
    envs = counters(3, autoreset_mode=mode, copy=False)
    if wrapped:
        envs = elsewise.watch(envs, witness=lambda batch: {"value": value_of(batch)})
    recorder = envs.recorder if wrapped else elsewise.Recorder(envs)

    def reset(mask=None):
        observation, _ = envs.reset(options=None if mask is None else {"reset_mask": mask})
        if not wrapped:
            recorder.reset(observation, mask)
        return observation

    observation = reset()
    for step in range(40):
        action, value = observation[:, 2].astype(int) % 3, value_of(observation)
        observation, _, terminated, truncated, _ = result = envs.step(action)
        if not wrapped:
            recorder.step(action, *result, value=value)
        if step == 20:
            observation = reset()
        elif mode == AutoresetMode.DISABLED and (terminated | truncated).any():
            observation = reset(terminated | truncated)
    recorder.close()

    stored = server.stored(recorder.run)
    check_counter(stored)
    np.testing.assert_array_equal(stored["value"], value_of(stored["observation"]))
    np.testing.assert_array_equal(stored["action"], stored["time"] % 3)
    assert 90 < len(stored) < 120 if mode == AutoresetMode.NEXT_STEP else len(stored) == 120
    assert server.info(recorder.run)["state"] == "finished"


LEAVES = [
    spaces.Box(-np.inf, np.inf, (2,), np.float64),
    spaces.Box(-1, 1, (), np.float32),
    spaces.Box(-1, 1, (3,), np.float16),
    spaces.Box(0, 255, (5, 5, 2), np.uint8),
    spaces.Box(0, 9, (2, 3, 4, 4), np.int16),
    spaces.Box(-(2**50), 2**50, (2,), np.int64),
    spaces.Box(0, 1, (3, 3), np.bool_),
    spaces.Discrete(3, start=-1),
    spaces.MultiDiscrete([[2, 3], [4, 5]], start=[[1, 1], [0, -2]]),
    spaces.MultiBinary(4),
]


def test_every_kind_of_space_is_stored_exactly(server):
    inner = spaces.Dict([(10, LEAVES[0]), (2, spaces.Tuple(LEAVES[1:]))])
    env = Sampled(inner, spaces.Tuple([spaces.Discrete(3, start=5), spaces.Box(-1, 1, (2,))]))
    recorded = elsewise.watch(env)
    recorded.reset()
    for _ in range(7):
        recorded.step(env.action_space.sample())
    recorded.close()

    stored = server.stored(recorded.recorder.run)
    for kind, observations in (("observation", env.acted_on), ("final", env.finals)):
        for i, name in enumerate(["10", *(f"2.{i}" for i in range(len(LEAVES) - 1))]):
            expected = np.array([[each[10], *each[2]][i] for each in observations])
            np.testing.assert_array_equal(stored[f"{kind}.{name}"].ravel(), expected.ravel())
    np.testing.assert_array_equal(stored["action"], [[choice, *push] for choice, push in env.actions])
    leaves = stored.spec["observation_space"]["entries"][1][1]["spaces"]
    assert [leaves[2]["channels"], leaves[3]["channels"]] == ["last", "first"]


def test_the_array_is_trusted_over_the_space(server):
    with elsewise.Recorder(Counter()) as recorder:
        recorder.reset([0, 0, 0])
        for _ in range(2):
            recorder.step(np.int64(1), np.array([0.1, np.nan, np.inf]), np.float32(1), np.False_, 0)
    np.testing.assert_array_equal(server.stored(recorder.run)["observation"][1], [0.1, np.nan, np.inf])


def test_names_words_outcomes_and_captions_reach_the_run(server):
    clock = {"name": "time", "words": {"more": "it had been later"}}
    env = Counter()
    with elsewise.Recorder(
        env,
        features=[{"name": "lane", "labels": ["inner", "outer"]}, "episode", clock],
        actions=["left", "stay", "right"],
        outcomes={"late": lambda batch: batch[:, 2] > 1},
        categories={"late": ["early", "late"]},
        captions=lambda observation: "the start" if observation[2] == 0 else None,
    ) as recorder:
        play(recorder, env, 2)
        play(recorder, env, 3, outcomes={"entropy": 0.5}, caption="given", q=[1, 2, 3])

    stored = server.stored(recorder.run)
    lane = {"name": "lane", "categorical": True, "labels": {"0": "inner", "1": "outer"}}
    assert stored.spec["observation_space"]["features"] == [lane, {"name": "episode"}, clock]
    assert stored.spec["action_space"]["features"][0]["labels"] == {"0": "left", "1": "stay", "2": "right"}
    assert stored.spec["outcomes"] == [{"name": "late", "categorical": True, "labels": {"0": "early", "1": "late"}}]
    assert stored.table["caption"].to_pylist() == ["the start", None, "given", "given", "given"]
    np.testing.assert_array_equal(stored["custom.late"], [0, 0, 0, 0, 1])
    np.testing.assert_array_equal(stored["custom.entropy"], [np.nan, np.nan, 0.5, 0.5, 0.5])
    np.testing.assert_array_equal(stored["q"][:, 2], [np.nan, np.nan, 3, 3, 3])


def test_a_share_of_the_episodes_and_environments_is_recorded_whole(server):
    envs = elsewise.watch(counters(5, autoreset_mode=AutoresetMode.SAME_STEP), envs=2, share=0.25)
    envs.reset()
    for _ in range(140):
        envs.step(np.zeros(5, int))
    envs.close()

    stored = server.stored(envs.recorder.run)
    check_counter(stored)
    assert set(stored["observation"][:, 0]) <= {0, 1}
    assert len(stored.episodes()) in (20, 21)
    assert server.info(envs.recorder.run)["dropped"] == 0


def test_a_step_wider_than_a_message_is_split(server):
    class Wide:
        num_envs, single_observation_space, single_action_space = 70_000, spaces.Discrete(9), spaces.Discrete(2)

    zeros = np.zeros(Wide.num_envs, int)
    with elsewise.Recorder(Wide()) as recorder:
        recorder.reset(zeros)
        recorder.step(zeros, zeros, zeros, zeros, zeros)
    assert len(server.stored(recorder.run)) == Wide.num_envs


def test_the_version_rises_only_when_the_agent_changes_and_counts_on_in_a_named_run(server):
    weights = np.ones(3)
    for _ in range(2):
        env = Counter()
        with elsewise.Recorder(env, weights, lambda w, batch: {"value": batch @ w}, run="again") as recorder:
            for change in (0, 0, 1):
                weights += change
                play(recorder, env, 1)
                recorder.flush()
    assert server.stored("again")["policy"].tolist() == [0, 0, 1, 2, 2, 3]


def test_a_witness_that_draws_random_numbers_changes_nothing_and_is_not_offered(server, notices):
    env = Counter()
    np.random.seed(0)
    with elsewise.Recorder(env, witness=lambda batch: {"value": np.random.rand(len(batch))}) as recorder:
        play(recorder, env, 5)
        recorder.flush()
        assert server.info(recorder.run)["witness"] is None
    assert np.random.rand() == np.random.RandomState(0).rand()
    assert len(notices.matching("cannot be a witness")) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"feature": []}, 'no option "feature"; did you mean "features"'),
        ({"share": 50}, "share must be above 0 and at most 1, but is 50"),
        ({"run": "../up"}, "run must be a folder's name"),
        ({"features": "a,b"}, "features must be a list"),
    ],
)
def test_a_bad_option_is_refused_before_training(options, message):
    with pytest.raises(elsewise.ElsewiseError, match=message):
        elsewise.Recorder(Counter(), **options)


def test_an_unsupported_space_is_refused_by_name():
    with pytest.raises(elsewise.ElsewiseError, match="a Text space is not supported"):
        elsewise.Recorder(Sampled(spaces.Dict({"mission": spaces.Text(5)})))


def test_bad_input_during_training_is_said_once_and_costs_only_its_own_steps(server, notices):
    env = Counter()
    with elsewise.Recorder(env, witness=lambda batch: 1 / 0, features=["one", "two"]) as recorder:
        recorder.step(1, np.zeros(3, np.float32), 0, False, False)
        play(recorder, env, 2, logit=[1, 2, 3])
        play(recorder, env, 3)
        recorder.step(1, np.zeros(4), 0, False, False)
    assert (len(server.stored(recorder.run)), server.info(recorder.run)["dropped"], recorder.dropped) == (3, 4, 4)
    for said in (
        "features is ignored: the space has 3 elements, but 2 names",
        r"call recorder.reset\(observation\)",
        'there is no output "logit"',
        r"must have shape \(3,\), but has shape \(4,\)",
        "without the agent's outputs: ZeroDivisionError",
        "4 steps of .* were dropped",
    ):
        assert len(notices.matching(said)) == 1, said


def test_one_variable_turns_it_all_off(monkeypatch, tmp_path, notices):
    monkeypatch.setenv("ELSEWISE_DISABLE", "1")
    env = Counter()
    with elsewise.Recorder(env) as recorder:
        play(recorder, env, 5)
        recorder.flush()
    assert not notices.lines
    assert not list(tmp_path.iterdir())
