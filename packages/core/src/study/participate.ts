// The one request that a participant can make. It needs the study's id and no token, and tells nothing of the run.

import { join } from "node:path";
import { ElsewiseError, parse, type Participation, participationSchema, type StudyProgress } from "@elsewise/client";
import { namesIn } from "../run/files.ts";
import { newId, StudyFolder } from "./folder.ts";
import { scriptOf } from "./script.ts";

const MOST_PARTICIPANTS = 10_000;

/** Requests take turns, so that two participants never get one number and no response overwrites another. */
let turn: Promise<unknown> = Promise.resolve();

export async function participate(runs: string, body: unknown): Promise<StudyProgress> {
  const request = parse(participationSchema, body, "the request");
  const run = (await namesIn(runs)).find((name) => StudyFolder.exists(join(runs, name), request.study));
  if (run === undefined) throw new ElsewiseError("not_found", "there is no such study; please check the link");
  const reply = turn.then(async () => advance(await StudyFolder.open(join(runs, run), request.study), request));
  turn = reply.catch(() => {});
  return reply;
}

async function advance(
  folder: StudyFolder,
  { join, participant: given, response }: Participation,
): Promise<StudyProgress> {
  const { study } = folder;
  if (study.closed) throw new ElsewiseError("unauthorised", "this study is closed");
  const outline = { task: study.design.task, screens: study.cases.length + 1 };
  const id = given ?? (join ? await admit(folder) : undefined);
  if (id === undefined) return outline;

  const participant = await folder.participant(id);
  const { responses } = participant;
  const { condition, trials } = scriptOf(study, participant.number);
  // A response to another screen is a repeat, from a second tab or a retry. The first one stands.
  if (response?.screen === responses.length && response.screen < trials.length) {
    const { part, choices } = trials[response.screen];
    const chosen = choices
      ? response.choice !== undefined && response.choice < choices.length
      : response.choice === undefined;
    if (!chosen || (response.rating === undefined) !== (part === "memory")) {
      const needs = { rate: "a rating", test: "a choice of two and a rating", memory: "a choice" }[part];
      throw new ElsewiseError("bad_input", `screen ${response.screen} takes ${needs}, not ${JSON.stringify(response)}`);
    }
    responses.push({ ...response, at: Date.now() });
    await folder.save(id, participant);
  }

  const trial = trials.at(responses.length);
  if (!trial) return { ...outline, participant: id };
  const { part, use, decision, text, choices } = trial;
  const svg = trial.case === undefined ? undefined : await folder.picture(trial.case, condition.names);
  const screen = { index: responses.length, part, practice: use === "practice", svg, decision, text, choices };
  return { ...outline, participant: id, screen };
}

async function admit(folder: StudyFolder): Promise<string> {
  const number = (await folder.participantIds()).length;
  if (number >= MOST_PARTICIPANTS)
    throw new ElsewiseError("limit", `this study is full: it has ${number} participants`);
  const id = newId();
  await folder.save(id, { number, responses: [] });
  return id;
}
