// A group of failed episodes, as a finding. It has no `when`: its scene tells where they were decided, not that the
// agent is wrong throughout it.

import type { Finding, RescueAnswer } from "@elsewise/client";
import { layoutOf, nest } from "@elsewise/gym";
import { counted, figure } from "../../english/grammar.ts";
import { rowsOf } from "../../simulator/actions.ts";
import type { Examination } from "../examiner.ts";
import { meanOf, measureOf } from "../intervals.ts";
import type { Features } from "../rules/features.ts";
import { type Rule, ruleText, whenOf } from "../rules/rule.ts";
import { percent } from "../rules/words.ts";
import { type Failure, medianOf } from "./failed.ts";
import { enoughFor } from "./moments.ts";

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

const [MOST_STEPS, MOST_EXAMPLES] = [5, 24];

const ENDINGS: Record<Failure["way"], string> = {
  penalty: "ends with a penalty",
  "cut short": "is cut short while it is still earning",
  timeout: "runs out of time",
  low: "earns far less than usual",
};

export function findingOf(examination: Examination, features: Features, group: Group, answer?: RescueAnswer): Finding {
  const { recording } = examination;
  const { members, weight, scene } = group;
  const ended = recording.episodes.filter(({ ending }) => ending).length;
  const count = Math.round(weight * members.length);
  const shortfall = meanOf(members.map(({ failure }) => failure.shortfall));
  const returned = meanOf(members.map(({ failure }) => failure.episode.return)).value;
  const { way } = members[0].failure;
  const sentences = [
    `In ${count} of ${ended} episodes it ${ENDINGS[way]}, with a return of ${count > 1 ? "about " : ""}${figure(returned)}.`,
    momentText(group, features),
    answer?.text ?? "No rescue was tried.",
  ];
  const size = (recording.actions?.length ?? 0) / recording.count;
  const actionsOf = (first: number, end: number): Float64Array[] =>
    recording.actions ? rowsOf(recording.actions.subarray(first * size, end * size), size) : [];
  const rescued = answer?.found ? answer : undefined;
  const episodes = members.slice(0, MOST_EXAMPLES).map(({ failure, time, step }) => {
    const { number, first } = failure.episode;
    return {
      episode: number,
      step,
      enough: enoughFor(failure),
      action: [...(actionsOf(first + time, first + time + 1)[0] ?? [])],
    };
  });

  let futures: Finding["futures"];
  const own = recording.episodes.find(({ number }) => number === rescued?.episode);
  if (rescued && own && examination.simulator) {
    const [from, layout] = [own.first + rescued.point_of_no_return, layoutOf(examination.simulator.actionSpace)];
    const actual = recording.rewards?.subarray(from, own.end).reduce((sum, reward) => sum + reward, 0) ?? 0;
    const actions = actionsOf(from, own.end).map((action) => nest(layout, action));
    futures = [
      { title: "Actual", path: { from: rescued.path.from, actions }, return: actual },
      { title: "Rescued", path: rescued.path, return: actual + rescued.after.return - rescued.before.return },
    ];
  }
  const steps = [...(rescued ? [rescued.path.from] : []), ...members.map(({ step }) => step)];
  return {
    kind: "failure",
    text: sentences.join(" "),
    cost: (shortfall.value * count) / ended,
    basis: rescued ? "simulator" : "estimate",
    evidence: [
      { name: "share of its episodes", value: count / ended, episodes: ended, share: true },
      measureOf("return lost in each of them", shortfall),
      ...(rescued
        ? [{ name: "return gained by the rescue", value: rescued.after.return - rescued.before.return }]
        : []),
    ],
    steps: [...new Set(steps)].slice(0, MOST_STEPS),
    ...(futures && { futures }),
    details: {
      way,
      moments_from: group.source,
      episodes,
      ...(rescued && { rescue: rescued }),
      ...(scene && { scene: whenOf(scene.rule, features.list) }),
    },
  };
}

function momentText({ members, source, scene }: Group, features: Features): string {
  const leads = members.map(({ failure: { episode }, time }) => episode.end - episode.first - time);
  const lead = `${members.length > 1 ? "about " : ""}${counted(Math.round(medianOf(leads)), "step")} before the end`;
  const where = scene
    ? `${source === "end" ? "" : ", "}${scene.moments < members.length ? "mostly " : ""}${ruleText(scene.rule, features.list)}, as only ${percent(scene.steps)} of all its steps are`
    : "";
  if (source === "simulator") return `The last chance comes ${lead}${where}.`;
  if (source === "critic")
    return `The decisive moment is only an estimate: its critic's hopes fall fastest ${lead}${where}.`;
  return `The decisive moment is not known, for want of values${scene ? `; the end comes ${where}` : ""}.`;
}
