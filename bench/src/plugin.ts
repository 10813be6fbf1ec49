// Runs scripts that use the Python plugin. BENCH_PYTHON needs the dependencies of python/ with its `sb3` extra.

import { fileURLToPath } from "node:url";
import { inTemporaryFolder, serve } from "./serving/process.ts";
import { python } from "./timing.ts";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

export function served<T>(work: (link: string) => Promise<T>): Promise<T> {
  return inTemporaryFolder(async (folder) => {
    const server = await serve(folder);
    return work(server.link).finally(() => server.stop());
  });
}

/** The JSON that it prints. */
export async function pluginScript<T>(script: string, args: (string | number)[], link = ""): Promise<T> {
  // An installed package has its bytecode, so it is not compiled at each import.
  const env = { PYTHONPATH: `${ROOT}python/src`, PYTHONDONTWRITEBYTECODE: "", ELSEWISE_URL: link };
  return JSON.parse((await python([`${ROOT}bench/python/${script}`, ...args.map(String)], env)).stdout);
}
