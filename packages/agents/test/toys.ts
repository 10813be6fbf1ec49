// Tasks whose best play is known.

import { box, createRandom, discrete } from "@elsewise/gym";

/** One step long: `pose` draws an observation and the action that earns 1. */
export function quiz(observationSpace, actionSpace, pose) {
  let [random, right] = [createRandom(0), undefined];
  const reset = ({ seed } = {}) => {
    if (seed !== undefined) random = createRandom(seed);
    const [observation, answer] = pose(random);
    right = answer;
    return { observation };
  };
  const step = (action) => {
    const reward = Number(String(action) === String(right));
    return { ...reset(), reward, terminated: true, truncated: false };
  };
  return { id: "Quiz", observationSpace, actionSpace, reset, step };
}

/** Pays 1 a step, and ends after five as `ending` says. Its observation never changes. */
export function treadmill(ending) {
  let time = 0;
  return {
    id: "Treadmill",
    observationSpace: box([1]),
    actionSpace: discrete(2),
    reset: () => ((time = 0), { observation: [1] }),
    step: () => ({ observation: [1], reward: 1, terminated: false, truncated: false, [ending]: ++time === 5 }),
  };
}

export function copies(count, create) {
  return Array.from({ length: count }, () => create());
}

/** Keeps what a recorder would be sent. */
export function memorySink() {
  const sink = {
    policy: 0,
    steps: [],
    policies: new Map(),
    record: (step) => void sink.steps.push({ ...structuredClone(step), policy: sink.policy }),
    abandonEpisode() {},
    uploadPolicy: (version, onnx) => sink.policies.set(version, onnx),
  };
  return sink;
}
