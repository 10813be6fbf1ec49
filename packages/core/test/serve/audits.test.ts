import { join } from "node:path";
import { box, discrete } from "@elsewise/gym";
import { expect, it } from "vitest";
import { onnx, recordRun, storePolicy, times } from "../agent/graphs.ts";
import { observer, serve, temporary, until } from "./fixture.ts";

const HOSTILE = '</title><script>alert(1)</script><img src="x">';
const space = box([3], { features: [HOSTILE, "speed", "noise"].map((name) => ({ name })) });
const reading = (feature) => [0, 1, 2].map((i) => (i === feature ? [-3, 3] : [0, 0]));
const policy = (feature) =>
  onnx({
    inputs: { x: ["n", 3] },
    nodes: ["logits = MatMul x w"],
    outputs: ["logits"],
    weights: { w: reading(feature) },
  });

/** Policy 0 acts on the second feature, and policy 1 on the first. */
async function served() {
  const runs = temporary();
  for (const [version, feature] of [1, 0].entries()) {
    const agent = (x) => ({ logits: times(x, reading(feature)), actions: [Number(x[feature] > 0)] });
    const run = await recordRun({ space, action_space: discrete(2), agent, version, folder: join(runs, "run") });
    await storePolicy(run, version, policy(feature));
  }
  const server = await serve({ runs, idleMs: 500 });
  return { server, client: observer(server) };
}

function follow(client, request) {
  const events = [];
  const result = new Promise((resolve, reject) => {
    const listener = (event) => (events.push(event), event.result && resolve(event.result));
    client.subscribe({ run: "run", ...request }, listener, reject);
  });
  return Object.assign(result, { events });
}

const first = ({ findings }, kind) => findings.find((finding) => finding.kind === kind);

it("audits in a process that holds up nothing else, and keeps the result for the next who asks", async () => {
  const { server, client } = await served();
  const auditing = follow(client, { topic: "audit" });
  const pid = await until(() => server.processes().audit);
  process.kill(pid, "SIGSTOP");
  const sharing = follow(observer(server), { topic: "audit" });
  expect((await client.view("run", "summary")).steps).toBe(800);
  const answer = await client.explain("run", { step: 5, goals: [{ outcome: "action", direction: "change" }] });
  expect(answer.evidence).toBe("agent");
  process.kill(pid, "SIGCONT");

  const report = await auditing;
  expect(report).toMatchObject({ title: "Audit of policy 1 in run", simulator: null });
  expect(first(report, "reliance").text).toContain(HOSTILE);
  expect(await sharing).toEqual(report);
  const shares = auditing.events.map(({ share }) => share);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect(shares.length).toBeGreaterThan(2);

  await until(() => !server.processes().audit);
  const again = follow(client, { topic: "audit" });
  expect(await again).toEqual(report);
  expect([again.events.length, server.processes().audit]).toEqual([1, undefined]);
  expect(first(await follow(client, { topic: "audit", agent: 0 }), "reliance").text).toContain("speed");
});

it("compares stored policies and files, and writes a report in which names stay text", async () => {
  const { client } = await served();
  const stored = await follow(client, { topic: "compare" });
  expect(stored.title).toBe("Comparison of policy 1 with policy 0 in run");
  const against = { onnx: policy(2), other_policy: true, name: "noisy.onnx" };
  const { title, simulator, findings, notes } = await follow(client, { topic: "compare", against });
  expect(first({ findings }, "drivers").text).toMatch(/noisy\.onnx.*less on the noise/);

  const { html } = await client.view("run", "report", { title: title + HOSTILE, simulator, findings, notes });
  expect(html).not.toMatch(/<script|src="x"/);
  expect(html.match(/<article>/g)).toHaveLength(findings.length);
  const pictures = [...html.matchAll(/src="data:image\/svg\+xml;base64,(.*?)"/g)];
  expect(pictures).toHaveLength(findings.filter(({ steps }) => steps.length > 0).length);
  expect(atob(pictures[0][1])).not.toContain("<script");
});

it("says what is wrong with a request, and tries a job again after its process has died", async () => {
  const { server, client } = await served();
  await expect(follow(client, { topic: "audit", run: "other" })).rejects.toMatchObject({ code: "not_found" });
  await expect(follow(client, { topic: "audit", against: 0 })).rejects.toMatchObject({ code: "bad_input" });
  const killed = follow(client, { topic: "audit" });
  process.kill(await until(() => server.processes().audit), "SIGKILL");
  await expect(killed).rejects.toMatchObject({ code: "unavailable" });
  expect((await follow(client, { topic: "audit" })).findings).not.toEqual([]);
  await expect(follow(client, { topic: "audit", agent: 9 })).rejects.toThrow("does not keep policy 9");
  await expect(follow(client, { topic: "audit", agent: { onnx: policy(2) } })).rejects.toThrow(/other.policy/);
  await expect(follow(client, { topic: "audit", agent: { onnx: Uint8Array.of(1) } })).rejects.toMatchObject({
    code: "bad_input",
  });
});
