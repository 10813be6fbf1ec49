// RLlib's offline JSON, as its JsonWriter writes it.

import { expect, test } from "vitest";
import { imported } from "./recordings.ts";

/** What ray.rllib.utils.compression.pack makes of np.arange(6).reshape(3, 2), and of a dict of that. */
const PACKED = {
  "protocol 5":
    "BCJNGGhAmQAAAAAAAABukAAAAFKABZWOAAEA8hqME251bXB5Ll9jb3JlLm51bWVyaWOUjAtfZnJvbWJ1ZmZlcpSTlCiWGC8AAwIA8QaAPwAAAEAAAEBAAACAQAAAoECUjAVJAPEWlIwFZHR5cGWUk5SMAmY0lImIh5RSlChLA4wBPJROTk5K/////wUA8AVLAHSUYksDSwKGlIwBQ5R0lFKULgAAAAA=",
  "protocol 4":
    "BCJNGGhArgAAAAAAAABToQAAAFKABJWjAAEA8R2MFm51bXB5Ll9jb3JlLm11bHRpYXJyYXmUjAxfcmVjb25zdHJ1Y3SUk5SMBSoAUpSMB25kIwDwEZOUSwCFlEMBYpSHlFKUKEsBSwNLAoaUaAOMBWR0eXBlNQBiAmY0lImIIADRA4wBPJROTk5K/////wUAgksAdJRiiUMYjADwCIA/AAAAQAAAQEAAAIBAAACgQJR0lGIuAAAAAA==",
  "Fortran order":
    "BCJNGGhAsQAAAAAAAAAckQAAAFKABZWmAAEA8hqME251bXB5Ll9jb3JlLm51bWVyaWOUjAtfZnJvbWJ1ZmZlcpSTlCiWMC8ABQIAEwIKABMECAATAQgAEwMIABMFCAAxlIwFYQDxFpSMBWR0eXBllJOUjAJpOJSJiIeUUpQoSwOMATyUTk5OSv////8FAPAFSwB0lGJLA0sChpSMAUaUdJRSlC4AAAAA",
  "Fortran order, protocol 4":
    "BCJNGGhArgAAAAAAAABTnwAAAFKABJWjAAEA8R2MFm51bXB5Ll9jb3JlLm11bHRpYXJyYXmUjAxfcmVjb25zdHJ1Y3SUk5SMBSoAUpSMB25kIwDwEZOUSwCFlEMBYpSHlFKUKEsBSwNLAoaUaAOMBWR0eXBlNQBiAmY0lImIIADRA4wBPJROTk5K/////wUAgksAdJRiiEMYjABQAEAAAIAEAOA/AABAQAAAoECUdJRiLgAAAAA=",
  "read-only":
    "BCJNGGhAkgAAAAAAAABCjQAAAFKABZWHAAEA8hqME251bXB5Ll9jb3JlLm51bWVyaWOUjAtfZnJvbWJ1ZmZlcpSTlChDGC8A8QaAPwAAAEAAAEBAAACAQAAAoECUjAVCAPEWlIwFZHR5cGWUk5SMAmY0lImIh5RSlChLA4wBPJROTk5K/////wUA8AVLAHSUYksDSwKGlIwBQ5R0lFKULgAAAAA=",
};
const PACKED_DICT =
  "BCJNGGhAoAAAAAAAAACGlwAAAFKABZWVAAEA8iB9lIwBYZSME251bXB5Ll9jb3JlLm51bWVyaWOUjAtfZnJvbWJ1ZmZlcpSTlCiWGDUAAwIA8QaAPwAAAEAAAEBAAACAQAAAoECUjAVJAPEWlIwFZHR5cGWUk5SMAmY0lImIh5RSlChLA4wBPJROTk5K/////wUA8AZLAHSUYksDSwKGlIwBQ5R0lFKUcy4AAAAA";

const OBS = [0, 2, 4].map((x) => [x, x + 1]);
const three = (value) => [value, value, value];
const batch = (more = {}) => ({
  type: "SampleBatch",
  obs: OBS,
  actions: three(1),
  rewards: three(1),
  terminateds: [false, true, false],
  truncateds: three(false),
  infos: three({}),
  eps_id: [9e17, 9e17, 3e17],
  vf_preds: [3, 2, 1],
  action_dist_inputs: three([0, 0]),
  action_logp: three(Math.log(0.5)),
  seq_lens: [2, 1],
  ...more,
});
const load = (...records) => imported("output.json", records.map((record) => `${JSON.stringify(record)}\n`).join(""));

test("episodes carry on from batch to batch, with their values and logits", async () => {
  const second = batch({ eps_id: three(3e17), terminateds: [false, false, true] });
  const wrapped = (inner) => ({ type: "MultiAgentBatch", count: 3, policy_batches: { default_policy: inner } });
  for (const { steps } of [await load(batch(), second), await load(wrapped(batch()), wrapped(second))]) {
    expect([...steps.times]).toEqual([0, 1, 0, 1, 2, 3]);
    expect([[...steps.outputs.value!], steps.outputs.logits!.length]).toEqual([[3, 2, 1, 3, 2, 1], 12]);
  }
  const team = { type: "MultiAgentBatch", policy_batches: { red: batch(), blue: batch() } };
  await expect(load(team)).rejects.toThrow("several policies (red, blue)");
});

test("a distribution's inputs are used only where the log probability bears them out", async () => {
  const normal = { actions: three([0.5]), action_dist_inputs: three([0.5, Math.log(2)]) };
  const plain = await load(batch({ ...normal, action_logp: three(-Math.log(2 * Math.sqrt(2 * Math.PI))) }));
  expect([plain.steps.outputs.mean![0], plain.steps.outputs.std![0]]).toEqual([0.5, 2]);
  const squashed = await load(batch(normal));
  expect([squashed.steps.outputs.mean, squashed.warnings[0]]).toEqual([
    undefined,
    expect.stringContaining("action_dist"),
  ]);
});

test.each(Object.entries(PACKED))("a packed array is read: %s", async (_, obs) => {
  expect([...(await load(batch({ obs }))).steps.observations[0]]).toEqual(OBS.flat());
});

test("any other pickle is refused", async () => {
  await expect(load(batch({ obs: PACKED_DICT }))).rejects.toThrow("is a pickle of more than an array");
  await expect(load(batch({ obs: PACKED_DICT.slice(0, 40) }))).rejects.toThrow(/obs in record 1 is/);
});
