// Where an agent seems to lose return, by its recording alone. A step's surprise is how much better it went than the
// critic expected: δ = r + γ·V′ − V. Where the agent explored, δ says whether other actions do better. Where it did
// not, all that shows is where things go worse than expected, which may as well be the critic's fault.

import type { Finding } from "@elsewise/client";
import { beliefsOf } from "../critic/beliefs.ts";
import type { Examination } from "../examiner.ts";
import { type Estimate, meanOf, measureOver } from "../intervals.ts";
import { type Described, describedOf, isHeldOut, sumsByGroup } from "../rules/described.ts";
import { actionAt, examplesOf, MOST_STEPS } from "../rules/examples.ts";
import { rowsOfTable } from "../rules/features.ts";
import { type Fit, fitRules, type Gains, scalesOf } from "../rules/fit.ts";
import { rowsWithin, ruleText, whenOf } from "../rules/rule.ts";
import { capitalised, correctionText, estimateText, percent } from "../rules/words.ts";
import { NEGLIGIBLE } from "./confirm.ts";
import { type Exploration, explorationOf } from "./exploration.ts";
import { gammaOf, returnsOf, unitOf } from "./units.ts";

interface Suspect {
  fit: Fit;
  /** Which of the gains it was fitted to. */
  source: number;
  entries: number[];
  /** In return an episode, where it was not found. */
  gain: Estimate;
}

/** What a step must gain to be worth a place in a rule, as shares of a step's typical gain or loss. */
const PRICES = [0.03, 0.1, 0.3];
/** There are two ways to find a loss here, so each must clear an interval that is this much wider. */
const STRICTER = 1.3;

export async function estimatedLosses(examination: Examination): Promise<Finding[]> {
  const { recording, witness, note } = examination;
  if (!recording.rewards || !recording.actions || witness?.otherPolicy) {
    const why = witness?.otherPolicy ? "another policy played the run" : "the run lacks rewards or actions";
    note(`Losses were not estimated: ${why}.`);
    return [];
  }
  const described = await describedOf(examination);
  const { surprises, hasCritic } = await surprisesOf(examination, described);
  const exploration = await explorationOf(examination, described, surprises);
  const explored = exploration && suspectIn(examination, described, exploration.gains);
  if (explored) return [findingOf(examination, described, explored, exploration)];
  if (!hasCritic) {
    if (!exploration) note("Losses were not estimated: that takes the agent's values, or steps at which it explored.");
    return [];
  }
  // What exploring costs is no fault of the policy, and nor is a critic that is too hopeful everywhere.
  const own = surprises.map((surprise, entry) => (exploration?.explored[entry] ? NaN : surprise));
  const usual = meanOf([...own.filter(Number.isFinite)]).value;
  const short = suspectIn(examination, described, [{ options: 1, values: own.map((one) => usual - one || 0) }]);
  return short && endsWorse(examination, described, short) ? [findingOf(examination, described, short)] : [];
}

/** For each described step. Without a critic, the return that followed stands in, less its mean. */
async function surprisesOf(
  examination: Examination,
  { rows, episodes }: Described,
): Promise<{ surprises: Float64Array; hasCritic: boolean }> {
  const { recording } = examination;
  const [gamma, { value }] = [gammaOf(examination), await beliefsOf(examination)];
  const returns = returnsOf(recording, gamma);
  const unit = value ? unitOf(value, returns) : NaN;
  if (!value || Number.isNaN(unit)) {
    const usual = meanOf([...returns.filter(Number.isFinite)]).value;
    return { surprises: Float64Array.from(rows, (row) => returns[row] - usual), hasCritic: false };
  }
  const surprises = Float64Array.from(rows, (row, entry) => {
    const { end, ending } = recording.episodes[episodes[entry]];
    const next = row + 1 < end ? value[row + 1] : ending === "terminated" ? 0 : NaN;
    return (recording.rewards?.[row] ?? NaN) + unit * (gamma * next - value[row]);
  });
  return { surprises, hasCritic: true };
}

/** The clearest rule in half of the episodes, if the other half bear it out. */
function suspectIn({ recording }: Examination, described: Described, all: readonly Gains[]): Suspect | undefined {
  const { groups, table, features, sample } = described;
  const searched = [...groups.keys()].filter((entry) => !isHeldOut(groups[entry]));
  const scales = scalesOf(features.list, rowsOfTable(table, searched));
  const anEpisode = (recording.count / sample.count) * (new Set(groups).size / recording.episodes.length);
  const suspects = all.flatMap(({ options, values, classes }, source) => {
    const part = Float64Array.from(
      searched.flatMap((entry) => [...values.subarray(entry * options, (entry + 1) * options)]),
    );
    const typical = Math.sqrt(part.reduce((sum, gain) => sum + gain ** 2, 0) / part.length);
    const gains = { options, values: part, classes: classes && Uint8Array.from(searched, (entry) => classes[entry]) };
    const best = fitRules(
      scales,
      gains,
      PRICES.map((share) => share * typical),
    ).flatMap((fits) => fits.slice(0, 1));
    return best.map((fit) => {
      const entries = rowsWithin(fit.rule, table);
      const gainAt = (entry: number): number => {
        const option = fit.best[classes?.[entry] ?? 0] ?? -1;
        return option < 0 ? 0 : anEpisode * values[entry * options + option];
      };
      const [found, gain] = [false, true].map((held) =>
        meanOf(sumsByGroup(described, (group) => isHeldOut(group) === held, entries, gainAt)),
      );
      return { fit, source, entries, gain, clarity: found.value / (found.value - found.interval[0]) };
    });
  });
  const suspect = suspects.sort((a, b) => b.clarity - a.clarity).at(0);
  if (!suspect) return undefined;
  const { value, interval } = suspect.gain;
  const least = NEGLIGIBLE * meanOf(recording.episodes.map((episode) => Math.abs(episode.return) || 0)).value;
  return value > least && value > STRICTER * (value - interval[0]) ? suspect : undefined;
}

/** A critic that is merely wrong there leaves the returns as they are. A flaw lowers those of the episodes that meet it. */
function endsWorse({ recording }: Examination, { episodes }: Described, { entries }: Suspect): boolean {
  const [all, within] = [episodes, entries.map((entry) => episodes[entry])].map((list) => {
    const counts = new Float64Array(recording.episodes.length);
    for (const episode of list) counts[episode]++;
    return counts;
  });
  const ended = [...all.keys()].filter((i) => all[i] > 0 && recording.episodes[i].ending && isHeldOut(i));
  const centred = (values: number[]): number[] => {
    const mean = meanOf(values).value;
    return values.map((value) => value - mean);
  };
  const shares = centred(ended.map((i) => within[i] / all[i]));
  const returns = centred(ended.map((i) => recording.episodes[i].return));
  return meanOf(shares.map((share, i) => share * returns[i])).interval[1] < 0;
}

function findingOf(
  { spec, recording }: Examination,
  described: Described,
  { fit, source, entries, gain }: Suspect,
  exploration?: Exploration,
): Finding {
  const { list } = described.features;
  const share = entries.length / described.sample.count;
  const change = exploration?.changeOf(source, fit.best, entries);
  const size = (recording.actions?.length ?? 0) / recording.count;
  const taken = (entry: number): number[] => actionAt(recording.actions ?? [], size, described.rows[entry]);
  const cases = change?.cases ?? entries.map((entry) => ({ entry, action: taken(entry) }));
  const examples = examplesOf(described, cases);
  const verdict = change
    ? `By the steps at which it explored, ${correctionText(change.correction, spec.action_space, cases)} there would gain ` +
      `${estimateText(gain)} an episode. That is only an estimate.`
    : `Things go worse there than its critic expects, by ${estimateText(gain)} an episode, and episodes with more such ` +
      "steps end worse. That is only an estimate: the mistake may lie earlier, and it takes a simulator to tell " +
      "whether another action does better.";
  return {
    kind: "loss",
    text: `${capitalised(ruleText(fit.rule, list))} (${percent(share)} of its steps), the agent seems to lose return. ${verdict}`,
    when: whenOf(fit.rule, list),
    cost: gain.value,
    basis: "estimate",
    evidence: [
      measureOver(described, change ? "return gained an episode" : "return short of the critic's an episode", gain),
      { name: "steps within the rule", value: share, share: true },
    ],
    steps: examples.slice(0, MOST_STEPS).map(({ step }) => step),
    details: { ...(change && { instead: change.correction }), examples },
  };
}
