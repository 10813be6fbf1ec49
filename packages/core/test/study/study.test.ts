import Papa from "papaparse";
import { afterAll, beforeAll, expect, test } from "vitest";
import { trainRun } from "../../src/model/index.ts";
import { Explainer } from "../../src/explain/index.ts";
import { Views } from "../../src/views/index.ts";
import { participate } from "../../src/study/participate.ts";
import { runs, stepsOf, write } from "../views/runs.ts";

const steps = stepsOf(0, 2000);
const ALL = { wording: ["counterfactual", "causal"], names: ["familiar", "neutral"], decisions: ["true", "inverted"] };
let views, explainer;

beforeAll(async () => {
  const folder = await write("=1+1", steps);
  await trainRun(folder, { effort: 0.1 });
  explainer = await Explainer.open(folder);
  views = new Views(folder, { scenes: [], explainer: async () => explainer });
});
afterAll(() => explainer.close());

const rowsOf = (csv) => Papa.parse(csv, { header: true }).data;

/** Takes a whole study, passing its checks unless `careless`. `choose` makes the other choices. */
async function take(study, { rating = 4, choose = () => 0, careless = false } = {}) {
  const seen = [];
  const { participant } = await participate(runs, { study, join: true });
  let { screen } = await participate(runs, { study, participant });
  while (screen) {
    const { index, part, text = "", choices } = screen;
    const [, option, asked] = /attention\. Please (?:choose "(.*)" and then|answer) (\d)/.exec(text) ?? [];
    const response = { screen: index, ms: 10 };
    if (part !== "memory") response.rating = asked && !careless ? Number(asked) : rating;
    if (part === "test") response.choice = option ? choices.indexOf(option) : choose(screen);
    if (part === "memory") response.choice = choices.findIndex((pair) => pair.includes(seen.at(-1).choices[0]));
    seen.push(screen);
    ({ screen } = await participate(runs, { study, participant, response }));
  }
  return seen;
}

/** Reads the sign of the first feature off the picture, as someone would who has understood the agent. */
const understand = ({ svg }) => +!/text-anchor="end"[^>]*>(−?)/.exec(svg)[1];

test("a study has the published design, in each of its conditions", async () => {
  const { id } = await views.handle("create_study", ALL);
  const sittings = [];
  for (let i = 0; i < 8; i++) sittings.push(await take(id, { choose: understand }));
  const rows = rowsOf((await views.handle("study_csv", { id })).responses);

  sittings.forEach((seen, number) => {
    const own = rows.filter(({ participant }) => participant === String(number));
    const { wording, names, decisions } = own[0];
    expect(seen.map(({ part, practice }) => (practice ? `try ${part}` : part))).toEqual([
      ...["try rate", "try test", ...Array(17).fill("rate"), ...Array(17).fill("test"), "memory"],
    ]);
    expect(new Set(own.slice(0, -1).map(({ step }) => step)).size).toBe(36);
    for (const part of ["rate", "test"]) {
      const cases = own.filter((row) => row.part === part && row.kind === "case");
      const sides = cases.map(({ step }) => steps.actions[step]);
      expect([sides.length, sides.filter(Boolean).length]).toEqual([16, 8]);
      // A typical step lies 0.67 from the boundary.
      expect(Math.max(...cases.map(({ step }) => Math.abs(steps.observations[0][2 * step])))).toBeLessThan(0.67);
    }
    const labels = names === "familiar" ? ["-left", "@right"] : ["option 1", "option 2"];
    for (const { step, decision, explanation } of own.filter((row) => row.part === "rate" && row.kind === "case")) {
      const [shown, other] = (steps.actions[step] === 1) === (decisions === "true") ? labels.toReversed() : labels;
      expect(decision).toBe(`The agent chose "${shown}".`);
      expect(explanation).toContain(
        wording === "causal"
          ? `chose "${shown}" rather than "${other}"`
          : `chosen "${other}" rather than "${shown}" if`,
      );
    }
    expect(/=1\+1|script|left|right"/.test(JSON.stringify(seen))).toBe(names === "familiar");
    expect(seen.filter(({ part }) => part === "test").some(({ decision }) => decision)).toBe(false);
  });
  expect(sittings[0].map(({ svg }) => svg)).not.toEqual(sittings[1].map(({ svg }) => svg));

  const [{ results }] = await views.handle("studies", {});
  expect(results).toHaveLength(8);
  for (const { decisions, included, accuracy } of results)
    expect([included, accuracy.mean]).toEqual([1, +(decisions === "true")]);
});

test("the summary is over those who finished and passed the checks, and no cell is a formula", async () => {
  const { id } = await views.handle("create_study", {});
  await Promise.all([
    take(id, { rating: 5, choose: understand }),
    take(id, { rating: 3 }),
    take(id, { careless: true }),
  ]);
  await participate(runs, { study: id, join: true });
  const { responses, summary } = await views.handle("study_csv", { id });
  expect(rowsOf(summary)).toMatchObject([
    {
      run: "'=1+1",
      started: "4",
      finished: "3",
      included: "2",
      accuracy: "0.75",
      accuracy_se: "0.25",
      helpfulness: "4",
      helpfulness_se: "1",
    },
  ]);
  expect(rowsOf(responses)).toHaveLength(3 * 37);
  expect(rowsOf(responses).map(({ choice }) => choice)).toContain("'-left");
  expect(
    rowsOf(responses)
      .flatMap(Object.values)
      .filter((cell) => /^[=+\-@]/.test(cell)),
  ).toEqual([]);
});

test("a response is kept once, a wrong one is refused, and a closed study admits nobody", async () => {
  const { id: study } = await views.handle("create_study", { outcome: "confidence", task: "decide" });
  expect(await participate(runs, { study })).toEqual({ task: "decide", screens: 37 });
  const { participant, screen } = await participate(runs, { study, join: true });
  expect(screen.decision).toMatch(/chose "(low|high) confidence"/);
  const respond = (response) => participate(runs, { study, participant, response: { screen: 0, ms: 1, ...response } });
  await expect(respond({ choice: 1 })).rejects.toThrow("screen 0 takes a rating");
  await expect(respond({ rating: 6 })).rejects.toThrow("got 6");
  await respond({ rating: 2 });
  expect((await respond({ rating: 5 })).screen.index).toBe(1);
  await expect(respond({ screen: 1, rating: 5, choice: 2 })).rejects.toThrow("a choice of two");
  expect(rowsOf((await views.handle("study_csv", { id: study })).responses)).toMatchObject([{ helpfulness: "2" }]);

  await expect(participate(runs, { study: "0".repeat(32) })).rejects.toThrow("no such study");
  await expect(participate(runs, { study, participant: "0".repeat(32) })).rejects.toThrow("no such participant");
  await views.handle("close_study", { id: study, closed: true });
  await expect(participate(runs, { study, join: true })).rejects.toThrow("closed");
  await expect(views.handle("create_study", { outcome: "luck" })).rejects.toThrow('no outcome "luck"');
});

test("a build outlives its request, and an order that comes again gets the same study", async () => {
  const order = { id: "a".repeat(32) };
  const before = (await views.handle("studies", {})).length;
  const [first, second] = await Promise.all([
    views.handle("create_study", order, AbortSignal.abort()),
    views.handle("create_study", order),
  ]);
  expect([second, await views.handle("create_study", order)]).toEqual([first, first]);
  expect(await views.handle("studies", {})).toHaveLength(before + 1);
});

test("the map's path runs from the query to its answer", async () => {
  const map = await views.handle("map", { query: { step: 0, goals: [{ outcome: "action", direction: "change" }] } });
  const ends = [0, map.path.length - 2].map((at) => [...map.path.subarray(at, at + 2)]);
  expect(map.answer.found).toBe(true);
  expect(map.steps[0]).toBe(0);
  expect(ends[0]).toEqual([...map.points.subarray(0, 2)].map((value) => expect.closeTo(value, 3)));
  expect(ends[1]).not.toEqual(ends[0]);
});

test("the drivers fill in until every question is asked, and name the one feature that decides", async () => {
  let reply;
  do reply = await views.handle("drivers", {});
  while (reply.done < reply.total);
  const { drivers } = reply.outcomes.find(({ outcome }) => outcome === "action");
  expect(drivers[0].name).toBe("=1+1");
  expect(await views.handle("drivers", {})).toEqual(reply);
});
