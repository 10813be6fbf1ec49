// Run by .ci/install, which names a second Node in CURRENT_NODE.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, test, vi } from "vitest";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const NODES = [process.execPath, process.env.CURRENT_NODE];
const LONG = { timeout: 900_000 };
const NATIVE = ["@elsewise/engine", "@elsewise/agents", "@elsewise/core"];

const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
const foldersIn = (parent) => readdirSync(join(ROOT, parent)).map((name) => join(ROOT, parent, name));
const manifests = new Map(
  ["apps", "packages"]
    .flatMap(foldersIn)
    .map(manifestOf)
    .map((found) => [found.name, found]),
);
const LIBRARIES = foldersIn("packages").map((folder) => manifestOf(folder).name);

let scratch;
/** Stands in for the registry of the @elsewise scope, which npm asks even about packages that it is given. */
const empty = createServer((_, response) => response.writeHead(404).end());

/** A user's environment: none of the variables of the npm that runs these tests. */
function environmentOf(node) {
  const kept = Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD|ONNXRUNTIME|NODE_PATH)/.test(name));
  const path = process.env.PATH.split(delimiter).filter((folder) => !folder.includes("node_modules"));
  return {
    ...Object.fromEntries(kept),
    PATH: [dirname(node), ...path].join(delimiter),
    "npm_config_@elsewise:registry": `http://127.0.0.1:${empty.address().port}`,
  };
}

async function run(node, cwd, file, ...args) {
  const options = { cwd, env: environmentOf(node), maxBuffer: 2 ** 26 };
  const { stdout } = await promisify(execFile)(file, args, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

function project() {
  const folder = mkdtempSync(join(scratch, "project-"));
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  return folder;
}

/** A package's tarball, and those of the workspace packages that it needs. */
function tarballsOf(name) {
  const { version, dependencies = {} } = manifests.get(name);
  const needed = Object.keys(dependencies).filter((other) => manifests.has(other));
  return [
    ...new Set([join(scratch, `${name.slice(1).replace("/", "-")}-${version}.tgz`), ...needed.flatMap(tarballsOf)]),
  ];
}

async function watchDemo(expect, node, command) {
  const demo = spawn(command, ["demo", "--seconds", "600", "--json"], { cwd: scratch, env: environmentOf(node) });
  const [closed, text] = [once(demo, "close"), { stdout: "", stderr: "" }];
  for (const name in text) demo[name].setEncoding("utf8").on("data", (more) => (text[name] += more));
  try {
    await vi.waitUntil(() => text.stdout.includes("\n") || demo.exitCode !== null, LONG);
    expect(text.stdout, text.stderr).toMatch(/^\{.*"found":true/);
    const [, url] = /(http:\S+)\/#token=/.exec(text.stderr);
    const [, script] = /<script[^>]* src="([^"]+)"/.exec(await (await fetch(url)).text());
    const response = await fetch(new URL(script, url));
    expect([response.status, response.headers.get("content-type")]).toEqual([
      200,
      expect.stringContaining("javascript"),
    ]);
  } finally {
    demo.kill("SIGINT");
  }
  expect(await closed, text.stderr).toEqual([0, null]);
}

describe.runIf(process.env.CURRENT_NODE).concurrent("outside the checkout", LONG, () => {
  beforeAll(async () => {
    scratch = mkdtempSync(join(tmpdir(), "elsewise-install-"));
    await once(empty.listen(0, "127.0.0.1"), "listening");
    const pnpm = ["npx", "--yes", manifestOf(ROOT).packageManager];
    await run(NODES[0], ROOT, ...pnpm, "--filter", "./{apps,packages}/*", "pack", "--pack-destination", scratch);
  }, LONG.timeout);
  afterAll(() => {
    empty.close();
    for (const folder of [scratch, join(ROOT, "bundle")]) rmSync(folder, { recursive: true, force: true });
  });

  test("the command installs from a git URL", async ({ expect }) => {
    const folder = project();
    const commit = (await run(NODES[1], ROOT, "git", "rev-parse", "HEAD")).trim();
    await run(NODES[1], folder, "npm", "install", `git+${pathToFileURL(ROOT)}#${commit}`);
    for (const node of NODES) await watchDemo(expect, node, join(folder, "node_modules/.bin/elsewise"));
  });

  test("the command installs from its tarball, with no network", async ({ expect }) => {
    const tarball = join(
      scratch,
      (await run(NODES[0], ROOT, "npm", "pack", "--pack-destination", scratch)).trim().split("\n").at(-1),
    );
    for (const node of NODES) {
      const prefix = project();
      await run(node, scratch, "npm", "install", "--global", "--offline", "--prefix", prefix, tarball);
      expect(existsSync(join(prefix, "lib/node_modules/elsewise/LICENSE"))).toBe(true);
      await watchDemo(expect, node, join(prefix, "bin/elsewise"));
    }
  });

  test("the command installs from the packages' tarballs", async ({ expect }) => {
    const folder = project();
    await run(NODES[0], folder, "npm", "install", "--ignore-scripts", ...tarballsOf("@elsewise/recorder"));
    for (const name of manifests.keys())
      expect(existsSync(join(folder, "node_modules", name, "LICENSE")), name).toBe(true);
    await watchDemo(expect, NODES[0], join(folder, "node_modules/.bin/elsewise"));
  });

  test("each library imports alone, with its types", async ({ expect }) => {
    for (const name of LIBRARIES) {
      const folder = project();
      const types = `@types/node@${manifestOf(ROOT).devDependencies["@types/node"]}`;
      await run(NODES[0], folder, "npm", "install", "--ignore-scripts", "--prefer-offline", types, ...tarballsOf(name));
      const files = readdirSync(join(folder, "node_modules"), { recursive: true });
      expect(
        files.some((file) => file.endsWith(".node")),
        `native code in ${name}`,
      ).toBe(NATIVE.includes(name));

      const entries = Object.keys(manifests.get(name).exports).filter((path) => !path.includes("*"));
      const source = entries.map(
        (path, i) => `import * as entry${i} from "${name}${path.slice(1)}";
        if (Object.keys(entry${i}).length === 0) throw new Error("${path} exports nothing");
        // @ts-expect-error: only an entry without types would have this
        void entry${i}.missing;`,
      );
      for (const file of ["main.js", "main.ts"]) writeFileSync(join(folder, file), source.join("\n"));
      for (const node of NODES) await run(node, folder, node, "main.js");
      const flags = "--noEmit --strict --module nodenext --target es2023 --types node main.ts".split(" ");
      const tsc = join(ROOT, "node_modules/.bin/tsc");
      const report = await run(NODES[0], folder, tsc, ...flags).catch(({ message }) => message);
      // TensorFlow.js's own declarations clash with those of today's TypeScript.
      const errors = report.split("\n").filter((line) => line.includes("error TS"));
      expect(
        errors.filter((line) => !/^\S*(@tensorflow\/|@webgpu\/|lib\.dom\.d\.ts)/.test(line)),
        name,
      ).toEqual([]);
    }
  });
});
