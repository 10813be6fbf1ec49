// Where the agent loses return: a short rule, and what to do there instead.

import { ElsewiseError, type Finding } from "@elsewise/client";
import * as z from "zod";
import type { Witness } from "../../agent/witness.ts";
import { counted } from "../../english/grammar.ts";
import { preferredOf } from "../../simulator/player.ts";
import type { Simulator } from "../../simulator/simulator.ts";
import { savedRule } from "../critic/regions.ts";
import type { Examination, Examiner } from "../examiner.ts";
import { type Estimate, meanOf, measureOf } from "../intervals.ts";
import { describedOf, outputsAt } from "../rules/described.ts";
import { actionAt, correctedAt, examplesOf, MOST_STEPS } from "../rules/examples.ts";
import { playableIn } from "../rules/playable.ts";
import { rowsWithin, ruleText, whenOf } from "../rules/rule.ts";
import { capitalised, correctionText, estimateText, percent } from "../rules/words.ts";
import { type Arena, arenaOf } from "./arena.ts";
import { type Confirmed, ENOUGH_EPISODES } from "./confirm.ts";
import { estimatedLosses } from "./estimate.ts";
import { budgetOf, confirmedLosses } from "./search.ts";
import { Trials } from "./trials.ts";

/** Half of them find a loss, and half confirm it. */
const EPISODES = { fewest: 6, most: 256 };

const correctionSchema = z.union([
  z.object({ dimension: z.int().min(0), replace: z.record(z.string(), z.int()) }),
  z.object({ dimension: z.int().min(0), scale: z.number(), offset: z.number() }),
]);

export const lossExaminer: Examiner = {
  title: "where it loses return",
  weight: 4,
  async examine(examination) {
    const { simulator, witness, recording, note } = examination;
    if (simulator && witness) {
      const playable = await playableIn(recording, simulator, EPISODES.most);
      if (playable.length >= EPISODES.fewest) return simulated(examination, simulator, witness, playable);
      const has = counted(playable.length, "episode");
      note(
        `Losses were not played out: that takes ${EPISODES.fewest} episodes with their seeds, and the run has ${has}.`,
      );
    } else if (simulator) {
      note("Losses were not played out: the run keeps no policy. Name one with --agent FILE.");
    } else {
      note("Without a simulator a loss is only an estimate, and many go unseen. Name one with --env ID.");
    }
    return estimatedLosses(examination);
  },
};

/** What a loss's correction gains in the recording's episodes, for a policy that may since have been mended. */
export async function retestLoss(
  examination: Examination,
  { when = {}, details }: Pick<Finding, "when" | "details">,
): Promise<Estimate> {
  const { simulator, witness, recording } = examination;
  const correction = correctionSchema.safeParse(details?.instead).data;
  if (!simulator || !witness || !correction || correction.dimension >= simulator.choices.size)
    throw new ElsewiseError(
      "bad_input",
      "testing a loss again takes a simulator, an agent, and an action to try instead",
    );
  const described = await describedOf(examination);
  const rule = savedRule(when, described);
  const trials = new Trials(await arenaOf(examination, described, simulator, witness));
  const episodes = await playableIn(recording, simulator, EPISODES.most);
  return meanOf(await Promise.all(episodes.map((episode) => trials.gainOf({ rule, correction }, { episode }))));
}

async function simulated(
  examination: Examination,
  simulator: Simulator,
  witness: Witness,
  playable: number[],
): Promise<Finding[]> {
  const budget = budgetOf(examination);
  let spent = 0;
  const spend = (steps: number): void => examination.progress((spent += steps) / budget);
  const arena = await arenaOf(examination, await describedOf(examination), simulator, witness, spend);
  const findings: Finding[] = [];
  for (const loss of await confirmedLosses(arena, playable)) findings.push(await findingOf(arena, loss));
  if (findings.length === 0 && playable.length < ENOUGH_EPISODES)
    examination.note(
      `No loss was confirmed, but in ${playable.length} episodes one can easily go unseen. Record ${ENOUGH_EPISODES} or more.`,
    );
  return findings;
}

async function findingOf(
  arena: Arena,
  { patch: { rule, correction }, gain, return: before }: Confirmed,
): Promise<Finding> {
  const { examination, described, witness, simulator } = arena;
  const { choices } = simulator;
  const entries = rowsWithin(rule, described.table);
  const outputs = await outputsAt(examination, witness, described, entries);
  const preferred = preferredOf(outputs, entries.length, choices);
  const cases = entries.map((entry, row) => {
    const action = actionAt(preferred, choices.size, row);
    return { entry, action, better: correctedAt(action, correction, choices, outputs, row) };
  });
  const examples = examplesOf(described, cases);
  const share = entries.length / described.sample.count;
  const instead = correctionText(correction, examination.spec.action_space, cases);
  return {
    kind: "loss",
    text:
      `${capitalised(ruleText(rule, described.features.list))} (${percent(share)} of its steps), the agent loses return. ` +
      `${capitalised(instead)} there gains ${estimateText(gain)} an episode, in ${gain.episodes} episodes that ` +
      "were not used to find this.",
    when: whenOf(rule, described.features.list),
    cost: gain.value,
    basis: "simulator",
    evidence: [
      measureOf("return gained an episode", gain),
      measureOf("return without the change", before),
      { name: "steps within the rule", value: share, share: true },
    ],
    steps: examples.slice(0, MOST_STEPS).map(({ step }) => step),
    details: { instead: correction, examples },
  };
}
