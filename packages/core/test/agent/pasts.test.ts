import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { flatten } from "@elsewise/gym";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { driversOf } from "../../src/analysis/drivers.ts";
import { answersTo } from "../../src/analysis/survey.ts";
import { Explainer } from "../../src/explain/index.ts";
import { trainRun } from "../../src/model/index.ts";
import { inProcess, simulatorOnDemand } from "../../src/simulator/index.ts";
import { BAT, GROUND } from "../kinds/court.ts";
import { scratch } from "./graphs.ts";
import { corridor, court, DOOR, GREEN, PIT, PLAYER, puck, recorded, RED, TRACKER, WALKER } from "./remembering.ts";

const PATIENT = { timeout_ms: 60_000 };

/** The answer's episode, from its start to the step. */
function framesOf({ layout, episodes }, { step, path, history = [], observation }) {
  const { length } = episodes[0];
  const at = path?.from ?? step;
  const kept = episodes[Math.floor(at / length)].slice(0, (at % length) - history.length);
  return [...kept, ...[...history, observation].map((one) => flatten(layout, one))];
}

describe("a key that went by long before the door", () => {
  const folder = mkdtempSync(join(scratch, "key-"));
  const choiceIn = (episode) => ({
    step: episode * (DOOR + 1) + DOOR,
    goals: [{ outcome: "action", direction: "change" }],
    ...PATIENT,
  });
  let run, simulator, explainer, simulated;
  beforeAll(async () => {
    run = await recorded(folder, corridor(), WALKER, 80);
    simulator = simulatorOnDemand(folder, inProcess("toy", corridor), 1);
    explainer = await Explainer.open(folder, { witness: () => WALKER });
    simulated = await Explainer.open(folder, { witness: () => WALKER, simulator: simulator.get });
  });
  afterAll(() => Promise.all([explainer.close(), simulated.close(), simulator.close()]));

  test("it has the other colour for as long as it was in sight, with or without the simulator", async () => {
    for (let episode = 0; episode < 8; episode++) {
      const answer = await (episode < 6 ? explainer : simulated).explain(choiceIn(episode));
      const other = { [RED]: GREEN, [GREEN]: RED };
      expect(framesOf(run, answer)).toEqual(run.episodes[episode].map((frame) => frame.map((id) => other[id] ?? id)));
      expect(answer.text).toMatch(/if, 16 steps earlier, .*(red key.*green key|green key.*red key)/);
      expect(answer).toMatchObject({ reach: { steps: 14 }, measures: { odiff: 3, changed: 3 } });
    }
  }, 60_000);

  test("the keys drive the value at the door", async () => {
    const queries = [0, 1, 2, 3].map((episode) => {
      const direction = run.episodes[episode][3].includes(GREEN) ? "down" : "up";
      return { ...choiceIn(episode), goals: [{ outcome: "value", direction, by: 1.5 }] };
    });
    const [{ drivers }] = driversOf(await answersTo(explainer, queries));
    const signs = Object.fromEntries(drivers.map(({ name, sign }) => [name, sign]));
    expect(signs).toEqual({ "green key": 1, "red key": -1 });
  }, 60_000);

  test("a rescue overrules the agent at the pit alone, since it still remembers the key at the door", async () => {
    const episode = run.episodes.findIndex((frames) => frames[3].includes(GREEN));
    const answer = await simulated.explain({ episode, goals: [{ outcome: "return", direction: "up", by: 100 }] });
    expect(answer).toMatchObject({ point_of_no_return: PIT, overruled: [{ time: PIT, action: 2 }] });
  });
});

describe("a value that depends on the last few places", () => {
  const folder = mkdtempSync(join(scratch, "puck-"));
  const queries = Array.from({ length: 6 }, (_, i) => ({
    step: 30 * i + 12 + i,
    goals: [{ outcome: "value", direction: i % 2 ? "down" : "up", by: 0.15 }],
    ...PATIENT,
  }));
  let run, report, alone, witnessed;
  beforeAll(async () => {
    run = await recorded(folder, puck(), TRACKER, 100);
    report = await trainRun(folder, { effort: 0.2 });
    [alone, witnessed] = [await Explainer.open(folder), await Explainer.open(folder, { witness: () => TRACKER })];
  }, 60_000);
  afterAll(() => Promise.all([alone.close(), witnessed.close()]));
  const gainOf = (answer, { goals: [{ direction }] }) =>
    (direction === "up" ? 1 : -1) * (TRACKER.after(framesOf(run, answer)).value - answer.before.value);

  test("the model learns it", () => {
    expect(report.snapshot.held_out.errors.value).toBeLessThan(0.001);
  });

  test.each(["auto", "nun", "interpolation", "gradient", "gravitational"])(
    "the agent bears out what %s finds, with the agent or without",
    async (method) => {
      for (const explainer of [alone, witnessed]) {
        const answers = await Promise.all(queries.map((query) => explainer.explain({ ...query, method })));
        const gains = answers.flatMap((answer, i) => (answer.found ? gainOf(answer, queries[i]) : []));
        expect(gains.length).toBeGreaterThanOrEqual(
          method === "auto" || method === "nun" ? 6 : explainer === alone ? 0 : 4,
        );
        expect(Math.min(...gains)).toBeGreaterThan(0.149);
      }
    },
    60_000,
  );

  test("a change that the goal does not need is undone at every step", async () => {
    for (const query of queries) {
      const noiseIn = (frames) => frames.map(([, noise]) => Math.fround(noise));
      const frames = framesOf(run, await witnessed.explain(query));
      expect(noiseIn(frames)).toEqual(noiseIn(run.episodes[Math.floor(query.step / 30)].slice(0, frames.length)));
    }
  });

  test("a method as published reads the step's past", async () => {
    const answer = await alone.explain({ ...queries[0], method: "interpolation", raw: true });
    expect(gainOf(answer, queries[0])).toBeGreaterThan(0.1);
  });
});

describe("a screen", () => {
  const folder = mkdtempSync(join(scratch, "court-"));
  let run, explainer;
  beforeAll(async () => {
    run = await recorded(folder, court(), PLAYER, 60);
    explainer = await Explainer.open(folder, { witness: () => PLAYER });
  });
  afterAll(() => explainer.close());

  test("where the way that the bat came matters, that alone changes", async () => {
    // A bat that is going up at full speed could not have been above where it is, so these are at rest.
    const resting = run.episodes.filter((frames) => frames[9].indexOf(BAT) === frames[10].indexOf(BAT));
    expect(resting.length).toBeGreaterThan(4);
    for (const episode of resting.slice(0, 4)) {
      const step = 20 * run.episodes.indexOf(episode) + 10;
      const answer = await explainer.explain({ step, goals: [{ outcome: "action", direction: "change" }], ...PATIENT });
      const [frames, actual] = [framesOf(run, answer), episode.slice(0, 11)];
      const withoutBat = (frame) => [...frame].map((shade) => (shade === BAT ? GROUND : shade));
      expect(answer.text).toMatch(/steps? earlier, the tall bright thing on the right had been higher/);
      expect(frames.map(withoutBat)).toEqual(actual.map(withoutBat));
      expect(PLAYER.after(frames).logits).not.toEqual(PLAYER.after(actual).logits);
    }
  }, 60_000);

  test("a ball that nothing could have sent elsewhere is shown at another recorded step", async () => {
    const step = run.episodes[0].findIndex((frame, time) => time > 5 && PLAYER.after([frame]).value < 20);
    const answer = await explainer.explain({ step, goals: [{ outcome: "value", direction: "up", by: 8 }], ...PATIENT });
    expect(answer.path.actions).toEqual([]);
    expect(PLAYER.after(framesOf(run, answer)).value).toBeGreaterThanOrEqual(answer.before.value + 8);
  }, 60_000);

  test("a simulator steers the bat of another step back to where it is, so that only the ball differs", async () => {
    const simulator = simulatorOnDemand(folder, inProcess("court", court), 1);
    const simulated = await Explainer.open(folder, { witness: () => PLAYER, simulator: simulator.get });
    // The nearest recorded step will do for the first. For the second, one that is further must be steered.
    for (const step of [15, 403]) {
      const query = { step, goals: [{ outcome: "value", direction: "up", by: 8 }], ...PATIENT };
      const [recordedOnly, steered] = [await explainer.explain(query), await simulated.explain(query)];
      expect(recordedOnly.changes.length).toBeGreaterThan(1);
      expect(steered.changes).toMatchObject([{ name: "small bright thing" }]);
    }
    await Promise.all([simulated.close(), simulator.close()]);
  }, 60_000);
});
