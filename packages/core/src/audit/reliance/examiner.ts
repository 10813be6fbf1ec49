// What the agent relies on, and what it ignores.

import type { Finding } from "@elsewise/client";
import { createRandom } from "@elsewise/gym";
import type { Witness } from "../../agent/witness.ts";
import type { Input } from "../../kinds/inputs.ts";
import { isAction } from "../../words/verdicts.ts";
import type { Examination, Examiner } from "../examiner.ts";
import type { Sample } from "../sample.ts";
import { driversFrom, Sensitivity } from "./effects.ts";
import { driversFindings, ignoredFindings, type Played, relianceFindings } from "./findings.ts";
import { ignoredAmong } from "./ignored.ts";
import { drawSample, effectsOfEach, inputsOf } from "./survey.ts";
import { returnsLost } from "./withheld.ts";

/** The inputs that are withheld in the simulator, one at a time. */
const MOST_PLAYED = 12;

export const relianceExaminer: Examiner = { title: "what it relies on", weight: 2, examine };

async function examine(examination: Examination): Promise<Finding[]> {
  const { witness, simulator, layout, spec, seed, signal, note } = examination;
  if (!witness) {
    note("What it relies on was not examined: that needs the agent, and the run keeps none. Name it with --agent.");
    return [];
  }
  const asking = simulator ? 0.2 : 1;
  const sample = await drawSample(examination, witness.memory !== undefined);
  const inputs = inputsOf(layout, sample);
  // That it relies on its only input goes without saying.
  if (inputs.length < 2) return [];
  const sensitivity = await Sensitivity.of({ witness, layout, spec }, sample, createRandom(seed, 34));
  const progress = (share: number): void => examination.progress(asking * share);
  const effects = await effectsOfEach(sensitivity, inputs, { signal, progress });
  const drivers = driversFrom("action", inputs, effects);
  const survey = { sensitivity, inputs, effects };
  if (drivers.length === 0) {
    const why = sensitivity.outcomes.some(({ name }) => isAction(name))
      ? "No single input changes the action that it prefers"
      : `It prefers the same action at all ${sample.count} recorded steps that it was asked about`;
    note(`${why}, so nothing is said of what it acts on or ignores.`);
    return driversFindings(survey);
  }
  const ignored = await ignoredAmong(sensitivity, inputs, effects, signal);
  const unused = ignored.map(({ input }) => input);
  const used = drivers.flatMap(({ name }) => inputs.filter((input) => input.name === name && !unused.includes(input)));
  const playing = { ...examination, progress: (share: number) => examination.progress(asking + (1 - asking) * share) };
  const played = await play(playing, witness, sample, used, unused);
  // An input that rarely changes the action may do so just when it counts.
  const confirmed = played?.unused && played.unused.interval[0] > 0 ? [] : ignored;
  if (played && confirmed !== ignored) {
    const suspects = inputs.filter((input) => unused.includes(input)).reverse();
    const alone = await play({ ...playing, progress: () => undefined }, witness, sample, suspects, [], played);
    for (const [input, lost] of alone?.lost ?? []) played.lost.set(input, lost);
  }
  return [
    ...relianceFindings(survey, played),
    ...driversFindings(survey, played),
    ...ignoredFindings(sample, confirmed, played),
  ];
}

async function play(
  examination: Examination,
  witness: Witness,
  sample: Sample,
  used: Input[],
  unused: Input[],
  like?: Played,
): Promise<Played | undefined> {
  const { simulator, note } = examination;
  if (!simulator) {
    note("The return that it loses without each input was not measured: that needs the simulator.");
    return undefined;
  }
  const each = used.slice(0, MOST_PLAYED);
  const sets = [...each.map((input) => [input]), ...(unused.length > 0 ? [unused] : [])];
  const withheld = await returnsLost({ ...examination, witness, simulator }, sets, sample, like);
  if (!withheld) {
    note("The return that it loses without each input was not measured: the run lacks its episodes' seeds.");
    return undefined;
  }
  if (used.length > each.length)
    note(`The return that it loses was measured for the ${each.length} of ${used.length} inputs that it uses most.`);
  const { lost, usual, horizon } = withheld;
  return { usual, horizon, lost: new Map(each.map((input, i) => [input, lost[i]])), unused: lost[each.length] };
}
