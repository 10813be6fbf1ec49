"""Real agents get counterfactuals that they bear out, while they train and after their process has gone."""

import json

import numpy as np
import pytest
import stable_baselines3
import torch
from harness import elsewise as command
from harness import python, until
from IPython.core.formatters import DisplayFormatter

import elsewise

TRAINING = """
import os, sys, stable_baselines3
from stable_baselines3.common.callbacks import ConvertCallback
from elsewise.sb3 import ElsewiseCallback

algorithm, env = sys.argv[1:]
settings = {"n_steps": 512} if algorithm == "PPO" else {"batch_size": 64, "policy_kwargs": {"net_arch": [64, 64]}}
model = getattr(stable_baselines3, algorithm)("MlpPolicy", env, seed=0, device="cpu", **settings)
model.learn(10**7, callback=[ElsewiseCallback(run="agent"), ConvertCallback(lambda *_: not os.path.exists("enough"))])
model.save("model")
"""


def values_by(model, observations):
    seen, policy = torch.tensor(np.array(observations), dtype=torch.float32), model.policy
    with torch.no_grad():
        if hasattr(policy, "critic"):
            return torch.cat(policy.critic(seen, policy.actor(seen, deterministic=True)), 1).amin(1).numpy()
        return policy.predict_values(seen)[:, 0].numpy()


@pytest.mark.parametrize(("algorithm", "env", "steps"), [("PPO", "Acrobot-v1", 6000), ("SAC", "Pendulum-v1", 1500)])
def test_counterfactuals_are_confirmed_during_training_and_after(own_server, tmp_path, algorithm, env, steps):
    def check(ask, value_of, **options):
        """Moves the value of some steps both ways. Whatever a tenth of the recording achieves must be found."""
        stored = own_server.stored("agent")
        seen = stored["observation"]
        by = float(np.ptp(np.quantile(value_of(stored.policies()[-1], seen), [0.1, 0.9])) / 4)
        asked = [(step, sign) for step in range(50, len(seen), len(seen) // 6) for sign in (1, -1)]
        ways = {1: elsewise.up("value", by), -1: elsewise.down("value", by)}
        answers = ask([{"step": step, "goals": [ways[sign]], **options} for step, sign in asked])
        for (step, sign), answer in zip(asked, answers, strict=True):
            values = value_of(answer["policy_version"], seen)
            if answer["found"]:
                [after] = value_of(answer["policy_version"], np.array([answer["observation"]]))
                assert answer["evidence"] == "agent"
                assert sign * (after - values[step]) >= by - 1e-4
                assert np.hypot(*answer["observation"][:2]) == pytest.approx(1, abs=0.01)
            else:
                assert np.mean(sign * (values - values[step]) >= by) < 0.1, answer["text"]
        found = [answer for answer in answers if answer["found"]]
        assert found
        return found

    own_server.start()
    training = python(TRAINING, algorithm, env)
    try:
        until(lambda: own_server.info("agent").get("steps", 0) >= steps or training.poll(), 900)
        with elsewise.connect("agent") as run:
            answers = check(
                run.explain_all, lambda version, seen: own_server.stored("agent").ask(version, seen)["value"]
            )
            assert run.info()["state"] == "live"
            shown, _ = DisplayFormatter().format(answers[0])
    finally:
        (tmp_path / "enough").touch()
        _, errors = training.communicate()
    assert training.returncode == 0, errors
    assert answers[0].text in shown["text/plain"]
    assert "image/svg+xml" in shown["text/html"]

    def by_command(queries):
        (tmp_path / "queries.jsonl").write_text("\n".join(map(json.dumps, queries)))
        return list(
            map(json.loads, command("explain", own_server.runs / "agent", "--queries", "queries.jsonl").splitlines())
        )

    saved = getattr(stable_baselines3, algorithm).load("model", device="cpu")
    with elsewise.connect("agent") as run:
        until(lambda: (run.info()["model"] or {}).get("policy_version") == run.info()["policies"][-1], 600)
        final = run.info()["policies"][-1]
        check(run.explain_all, lambda _, seen: values_by(saved, seen), policy=final)
    own_server.kill()
    check(by_command, lambda _, seen: values_by(saved, seen), policy=final)
