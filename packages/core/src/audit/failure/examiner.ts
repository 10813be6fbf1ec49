// How the agent fails: its failed episodes, grouped by how they end and by the scene at their decisive moment.

import type { Finding, RescueAnswer } from "@elsewise/client";
import { createRandom } from "@elsewise/gym";
import { grouped } from "../../library/grouped.ts";
import { spreadOf } from "../../library/outcomes.ts";
import type { Examination, Examiner } from "../examiner.ts";
import { medianOf } from "../intervals.ts";
import { observationsAt, type Recording } from "../recording.ts";
import { rowsFor } from "../reliance/survey.ts";
import { type Described, describedOf } from "../rules/described.ts";
import { rowsOfTable, type Table } from "../rules/features.ts";
import { fitRules, scalesOf } from "../rules/fit.ts";
import { rowsWithin } from "../rules/rule.ts";
import { type Failure, failuresIn } from "./failed.ts";
import { findingOf, type Group, MOST_EXAMPLES, type Scene } from "./finding.ts";
import { groupsOf } from "./groups.ts";
import { estimatedMoments, Rescues } from "./moments.ts";
import { replayed } from "./replays.ts";
import { inSimulatorUnits } from "./units.ts";

export const failureExaminer: Examiner = { title: "how it fails", weight: 2, examine };

/** The steps to play in finding moments, before each group gets its rescue. Large frames get fewer. */
const BUDGET = { most: 20_000, least: 2000, values: 2 ** 25 };
const [MOST_MEASURED, FEWEST_MEASURED] = [16, 5];
/** Of more failures of one way, a sample is grouped, and stands for the rest. */
const MOST_GROUPED = 200;
const MOST_FINDINGS = 4;
/** A scene is told of if so many of at least so many moments are in it, and at most so many of all steps. */
const SCENE = { moments: 0.7, fewest: 4, steps: 0.2, background: 2000 };

async function examine(recorded: Examination): Promise<Finding[]> {
  const { layout, witness, progress, note } = recorded;
  if (witness?.otherPolicy) {
    note("How it fails was not examined: the run's episodes are another policy's.");
    return [];
  }
  if (failuresIn(recorded.recording).length === 0) {
    const why = whyNoneStandsOut(recorded.recording);
    if (why) note(why);
    return [];
  }
  const examination = { ...recorded, recording: await inSimulatorUnits(recorded) };
  const failures = failuresIn(examination.recording);
  const [described, rescues] = [await describedOf(examination), new Rescues(examination)];
  const ways = [...grouped(failures, ({ way }) => way).values()];
  const budget = rowsFor(BUDGET, layout.size);
  const groups: Group[] = [];
  for (const [i, all] of ways.entries()) {
    const some = createRandom(examination.seed, 36)
      .shuffle([...all])
      .slice(0, MOST_GROUPED);
    for (const failure of some.slice(0, MOST_MEASURED)) {
      if (rescues.steps >= (budget * (i + 1)) / ways.length) break;
      await rescues.of(failure);
      progress(0.6 * Math.min(1, rescues.steps / budget));
    }
    groups.push(...(await groupsAmong(examination, described, some, rescues, all.length / some.length)));
  }

  const total = ({ members, weight }: Group): number =>
    weight * members.reduce((sum, one) => sum + one.failure.shortfall, 0);
  const told = groups.sort((a, b) => total(b) - total(a)).slice(0, MOST_FINDINGS);
  const findings: Finding[] = [];
  for (const [i, group] of told.entries()) {
    const members = group.members.map(({ failure }) => failure);
    const again = await replayed(examination, members.slice(0, MOST_EXAMPLES), budget / MOST_FINDINGS);
    const answer = await rescueAmong(members, rescues);
    progress(0.6 + (0.4 * (i + 1)) / told.length);
    if (!answer) note(`No rescue of a failure was tried: ${whyNoRescue(examination)}.`);
    // A low return that nothing raises may be all that its start allowed.
    if (answer?.found === false && members[0].way === "low") continue;
    findings.push(findingOf(examination, described.features, group, again, answer));
  }
  return findings;
}

/** Undefined if finding no failure is good news. */
function whyNoneStandsOut({ rewards, episodes }: Recording): string | undefined {
  const ended = episodes.filter(({ ending }) => ending);
  if (!rewards) return "How it fails was not examined: the run has no rewards.";
  if (ended.length === 0) return "How it fails was not examined: no episode is recorded to its end.";
  if (rewards.some((reward) => reward > 0)) return undefined;
  const doubt = "If the task has a goal, the agent never reaches it, and so no episode stands out as a failure.";
  if (ended.every(({ ending }) => ending === "truncated"))
    return `Every episode runs out of time, and no step earns a positive reward. ${doubt}`;
  return rewards.every((reward) => reward === 0) ? `Every reward is 0. ${doubt}` : undefined;
}

/** The most typical of those that were found, unless only another is more than luck. With none, one more is tried. */
async function rescueAmong(failures: readonly Failure[], rescues: Rescues): Promise<RescueAnswer | undefined> {
  const tried = failures.flatMap((failure) => rescues.answers.get(failure) ?? []);
  const best = tried.find((one) => one.found && one.luck.verdict === "cause") ?? tried.find(({ found }) => found);
  const untried = failures.find((failure) => !rescues.answers.has(failure));
  return best ?? (untried && (await rescues.of(untried))) ?? tried[0];
}

function whyNoRescue({ simulator, witness }: Examination): string {
  if (!simulator) return "that needs the simulator";
  return witness ? "the run lacks its episodes' seeds" : "that needs the agent";
}

async function groupsAmong(
  examination: Examination,
  described: Described,
  failures: Failure[],
  rescues: Rescues,
  weight: number,
): Promise<Group[]> {
  const { times, source } = await momentsOf(examination, failures, rescues);
  const steps = failures.map(({ episode }, i) => examination.recording.steps[episode.first + times[i]]);
  const table = described.features.read(await observationsAt(examination.reader, steps), steps.length);
  const deviations = described.table.map((column) => spreadOf(column)?.deviation || Infinity);
  const points = failures.map((_, i) => table.map((column, feature) => column[i] / deviations[feature]));
  return groupsOf(points).map((own) => ({
    members: own.map((i) => ({ failure: failures[i], time: times[i], step: steps[i] })),
    scene: sceneOf(described, rowsOfTable(table, own), own.length),
    ...{ source, weight },
  }));
}

/** Where enough of the moments are known, the other failures are taken to be decided as long before their ends. */
async function momentsOf(
  examination: Examination,
  failures: Failure[],
  { answers }: Rescues,
): Promise<{ times: number[]; source: Group["source"] }> {
  const lengths = failures.map(({ episode }) => episode.end - episode.first);
  const completed = (known: (number | undefined)[], fewest: number): number[] | undefined => {
    const leads = known.flatMap((time, i) => (time === undefined ? [] : lengths[i] - time));
    const lead = Math.round(medianOf(leads));
    return leads.length < fewest ? undefined : known.map((time, i) => time ?? Math.max(0, lengths[i] - lead));
  };
  const rescued = failures.map((failure) => {
    const answer = answers.get(failure);
    return answer?.found ? answer.point_of_no_return : undefined;
  });
  const measured = completed(rescued, Math.min(FEWEST_MEASURED, failures.length / 2));
  if (measured) return { times: measured, source: "simulator" };
  // No one surprise makes an episode run out of time, and its end shows where the agent was stuck.
  const falls = failures[0].way === "timeout" ? [] : await estimatedMoments(examination, failures);
  const estimated = completed(falls, failures.length / 2);
  // A critic that is surprised only by the last step did not see it coming.
  const isEarlier = estimated && medianOf(estimated.map((time, i) => lengths[i] - time)) > 1;
  if (isEarlier) return { times: estimated, source: "critic" };
  return { times: lengths.map((length) => length - 1), source: "end" };
}

/** The rule that best tells these moments from the agent's other steps. */
function sceneOf({ features, table, rows }: Described, moments: Table, count: number): Scene | undefined {
  if (count < SCENE.fewest) return undefined;
  const others = Math.min(rows.length, SCENE.background);
  const background = rowsOfTable(
    table,
    Array.from({ length: others }, (_, i) => Math.floor((i * rows.length) / others)),
  );
  const joined = moments.map((column, feature) => Float64Array.of(...column, ...background[feature]));
  const values = new Float64Array(count + others).fill(-2 / others).fill(1 / count, 0, count);
  const [[best]] = fitRules(scalesOf(features.list, joined), { options: 1, values }, [0]);
  if (!best) return undefined;
  const scene = {
    rule: best.rule,
    moments: rowsWithin(best.rule, moments).length,
    steps: rowsWithin(best.rule, table).length / rows.length,
  };
  return scene.moments >= SCENE.moments * count && scene.steps <= SCENE.steps ? scene : undefined;
}
