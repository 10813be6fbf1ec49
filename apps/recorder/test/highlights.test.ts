import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { stepsOf, write } from "../../../packages/core/test/views/runs.ts";
import { BIN } from "./command.ts";

test("the highlights of half a million one-step episodes need no more than a heap of 64 MB", async () => {
  const run = await write("short episodes", stepsOf(0, 500_000, { length: 1, spikeAt: 400_000 }));
  const command = ["--max-old-space-size=64", BIN, "highlights", run, "--outcome", "value", "--json"];
  const { stdout } = await promisify(execFile)(process.execPath, command);
  expect(JSON.parse(stdout.split("\n")[0])).toMatchObject({ step: 400_000, episode: 400_000, value: 99 });
});
