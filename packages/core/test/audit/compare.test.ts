import { findingSchema } from "@elsewise/client";
import { expect, test } from "vitest";
import { differenceComparer } from "../../src/audit/difference/comparer.ts";
import { compare } from "../../src/audit/index.ts";
import { onnxWitness } from "../../src/agent/index.ts";
import { Rescuer } from "../../src/rescue/index.ts";
import { layoutOf } from "@elsewise/gym";
import { onnx } from "../agent/graphs.ts";
import { bestEngine, choosing, f1Of, flight, record, simulatorOf, thrusters, witnessOf } from "./tasks.ts";

const comparers = [differenceComparer];
const other = (outputsAt) => ({ ...witnessOf(outputsAt), otherPolicy: true });
const SOUND = other((x) => choosing(bestEngine(x)));

/** It works against the drift, but idles below a height, ever more surely as its `reluctance` grows. */
function checkpoint(reluctance) {
  return onnx({
    inputs: { observation: ["n", 3] },
    nodes: ["a = Gemm observation w b", "logits = Identity a"],
    weights: {
      w: [
        [0, 0, -reluctance],
        [1, -1, 0],
        [0, 0, 0],
      ],
      b: [0, 0, 0.3 * reluctance - 0.001],
    },
    outputs: ["logits"],
  });
}

/** Policies 0 to 39, of which the last played. The regression comes with policy 17. */
async function training() {
  const files = Array.from({ length: 40 }, (_, version) => checkpoint(version < 17 ? 0.001 * version : 100 + version));
  const latest = await onnxWitness(files[39], layoutOf(flight()().observationSpace));
  const before = async (writer) => {
    for (const [version, file] of files.entries()) await writer.addPolicy(version, file);
  };
  return record(flight(), latest, { version: 39, before, episodes: 100 }).finally(() => latest.close());
}

test("a regression between checkpoints comes first, with who is better, both futures, and when it came", async () => {
  const folder = await training();
  const simulator = await simulatorOf(folder, flight());
  const { findings } = await compare(folder, { simulator });
  for (const finding of findings) findingSchema.parse(JSON.parse(JSON.stringify(finding)));
  const [difference, split, onset] = ["difference", "split", "onset"].map((wanted) =>
    findings.find(({ kind }) => kind === wanted),
  );

  expect(findings[0]).toBe(difference);
  expect(f1Of(difference.when, ([height]) => height < 0.3)).toBeGreaterThan(0.95);
  expect(difference.text).toMatch(/policy 39 most often chooses "idle" .* Policy 0 does better/);
  expect(difference).toMatchObject({ basis: "simulator", policy_version: 39, details: { better: "against" } });
  const [low, high] = difference.evidence[0].interval;
  expect([low < 3.6, high > 3.5]).toEqual([true, true]);

  expect(onset).toMatchObject({ when: difference.when, details: { version: 17 } });
  expect(onset.text).toMatch(/The way that policy 39 acts .* appeared with policy 17.* Policy 16 did at/);

  expect(split.futures[0].return).toBeLessThan(split.futures[1].return);
  const { films } = await new Rescuer({ simulator: async () => simulator }).futures(split);
  expect(films.map(({ title }) => title)).toEqual(["policy 39", "policy 0"]);
  films.forEach(({ returns }, i) => expect(returns.at(-1)).toBeCloseTo(split.futures[i].return));
});

test("any two stored policies can be compared, and one that is not kept is refused", async () => {
  const folder = await training();
  const { findings } = await compare(folder, {
    agent: 10,
    against: 20,
    simulator: await simulatorOf(folder, flight()),
    comparers,
  });
  expect(findings[0].text).toContain("Policy 10 does better: by acting as policy 20 does there, it would lose");
  expect(findings.at(-1).text).toMatch(/The way that policy 20 acts .* appeared with policy 17/);
  await expect(compare(folder, { against: 50 })).rejects.toThrow("the run does not keep policy 50");
  const bare = await record(flight(), SOUND);
  await expect(compare(bare)).rejects.toThrow("needs two policies, and the run keeps none: name them with");
  await expect(compare(bare, { agent: SOUND })).rejects.toThrow("name the other with --against FILE");
});

test("two separate differences are both told, the costlier first, however rare it is", async () => {
  const [isCheap, isCostly] = [([, , fuel]) => fuel > 0.7, ([height, , fuel]) => height < 0.3 && fuel < 0.4];
  const create = flight({ pay: (x, action) => (action === bestEngine(x) ? 0 : isCostly(x) ? -10 : -1) });
  const agent = other((x) => choosing(isCheap(x) || isCostly(x) ? 2 : bestEngine(x)));
  const folder = await record(create, agent, { episodes: 200 });
  const { findings } = await compare(folder, {
    agent,
    against: SOUND,
    simulator: await simulatorOf(folder, create),
    comparers,
  });
  expect(findings.map(({ kind }) => kind)).toEqual(["difference", "difference", "split"]);
  expect(f1Of(findings[0].when, isCostly)).toBeGreaterThan(0.9);
  expect(f1Of(findings[1].when, isCheap)).toBeGreaterThan(0.9);
});

test("continuous policies that differ a little everywhere are told apart where they differ much", async () => {
  const isOff = ([height, drift]) => height > 0.6 && drift < -0.2;
  const agent = other((x) => ({ mean: [0.1 * x[2], -x[1] - 0.6 * isOff(x)], value: 5 - isOff(x) }));
  const against = other((x) => ({ mean: [0, -x[1]], value: 5 }));
  const { findings, notes } = await compare(await record(thrusters, agent), {
    agent,
    against,
    names: ["new", "old"],
    comparers,
  });
  expect(f1Of(findings[0].when, isOff)).toBeGreaterThan(0.9);
  expect(findings[0]).toMatchObject({ basis: "estimate", cost: 0 });
  expect(findings[0].text).toMatch(
    /new sets the side thrust about 0.6 lower than old does\. old may do better.* only an estimate/,
  );
  expect(notes).toEqual([expect.stringContaining("usually 3%"), expect.stringContaining("Without a simulator")]);
});

test("no region is made up for differences that follow no rule, and none at all for the same policy", async () => {
  const folder = await record(flight(), SOUND);
  const erratic = other((x) => choosing(Math.floor(x[0] * 1e5) % 4 === 0 ? 2 : bestEngine(x)));
  const { findings } = await compare(folder, { agent: erratic, against: SOUND, comparers });
  expect(findings.map(({ when, text }) => [when, text.slice(0, 22)])).toEqual([[undefined, "All over the recording"]]);
  expect(await compare(folder, { agent: SOUND, against: SOUND, comparers })).toEqual({
    findings: [],
    notes: [expect.stringContaining("act alike")],
  });
});

test("continuous policies that are as far apart at every step do not act alike, and the better one is named", async () => {
  const [agent, against] = [0.3, 0].map((lift) => other((x) => ({ mean: [lift, -x[1]] })));
  const folder = await record(thrusters, agent);
  const simulator = await simulatorOf(folder, thrusters);
  const { findings } = await compare(folder, { agent, against, names: ["new", "old"], simulator, comparers });
  expect(findings[0].text).toMatch(
    /^All over the recording.* 100% of the time: new sets the lift about 0.3 higher.* old does better/,
  );
  expect(findings[0].cost).toBeCloseTo(12 * 0.3 ** 2);
});

test("the evidence from one episode agrees with the sentence, and counts no episodes that are not there", async () => {
  const idle = other(() => choosing(2));
  const folder = await record(flight(), idle, { episodes: 1 });
  const { findings } = await compare(folder, { agent: idle, against: SOUND, comparers });
  expect(findings[0].text).toContain("100% of the time");
  expect(findings[0].evidence[0]).toMatchObject({ value: 1, episodes: undefined });
});
