import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeMessage, messageLength } from "@elsewise/client";
import { box } from "@elsewise/gym";
import { expect, test } from "vitest";
import { batch, observer, producer, raw, recorder, serve, stored } from "./fixture.ts";

async function train(server, agent, ...fingerprints) {
  const client = await producer(server, { producer: agent.id, agent });
  await client.ask({ type: "steps", seq: 1, steps: batch(0, 2) });
  for (const fingerprint of fingerprints) await client.ask({ type: "fingerprint", id: 1, fingerprint });
  return { ...client.opened.result, finish: () => client.ask({ type: "finish", id: 2 }) };
}

test("agents that ask for one name at once get a run each, and one agent's recorders share theirs", async () => {
  const server = await serve();
  const recorders = [{}, {}, { agent: "team" }, { agent: "team" }].map((options) => recorder(server, options));
  recorders.forEach((one, i) => one.record({ observation: [i, 0] }));
  await Promise.all(recorders.map((one) => one.flush()));
  expect(new Set(recorders.map(({ run }) => run))).toEqual(new Set(["run", "run-2", "run-3"]));
  expect(recorders[2].run).toBe(recorders[3].run);
  for (const [i, one] of recorders.slice(0, 2).entries()) {
    expect([...(await stored(server, one.run)).observations[0]]).toEqual([i, 0]);
    expect([...(await one.observer.view("run", "observation", { step: 0 }))[0]]).toEqual([i, 0]);
    expect(one.warnings).toHaveLength(one.run === "run" ? 0 : 1);
  }
  await Promise.all(recorders.map((one) => one.close()));
  const names = (await observer(server).runs()).map(({ name, asked_name }) => `${name} ${asked_name}`);
  expect(names.sort()).toEqual(["run undefined", "run-2 run", "run-3 run"]);
});

test("a resumed model finds its own run among namesakes, also after a restart of the server", async () => {
  const first = await serve();
  await (await train(first, { id: "a", fingerprint: [1, 0] }, [2, 1], [3, 3])).finish();
  await (await train(first, { id: "b", fingerprint: [0, -1] }, [-2, -2])).finish();
  await first.close();
  const server = await serve({ runs: first.runs });
  const runs = [];
  for (const agent of [
    { id: "a again", fingerprint: [3, 3.1] },
    { id: "a's twin", fingerprint: [3, 3.1] },
    { id: "b again", fingerprint: [-2, -2] },
    { id: "a's seed", fingerprint: [1, 0] },
    { id: "told to", resumes: true },
    { id: "b's copy", resumes: "b" },
  ]) {
    runs.push((await train(server, agent)).run);
  }
  expect(runs).toEqual(["run", "run-3", "run-2", "run-4", "run-4", "run-2"]);
  expect([...(await stored(server, "run-2")).policies]).toEqual([0, 0, 1, 1, 2, 2]);
});

test("a run with other spaces is refused by name, and nothing is made", async () => {
  const server = await serve();
  await train(server, { id: "a" });
  const { opened } = await producer(server, {
    producer: "q",
    agent: { id: "b" },
    spec: { observation_space: box([3]) },
  });
  expect(opened).toMatchObject({ code: "bad_input", message: expect.stringContaining('"run" already exists') });
  expect(await observer(server).runs()).toHaveLength(1);
});

test("clients of the first release share the run that they name, and none replaces another's policy", async () => {
  const server = await serve();
  const policies = [];
  for (const name of ["left", "right"]) {
    const client = await raw(server);
    let bytes = readFileSync(join(import.meta.dirname, `../run/fixtures/spools-1/${name}.elsewise`));
    for (let length; (length = messageLength(bytes)); bytes = bytes.subarray(length)) {
      const message = decodeMessage(bytes.subarray(0, length));
      if (message.type === "policy") policies.push(Buffer.from(message.onnx));
      client.socket.send(bytes.subarray(0, length));
      expect((await client.next()).type).not.toBe("error");
    }
  }
  expect(await observer(server).runs()).toMatchObject([{ name: "exp", steps: 48, policies: [0, 1] }]);
  expect([0, 1].map((version) => readFileSync(join(server.runs, `exp/policies/${version}.onnx`)))).toEqual(policies);
});
