import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ElsewiseError } from "@elsewise/client";
import { box, createRandom } from "@elsewise/gym";
import { furtherOutcomesOf, outcomesOf } from "@elsewise/interestingness";
import fc from "fast-check";
import { expect, test } from "vitest";
import { Envelope } from "../../src/views/envelope.ts";
import { EpisodeTable } from "../../src/views/episodes.ts";
import { Views } from "../../src/views/index.ts";
import { principalAxes } from "../../src/views/map.ts";
import { stepsOf, write } from "./runs.ts";

/** With the whole run read, however slow the machine. */
async function open(
  folder,
  views = new Views(folder, {
    scenes: [],
    explainer: () => Promise.reject(new ElsewiseError("not_ready", "no model")),
  }),
) {
  for (let summary; !summary || summary.indexed < summary.steps;) summary = await views.handle("summary", {});
  return views;
}
const seriesOf = (timeline, name) => timeline.series.find((series) => series.name === name);
const close = (values) => [...values].map((value) => (Number.isNaN(value) ? NaN : expect.closeTo(value, 9)));

test("an envelope keeps the extremes and mean of each bucket", () => {
  const values = fc.array(fc.oneof(fc.integer(), fc.constant(NaN)), { minLength: 1, maxLength: 200, size: "max" });
  fc.assert(
    fc.property(values, fc.nat(200), fc.integer({ min: 1, max: 3 }), (all, cut, group) => {
      const envelope = new Envelope(8);
      envelope.add("x", 0, all.slice(0, cut));
      envelope.add("x", Math.min(cut, all.length), all.slice(cut));
      const width = envelope.width * group;
      const [{ low, mean, high }] = envelope.series(0, Math.ceil(all.length / width), group);
      low.forEach((_, i) => {
        const own = all.slice(i * width, (i + 1) * width).filter(Number.isFinite);
        const sum = own.reduce((a, b) => a + b, 0);
        expect([low[i], mean[i], high[i]]).toEqual(
          own.length ? [Math.min(...own), sum / own.length, Math.max(...own)] : [NaN, NaN, NaN],
        );
      });
    }),
    { seed: 1 },
  );
});

test("one spike in a long run shows at every zoom, and is its first highlight", async () => {
  const views = await open(await write("long", stepsOf(0, 200_000, { length: 200_000, spikeAt: 123_456 })));
  for (const params of [
    {},
    { episode: 0 },
    { from: 100_000, to: 130_000 },
    { episode: 0, from: 123_000, to: 124_000 },
  ]) {
    const timeline = await views.handle("timeline", params);
    const point = seriesOf(timeline, "value").high.indexOf(99);
    expect(timeline.steps.length).toBeLessThanOrEqual(2048);
    expect(123_456 - timeline.steps[point]).toBeGreaterThanOrEqual(0);
    expect(123_456 - timeline.steps[point]).toBeLessThan(timeline.width);
  }
  expect((await views.handle("highlights", {})).moments[0]).toMatchObject({ step: 123_456, value: 99, side: "high" });
  expect((await views.handle("highlights", { last: 1000 })).moments.every(({ step }) => step >= 199_000)).toBe(true);
});

test("an episode among interleaved ones has the outcomes that the whole run gives it", async () => {
  const steps = stepsOf(0, 6000, { envs: 3, length: 400 });
  const views = await open(await write("interleaved", steps));
  const direct = outcomesOf(steps.outputs, steps.count);
  const expected = [...direct, ...furtherOutcomesOf({ ...steps, value: direct[0].values })];
  const rows = [...steps.episodes.keys()].filter((row) => steps.episodes[row] === 4);

  const timeline = await views.handle("timeline", { episode: 4 });
  expect([...timeline.steps]).toEqual(rows);
  expect(expected.length).toBe(6);
  for (const { name, values } of expected)
    expect([...seriesOf(timeline, name).mean]).toEqual(close(rows.map((row) => values[row])));

  const moments = await views.handle("moments", { step: rows[200] });
  const at = rows.indexOf(moments.steps[0]);
  expect(moments.steps).toEqual(rows.slice(at, at + 128));
  expect(moments.steps.indexOf(rows[200])).toBe(42);
  expect(moments.outcomes.map(({ riskiness }) => riskiness)).toEqual(
    close(moments.steps.map((row) => direct[2].values[row])),
  );
  expect([...moments.observations[0].subarray(0, 2)]).toEqual([
    ...steps.observations[0].subarray(2 * rows[at], 2 * rows[at] + 2),
  ]);
  expect(moments.episode).toMatchObject({
    length: 400,
    ending: "terminated",
    return: rows.reduce((sum, row) => sum + (row % 7), 0),
  });
  expect(moments.neighbours).toEqual({ previous: 1200, next: 1202 });
});

test("a run that grows gives the same views as one opened afterwards", async () => {
  const folder = await write("growing", stepsOf(0, 1025));
  const views = await open(folder);
  expect((await views.handle("episodes", {})).episodes[0]).toMatchObject({ episode: 20, ending: "open", length: 25 });
  await write("growing", stepsOf(1025, 9000));
  // A step that the summary has not seen yet can be asked for at once.
  expect((await views.handle("moments", { step: 10_000 })).episode.episode).toBe(200);
  const fresh = await open(folder);
  for (const name of ["timeline", "episodes"])
    expect(await (await open(folder, views)).handle(name, {})).toEqual(await fresh.handle(name, {}));
  expect(await views.handle("summary", {})).toMatchObject({ steps: 10_025, episodes: 201, latest: 9950 });
});

test("episodes sort by return and by an outcome's mean", async () => {
  const views = await open(await write("sorted", stepsOf(0, 5005, { length: 11 })));
  const all = async (sort, descending) => (await views.handle("episodes", { sort, descending, limit: 1000 })).episodes;
  const returns = (await all("return", true)).map((episode) => episode.return);
  const values = (await all("mean value", false)).map(({ means }) => means.value);
  expect(returns).toHaveLength(455);
  expect(returns).toEqual(returns.toSorted((a, b) => b - a));
  expect(values).toEqual(values.toSorted((a, b) => a - b));
  expect((await views.handle("episodes", { offset: 450 })).episodes.map(({ episode }) => episode)).toEqual([
    4, 3, 2, 1, 0,
  ]);
});

test("episodes are found by their numbers, in whatever order they begin", async () => {
  const steps = stepsOf(0, 40, { length: 10 });
  const table = new EpisodeTable((_, value) => value);
  table.add(0, { ...steps, episodes: steps.episodes.map((episode) => [2, 1, 0, 77][episode]) }, []);
  expect([2, 1, 0, 77].map((id) => table.get(id).first)).toEqual([0, 10, 20, 30]);
  expect(table.neighbours(77)).toEqual({ previous: 20 });
  expect(() => table.get(3)).toThrow("no episode 3");
});

test("an unfinished episode comes last by any of its measures, and in its place by its number", async () => {
  const views = await open(await write("stub", stepsOf(0, 501)));
  const order = async (sort, descending) =>
    (await views.handle("episodes", { sort, descending })).episodes.map(({ episode }) => episode);
  for (const sort of ["return", "length", "mean value"])
    for (const descending of [true, false]) expect((await order(sort, descending)).at(-1)).toBe(10);
  expect((await order("episode", true))[0]).toBe(10);
});

test("highlights reach the start of a long run, and steps that no summary has seen", async () => {
  const folder = await write("far", stepsOf(0, 1000, { spikeAt: 7 }));
  const views = await open(folder);
  const highest = async () => (await views.handle("highlights", {})).moments.slice(0, 2).map(({ step }) => step);
  expect((await highest())[0]).toBe(7);
  const rest = stepsOf(1000, 1_010_000, { spikeAt: 1_005_000 });
  await write("far", { ...rest, outputs: { value: rest.outputs.value } });
  expect(await highest()).toEqual([7, 1_005_000]);
});

test("a kept answer comes back for its own question alone", async () => {
  const folder = await write("kept", stepsOf(0, 100));
  const [query, answer] = [
    { step: 3, goals: [{ outcome: "value", direction: "up" }] },
    { found: false, text: "None." },
  ];
  const { id } = await (await open(folder)).handle("keep_answer", { query, answer });
  const later = await open(folder);
  expect(await later.handle("kept_answer", { id, query: { goals: query.goals, step: 3 } })).toEqual(answer);
  await expect(later.handle("kept_answer", { id, query: { ...query, step: 4 } })).rejects.toThrow("another question");
  await expect(later.handle("kept_answer", { id: "0".repeat(12), query })).rejects.toThrow("does not hold it");
  await expect(later.handle("kept_answer", { id: "../run", query })).rejects.toThrow("12 hexadecimal digits");
  writeFileSync(join(folder, "answers", `${id}.json.gz`), "");
  await expect(later.handle("kept_answer", { id, query })).rejects.toThrow("its file is damaged");
});

test("a run of bare observations has views too", async () => {
  const steps = { ...stepsOf(0, 100), actions: undefined, rewards: undefined, outputs: {} };
  const views = await open(await write("bare", steps));
  expect(await views.handle("summary", {})).toMatchObject({ outcomes: [], episodes: 2 });
  expect((await views.handle("timeline", { episode: 1 })).steps).toHaveLength(50);
  expect((await views.handle("timeline", {})).steps).toHaveLength(100);
  expect(await views.handle("highlights", {})).toMatchObject({ outcomes: [], moments: [] });
  expect(await views.handle("training", {})).toEqual([]);
});

test("a bad request names its cause", async () => {
  const views = await open(await write("bad", stepsOf(0, 100)));
  const answer = { text: "", before: {}, step: 0, observation: [1, 2, 3] };
  for (const [name, params, message] of [
    ["constructor", {}, 'there is no view "constructor"'],
    ["moments", { step: 100 }, "step 100 is out of range"],
    ["moments", { step: -1 }, "at step"],
    ["timeline", { episode: 7 }, "no episode 7"],
    ["episodes", { sort: "luck" }, '"luck"'],
    ["highlights", { outcome: "luck" }, '"luck"'],
    ["picture", { answer }, "must have shape (2)"],
    ["study_csv", { id: "../../x" }, "32 hexadecimal digits"],
    ["map", {}, "no model"],
  ]) {
    await expect(views.handle(name, params)).rejects.toMatchObject({
      name: "ElsewiseError",
      message: expect.stringContaining(message),
    });
  }
});

test("the picture of an answer has its sentence, both scenes and the outcomes, all as text", async () => {
  const views = await open(await write("pictured", stepsOf(0, 100)));
  const answer = {
    text: "if <script> had been higher",
    observation: [0.5, 2],
    evidence: "agent",
    before: { action: 0 },
    after: { action: 1 },
  };
  const { svg } = await views.handle("picture", { answer, observation: [0.5, -1] });
  for (const text of [
    "if &#60;script&#62; had been higher",
    ">−1<",
    ">2<",
    "action -left → @right",
    "Checked by the agent",
  ])
    expect(svg).toContain(text);
  expect(svg).not.toContain("<script");
  const none = await views.handle("picture", { answer: { step: 3, text: "No way.", before: { value: 1 } } });
  expect(none.svg).toMatch(/No way.*Actual, step 3/);
  expect(none.svg).not.toContain("Counterfactual");
});

test("the picture shades what was frozen on both sides, and names it", async () => {
  const steps = { ...stepsOf(0, 4), observations: [new Float32Array(4 * 16).map((_, i) => +(i % 5 === 0))] };
  const views = await open(await write("board", steps, { observation_space: box([4, 4, 1]) }));
  const answer = { step: 0, text: "", before: {}, observation: Array(16).fill(0) };
  const { svg } = await views.handle("picture", { answer, freeze: [{ rows: [1, 2], columns: [3, 3] }] });
  expect(svg.match(/<rect x="3" y="1" width="1" height="2" fill="#\w{6}38"/g)).toHaveLength(2);
  expect(svg).toContain("Frozen: rows 1–2, column 3");
});

test("a long training history is thinned, and keeps its first and last report", async () => {
  const folder = await write("trained", stepsOf(0, 10));
  const lines = [900, ...Array(5001).keys()].map((updates) => JSON.stringify({ updates }));
  mkdirSync(join(folder, "model"));
  writeFileSync(join(folder, "model", "history.jsonl"), `${lines.join("\n")}\n{"upd`);
  const updates = (await (await open(folder)).handle("training", {})).map((report) => report.updates);
  expect(updates.length).toBeLessThan(1000);
  expect([updates[0], updates.at(-1), updates.includes(900)]).toEqual([0, 5000, false]);
});

test("the map's axes are the directions of most variance", () => {
  const random = createRandom(3);
  const points = Array.from({ length: 3000 }, () =>
    Float32Array.of(5 + random.normal(), 3 * random.normal(), 2 * random.normal()),
  );
  const { axes, shares } = principalAxes(points);
  expect([axes[0][1], axes[1][2]].map(Math.abs)).toEqual([expect.closeTo(1, 1), expect.closeTo(1, 1)]);
  expect(shares).toEqual([expect.closeTo(9 / 14, 1), expect.closeTo(4 / 14, 1)]);
  expect(principalAxes([points[0], points[0]]).shares).toEqual([0, 0]);
});
