// Over random histories of training, restarts, spools and reused names: every answer marked `agent` is reproduced by
// the policy that it names, and that is the policy that was asked for.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeMessage } from "@elsewise/client";
import { tf, toOnnx } from "@elsewise/engine";
import { createRandom } from "@elsewise/gym";
import { expect, test } from "vitest";
import { trainRun } from "../../src/model/index.ts";
import { joinSteps, RunReader } from "../../src/run/index.ts";
import { batch, observer, range, raw, serve, spec } from "./fixture.ts";

const ROWS = 40;
const goals = [{ outcome: "value", direction: "up", by: 0.2 }];

/** Its value is the observation's length along one direction, which no two policies share. */
function policyAt(angle, training, own) {
  const [a, b] = [Math.cos(angle), Math.sin(angle)].map(Math.fround);
  const onnx = toOnnx(({ observation }) => ({ value: tf.matMul(observation, tf.tensor([[a], [b]])) }), {
    observation: { shape: [null, 2] },
  });
  const valueOf = ([x, y]) => a * x + b * y;
  const ask = ([frames], count) => ({ value: Float32Array.from(range(count), (i) => valueOf(frames.subarray(2 * i))) });
  return { training, own, onnx: Buffer.from(onnx), valueOf, ask };
}

class History {
  /** The policy that acted on each observation, and every policy. */
  takenBy = new Map();
  policies = [];
  trainings = [];
  spools = [];
  /** By run: the policy that a live producer answers for. */
  offers = new Map();

  constructor(seed) {
    this.random = createRandom(seed);
  }

  /** One process's training, as the messages that it sends. It starts afresh, or from the weights of an earlier one. */
  plan(earlier) {
    const { random } = this;
    const training = { name: earlier?.name ?? random.pick(["a", "a", "b"]), lineage: earlier?.lineage ?? {} };
    training.weights = earlier?.weights ?? range(32).map(() => random.normal());
    const id = `training ${this.trainings.push(training)}`;
    const agent = { id, fingerprint: training.weights };
    const messages = [{ type: "open", id: 0, run: training.name, producer: id, agent, spec }];
    for (const own of range(2 + random.integer(4))) {
      const policy = (training.last = policyAt(2.4 * this.policies.length, training, own));
      this.policies.push(policy);
      const frames = Float32Array.from(range(2 * ROWS), () => 2 * random.uniform() - 1);
      for (const row of range(ROWS)) this.takenBy.set(String(frames.subarray(2 * row, 2 * row + 2)), policy);
      const columns = {
        observations: [frames],
        episodes: Uint32Array.from(range(ROWS), (row) => 10 * own + (row >> 3)),
        policies: new Uint32Array(ROWS).fill(own),
        outputs: own > 0 && random.uniform() < 0.2 ? {} : policy.ask([frames], ROWS),
      };
      messages.push({ type: "steps", seq: own + 1, steps: batch(0, ROWS, columns) });
      if (random.uniform() < 0.5) messages.push({ type: "policy", id: 1, version: own, onnx: policy.onnx });
      training.weights = training.weights.map((weight) => weight + 0.1 * random.normal());
      messages.push({ type: "fingerprint", id: 2, fingerprint: training.weights });
    }
    return [training, messages];
  }

  async send(training, messages) {
    const client = await raw(this.server);
    for (const message of messages) {
      const reply = await client.ask(message);
      expect(reply.type).not.toBe("error");
      if (message.type === "open") expect(reply.result.run).toBe((training.lineage.run ??= reply.result.run));
    }
    return client;
  }

  async train() {
    const { random } = this;
    const resumable = this.trainings.filter((one) => one.isSaved && !this.offers.has(one.lineage.run));
    const earlier = resumable.length > 0 && random.uniform() < 0.6 ? random.pick(resumable) : undefined;
    const [training, messages] = this.plan(earlier);
    const fate = random.pick(["finishes", "finishes", "loses the server", "has no server", "stays"]);
    const finish = { type: "finish", id: 3 };
    if (fate === "has no server" && !earlier) return void this.spools.push([training, [...messages, finish]]);
    if (fate === "loses the server") {
      // Its checkpoint is of the weights that the server last heard of.
      const cut = messages.findIndex(({ type }) => type === "fingerprint") + 1;
      await this.send(training, messages.slice(0, cut));
      this.spools.push([training, [...messages, finish]]);
      Object.assign(training, { weights: messages[cut - 1].fingerprint, isSaved: true });
      return this.restart();
    }
    training.isSaved = true;
    if (fate !== "stays") return void (await this.send(training, [...messages, finish]));
    const { last } = training;
    const client = await this.send(training, [...messages, { type: "offer", id: 4, version: last.own }]);
    client.socket.on("message", (bytes) => {
      const { type, call, version, observations, count } = decodeMessage(bytes);
      if (type === "witness" && version === last.own)
        client.send({ type: "outputs", call, outputs: last.ask(observations, count) });
    });
    this.offers.set(training.lineage.run, last);
  }

  async deliver() {
    const [spool] = this.spools.splice(this.random.integer(Math.max(1, this.spools.length)), 1);
    if (spool) await this.send(...spool);
  }

  async restart() {
    await this.server?.close();
    this.server = await serve({ runs: this.server?.runs });
    this.offers.clear();
  }

  /** Each run's model is fitted when the run is new, so it is behind whatever comes later. */
  async fit() {
    for (const { lineage } of this.trainings) {
      if (lineage.run) await (lineage.fitted ??= trainRun(join(this.server.runs, lineage.run), { effort: 0.02 }));
    }
  }
}

/** Returns how many answers were marked `agent`. */
async function check(history, client, info) {
  const { random, server } = history;
  const parts = [];
  for await (const part of (await RunReader.open(join(server.runs, info.name))).read())
    parts.push({ ...part, outputs: {} });
  const { observations, policies: versions, count } = joinSteps(parts);
  const frameAt = (step) => observations[0].subarray(2 * step, 2 * step + 2);
  const actors = range(count).map((step) => history.takenBy.get(String(frameAt(step))));
  expect([...new Set(actors.map(({ training }) => training.lineage))].map(({ run }) => run)).toEqual([info.name]);

  // One version is one policy: in the steps, in the stored files and on offer.
  const named = new Map(actors.map((actor, step) => [versions[step], actor]));
  expect(actors.every((actor, step) => named.get(versions[step]) === actor)).toBe(true);
  expect(named.size).toBe(new Set(actors).size);
  for (const version of info.policies) {
    const bytes = readFileSync(join(server.runs, info.name, `policies/${version}.onnx`));
    expect(bytes.equals(named.get(version).onnx)).toBe(true);
  }
  expect(named.get(info.witness)).toBe(history.offers.get(info.name));

  const askable = [...new Set([...info.policies, ...(info.witness === null ? [] : [info.witness])])];
  const nearestTo = (step) => {
    const kin = askable.filter((version) => named.get(version).training === actors[step].training);
    const gap = (version) => Math.abs(version - versions[step]);
    return (kin.length > 0 ? kin : askable).toSorted((a, b) => gap(a) - gap(b) || b - a)[0];
  };
  const asked = range(12).map(async (i) => {
    const step = random.integer(count);
    const policy = i % 3 === 0 && askable.length > 0 ? random.pick(askable) : undefined;
    const where = i % 4 === 1 ? { observation: [...frameAt(step)] } : { step };
    const answer = await client.explain(info.name, { ...where, goals, policy }, { wait: true });
    if (askable.length === 0) return expect(answer.evidence).not.toBe("agent");
    expect(answer.policy_version).toBe(policy ?? (where.observation ? Math.max(...askable) : nearestTo(step)));
    expect(answer.acted?.policy).toBe(where.observation ? undefined : versions[step]);
    if (!answer.found) return false;
    const { valueOf } = named.get(answer.policy_version);
    expect(answer.evidence).toBe("agent");
    expect(answer.before.value).toBeCloseTo(valueOf(frameAt(step)), 5);
    expect(answer.after.value).toBeCloseTo(valueOf(answer.observation), 5);
    expect(answer.after.value - answer.before.value).toBeGreaterThanOrEqual(0.2 - 1e-6);
    return true;
  });
  return (await Promise.all(asked)).filter((confirmed) => confirmed === true).length;
}

test.each([1, 2, 3])("every confirmed answer is by the policy that was asked for, seed %i", async (seed) => {
  const history = new History(seed);
  await history.restart();
  for (let turn = 0; turn < 12; turn++) {
    await history[history.random.pick(["train", "train", "train", "deliver", "restart"])]();
    await history.fit();
  }
  while (history.spools.length > 0) await history.deliver();
  await history.train();
  await history.fit();

  const client = observer(history.server);
  let confirmed = 0;
  for (const info of await client.runs()) confirmed += await check(history, client, info);
  expect(confirmed).toBeGreaterThan(15);
});
