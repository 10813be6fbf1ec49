import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, test } from "vitest";

test("running a program leaves no telemetry files", () => {
  const home = mkdtempSync(join(tmpdir(), "elsewise-home-"));
  const script = `
    import { compile, tf } from "@elsewise/engine";
    const program = await compile(({ x }) => ({ y: tf.neg(x) }), { x: { shape: [1] } });
    console.log((await program.run({ x: Float32Array.of(2) })).y[0], process.env.ORT_DISABLE_TELEMETRY);`;
  // A bare environment, because CI=true would also silence the runtime.
  const options = { cwd: join(import.meta.dirname, ".."), env: { HOME: home }, encoding: "utf8" };
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", script], options)).toBe("-2 1\n");
  expect(readdirSync(home, { recursive: true })).toEqual([]);
});
