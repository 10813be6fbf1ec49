import { Recorder } from "@elsewise/client";
import { CartPole } from "@elsewise/env-cartpole";
import { describe, expect, onTestFinished, test } from "vitest";
import { downloaded, shoot, textOf, useSite } from "./site.ts";

describe("with a simulator", () => {
  const site = useSite("--env", "cartpole");

  /** An agent that always pushes to the right, and so soon falls. */
  async function recordFailures() {
    const env = new CartPole();
    const spec = { env_id: "CartPole-v1", observation_space: env.observationSpace, action_space: env.actionSpace };
    const recorder = new Recorder({ url: site.link, run: "poor", spec });
    onTestFinished(() => recorder.close());
    for (let seed = 0; seed < 12; seed++) {
      for (let now = env.reset({ seed }); !now.terminated;) {
        const { observation } = now;
        now = env.step(1);
        const { reward, terminated } = now;
        recorder.record({ observation, action: 1, reward, terminated, seed, outputs: { logits: [0, 1] } });
      }
    }
    recorder.offerWitness(0, (_, count) => ({ logits: Float32Array.from({ length: 2 * count }, (_, i) => i % 2) }));
    await recorder.flush();
  }

  test("a failed episode is one click from its rescue, whose futures play and save", async () => {
    await recordFailures();
    const page = await site.visit({ run: "poor", view: "episodes", sort: "return", order: "up" });
    await page.setViewportSize({ width: 1280, height: 800 });
    await page.getByRole("table").getByRole("link", { name: "Rescue" }).first().click();
    const [actual, rescued] = ["Actual", "Rescued"].map((name) => page.getByRole("article", { name }));
    await actual.waitFor();
    const answer = JSON.parse(String(await downloaded(page, "JSON")));
    const stage = page.getByRole("region", { name: "Rescue" });
    await textOf(stage).toContain(answer.text);
    await textOf(stage).toContain(`${answer.luck.random.saved} of ${answer.luck.random.tried} save it`);
    await textOf(stage).toContain(`policy ${answer.policy_version}`);
    expect(await page.locator(".tracks .overruled").count()).toBe(answer.overruled.length);

    await page.getByRole("button", { name: `Point of no return, step ${answer.point_of_no_return}` }).click();
    await textOf(actual).toMatch(/step \d+/);
    await shoot(page, "rescue");
    await page.keyboard.press("End");
    await textOf(actual).toContain(`step ${answer.before.steps} · return ${answer.before.return}`);
    await textOf(rescued).toContain(`step ${answer.after.steps} · return ${answer.after.return}`);
    await textOf(actual).toContain("terminated");
    expect(String((await downloaded(page, "GIF")).subarray(0, 6))).toBe("GIF89a");
  });

  test("a counterfactual's consequences are asked for and watched", async () => {
    const ask = JSON.stringify({ goals: [{ outcome: "value", direction: "down" }], method: "nun" });
    const page = await site.visit({ run: "cartpole", step: "10", mode: "explain", ask });
    await page.setViewportSize({ width: 1280, height: 800 });
    await page.getByLabel("Play on in the simulator").check();
    await textOf(page.getByRole("note", { name: "Consequences" })).toContain("In the simulator the agent goes on");
    const { consequences } = JSON.parse(String(await downloaded(page, "JSON")));
    await shoot(page, "consequences");
    await page.getByRole("button", { name: "Watch both futures" }).click();
    const other = page.getByRole("dialog").getByRole("article", { name: "Counterfactual" });
    await other.waitFor();
    await page.keyboard.press("End");
    await textOf(other).toContain(`step ${10 + consequences.after.steps} · return ${consequences.after.return}`);
    await shoot(page, "futures");
  });

  test("a run that it is not for is told how to get one", async () => {
    const page = await site.visit({ run: "canniballs", view: "rescue" });
    await page.setViewportSize({ width: 1280, height: 800 });
    await textOf(page.getByRole("region", { name: "Rescue" })).toContain("elsewise serve --env Canniballs");
    await shoot(page, "none");
  });
});
