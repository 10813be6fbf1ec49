// The same episodes, laid out in each way that libraries and people save them, read the same.

import fc from "fast-check";
import { expect, test } from "vitest";
import { floats, imported, npy, npz } from "./recordings.ts";

const range = (length: number) => Array.from({ length }, (_, i) => i);
const load = (arrays, options = {}) => imported("a.npz", npz(arrays), options);

/** Each has one more observation than steps. */
function episodesOf(lengths: number[]) {
  return lengths.map((length, episode) => ({
    obs: range(length + 1).map((time) => [100 * episode + time, 1]),
    actions: range(length).map((time) => time % 2),
    rewards: range(length).map((time) => time + 1),
    dones: range(length).map((time) => Number(time === length - 1)),
  }));
}

function flat(episodes, ...keys) {
  const entries = keys.map((key) => [key, episodes.flatMap((episode) => episode[key])]);
  return Object.fromEntries(
    entries.map(([key, rows]) => [key, floats(rows.flat(), rows.length, ...(key === "obs" ? [2] : []))]),
  );
}

function padded(episodes, ...keys) {
  const longest = Math.max(...episodes.map(({ actions }) => actions.length));
  const arrayOf = (key) => {
    const shape = key === "obs" ? [longest + 1, 2] : [longest];
    const size = shape.reduce((a, b) => a * b);
    const values = episodes.flatMap((episode) => [...episode[key].flat(), ...Array(size).fill(0)].slice(0, size));
    return floats(values, episodes.length, ...shape);
  };
  return Object.fromEntries(keys.map((key) => [key, arrayOf(key)]));
}

const lengthsOf = (episodes) => floats(episodes.map(({ actions }) => actions.length));
const lines = (records) => records.map((record) => JSON.stringify(record)).join("\n");
const stepsOf = ({ obs, actions, rewards, dones }) =>
  actions.map((action, i) => ({ obs: obs[i], action, reward: rewards[i], done: dones[i], next_obs: obs[i + 1] }));
const LAYOUTS = {
  imitation: (episodes) => {
    const indices = episodes.slice(1).map((_, i) => episodes.slice(0, i + 1).flatMap(({ actions }) => actions).length);
    const terminal = floats(episodes.map(() => 1));
    return load({ ...flat(episodes, "obs", "actions", "rewards"), terminal, indices: floats(indices) });
  },
  "flat, with flags": (episodes) => load(flat(episodes, "obs", "actions", "rewards", "dones")),
  "flat, with lengths": (episodes) =>
    load({ ...flat(episodes, "obs", "actions", "rewards"), lengths: lengthsOf(episodes) }),
  "padded, with flags": (episodes) => load(padded(episodes, "obs", "actions", "rewards", "dones")),
  "padded, with lengths": (episodes) =>
    load({ ...padded(episodes, "obs", "actions", "rewards"), lengths: lengthsOf(episodes) }),
  "an episode on each line": (episodes) => imported("a.jsonl", lines(episodes)),
  "a list of episodes": (episodes) => imported("a.json", JSON.stringify({ seed: 1, episodes }, null, 2)),
  "lists of steps": (episodes) => imported("a.json", JSON.stringify(episodes.map(stepsOf))),
  "pandas' columns": (episodes) => {
    const steps = episodes.flatMap(stepsOf);
    const columns = Object.keys(steps[0]).map((key) => [key, { ...steps.map((step) => step[key]) }]);
    return imported("a.json", JSON.stringify(Object.fromEntries(columns)));
  },
};

test.each(Object.entries(LAYOUTS))("%s", async (_, saved) => {
  const property = fc.asyncProperty(
    fc.array(fc.integer({ min: 2, max: 6 }), { minLength: 1, maxLength: 4 }),
    async (lengths) => {
      const episodes = episodesOf(lengths);
      const { steps } = await saved(episodes);
      expect([...steps.observations[0]]).toEqual(episodes.flatMap(({ obs }) => obs.slice(0, -1)).flat());
      expect([...steps.rewards]).toEqual(episodes.flatMap(({ rewards }) => rewards));
      expect([...steps.times]).toEqual(lengths.flatMap(range));
      expect([...steps.finals.observations[0]]).toEqual(episodes.flatMap(({ obs }) => obs.at(-1)));
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 3, examples: [[[3, 3]], [[4]]] });
});

test("imitation's flag for each episode tells an end from a cut", async () => {
  const arrays = flat(episodesOf([2, 1]), "obs", "actions");
  const { steps } = await load({ ...arrays, indices: floats([2]), terminal: npy("|b1", [2], Uint8Array.of(0, 1)) });
  expect([[...steps.terminations], [...steps.truncations]]).toEqual([
    [0, 0, 1],
    [0, 1, 0],
  ]);
  await expect(load(arrays)).rejects.toThrow("actions has 3 rows, but obs has 5, which is not one more for each");
});

test("the one further observation of a loop that resets by itself is no episode's last", async () => {
  const single = await load({ obs: floats(range(5)), actions: floats([0, 1, 0, 1]), dones: floats([1, 0, 1, 0]) });
  const vector = await load({ obs: floats(range(6), 3, 2, 1), rewards: floats(range(4), 2, 2) });
  for (const { steps } of [single, vector])
    expect([[...steps.observations[0]], steps.finals]).toEqual([range(4), undefined]);
  expect([...vector.steps.episodes]).toEqual([0, 1, 0, 1]);
});

test("flags, or else the way that observations move, tell episodes from environments", async () => {
  const count = async (arrays, options = {}) => new Set((await load(arrays, options)).steps.episodes).size;
  const grid = (rows, columns, at, ...inner) =>
    floats(
      range(rows).flatMap((row) => range(columns).map((column) => at(row, column))),
      rows,
      columns,
      ...inner,
    );
  const noise = { obs: grid(4, 10, (row, column) => (row + column) % 2, 1), values: grid(4, 10, () => 0) };
  expect(await count({ ...noise, dones: grid(4, 10, (_, column) => Number(column === 9)) })).toBe(4);
  expect(await count({ ...noise, dones: grid(4, 10, (row) => Number(row === 3)) })).toBe(10);
  expect(await count({ ...noise, obs: grid(4, 10, (row, column) => 50 * row + column, 1) })).toBe(4);
  await expect(count(noise)).rejects.toThrow("4 steps of 10 environments, or 4 episodes of 10 steps: add --first-axis");
  expect([await count(noise, { firstAxis: "steps" }), await count(noise, { firstAxis: "episodes" })]).toEqual([10, 4]);
});

test("a line for each step of several environments is no batch of one's steps", async () => {
  const records = range(6).map((time) => ({ obs: [[time], [100 + time]], reward: [0, 1], done: [false, false] }));
  expect([...(await imported("a.jsonl", lines(records))).steps.episodes]).toEqual(range(12).map((i) => i % 2));
});
