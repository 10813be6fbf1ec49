import { join } from "node:path";
import { expect, it } from "vitest";
import { car, lottery, recordedRun } from "../rescue/worlds.ts";
import { observer, serve, temporary } from "./fixture.ts";

it.each([
  ["garage:Car-v0", ["car"]],
  ["car", ["car"]],
  ["Car-v1", []],
  ["garage:make_env", ["car", "lottery"]],
])("shows the simulator %s in the info of the runs that get it: %j", async (env, expected) => {
  const runs = temporary();
  await recordedRun(car, { folder: join(runs, "car") });
  await recordedRun(() => lottery(0.5), { folder: join(runs, "lottery") });
  const client = observer(await serve({ runs, simulator: { env } }));
  const infos = await client.runs();
  expect(infos).toHaveLength(2);
  for (const { name, simulator } of infos) {
    expect(simulator).toBe(expected.includes(name) ? env : undefined);
    expect(await client.view(name, "simulator")).toEqual({ name: simulator ?? null });
  }
});
