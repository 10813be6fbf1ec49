import { join } from "node:path";
import { expect, test } from "vitest";
import { RunWriter } from "../../src/run/writer.ts";
import { batch, observer, recorder, serve, spec } from "./fixture.ts";

test("a multi-agent run of the first release opens, and a team may ask for its name", async () => {
  const server = await serve();
  const writer = await RunWriter.open(join(server.runs, "run"), { ...spec, policy_kind: "multi-agent" });
  await writer.append(batch(0, 10));
  await writer.close();
  const client = observer(server);
  expect((await client.view("run", "moments", { step: 3 })).steps).toContain(3);
  expect(await client.view("run", "team", { step: 3 })).toBeNull();

  const member = recorder(server, { spec: { ...spec, team: "run" } });
  member.recordBatch({ ...batch(0, 2), turns: ['["game",0,"ann"]', "ann's second"] });
  await member.close();
  expect(member.run).toBe("run-2");
  expect((await client.view("run-2", "moments", { step: 0 })).steps).toContain(0);
  await expect(client.view("run-2", "team", { step: 1 })).rejects.toThrow("the turn of step 1 is not");
});
