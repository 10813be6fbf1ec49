// The tests that let the policy play in the simulator. Most measure again, on its own episodes, what the audit did.

import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { listed } from "../../english/grammar.ts";
import { openRun } from "../../kinds/recognise.ts";
import type { SimulatorSource } from "../../simulator/copy.ts";
import { Simulator } from "../../simulator/simulator.ts";
import { misplacedWithin } from "../critic/confidence.ts";
import { errorWithin } from "../critic/examiner.ts";
import type { Examination } from "../examiner.ts";
import { measureOf } from "../intervals.ts";
import { retestLoss } from "../loss/examiner.ts";
import { recordingOf } from "../recording.ts";
import { drawSample } from "../reliance/survey.ts";
import { returnsLost } from "../reliance/withheld.ts";
import type { Subject } from "../sample.ts";
import type { Check, Measured, PlayedTest } from "./check.ts";
import { episodesFrom, recordInto } from "./episodes.ts";

type OwnRun = Examination & Subject & { simulator: Simulator };

/** One policy in one simulator. Its checks share the episodes that it plays. */
export class Playground {
  private readonly subject: Subject;
  private readonly source: SimulatorSource;
  private readonly options: { workers?: number; signal?: AbortSignal };
  private readonly runs = new Map<string, OwnRun>();
  private folder?: string;

  constructor(subject: Subject, source: SimulatorSource, options: Playground["options"]) {
    [this.subject, this.source, this.options] = [subject, source, options];
  }

  async measure(test: PlayedTest, how: Check["episodes"]): Promise<Measured> {
    if (test.measure === "failures") return this.failures(test.episodes, how);
    const run = await this.runOf(how);
    switch (test.measure) {
      case "gain": {
        const gain = await retestLoss(run, { when: test.when, details: { instead: test.instead } });
        return measureOf("return gained an episode by acting otherwise there", gain);
      }
      case "return lost": {
        const sample = await drawSample(run, run.witness.memory !== undefined);
        const withheld = await returnsLost(run, [test.inputs], sample, { horizon: test.horizon });
        const name = `return lost without ${listed(test.inputs.map(({ phrase }) => phrase))}`;
        return withheld ? measureOf(name, withheld.lost[0]) : { name };
      }
      case "value error": {
        const name = `return expected there ${test.sign > 0 ? "above" : "below"} what followed`;
        return { name, value: await errorWithin(run, test.when, test.gamma, test.sign) };
      }
      case "misplaced confidence": {
        const value = await misplacedWithin(run, test.when, test.horizon, test.penalty);
        return { name: "steps there at which it is sure and trouble follows", value, share: true };
      }
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.runs.values()].map(({ simulator }) => simulator.close()));
    if (this.folder) await rm(this.folder, { recursive: true, force: true });
  }

  private async failures(
    episodes: Extract<PlayedTest, { measure: "failures" }>["episodes"],
    how: Check["episodes"],
  ): Promise<Measured> {
    const starts = episodes.map(({ start }) => start);
    let [played, failed] = [0, 0];
    for await (const { rewards } of episodesFrom(this.subject, starts, {
      ...how,
      ...this.options,
      source: this.source,
    })) {
      const total = rewards?.reduce((sum, reward) => sum + reward, 0) ?? NaN;
      if (!(total >= episodes[played++].enough)) failed++;
    }
    return { name: "those episodes that fail again", value: failed / played, episodes: played, share: true };
  }

  private async runOf(how: Check["episodes"]): Promise<OwnRun> {
    const known = this.runs.get(JSON.stringify(how));
    if (known) return known;
    const { subject, source, options } = this;
    this.folder ??= await mkdtemp(join(tmpdir(), "elsewise-check-"));
    const folder = join(this.folder, String(this.runs.size));
    await recordInto(folder, subject, how.start, { ...how, ...options, source });
    const reader = await openRun(folder);
    const run: OwnRun = {
      ...{ ...subject, reader, recording: await recordingOf(reader), seed: 0, signal: options.signal },
      // The episodes are its own, whatever it is to the run in which the finding was made.
      witness: { ...subject.witness, version: null, otherPolicy: false },
      simulator: await Simulator.open(reader, source, options.workers),
      progress: () => undefined,
      note: () => undefined,
    };
    this.runs.set(JSON.stringify(how), run);
    return run;
  }
}
