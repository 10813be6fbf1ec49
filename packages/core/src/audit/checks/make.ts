// Makes a check of a finding, with the observations that it needs from the run.

import {
  adapterFor,
  type AdapterOptions,
  canBeChecked,
  ElsewiseError,
  type Finding,
  findingSchema,
  parse,
  withNames,
} from "@elsewise/client";
import { createRandom, type Layout } from "@elsewise/gym";
import { openRun } from "../../kinds/recognise.ts";
import { Episodes } from "../../simulator/episodes.ts";
import { canStart, type Start } from "../../simulator/starts.ts";
import { fingerprintOf } from "../fingerprint.ts";
import { type Recording, recordingOf } from "../recording.ts";
import { rowsFor } from "../reliance/survey.ts";
import { longestPlayOf } from "../rules/playable.ts";
import { type Clip, randomClips, sampleOf } from "../sample.ts";
import { type Check, CHECK_FORMAT, CHECK_VERSION, checkSchema } from "./check.ts";
import { packSample } from "./packing.ts";
import { TESTS, type Tests } from "./tests.ts";

export interface CheckOptions extends AdapterOptions {
  /** The finding is to stay true, as that a leaked label is ignored. By default it is to go. */
  keep?: boolean;
}

/** The rows that a check holds. Large frames get fewer. */
const ROWS = { most: 512, least: 192, values: 2 ** 15 };
/** An agent with memory gets this many times the rows, since they come in clips. */
const WITH_MEMORY = 4;

/** `folder` is the run in which it was found. Neither its agent nor its simulator is needed. */
export async function checkOf(folder: string, given: Finding, options: CheckOptions = {}): Promise<Check> {
  const finding = parse(findingSchema, given, "the finding");
  const refusal = new ElsewiseError(
    "bad_input",
    `this ${finding.kind} finding holds nothing to test another policy by`,
  );
  if (!canBeChecked(finding)) throw refusal;
  const reader = await openRun(folder);
  const { fingerprint } = finding.details ?? {};
  if (fingerprint !== undefined && fingerprint !== (await fingerprintOf(reader, finding.steps)))
    throw new ElsewiseError(
      "bad_input",
      `the finding was not made in ${folder}, which has other observations at its steps`,
    );
  const [recording, episodes] = [await recordingOf(reader, finding.policy_version), new Episodes(reader)];
  const startOf = async (episode: number): Promise<Start | undefined> => {
    const { start } = await episodes.get(episode);
    return canStart(start) ? start : undefined;
  };
  const tests = await TESTS[finding.kind](finding, startOf);
  if (!tests.asked && !tests.played) throw refusal;
  const remembers = reader.spec.policy_kind === "recurrent" || finding.details?.remembers === true;
  const clips = clipsFor(tests, recording, reader.layout, remembers);
  const { options: resetOptions, padding, clip, doubles } = (await startOf(recording.episodes[0].number)) ?? {};
  const { env_id, observation_space, action_space, gamma } = withNames(reader.spec, adapterFor(reader.spec, options));
  const turned = (test: Tests["asked"]): Tests["asked"] =>
    test && options.keep && !tests.keeps ? { ...test, at_most: test.above, above: test.at_most } : test;
  const check = {
    ...{ format: CHECK_FORMAT, version: CHECK_VERSION, kind: finding.kind, finding: finding.text },
    ...{ asked: turned(tests.asked), played: turned(tests.played), asked_is_estimate: tests.isEstimate ?? false },
    spec: { env_id, observation_space, action_space, gamma },
    episodes: {
      start: { options: resetOptions, padding, clip, doubles },
      longest: longestPlayOf(recording),
      masked: recording.outputs.mask !== undefined,
    },
    sample: packSample(await sampleOf(reader, recording, clips)),
  };
  return parse(checkSchema, JSON.parse(JSON.stringify(check)), "the check of this finding");
}

/** Each of a test's steps ends a clip, which holds what an agent with memory saw before it. */
function clipsFor({ steps }: Tests, recording: Recording, layout: Layout, remembers: boolean): Clip[] {
  const rows = rowsFor(ROWS, layout.size) * (remembers ? WITH_MEMORY : 1);
  if (!steps) return randomClips(recording, rows, remembers, createRandom(0, 37));
  const length = remembers ? Math.ceil(rows / steps.length) : 1;
  return steps.map((step) => {
    const row = recording.steps.indexOf(step);
    const episode = recording.episodes.find(({ first, end }) => row >= first && row < end);
    if (!episode) throw new ElsewiseError("bad_input", `the finding is not of this run: it names step ${step}`);
    return { first: Math.max(episode.first, row + 1 - length), end: row + 1 };
  });
}
