import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { trainPpo } from "@elsewise/agents";
import { Recorder } from "@elsewise/client";
import { createServer } from "@elsewise/core/serve";
import { box, createRandom, multiDiscrete } from "@elsewise/gym";
import { expect, onTestFinished, test } from "vitest";
import { copies, quiz } from "../../../packages/agents/test/toys.ts";
import { specOf } from "../src/environments/session.ts";
import { tour } from "../src/environments/tour.ts";
import { renderAnswer } from "../src/terminal/answer.ts";

test("asks about an action with several factors, as Assault has, and calls each by its name", async () => {
  const labels = { 0: "wait", 1: "attack" };
  const orders = multiDiscrete([2, 2], { features: ["Marine", "Marauder"].map((name) => ({ name, labels })) });
  const envs = copies(8, () =>
    quiz(box([2]), orders, (random) => {
      const observation = [random.normal(), random.normal()];
      return [observation, observation.map((x) => Number(x > 0))];
    }),
  );
  const runs = await mkdtemp(join(tmpdir(), "elsewise-test-"));
  const server = await createServer({ runs, port: 0, announce: false });
  const recorder = new Recorder({ run: "quiz", spec: specOf(envs[0]), url: server.url, token: server.token });
  onTestFinished(async () => {
    await recorder.close();
    await server.close();
    await rm(runs, { recursive: true });
  });

  const stops = tour(recorder.observer, "quiz", specOf(envs[0]), createRandom(0), new AbortController().signal);
  const first = stops.next();
  await recorder.observer.runs();
  await trainPpo(envs, { steps: 2000, roundSteps: 128, recorder });
  const { answer, ...view } = (await first).value;
  await stops.return(undefined);
  expect(answer.text).toMatch(/"(wait|attack)" for the Marine if/);
  expect(renderAnswer(answer, view)).toMatch(/action\[1\] Marauder +(wait|attack)/);
});
