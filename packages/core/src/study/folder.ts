// A study on disk: RUN/studies/ID holds study.json, a picture of each case, and a file for each participant.

import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import {
  ElsewiseError,
  type StudyCondition,
  type StudyDesign,
  studyIdSchema,
  type StudyResponse,
} from "@elsewise/client";
import { namesIn, writeAtomically } from "../run/files.ts";

export interface Case {
  step: number;
  /** Which of the two decisions the agent made. */
  side: number;
  part: "rate" | "test";
  use: "practice" | "case" | "attention";
  /** Its explanation, by `conditionKey`. */
  texts: Record<string, string>;
}

export interface Study {
  id: string;
  created: number;
  closed: boolean;
  design: StudyDesign;
  labels: Record<StudyCondition["names"], string[]>;
  cases: Case[];
}

export interface Participant {
  /** Counted from 0 in the order of joining. It sets the condition and the order of the cases. */
  number: number;
  responses: (StudyResponse & { at: number })[];
}

export function newId(): string {
  return randomBytes(16).toString("hex");
}

export class StudyFolder {
  readonly run: string;
  readonly study: Study;
  readonly #path: string;

  private constructor(run: string, study: Study) {
    this.run = run;
    this.study = study;
    this.#path = join(run, "studies", study.id);
  }

  static exists(run: string, id: string): boolean {
    return existsSync(join(run, "studies", id, "study.json"));
  }

  static async open(run: string, id: string): Promise<StudyFolder> {
    if (!StudyFolder.exists(run, id)) throw new ElsewiseError("not_found", `there is no study ${id}`);
    return new StudyFolder(run, JSON.parse(await readFile(join(run, "studies", id, "study.json"), "utf8")));
  }

  /** The newest first. */
  static async list(run: string): Promise<StudyFolder[]> {
    const ids = (await namesIn(join(run, "studies"))).filter((id) => StudyFolder.exists(run, id));
    const folders = await Promise.all(ids.map((id) => StudyFolder.open(run, id)));
    return folders.sort((a, b) => b.study.created - a.study.created);
  }

  /** `pictures` has those of the cases for each kind of names. The study exists only once all of them do. */
  static async create(run: string, study: Study, pictures: Record<string, string[]>): Promise<StudyFolder> {
    const folder = new StudyFolder(run, study);
    // The folder's name admits participants, and their responses are nobody else's business.
    for (const inner of ["cases", "participants"])
      await mkdir(join(folder.#path, inner), { recursive: true, mode: 0o700 });
    for (const [names, svgs] of Object.entries(pictures)) {
      await Promise.all(svgs.map((svg, i) => writeAtomically(join(folder.#path, "cases", `${i}-${names}.svg`), svg)));
    }
    return folder.close(false);
  }

  async close(closed: boolean): Promise<StudyFolder> {
    this.study.closed = closed;
    await writeAtomically(join(this.#path, "study.json"), JSON.stringify(this.study));
    return this;
  }

  picture(index: number, names: StudyCondition["names"]): Promise<string> {
    return readFile(join(this.#path, "cases", `${index}-${names}.svg`), "utf8");
  }

  async participantIds(): Promise<string[]> {
    const ids = (await namesIn(join(this.#path, "participants"))).map((name) => name.replace(/\.json$/, ""));
    return ids.filter((id) => studyIdSchema.safeParse(id).success);
  }

  async participant(id: string): Promise<Participant> {
    const path = join(this.#path, "participants", `${id}.json`);
    if (!existsSync(path)) throw new ElsewiseError("not_found", "this study has no such participant");
    return JSON.parse(await readFile(path, "utf8"));
  }

  save(id: string, participant: Participant): Promise<void> {
    return writeAtomically(join(this.#path, "participants", `${id}.json`), JSON.stringify(participant));
  }
}
