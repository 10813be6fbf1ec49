// Which Python runs the user's environment, and how it runs the files that ship with the command.

import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A packed copy has the Python package beside `dist`. A checkout has it at the top. */
const PLACES = ["../../python/elsewise", "../../../../python/src/elsewise"];

/**
 * The package is loaded under another name and without its `__init__`, so that it needs no installing, imports no
 * dependency that the module does not use, and leaves the name `elsewise` to whatever copy the user has.
 */
const BOOT = [
  "import runpy, sys, types",
  "package = sys.modules['_elsewise'] = types.ModuleType('_elsewise')",
  "package.__path__ = [sys.argv.pop(1)]",
  "runpy.run_module('_elsewise.' + sys.argv.pop(1), run_name='__main__')",
].join("; ");

/** A command that pip installed sets `ELSEWISE_PYTHON` to its own Python, unless the user has set it. */
export function pythonExecutable(): string {
  return process.env.ELSEWISE_PYTHON || "python3";
}

/** The arguments with which any Python runs a module of the Python package, such as "simulator". */
export function pythonArguments(module: string): string[] {
  const folders = PLACES.map((place) => fileURLToPath(new URL(place, import.meta.url)));
  return ["-c", BOOT, folders.find(existsSync) ?? folders[0], module];
}
