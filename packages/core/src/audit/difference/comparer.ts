// Where two policies act differently, which does better there, where their futures part, and since when.

import { ElsewiseError, type Finding } from "@elsewise/client";
import { choicesOf } from "../../simulator/actions.ts";
import { preferredOf } from "../../simulator/player.ts";
import type { Comparer, Comparison } from "../examiner.ts";
import { type Estimate, measureOf, measureOver, medianOf } from "../intervals.ts";
import { type Described, describedOf, outputsAt } from "../rules/described.ts";
import { actionAt, examplesOf, MOST_STEPS } from "../rules/examples.ts";
import { playableIn } from "../rules/playable.ts";
import { ruleText, whenOf } from "../rules/rule.ts";
import { capitalised, percent } from "../rules/words.ts";
import { outcomesIn } from "../sample.ts";
import { expectedGain, playedGains } from "./contest.ts";
import { APART, type Preferences, preferencesOf, type Region, regionsOf } from "./disagreement.ts";
import { type Onset, onsetsOf } from "./onset.ts";
import { splitOf } from "./split.ts";
import { contrastText, expectedText, leadOf, playedText } from "./words.ts";

const EPISODES = { fewest: 2, most: 256 };

export const differenceComparer: Comparer = {
  title: "where they act differently",
  weight: 3,
  async examine(comparison) {
    const { witness, against, simulator, recording, spec, note } = comparison;
    if (!spec.action_space)
      throw new ElsewiseError("bad_input", "the run has no actions, so policies cannot be compared");
    const choices = simulator?.choices ?? choicesOf(spec.action_space);
    const described = await describedOf(comparison);
    const { count } = described.sample;
    const outputs = [await outputsAt(comparison, witness, described), await outputsAt(comparison, against, described)];
    const preferences = preferencesOf(choices, [
      preferredOf(outputs[0], count, choices),
      preferredOf(outputs[1], count, choices),
    ]);
    const regions = regionsOf(described, preferences);
    if (regions.length === 0) {
      const within = choices.factors ? "" : `, to within ${100 * APART}% of the action's range`;
      note(`The two act alike at all ${count} recorded steps that they were asked about${within}.`);
      return [];
    }
    const usualGap = medianOf([...preferences.gaps]);
    if (!choices.factors && usualGap > APART && regions[0].rule.length > 0)
      note(
        `Their actions are usually ${percent(usualGap)} of the range apart. The rules tell only where they differ more.`,
      );

    const playable = simulator ? await playableIn(recording, simulator, EPISODES.most) : [];
    const playing = playable.length >= EPISODES.fewest ? simulator : undefined;
    if (!simulator) note("Without a simulator, which does better is only an estimate. Name one with --env ID.");
    else if (!playing) note("Nothing was played out: the run has too few episodes with their seeds.");
    const values = outputs.flatMap(
      (one) => outcomesIn(spec, one, count).find(({ name }) => name === "value")?.values ?? [],
    );
    const gains = playing
      ? await playedGains(comparison, playing, described, regions, playable)
      : regions.map((region) => (values.length === 2 ? expectedGain(described, region, values) : undefined));
    const differences = regions.map((region, i) =>
      differenceOf(comparison, described, preferences, region, gains[i], playing !== undefined),
    );

    const telling = differences.indexOf(differences.reduce((best, one) => (one.cost > best.cost ? one : best)));
    const entries = regions[telling].entries.filter((entry) => playable.includes(described.episodes[entry]));
    const split =
      playing && (await splitOf(comparison, playing, described, preferences, entries, leadOf(gains[telling])));
    const onsets = await onsetsOf(comparison, described, preferences, regions);
    return [
      ...differences,
      ...(split ? [split] : []),
      ...onsets.flatMap((onset, i) =>
        onset ? [onsetOf(comparison, described, regions[i], differences[i], onset)] : [],
      ),
    ];
  },
};

function differenceOf(
  { names, spec }: Comparison,
  described: Described,
  preferences: Preferences,
  { rule, entries, share, differing }: Region,
  gain: Estimate | undefined,
  isPlayed: boolean,
): Finding {
  const { actions, choices } = preferences;
  const { list } = described.features;
  const lead = leadOf(gain);
  const [worse, better] = lead < 0 ? actions.toReversed() : actions;
  const cases = entries.map((entry) => ({
    ...{ entry, action: actionAt(worse, choices.size, entry) },
    better: actionAt(better, choices.size, entry),
  }));
  const examples = examplesOf(described, cases);
  const where =
    rule.length > 0
      ? `${capitalised(ruleText(rule, list))} (${percent(share)} of the steps)`
      : "All over the recording";
  const rate = rule.length > 0 ? differing.value : entries.length / described.sample.count;
  const measured = isPlayed
    ? `return that ${names[0]} gains an episode by acting as ${names[1]} there`
    : `value by ${names[1]}, less that by ${names[0]}`;
  return {
    kind: "difference",
    text:
      `${where}, the two act differently ${percent(rate)} of the time: ` +
      `${contrastText(preferences, entries, names, spec.action_space)}. ` +
      (isPlayed && gain ? playedText(gain, names) : expectedText(gain, names)),
    ...(rule.length > 0 && { when: whenOf(rule, list) }),
    cost: isPlayed && gain ? lead * gain.value : 0,
    basis: isPlayed ? "simulator" : lead === 0 ? "recording" : "estimate",
    evidence: [
      ...(gain && isPlayed ? [measureOf(measured, gain)] : []),
      ...(gain && !isPlayed && lead !== 0 ? [measureOver(described, measured, gain)] : []),
      { ...measureOver(described, "steps there at which they differ", differing), share: true },
      { name: "steps within the rule", value: share, share: true },
    ],
    steps: examples.slice(0, MOST_STEPS).map(({ step }) => step),
    details: { better: lead === 0 ? null : lead > 0 ? "against" : "agent", examples },
  };
}

function onsetOf(
  { names }: Comparison,
  { features }: Described,
  { rule }: Region,
  { when, steps, details }: Finding,
  { side, version, share, before, history }: Onset,
): Finding {
  return {
    kind: "onset",
    text:
      `The way that ${names[side]} acts ${rule.length > 0 ? ruleText(rule, features.list) : "where they differ"} appeared ` +
      `with policy ${version}, which acts so at ${percent(share)} of the steps that part the two. ` +
      `Policy ${before.version} did at ${percent(before.share)}.`,
    ...(when && { when }),
    cost: 0,
    basis: "recording",
    evidence: [before, { version, share }].map((one) => ({
      name: `steps at which policy ${one.version} acts so`,
      value: one.share,
      share: true,
    })),
    steps,
    details: { ...details, version, history },
  };
}
