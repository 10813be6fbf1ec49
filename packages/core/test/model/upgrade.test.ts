// The first release wrote fixtures/trained-1, so never write it again. Its steps hold no outputs: an agent whose value
// is three times the first feature labelled them when the model was trained, and is not in the run.

import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Explainer } from "../../src/explain/index.ts";
import { scratch } from "../run/steps.ts";

test("a model from the first release is fitted again, with the outcomes that only it held", async () => {
  const folder = scratch();
  cpSync(join(import.meta.dirname, "../run/fixtures/trained-1"), folder, { recursive: true });
  await expect(Explainer.open(folder, { upgrade: false })).rejects.toMatchObject({ code: "not_ready" });

  const explainer = await Explainer.open(folder);
  const step = explainer.library.outcomes[0].findIndex((value) => value < 1);
  const answer = await explainer.explain({ step, goals: [{ outcome: "value", direction: "up", by: 1 }] });
  const [original] = await explainer.frameOf({ step });
  await explainer.close();
  expect(answer).toMatchObject({ found: true, model_version: 2, before: { value: expect.closeTo(3 * original, 5) } });
  expect(3 * (answer.observation[0] - original)).toBeGreaterThanOrEqual(1);
  expect(explainer.library.count).toBe(400);
});
