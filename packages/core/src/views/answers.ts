// The answers that the viewer's links name, in RUN/answers. Asked again later, a run in training would give others.

import { createHash } from "node:crypto";
import { mkdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual, promisify } from "node:util";
import { gunzip, gzip } from "node:zlib";
import { type CheckedViewParams, ElsewiseError, type ViewReplies } from "@elsewise/client";
import { codeOf, writeAtomically } from "../run/files.ts";

const ANSWERS = "answers";

/** The id comes from the content, so an answer that is shown again takes no more room. */
export async function keepAnswer(run: string, kept: CheckedViewParams<"keep_answer">): Promise<{ id: string }> {
  const text = JSON.stringify(kept);
  const id = createHash("sha256").update(text).digest("hex").slice(0, 12);
  // Not recursive, which would bring back a run that has just been deleted.
  await mkdir(join(run, ANSWERS)).catch((error) => codeOf(error) === "EEXIST" || Promise.reject(error));
  await writeAtomically(pathOf(run, id), await promisify(gzip)(text));
  return { id };
}

export async function keptAnswer(
  run: string,
  { id, query }: CheckedViewParams<"kept_answer">,
): Promise<ViewReplies["kept_answer"]> {
  const kept = await readFile(pathOf(run, id))
    .then(promisify(gunzip))
    .then((bytes) => JSON.parse(String(bytes)))
    .catch((error) => {
      const cause = codeOf(error) === "ENOENT" ? "this run does not hold it" : `its file is damaged (${error.message})`;
      throw new ElsewiseError("not_found", `the link names an answer, but ${cause}`);
    });
  if (!isDeepStrictEqual(kept.query, JSON.parse(JSON.stringify(query))))
    throw new ElsewiseError("not_found", "the link names the answer to another question than its own");
  return kept.answer;
}

function pathOf(run: string, id: string): string {
  return join(run, ANSWERS, `${id}.json.gz`);
}
