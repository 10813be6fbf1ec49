// Effects and lost returns, as findings. They describe the agent, so none has a cost.

import type { Finding, Measure } from "@elsewise/client";
import { actionNamesOf } from "@elsewise/gym";
import type { Driver } from "../../analysis/drivers.ts";
import { figure, listed } from "../../english/grammar.ts";
import type { Input } from "../../kinds/inputs.ts";
import { grouped } from "../../library/grouped.ts";
import { isAction } from "../../words/verdicts.ts";
import { type Estimate, measureOf } from "../intervals.ts";
import { percent } from "../rules/words.ts";
import type { Sample } from "../sample.ts";
import { driversFrom, effectOn, type Effects, type Sensitivity } from "./effects.ts";
import { effectOnChoice, type Ignored, SLIGHT } from "./ignored.ts";
import type { Withheld } from "./withheld.ts";

export interface Survey {
  sensitivity: Sensitivity;
  inputs: Input[];
  effects: Effects[];
}

export interface Played extends Omit<Withheld, "lost"> {
  lost: Map<Input, Estimate>;
  /** Without all the ignored inputs at once. */
  unused?: Estimate;
}

const [MOST_FINDINGS, MOST_TOLD, MOST_LISTED, MOST_STEPS] = [3, 3, 12, 5];
/** An input is told of from this share of an outcome's drivers, and is nearly all that counts from the other. */
const [TELLING_SHARE, SOLE_SHARE] = [0.05, 0.8];
/** An input stands out if its share is this many times the next one's. */
const STANDS_OUT = 2;
/** Below this, more of an input goes with more of the outcome in some places and with less in others. */
const CLEAR_SIGN = 0.6;

/**
 * One for each input that is more than one of many: it stands out, it is worth the most return, or it seldom moves
 * the agent and yet is needed. The rest are left to `driversFindings`.
 */
export function relianceFindings({ sensitivity, inputs, effects }: Survey, played?: Played): Finding[] {
  const drivers = driversFrom("action", inputs, effects);
  const isLastLeader = ({ share }: Driver, i: number): boolean => share >= STANDS_OUT * (drivers[i + 1]?.share ?? 0);
  const leaders = drivers.slice(0, drivers.slice(0, MOST_FINDINGS - 1).findIndex(isLastLeader) + 1);
  const ranked = inputs
    .map((input, i) => {
      const lost = played?.lost.get(input);
      const share = drivers.find(({ name }) => name === input.name)?.share ?? 0;
      return { input, own: effects[i], share, lost, proven: lost && isClear(lost) ? lost.value : 0 };
    })
    .sort((a, b) => b.proven - a.proven || b.share - a.share);
  const openingOf = ({ input, own, share, proven }: (typeof ranked)[number], place: number): string | undefined => {
    if (share >= SOLE_SHARE) return `It acts on ${input.phrase} and on little else`;
    if (leaders.some(({ name }) => name === input.name)) return `It relies on ${input.phrase}`;
    if (proven > 0 && effectOnChoice(own) <= SLIGHT) return `It seldom heeds ${input.phrase}, and yet needs it`;
    return proven > 0 && place === 0 ? `It can least do without ${input.phrase}` : undefined;
  };
  const told = ranked
    .map((one, place) => ({ ...one, opening: openingOf(one, place) }))
    .filter(({ opening }) => opening);
  return told.slice(0, MOST_FINDINGS).map(({ input, own, share, lost, proven, opening }): Finding => {
    const sentences = [
      `${opening}: that has ${percent(share)} of all its inputs' effect on its action.`,
      ...(lost && played ? [lossText(lost, played)] : []),
      ...(share >= SOLE_SHARE ? ["Make sure that this is no leak or shortcut."] : []),
    ];
    return {
      kind: "reliance",
      text: sentences.join(" "),
      cost: 0,
      basis: lost ? "simulator" : "recording",
      evidence: [
        ...(lost && played ? [lossMeasure("without it", lost, played)] : []),
        { name: "share of the effect on its action", value: share, share: true },
      ],
      steps: stepsOf(sensitivity.sample, own.rows),
      details: {
        inputs: [input],
        effect: own.changed * effectOn("action", own),
        ...(proven > 0 && { lost: proven }),
        horizon: played?.horizon,
      },
    };
  });
}

/** One for each outcome. The parts of an action share one. */
export function driversFindings(survey: Survey, played?: Played): Finding[] {
  const { sensitivity, inputs, effects } = survey;
  const others = sensitivity.outcomes.filter(({ name, proxy }) => !isAction(name) && !proxy).map(({ name }) => name);
  return ["action", ...others].flatMap((outcome): Finding[] => {
    const drivers = driversFrom(outcome, inputs, effects);
    if (drivers.length === 0) return [];
    const most = drivers.filter((driver, i) => i === 0 || isTelling(driver));
    const rest = inputs.filter((_, i) => effects[i].asked > 0 && effectOn(outcome, effects[i]) === 0);
    const none = rest.length > MOST_TOLD ? `${rest.length} of its inputs` : listed(rest.map(shortPhrase), "or");
    const named = listed(most.slice(0, MOST_TOLD).map((driver) => driverText(driver, inputs)));
    const depends = isTelling(drivers[0])
      ? `most on ${named}`
      : `on many inputs, none with over ${percent(TELLING_SHARE)} of the effect`;
    const finding: Finding = {
      kind: "reliance",
      text: `Its ${outcome} depends ${depends}${rest.length > 0 ? `, and not at all on ${none}` : ""}.`,
      cost: 0,
      basis: "recording",
      evidence: most
        .slice(0, MOST_LISTED)
        .map(({ name, share }) => ({ name: `share of ${name}`, value: share, share: true })),
      steps: [],
      details: { outcome, inputs, drivers },
    };
    return [outcome === "action" ? ofAction(finding, survey, drivers[0], played) : finding];
  });
}

/** The action's finding also tells of its parts, and of the return that each input is worth. */
function ofAction(finding: Finding, survey: Survey, top: Driver, played?: Played): Finding {
  const { sensitivity, inputs, effects } = survey;
  const parts = partsOfAction(survey);
  const told = parts
    .filter(({ drivers }) => isTelling(drivers[0]))
    .slice(0, 2 * MOST_TOLD)
    .map(({ title, drivers }) => `${title} on ${driverText(drivers[0], inputs)}`);
  const sentences = [finding.text, ...(told.length > 0 ? [`Part by part: ${told.join("; ")}.`] : [])];
  const evidence = [...finding.evidence];
  if (played) {
    const losses = [...played.lost].sort((a, b) => b[1].value - a[1].value);
    const clear = losses.filter(([, lost]) => isClear(lost)).slice(0, MOST_TOLD);
    const items = clear.map(([input, { value }]) => `${figure(value)} without ${shortPhrase(input)}`);
    const loses = items.length > 0 ? listed(items) : "nothing that is clear without any one of them";
    sentences.push(`Of a return of ${figure(played.usual)} ${spanOf(played)}, it loses ${loses}.`);
    const harmful = losses
      .filter(([, { interval }]) => interval[1] < 0)
      .reverse()
      .slice(0, MOST_TOLD);
    const gains = harmful.map(([input, { value }]) => `${figure(-value)} without ${shortPhrase(input)}`);
    if (gains.length > 0) sentences.push(`It gains ${listed(gains)}.`);
    evidence.unshift(...losses.map(([{ name }, lost]) => lossMeasure(`without ${name}`, lost, played)));
  }
  return {
    ...finding,
    text: sentences.join(" "),
    basis: played ? "simulator" : "recording",
    evidence,
    steps: stepsOf(sensitivity.sample, effects[inputs.findIndex(({ name }) => name === top.name)].rows),
    details: { ...finding.details, ...(parts.length > 0 && { parts }) },
  };
}

/** One for each, but that the last stands for all the rest. */
export function ignoredFindings(sample: Sample, ignored: readonly Ignored[], played?: Played): Finding[] {
  const groups = ignored.slice(0, MOST_FINDINGS).map((one, i) => (i < MOST_FINDINGS - 1 ? [one] : ignored.slice(i)));
  return groups.map((group): Finding => {
    const inputs = group.map(({ input }) => input);
    const largest = (of: (effects: Effects) => number): number => Math.max(...group.map(({ effects }) => of(effects)));
    const [choice, value] = [largest(effectOnChoice), largest((effects) => effectOn("value", effects))];
    const named = inputs.slice(0, 2 * MOST_TOLD).map(({ phrase }) => phrase);
    const what = listed(inputs.length > named.length ? [...named, `${inputs.length - named.length} more`] : named);
    const verb = inputs.every(({ box }) => box) ? "is blind to" : "ignores";
    const [that, changes] = group.length > 1 ? ["any of them", "they vary"] : ["that", "it varies"];
    const sentences = [
      `It ${choice > 0 ? verb.replace(/^(is )?/, "$1all but ") : verb} ${what}, though ${changes}:`,
      `with ${that} taken from another step, its choice ${choice > 0 ? "hardly changes" : "never changes"}.`,
      ...(value > 2 * SLIGHT ? ["Its value does change, so its critic has found a use for it."] : []),
      ...(played?.unused ? ["Nor does it clearly lose return in the simulator."] : []),
    ];
    return {
      kind: "ignored",
      text: sentences.join(" "),
      cost: 0,
      basis: played?.unused ? "simulator" : "recording",
      evidence: [
        { name: "effect on its choice", value: choice, share: true },
        { name: "steps tried", value: Math.min(...group.map(({ effects }) => effects.asked)) },
        ...(played?.unused ? [lossMeasure("without all that it ignores", played.unused, played)] : []),
      ],
      steps: stepsOf(sample, group[0].effects.tried),
      details: { inputs, effect: choice },
    };
  });
}

/** A region without its rows and columns. */
export function shortPhrase({ phrase, box }: Input): string {
  return box ? phrase.replace(/ \([^(]*\)$/, "") : phrase;
}

function partsOfAction({ sensitivity, inputs, effects }: Survey): { title: string; drivers: Driver[] }[] {
  const names = actionNamesOf(sensitivity.subject.spec.action_space);
  return sensitivity.outcomes
    .filter(({ name }) => isAction(name) && name !== "action")
    .map(({ name }) => ({
      title: names[Number(/\d+/.exec(name))]?.title ?? name,
      drivers: driversFrom(name, inputs, effects),
    }))
    .filter(({ drivers }) => drivers.length > 0);
}

function driverText({ name, share, sign }: Driver, inputs: readonly Input[]): string {
  const input = inputs.find((one) => one.name === name) as Input;
  const way = Math.abs(sign) < CLEAR_SIGN ? "" : `, which ${sign > 0 ? "raises" : "lowers"} it`;
  return `${shortPhrase(input)} (${percent(share)}${way})`;
}

function isTelling({ share }: Driver): boolean {
  return share >= TELLING_SHARE;
}

function isClear({ interval: [low] }: Estimate): boolean {
  return low > 0;
}

function spanOf({ horizon }: Played): string {
  return horizon ? `in ${horizon} steps` : "an episode";
}

function lossText(lost: Estimate, played: Played): string {
  const [before, after] = [played.usual, played.usual - lost.value];
  const change = `from ${figure(before, after)} to ${figure(after, before)} ${spanOf(played)}`;
  if (isClear(lost)) return `Without that its return falls ${change}.`;
  if (lost.interval[1] < 0) return `It does better without that: its return rises ${change}.`;
  return "Without that it does not clearly do worse.";
}

function lossMeasure(without: string, lost: Estimate, played: Played): Measure {
  const measure = measureOf(`return lost ${spanOf(played)} ${without}`, lost);
  return played.horizon ? { ...measure, episodes: undefined } : measure;
}

/** The first of the rows from each clip, since a clip's steps are much alike. */
export function stepsOf({ origin, clips }: Sample, rows: readonly number[]): number[] {
  const byClip = grouped(rows, (row) => clips.findIndex(({ end }) => row < end));
  return origin ? [...byClip.values()].slice(0, MOST_STEPS).map(([row]) => origin.steps[row]) : [];
}
