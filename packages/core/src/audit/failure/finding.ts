// A group of failed episodes, as a finding. It has no `when`: its scene tells where they were decided, not that the
// agent is wrong throughout it.

import type { Finding, RescueAnswer } from "@elsewise/client";
import { layoutOf, nest } from "@elsewise/gym";
import { counted, figure } from "../../english/grammar.ts";
import { rowsOf } from "../../simulator/actions.ts";
import type { Examination } from "../examiner.ts";
import { meanOf, measureOf, medianOf } from "../intervals.ts";
import type { Features } from "../rules/features.ts";
import { type Rule, ruleText, whenOf } from "../rules/rule.ts";
import { percent } from "../rules/words.ts";
import type { Failure } from "./failed.ts";
import { enoughFor } from "./replays.ts";

export interface Group {
  /** The most typical first, each with its decisive moment. */
  members: { failure: Failure; time: number; step: number }[];
  /** What the moments come from. */
  source: "simulator" | "critic" | "end";
  /** How many failures each member stands for. */
  weight: number;
  scene?: Scene;
}

export interface Scene {
  rule: Rule;
  /** How many of the moments it holds, and what share of all steps. */
  moments: number;
  steps: number;
}

const MOST_STEPS = 5;
/** So many of a group's episodes are listed in its details. */
export const MOST_EXAMPLES = 24;

const ENDINGS: Record<Failure["way"], string> = {
  penalty: "ends with a penalty",
  "cut short": "is cut short while it is still earning",
  timeout: "runs out of time",
  low: "earns far less than usual",
};

/** `again` says, of the failures that were played again, which failed again. */
export function findingOf(
  examination: Examination,
  features: Features,
  group: Group,
  again: ReadonlyMap<Failure, boolean>,
  answer?: RescueAnswer,
): Finding {
  const { recording } = examination;
  const { members, weight, scene } = group;
  const ended = recording.episodes.filter(({ ending }) => ending).length;
  const count = Math.round(weight * members.length);
  const shortfall = meanOf(members.map(({ failure }) => failure.shortfall));
  const returned = meanOf(members.map(({ failure }) => failure.episode.return)).value;
  const { way } = members[0].failure;
  const repeated = [...again.values()].filter(Boolean).length;
  const sentences = [
    `In ${count} of ${ended} episodes it ${ENDINGS[way]}, with a return of ${figure(returned)}${count > 1 ? " on average" : ""}.`,
    momentText(group, features, answer?.found ?? false),
    ...(repeated < again.size / 2
      ? [
          `With the action that it prefers at every step, it fails in ${repeated} of the ${again.size} that were played again.`,
        ]
      : []),
    ...(answer ? [answer.text] : []),
  ];
  const size = (recording.actions?.length ?? 0) / recording.count;
  const actionsOf = (first: number, end: number): Float64Array[] =>
    recording.actions ? rowsOf(recording.actions.subarray(first * size, end * size), size) : [];
  const rescued = answer?.found ? answer : undefined;
  // A check plays these. One that the agent's preferred actions do not lose would count as mended from the start.
  const own = members.filter(({ failure }) => again.size === 0 || again.get(failure));
  const episodes = own.slice(0, MOST_EXAMPLES).map(({ failure, step }) => ({
    episode: failure.episode.number,
    step,
    enough: enoughFor(failure),
  }));

  let futures: Finding["futures"];
  const saved = recording.episodes.find(({ number }) => number === rescued?.episode);
  if (rescued && saved && examination.simulator) {
    const [from, layout] = [saved.first + rescued.point_of_no_return, layoutOf(examination.simulator.actionSpace)];
    const actual = recording.rewards?.subarray(from, saved.end).reduce((sum, reward) => sum + reward, 0) ?? 0;
    const actions = actionsOf(from, saved.end).map((action) => nest(layout, action));
    futures = [
      { title: "Actual", path: { from: rescued.path.from, actions }, return: actual },
      { title: "Rescued", path: rescued.path, return: actual + rescued.after.return - rescued.before.return },
    ];
  }
  const steps = [...(rescued ? [rescued.path.from] : []), ...members.map(({ step }) => step)];
  return {
    kind: "failure",
    text: sentences.filter(Boolean).join(" "),
    cost: (shortfall.value * count) / ended,
    basis: rescued ? "simulator" : "estimate",
    evidence: [
      { name: "share of its episodes", value: count / ended, episodes: ended, share: true },
      measureOf("return lost in each of them", shortfall),
      ...(again.size > 0
        ? [
            {
              name: "fail again with its preferred actions",
              value: repeated / again.size,
              episodes: again.size,
              share: true,
            },
          ]
        : []),
      ...(rescued
        ? [{ name: "return gained by the rescue", value: rescued.after.return - rescued.before.return }]
        : []),
    ],
    steps: [...new Set(steps)].slice(0, MOST_STEPS),
    ...(futures && { futures }),
    details: {
      way,
      moments_from: group.source,
      failed: members.map(({ failure }) => failure.episode.number),
      episodes,
      ...(rescued && { rescue: rescued }),
      ...(scene && { scene: whenOf(scene.rule, features.list) }),
    },
  };
}

function momentText({ members, source, scene }: Group, features: Features, isRescued: boolean): string {
  const leads = members.map(({ failure: { episode }, time }) => episode.end - episode.first - time);
  const lead = `${new Set(leads).size > 1 ? "about " : ""}${counted(Math.round(medianOf(leads)), "step")} before the end`;
  const where =
    scene &&
    `${scene.moments < members.length ? "mostly " : ""}${ruleText(scene.rule, features.list)} (${percent(scene.steps)} of all its steps)`;
  if (source === "end" && isRescued) return where ? `The end comes ${where}.` : "";
  if (source === "end") return `The decisive moment is not known${where ? `; the end comes ${where}` : ""}.`;
  const moment = where ? `${lead}, ${where}` : lead;
  return source === "simulator"
    ? `The last chance comes ${moment}.`
    : `The decisive moment is only an estimate: things first go far worse than its critic expects ${moment}.`;
}
