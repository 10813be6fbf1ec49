import { fileURLToPath } from "node:url";
import { Recorder } from "@elsewise/client";
import { box, createRandom } from "@elsewise/gym";
import { expect, onTestFinished, test } from "vitest";
import { LANDING } from "./lift.mjs";
import { type } from "./pages.ts";
import { downloaded, textOf, useSite } from "./site.ts";

const site = useSite("--adapter", fileURLToPath(new URL("lift.mjs", import.meta.url)));
const goals = [{ outcome: "value", direction: "up", by: 0.52 }];

test("an environment and a proposer from outside the packages show in an answer and in the viewer", async () => {
  const random = createRandom(0);
  const spec = { env_id: "Lift-v0", observation_space: box([2]) };
  const recorder = new Recorder({ url: site.link, run: "lift", spec });
  onTestFinished(() => recorder.close());
  for (let step = 0; step < 1500; step++) {
    const drawn = step === 0 ? -0.5 : 1.9 * random.uniform() - 1;
    const height = drawn > 0 ? drawn + 0.1 : drawn;
    recorder.record({
      observation: [height, random.uniform()],
      truncated: step % 16 === 15,
      outputs: { value: height },
    });
  }
  recorder.offerWitness(0, ([frames]) => ({ value: frames.filter((_, i) => i % 2 === 0) }));
  await recorder.flush();

  // Without the rule the answer would be 0.02, and without the proposer 0.1.
  const answer = await recorder.observer.explain("lift", { step: 0, goals }, { wait: true });
  expect(answer).toMatchObject({
    proposer: "landing",
    evidence: "agent",
    changes: [{ name: "cabin height", to: LANDING }],
  });
  expect(answer.text).toContain("cabin height");

  const page = await site.visit({ run: "lift", step: 0, mode: "explain", ask: JSON.stringify({ goals }) });
  const cabin = (height) => page.locator(`.picture svg > circle[fill=teal][cy="${+(2 - height).toFixed(3)}"]`);
  await textOf(page.locator(".sentence")).toBe(answer.text);
  await textOf(page.locator(".provenance")).toContain("proposed by landing");
  await Promise.all([
    cabin(-0.5).waitFor(),
    cabin(LANDING).waitFor(),
    page.getByText("the cabin", { exact: true }).first().waitFor(),
  ]);
  expect(String(await downloaded(page, "SVG"))).toMatch(/cy="2.5"[^>]*teal.*cy="1.938"[^>]*teal/);

  await page.getByRole("button", { name: "Edit from here" }).click();
  await type(page, "cabin height", "0.05");
  await textOf(page.locator(".sentence")).toBe("The environment cannot produce this: the lift is stuck.");
  await cabin(0.05).waitFor();

  // A client's adapter joins in while the page is open, with a picture and a rule of its own.
  await recorder.observer.offerAdapter("lift", {
    draw: () => ({ width: 1, height: 1, shapes: [{ type: "rect", x: 0, y: 0, width: 1, height: 1, fill: "gold" }] }),
    violations: (layout, [height]) => (height > 0 && height < 0.3 ? ["it is being mended"] : []),
  }).ready;
  await page.locator(".picture rect[fill=gold]").first().waitFor();
  await textOf(page.locator(".sentence")).toContain("it is being mended; the lift is stuck");
  const { observation } = await recorder.observer.explain("lift", { step: 0, goals });
  expect(observation[0]).toBeGreaterThanOrEqual(0.3);
});
