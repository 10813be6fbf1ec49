import { existsSync, readFileSync } from "node:fs";
import { box, dict, discrete, layoutOf } from "@elsewise/gym";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { CartPole } from "../src/index.ts";
import { scene } from "../src/scene.ts";

const EPISODES = new URL("../../../../shared/cartpole/cartpole-v1.json", import.meta.url);

describe("the environment", () => {
  test("replays Gymnasium's episodes from their seeds", ({ skip }) => {
    skip(!existsSync(EPISODES), "../shared/cartpole is missing");
    for (const episode of JSON.parse(readFileSync(EPISODES, "utf8")).episodes) {
      const env = new CartPole();
      env.reset({ seed: episode.seed });
      expect(env.state).toEqual(episode.state0);
      episode.actions.forEach((action, t) => {
        const last = t === episode.actions.length - 1;
        expect(env.step(action)).toEqual({
          observation: new Float32Array(episode.states[t]),
          reward: episode.rewards[t],
          terminated: last && episode.terminated,
          truncated: last && episode.truncated,
        });
        // Sines differ in the last bit between libraries, and the system is chaotic, so each step starts afresh.
        env.state.forEach((value, i) => expect(value).toBeCloseTo(episode.states[t][i], 14));
        env.state = episode.states[t];
      });
    }
  });

  test("seed 42 starts where Gymnasium starts, and later resets go on from it", () => {
    const [env, twin] = [new CartPole(), new CartPole()];
    const first = env.reset({ seed: 42 }).observation;
    [0.0273956, -0.00611216, 0.03585979, 0.0197368].forEach((value, i) => expect(first[i]).toBeCloseTo(value, 7));
    twin.reset({ seed: 42 });
    const second = env.reset().observation;
    expect(second).not.toEqual(first);
    expect(twin.reset().observation).toEqual(second);
  });

  test.each([
    [false, [1, 1, 0]],
    [true, [0, -1, -1]],
  ])("rewards before, at and after failure (Sutton and Barto's: %s)", (suttonBartoReward, rewards) => {
    const env = new CartPole({ suttonBartoReward });
    env.reset();
    env.state = [2.37, 1, 0, 0];
    expect(rewards.map(() => env.step(1).reward)).toEqual(rewards);
  });

  test("both flags can be set together", () => {
    const env = new CartPole();
    env.reset();
    for (let t = 1; t < 500; t++) expect(env.step(t % 2).truncated).toBe(false);
    env.state = [2.4, 1, 0, 0];
    expect(env.step(1)).toMatchObject({ terminated: true, truncated: true });
  });

  test("refuses a bad action and a step before a reset", () => {
    expect(() => new CartPole().step(2)).toThrow("must be 0 or 1, but is 2");
    expect(() => new CartPole().step(0)).toThrow("needs a reset");
  });
});

describe("the scene", () => {
  const { id, observationSpace } = new CartPole();
  const layout = layoutOf(observationSpace);

  test("matches runs from here, from Python and from a file", () => {
    const imported = box([4], { features: layout.leaves[0].features.map(({ name }) => ({ name })) });
    expect([scene.matches(id, observationSpace), scene.matches("CartPole-v0", box([4]))]).toEqual([true, true]);
    expect(scene.matches("", imported)).toBe(true);
    expect(scene.matches("", box([4]))).toBe(false);
    expect(scene.matches("CartPoleSwingUp-v1", box([4]))).toBe(false);
    expect(scene.matches(id, box([4, 4]))).toBe(false);
    expect(scene.matches(id, dict({ state: box([4]) }))).toBe(false);
  });

  test("adds its words and keeps the user's names", () => {
    const { features } = scene.nameObservations(box([4], { features: [..."xvaw"].map((name) => ({ name })) }));
    expect(features[2]).toMatchObject({ name: "a", words: { less: "the pole had leaned further left" } });
    expect(scene.nameActions(discrete(2)).features[0].labels[1]).toBe("push right");
    expect(scene.nameActions(discrete(3))).toEqual(discrete(3));
  });

  test("knows the states in which no agent acts", () => {
    const broken = (...state) => scene.violations(layout, Float64Array.from(state));
    expect(broken(2.3, 3, -0.2, 3)).toEqual([]);
    expect(broken(-2.5, 0, 0.21, 0)).toEqual(["the cart is off the track", "the pole has fallen past 12°"]);
    expect(broken(0, NaN, 0, 0)).toEqual(["a value is not finite"]);
  });

  test("draws any four numbers", () => {
    const states = fc.float64Array({ minLength: 4, maxLength: 4 });
    const drawable = fc.property(states, (frame) => {
      expect(JSON.stringify(scene.draw(layout, frame))).not.toContain("null");
      expect(new Set(scene.text(layout, frame).map((line) => line.length)).size).toBe(1);
    });
    fc.assert(drawable, { seed: 1, examples: [[Float64Array.of(9, 9, 9, 9)], [Float64Array.of(-9, -9, -9, NaN)]] });
  });
});
