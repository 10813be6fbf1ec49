// `elsewise import --env-id`, with the names that the Python package knows. `.ci/simulator` runs this.

import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { file } from "../run/recordings.ts";
import { scratch } from "../run/steps.ts";

const BIN = join(import.meta.dirname, "../../../../apps/recorder/bin/elsewise.js");

function importing(table: string, id: string, python = "absent-python") {
  const args = [BIN, "import", file("a.csv", table), "--env-id", id, "--out", join(scratch(), "run")];
  return spawnSync(process.execPath, args, { encoding: "utf8", env: { ...process.env, ELSEWISE_PYTHON: python } });
}

test("a scene's names need no Python, and the lack of one costs only the names", () => {
  const scene = importing("obs_0,obs_1,obs_2,obs_3,action\n0.5,0,0,0,1\n", "CartPole-v1");
  expect([scene.stdout, scene.stderr]).toEqual([expect.stringMatching(/cart position.*push left/s), ""]);
  const unnamed = importing("obs_0,obs_1,action\n0.5,0,2\n", "MountainCar-v0");
  expect([unnamed.status, unnamed.stderr]).toEqual([0, expect.stringContaining("set ELSEWISE_PYTHON")]);
});

test.runIf(process.env.SIMULATOR_PYTHON)("a public environment names what the user has not", () => {
  const named = (header) => importing(`${header},action\n0.5,0,2\n`, "MountainCar-v0", process.env.SIMULATOR_PYTHON);
  expect(named("obs_0,obs_1").stdout).toMatch(/car position, car velocity.*accelerate left, coast/s);
  expect(named("place,speed").stdout).toMatch(/place, speed.*accelerate left, coast/s);
});
