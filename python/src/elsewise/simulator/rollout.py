"""One rollout, from where the environment stands: these actions, then the agent's."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..arrays import Array, Leaves
from .channel import Channel, Message
from .drawing import image_of
from .network import Network
from .states import show
from .stepper import Stepper


@dataclass
class Player:
    """What a process needs to play rollouts. A forked copy inherits it."""

    stepper: Stepper
    channel: Channel
    networks: dict[int, Network]

    def play(self, job: Message) -> Message:
        stepper = self.stepper
        standing = show(stepper, job["observation"]) if "observation" in job else None
        agent = self._agent_of(job)
        given = job["actions"].reshape(-1, stepper.action_size)
        rewards: list[float] = []
        actions, preferred, seen, masks, images = [], [], [], [], []
        terminated = truncated = False
        lacking = job.get("enough", math.inf)
        while True:
            last = terminated or truncated or len(rewards) == job["steps"] or lacking <= 0
            kept = job["observe"] == "all" or (last and job["observe"] == "last")
            leaves = stepper.leaves() if agent or kept else []
            mask = stepper.mask() if job["masked"] else None
            if kept:
                seen.append(leaves)
                masks.append(mask)
            if (draw := job.get("draw")) and (
                last or len(rewards) in range(draw["first"], job["steps"], draw["every"])
            ):
                images.append(image_of(stepper.env, draw["width"], draw["png"]) | {"time": len(rewards)})
            if last:
                break
            action = given[len(rewards)] if len(rewards) < len(given) else None
            if agent:
                preferred.append(agent(leaves, mask))
                if action is None or math.isnan(action[0]) or not _is_legal(action, mask, job["choices"]):
                    action = preferred[-1]
                elif job.get("offsets"):
                    action = np.clip(preferred[-1] + action, job["choices"]["low"], job["choices"]["high"])
            assert action is not None
            reward, terminated, truncated = stepper.step(action)
            actions.append(action)
            rewards.append(reward)
            lacking -= reward
        return {
            "actions": np.array(actions, np.float64),
            "preferred": np.array(preferred, np.float64),
            "rewards": np.array(rewards, np.float64),
            "terminated": terminated,
            "truncated": truncated,
            "observations": [np.array(leaf) for leaf in zip(*seen, strict=True)],
            "masks": np.array(masks) if job["masked"] else None,
            "standing": standing,
            "images": images,
        }

    def _agent_of(self, job: Message) -> Callable[[Leaves, Array | None], Array] | None:
        def ask(leaves: Leaves, mask: Array | None) -> Array:
            self.channel.send({"type": "act", "job": job["id"], "observations": leaves, "mask": mask})
            return self.channel.receive()["action"]  # type: ignore[no-any-return]

        if "agent" not in job:
            return None
        if job["agent"] == "ask":
            return ask
        network = partial(self.networks[job["agent"]], choices=job["choices"])
        return partial(_overridden, network, job) if "override" in job else network


def _overridden(
    agent: Callable[[Leaves, Array | None], Array], job: Message, leaves: Leaves, mask: Array | None
) -> Array:
    """The agent's action, corrected if the observation is within the override's bounds."""
    action = agent(leaves, mask)
    for bound in job["override"]["bounds"]:
        value, low, high = leaves[bound["leaf"]].item(bound["index"]), bound["low"], bound["high"]
        if not ((low is None or value >= low) and (high is None or value <= high)):
            return action
    correction, choices = job["override"]["correction"], job["choices"]
    other, i = np.array(action, np.float64), correction["dimension"]
    if "replace" in correction:
        other[i] = correction["replace"].get(str(int(other[i])), other[i])
        return other if _is_legal(other, mask, choices) else action
    other[i] = min(max(correction["scale"] * other[i] + correction["offset"], choices["low"][i]), choices["high"][i])
    return other


def _is_legal(action: Array, mask: Array | None, choices: Message) -> bool:
    if mask is None:
        return True
    firsts = np.cumsum([0, *choices["factors"][:-1]])
    return bool(mask[firsts + action.astype(int) - choices["starts"]].all())
