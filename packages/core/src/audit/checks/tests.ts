// For each kind of finding, the tests that a policy passes once the finding is no longer true of it.

import { ElsewiseError, type Finding, parse } from "@elsewise/client";
import * as z from "zod";
import type { Start } from "../../simulator/starts.ts";
import { SURE } from "../critic/confidence.ts";
import { SLIGHT } from "../reliance/ignored.ts";

/** The tests are checked with the rest of the check, so a finding's details need only be picked apart here. */
export interface Tests {
  asked?: Record<string, unknown>;
  played?: Record<string, unknown>;
  /** The recorded steps that `asked` is about. Without them, any will do. */
  steps?: number[];
  isEstimate?: boolean;
  /** The finding only describes, so that there is nothing to be rid of: the tests are that it stays true. */
  keeps?: boolean;
}

type Maker = (finding: Finding, startOf: (episode: number) => Promise<Start | undefined>) => Tests | Promise<Tests>;

/** A flaw is gone once it is less than this share of what was found. */
const LEFT = 0.5;
/** The same where half would still be far too much: of a leak. */
const LITTLE_LEFT = 0.25;
/** Drivers are as they were until this share of the credit has moved. */
const SAME_DRIVERS = 0.25;

const step = z.int().min(0);
const example = z.object({ step, action: z.array(z.number()), better: z.array(z.number()).optional() });
const outcomes = z.array(z.object({ step, return: z.number() }));

function detailsOf<Shape extends z.ZodRawShape>({ details }: Finding, shape: Shape): z.infer<z.ZodObject<Shape>> {
  return parse(z.object(shape), details, "the finding's details");
}

function ofExamples(finding: Finding, more: object = {}): Tests {
  const examples = detailsOf(finding, { examples: z.array(example) }).examples.filter(
    ({ action }) => action.length > 0,
  );
  if (examples.length === 0) return {};
  return {
    asked: { measure: "faulty actions", at_most: LEFT, ...more, examples },
    steps: examples.map((one) => one.step),
  };
}

export const TESTS: Record<Finding["kind"], Maker> = {
  loss(finding) {
    const { when = {}, cost, details: { instead } = {} } = finding;
    const played = instead ? { measure: "gain", at_most: LEFT * cost, when, instead } : undefined;
    return { ...ofExamples(finding), played, isEstimate: true };
  },
  // Asking cannot stand in for playing here: a mended policy may avoid the decisive moment, and act the same in it.
  async failure(finding, startOf) {
    const details = detailsOf(finding, {
      episodes: z.array(z.object({ episode: z.int().min(0), enough: z.number() })),
    });
    const episodes = [];
    for (const { episode, enough } of details.episodes) {
      const start = await startOf(episode);
      if (start) episodes.push({ start, enough });
    }
    if (episodes.length === 0)
      throw new ElsewiseError(
        "bad_input",
        "a check of a failure plays its episodes again, and the run lacks their seeds",
      );
    return { played: { measure: "failures", at_most: LEFT, episodes } };
  },
  reliance(finding) {
    const { inputs, outcome, drivers, horizon } = finding.details ?? {};
    if (drivers) return { asked: { measure: "shift", at_most: SAME_DRIVERS, outcome, drivers, inputs }, keeps: true };
    const { effect, lost } = detailsOf(finding, { effect: z.number(), lost: z.number().optional() });
    return {
      asked: { measure: "effect", at_most: LITTLE_LEFT * effect, on: "action", inputs },
      played: lost ? { measure: "return lost", at_most: LITTLE_LEFT * lost, horizon, inputs } : undefined,
    };
  },
  ignored: ({ details: { inputs } = {} }) => ({
    asked: { measure: "effect", above: 2 * SLIGHT, on: "choice", inputs },
  }),
  critic(finding) {
    const { when = {}, details: { gamma, sign } = {} } = finding;
    const { error, inside, outside } = detailsOf(finding, { error: z.number(), inside: outcomes, outside: outcomes });
    const all = [...inside, ...outside];
    const returns = all.map((one) => one.return);
    return {
      asked: { measure: "recorded value error", at_most: LEFT * error, sign, inside: inside.length, returns },
      played: { measure: "value error", at_most: LEFT * error, when, gamma, sign },
      steps: all.map((one) => one.step),
      isEstimate: true,
    };
  },
  confidence(finding) {
    const { when = {}, details: { horizon, penalty } = {} } = finding;
    const { misplaced } = detailsOf(finding, { misplaced: z.number() });
    const played = { measure: "misplaced confidence", at_most: LEFT * misplaced, when, horizon, penalty };
    return { ...ofExamples(finding, { confidence: SURE }), played, isEstimate: true };
  },
  difference: (finding) => ofExamples(finding),
  split: (finding) => ofExamples(finding),
  onset: (finding) => ofExamples(finding),
  drivers: ({ details: { inputs, outcome, drivers, against } = {} }) => ({
    asked: { measure: "shift", at_most: 0, outcome, drivers: against, unlike: drivers, inputs },
  }),
};
