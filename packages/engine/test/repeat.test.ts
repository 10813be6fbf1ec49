import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compile, next, tf } from "../src/index.ts";
import { DEVICES } from "./devices.ts";

// total ← total·decay + x, where `decay` is state that is only read.
const accumulate = ({ total, decay, x, id }) => {
  const updated = tf.add(tf.mul(total, decay), x);
  return { [next("total")]: updated, before: tf.sum(total), echo: id };
};
const specs = { total: { shape: [1, 2] }, decay: { shape: [2] }, x: { shape: [2] }, id: { shape: [], dtype: "int32" } };
const open = (device) =>
  compile(accumulate, specs, {
    device,
    repeated: true,
    state: { total: new Float32Array(2), decay: Float32Array.of(1, -1) },
  });

describe.each(DEVICES)("on %s", (device) => {
  test("runs carry their state, however they are split between calls", async () => {
    const program = await open(device);
    const pair = fc.tuple(fc.integer({ min: -9, max: 9 }), fc.integer({ min: -9, max: 9 }));
    const property = fc.asyncProperty(pair, fc.array(fc.array(pair, { minLength: 1 })), async (start, calls) => {
      program.writeState("total", Float32Array.from(start));
      let [a, b] = start;
      for (const runs of calls) {
        const id = Int32Array.from(runs.keys());
        const { before, echo } = await program.run({ x: Float32Array.from(runs.flat()), id });
        expect(echo).toEqual(id);
        runs.forEach(([x, y], i) => {
          expect(before[i]).toBeCloseTo(a + b);
          [a, b] = [a + x, y - b];
        });
      }
      expect([...(await program.readState("total"))]).toEqual([expect.closeTo(a), expect.closeTo(b)]);
    });
    await fc.assert(property, { seed: 1, numRuns: 20 });
    await program.dispose();
  });

  test("state that is only read can be read back and replaced", async () => {
    const program = await open(device);
    const ones = { x: Float32Array.of(1, 1), id: Int32Array.of(0) };
    await program.run(ones);
    (await program.readState("decay")).fill(7);
    expect(await program.readState("decay")).toEqual(Float32Array.of(1, -1));
    program.writeState("decay", Float32Array.of(10, 20));
    await program.run(ones);
    expect(await program.readState("total")).toEqual(Float32Array.of(11, 21));
    await program.dispose();
  });

  test("inputs that do not hold the same whole number of runs are refused", async () => {
    const program = await open(device);
    await expect(program.run({ x: new Float32Array(3), id: Int32Array.of(0) })).rejects.toThrow("[runs,2], but got 3");
    await expect(program.run({ x: new Float32Array(4), id: Int32Array.of(0) })).rejects.toThrow();
    await expect(program.readState("x")).rejects.toThrow('no state named "x"');
    await program.dispose();
  });
});
