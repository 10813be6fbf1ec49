// Loads the modules that a user names, which hold adapters, proposers and objective terms.

import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { ElsewiseError, parse } from "@elsewise/client";
import { type Adapter, ADAPTER_PARTS, type Scene } from "@elsewise/gym";
import { resolve as resolveImport } from "import-meta-resolve";
import * as z from "zod";

const fn = z.custom((value) => typeof value === "function", "expected a function");
const adapterSchema = z.object({
  matches: fn,
  ...Object.fromEntries(ADAPTER_PARTS.map((part) => [part, fn.optional()])),
});

const exportsSchema = z.object({
  adapter: adapterSchema.optional(),
  adapters: z.array(adapterSchema).optional(),
  scene: adapterSchema.optional(),
  scenes: z.array(adapterSchema).optional(),
  proposers: z.array(z.object({ name: z.string().min(1), start: fn })).optional(),
  terms: z.record(z.string(), fn).optional(),
});
const EXPORTS = Object.keys(exportsSchema.shape);

/** The search says what proposers and terms are. */
export interface AdapterModule<Proposer = unknown, Term = unknown> {
  adapters: Adapter[];
  scenes: Scene[];
  proposers: Proposer[];
  terms: Record<string, Term>;
}

/** The URL of a file, or of a package that is installed in the working folder or beside Elsewise. It runs no code. */
export function findModule(module: string | URL): string {
  const path = module instanceof URL || module.startsWith("file:") ? fileURLToPath(module) : resolve(module);
  if (statSync(path, { throwIfNoEntry: false })?.isFile()) return pathToFileURL(path).href;
  for (const importer of [pathToFileURL(join(process.cwd(), "/")).href, import.meta.url]) {
    const url = packageFrom(importer, String(module));
    if (url) return url;
  }
  throw new ElsewiseError("not_found", `there is no module at ${path}, and no installed package "${module}"`);
}

function packageFrom(importer: string, name: string): string | undefined {
  if (/^[./]/.test(name)) return undefined;
  try {
    const url = resolveImport(name, importer);
    return url.startsWith("file:") && existsSync(new URL(url)) ? url : undefined;
  } catch {
    return undefined;
  }
}

export async function loadModule<Proposer, Term>(module: string | URL): Promise<AdapterModule<Proposer, Term>> {
  const url = findModule(module);
  const path = fileURLToPath(url);
  const exported = await import(url).catch(({ message }) => {
    throw new ElsewiseError("bad_input", `cannot load ${path}: ${message}`);
  });
  if (!EXPORTS.some((name) => exported[name])) {
    const wanted = '"adapter", "adapters", "scene", "scenes", "proposers" or "terms"';
    throw new ElsewiseError("bad_input", `${path} must export ${wanted}, but has [${Object.keys(exported)}]`);
  }
  // The parsed copy would lose each adapter's `this`.
  parse(exportsSchema, exported, path);
  const { adapter = [], adapters = [], scene = [], scenes = [], proposers = [], terms = {} } = exported;
  return { adapters: [adapter, adapters].flat(), scenes: [scene, scenes].flat(), proposers, terms };
}

/** The modules as one. Earlier ones take precedence. */
export function combine<P, T>(modules: AdapterModule<P, T>[]): AdapterModule<P, T> {
  return {
    adapters: modules.flatMap(({ adapters }) => adapters),
    scenes: modules.flatMap(({ scenes }) => scenes),
    proposers: modules.flatMap(({ proposers }) => proposers),
    terms: Object.assign({}, ...modules.map(({ terms }) => terms).reverse()),
  };
}
