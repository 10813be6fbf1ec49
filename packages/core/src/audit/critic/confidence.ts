// Where confidence is misplaced: a region in which the agent is as sure as anywhere, and trouble then follows.

import { ElsewiseError, type Finding, type When } from "@elsewise/client";
import { counted, figure } from "../../english/grammar.ts";
import { spreadOf } from "../../library/outcomes.ts";
import type { Examination, Examiner } from "../examiner.ts";
import { failuresIn } from "../failure/failed.ts";
import { measureOver, medianOf } from "../intervals.ts";
import type { Recording } from "../recording.ts";
import { describedOf, spreadOver } from "../rules/described.ts";
import { holds, rowsWithin, ruleText, whenOf } from "../rules/rule.ts";
import { percent } from "../rules/words.ts";
import { beliefsOf } from "./beliefs.ts";
import { bestRule, FEWEST_UNITS, meanOver, savedRule, splitOf } from "./regions.ts";

export const confidenceExaminer: Examiner = { title: "where its confidence is misplaced", weight: 0.3, examine };

/** On the scale from −1 to 1. Of two actions it then gives one 93%, and of four, 87%. */
export const SURE = 0.25;
/** Trouble must be so much likelier in the region than elsewhere, and its confidence at most so much lower. */
const [LIKELIER, LESS_SURE] = [0.2, 0.05];
/** Trouble is looked for over this share of an episode, within these bounds. */
const HORIZON = { share: 0.1, least: 1, most: 50 };
/** A penalty is a reward of at least half the largest size, which is rare. */
const RARE = 0.25;
const [MOST_STEPS, EXAMPLES] = [5, 64];

async function examine(examination: Examination): Promise<Finding[]> {
  const { recording, witness } = examination;
  const { confidence } = await beliefsOf(examination);
  if (!confidence || !recording.rewards || witness?.otherPolicy) return [];
  const length = medianOf(recording.episodes.map(({ first, end }) => end - first));
  const horizon = Math.min(HORIZON.most, Math.max(HORIZON.least, Math.floor(HORIZON.share * length)));
  const penalty = penaltyOf(recording.rewards);
  const trouble = troubleIn(recording, horizon, penalty);
  if (!trouble.some((value, row) => value > 0 && confidence[row] >= SURE)) return [];

  const described = await describedOf(examination);
  const { rows, steps, table, features } = described;
  const entries = [...rows.keys()].filter((entry) => Number.isFinite(confidence[rows[entry]] + trouble[rows[entry]]));
  const split = splitOf(examination, described, entries, horizon);
  const [sureAt, troubleAt] = [confidence, trouble].map((column) => (entry: number) => column[rows[entry]]);
  const misplacedAt = (entry: number): number => (sureAt(entry) >= SURE ? troubleAt(entry) : 0);
  const price = meanOver(split, split.fitted, troubleAt).value + 1.5 * LIKELIER;
  const rule = bestRule(described, split.fitted, (entry) => misplacedAt(entry) - price);
  if (!rule) return [];

  const inside = split.heldOut.filter((entry) => holds(rule, table, entry));
  const outside = split.heldOut.filter((entry) => !holds(rule, table, entry));
  const [here, elsewhere] = [inside, outside].map((some) => meanOver(split, some, troubleAt));
  const [sure, usually] = [inside, outside].map((some) => meanOver(split, some, sureAt).value);
  const isLikelier = here.episodes >= FEWEST_UNITS && here.interval[0] >= elsewhere.value + LIKELIER;
  if (!isLikelier || !(sure >= Math.max(SURE, usually - LESS_SURE))) return [];

  const shown = inside.filter((entry) => misplacedAt(entry) > 0).sort((a, b) => sureAt(b) - sureAt(a));
  const size = (recording.actions?.length ?? 0) / recording.count;
  const examples = spreadOver(described, shown, EXAMPLES).map((entry) => ({
    step: steps[entry],
    action: [...(recording.actions?.subarray(rows[entry] * size, (rows[entry] + 1) * size) ?? [])],
  }));
  const what = Number.isFinite(penalty) ? "a penalty or a failure" : "a failure";
  return [
    {
      kind: "confidence",
      text:
        `Its confidence gives no warning ${ruleText(rule, features.list)}: it is ${figure(sure)} there and ` +
        `${figure(usually)} elsewhere, yet ${what} follows within ${counted(horizon, "step")} ${percent(here.value)} of ` +
        `the time, against ${percent(elsewhere.value)}. The action that it is sure of may still be the best one left.`,
      when: whenOf(rule, features.list),
      cost: 0,
      basis: "recording",
      evidence: [
        {
          ...measureOver(split, "trouble follows there", {
            ...here,
            interval: [here.interval[0], Math.min(1, here.interval[1])],
          }),
          share: true,
        },
        { name: "trouble follows elsewhere", value: elsewhere.value, share: true },
        { name: "confidence there", value: sure },
      ],
      steps: examples.slice(0, MOST_STEPS).map(({ step }) => step),
      details: {
        horizon,
        ...(Number.isFinite(penalty) && { penalty }),
        misplaced: meanOver(split, inside, misplacedAt).value,
        examples,
      },
    },
  ];
}

/** The share of a region's steps at which it is sure and trouble follows. Undefined if the agent never gets there. */
export async function misplacedWithin(
  examination: Examination,
  when: When,
  horizon: number,
  penalty = -Infinity,
): Promise<number | undefined> {
  const { confidence } = await beliefsOf(examination);
  if (!confidence) throw new ElsewiseError("bad_input", "the agent's outputs give no confidence to check");
  const trouble = troubleIn(examination.recording, horizon, penalty);
  const described = await describedOf(examination);
  const inside = rowsWithin(savedRule(when, described), described.table)
    .map((entry) => described.rows[entry])
    .filter((row) => trouble[row] >= 0);
  if (inside.length === 0) return undefined;
  return inside.filter((row) => confidence[row] >= SURE && trouble[row] > 0).length / inside.length;
}

/** The reward at or below which a step is penalised, or −∞ if none stands out so. */
function penaltyOf(rewards: Float64Array): number {
  const { low = 0, high = 0 } = spreadOf(rewards) ?? {};
  const penalty = -Math.max(-low, high) / 2;
  const count = rewards.filter((reward) => reward <= penalty).length;
  return penalty < 0 && count > 0 && count <= RARE * rewards.length ? penalty : -Infinity;
}

/** By row: 1 if a penalty or the end of a failed episode comes within the horizon, else 0, or NaN if the recording stops first. */
function troubleIn(recording: Recording, horizon: number, penalty: number): Float64Array {
  const trouble = new Float64Array(recording.count);
  const abrupt = failuresIn(recording).filter(({ way }) => way === "penalty" || way === "cut short");
  const ends = new Set(abrupt.map(({ episode }) => episode.end - 1));
  for (const { first, end, ending } of recording.episodes) {
    for (let row = end - 1, next = Infinity; row >= first; row--) {
      if (ends.has(row) || (recording.rewards?.[row] ?? 0) <= penalty) next = row;
      if (next - row < horizon) trouble[row] = 1;
      else if (!ending && end - row < horizon) trouble[row] = NaN;
    }
  }
  return trouble;
}
