// A policy that the user names by its path.

import { ElsewiseError } from "@elsewise/client";
import { isFolder } from "../../run/files.ts";
import { readPolicy } from "../../run/policies.ts";
import { RunReader } from "../../run/reader.ts";
import { readOnnx } from "./weights.ts";

/** An ONNX file, or the latest policy that a run keeps. */
export async function readPolicyFile(path: string): Promise<Uint8Array> {
  if (!(await isFolder(path))) return readOnnx(path);
  const version = (await (await RunReader.open(path)).policies()).at(-1);
  if (version === undefined) throw new ElsewiseError("bad_input", `the run ${path} keeps no policy`);
  return readPolicy(path, version);
}
