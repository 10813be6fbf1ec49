// Effects and lost returns, as findings. They describe the agent, so none has a cost.

import type { Finding, Measure } from "@elsewise/client";
import { actionNamesOf } from "@elsewise/gym";
import type { Driver } from "../../analysis/drivers.ts";
import { figure, listed } from "../../english/grammar.ts";
import type { Input } from "../../kinds/inputs.ts";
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
const [TELLING_SHARE, SOLE_SHARE] = [0.1, 0.8];
/** Below this, more of an input goes with more of the outcome in some places and with less in others. */
const CLEAR_SIGN = 0.6;

/** One for each of the inputs that it can least do without. */
export function relianceFindings({ sensitivity, inputs, effects }: Survey, played?: Played): Finding[] {
  const shares = new Map(driversFrom("action", inputs, effects).map(({ name, share }) => [name, share]));
  const relied = inputs.map((input, i) => {
    const lost = played?.lost.get(input);
    const proven = lost && lost.interval[0] > 0 ? lost.value : 0;
    return { input, own: effects[i], share: shares.get(input.name) ?? 0, lost, proven };
  });
  const ranked = relied
    .filter(({ share, proven }) => proven > 0 || share >= TELLING_SHARE)
    .sort((a, b) => b.proven - a.proven || b.share - a.share);
  return ranked.slice(0, MOST_FINDINGS).map(({ input, own, share, lost, proven }): Finding => {
    const isSole = share >= SOLE_SHARE && inputs.length > 1;
    const acts = isSole ? `It acts on ${input.phrase} and on little else` : `It relies on ${input.phrase}`;
    const sentences = [
      `${acts}: that has ${percent(share)} of all its inputs' effect on its action.`,
      ...(lost && played ? [lossText(lost, played)] : []),
      ...(isSole ? ["Make sure that this is no leak or shortcut."] : []),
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
    const parts = outcome === "action" ? partsOfAction(survey) : [];
    const told = parts
      .slice(0, 2 * MOST_TOLD)
      .map(({ title, drivers: [top] }) => `${title} on ${driverText(top, inputs)}`);
    const rest = inputs.filter((_, i) => effects[i].asked > 0 && effectOn(outcome, effects[i]) === 0);
    const most = drivers.filter(({ share }, i) => i === 0 || share >= TELLING_SHARE / 2).slice(0, MOST_TOLD);
    const none = rest.length > MOST_TOLD ? `${rest.length} of its inputs` : listed(rest.map(shortPhrase), "or");
    const text =
      `Its ${outcome} depends most on ${listed(most.map((driver) => driverText(driver, inputs)))}` +
      `${rest.length > 0 ? `, and not at all on ${none}` : ""}.${told.length > 0 ? ` Part by part: ${told.join("; ")}.` : ""}`;
    const losses = outcome === "action" && played ? [...played.lost].sort((a, b) => b[1].value - a[1].value) : [];
    const evidence = [
      ...drivers
        .slice(0, MOST_LISTED)
        .map(({ name, share }) => ({ name: `share of ${name}`, value: share, share: true })),
      ...losses.flatMap(([{ name }, lost]) => (played ? lossMeasure(`without ${name}`, lost, played) : [])),
    ];
    const rows = outcome === "action" ? effects[inputs.findIndex(({ name }) => name === drivers[0].name)].rows : [];
    const details = { outcome, inputs, drivers, ...(parts.length > 0 && { parts }) };
    const basis = losses.length > 0 ? "simulator" : "recording";
    return [{ kind: "reliance", text, cost: 0, basis, evidence, steps: stepsOf(sensitivity.sample, rows), details }];
  });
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
      ...(played?.unused ? ["In the simulator it does as well without."] : []),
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

function lossText({ value, interval: [low, high] }: Estimate, { usual, horizon }: Played): string {
  const [span, range] = [horizon ? `in ${horizon} steps` : "an episode", `${figure(low)} to ${figure(high)}`];
  if (low > 0) return `Without that its return falls from ${figure(usual)} by ${figure(value)} ${span} (${range}).`;
  if (high < 0) return `It does better without that, by ${figure(-value)} ${span}.`;
  return `Without that it does not clearly do worse: it loses ${range} ${span}.`;
}

function lossMeasure(without: string, lost: Estimate, { horizon }: Played): Measure {
  const measure = measureOf(`return lost ${horizon ? `in ${horizon} steps` : "an episode"} ${without}`, lost);
  return horizon ? { ...measure, episodes: undefined } : measure;
}

export function stepsOf({ origin }: Sample, rows: readonly number[]): number[] {
  return origin ? rows.slice(0, MOST_STEPS).map((row) => origin.steps[row]) : [];
}
