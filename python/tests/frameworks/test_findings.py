"""What the viewer shows reaches pandas and TensorBoard."""

import pickle

import pandas as pd
import pytest
from stable_baselines3 import PPO
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

import elsewise
from elsewise.sb3 import ElsewiseCallback


def test_a_training_is_logged_and_tabled(server, tmp_path):
    model = PPO("MlpPolicy", "CartPole-v1", n_steps=512, n_epochs=3, seed=0, device="cpu", tensorboard_log="board")
    callback = ElsewiseCallback(log=True)
    model.learn(1024, callback=callback)
    callback.close()
    board = EventAccumulator(str(tmp_path / "board/PPO_1")).Reload()
    drivers = [tag for tag in board.Tags()["scalars"] if tag.startswith("elsewise/value/drivers/")]
    assert any("pole" in tag for tag in drivers)
    assert sum(board.Scalars(tag)[-1].value for tag in drivers) == pytest.approx(1, abs=1e-3)
    assert b"The agent" in board.Tensors("elsewise/value/up/text_summary")[-1].tensor_proto.string_val[0]

    with elsewise.connect() as run:
        episodes = pd.DataFrame(run.episodes())
        assert episodes["length"].sum() == episodes["return"].sum() == 1024
        assert episodes["mean value"].notna().all()

        highlights = pd.DataFrame(run.highlights())
        assert {"value", "confidence"} <= set(highlights["outcome"])
        assert set(pd.DataFrame(run.highlights("value"))["outcome"]) == {"value"}

        shares = pd.DataFrame(run.drivers()).query("policy.isna()").groupby("outcome")["share"].sum()
        assert shares.tolist() == pytest.approx([1] * len(shares))

        reasons = run.why_not(highlights["step"][:3])
        assert set(reasons[0]) >= {"step", "text", "action_label", "counter_action_label", "phrase"}
        assert run.why_not(reasons[0]["step"], reasons[0]["counter_action_label"]) == reasons[:1]
        assert "The agent did not push" in repr(reasons)

        answers = run.explain_all({"step": step, "goals": [elsewise.change()]} for step in (1000, 1001))
    flat = pd.json_normalize(answers)
    assert flat["before.value"].tolist() == [answer.before["value"] for answer in answers]
    assert len(pd.json_normalize(answers[0])) == 1
    assert pickle.loads(pickle.dumps(answers[0])).text == answers[0].text
