// The manual is run as a reader would: each page's blocks marked `js run` or `sh run`, in order, in one folder.
// There, `elsewise serve runs` is running, and runs/cartpole is a trained run unless the page makes it.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";

const ROOT = dirname(import.meta.dirname);
const PAGES = [".", "docs/guide", "docs/reference", "docs/contributing"].flatMap((folder) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith(".md"))
    .map((name) => join(folder, name)),
);
const FENCE = /^ *```(.*)\n([^]*?)^ *```$/gm;
const RUNNERS = { "js run": ["node", "--input-type=module", "-e"], "sh run": ["sh", "-ec"] };

const textOf = (page: string) => readFileSync(join(ROOT, page), "utf8");
const proseOf = (page: string) => textOf(page).replace(FENCE, "");

describe("examples", () => {
  let home, env;
  const run = ([program, ...args]: string[], cwd: string, more = {}) =>
    promisify(execFile)(program, args, { cwd, env: { ...env, ...more } });

  beforeAll(async () => {
    home = mkdtempSync(join(tmpdir(), "elsewise-"));
    const [packages, bin] = [join(home, "node_modules", "@elsewise"), join(home, "bin")];
    for (const folder of [packages, bin]) mkdirSync(folder, { recursive: true });
    for (const name of readdirSync(join(ROOT, "packages")))
      symlinkSync(join(ROOT, "packages", name), join(packages, name));
    symlinkSync(join(ROOT, "apps/recorder/bin/elsewise.js"), join(bin, "elsewise"));
    const PATH = [bin, dirname(process.execPath), process.env.PATH].join(delimiter);
    env = { ...process.env, PATH, ELSEWISE_URL: undefined, ELSEWISE_TOKEN: undefined };
    await run(["sh", "-ec", "elsewise record cartpole --out cartpole --steps 5000; elsewise train cartpole"], home);
  });
  afterAll(() => rmSync(home, { recursive: true, force: true }));

  for (const page of PAGES) {
    const blocks = [...textOf(page).matchAll(FENCE)].filter(([, mark]) => mark in RUNNERS);
    if (blocks.length === 0) continue;
    test(page, async ({ onTestFinished }) => {
      const cwd = mkdtempSync(join(home, "page-"));
      if (!blocks.some(([block]) => block.includes("--out runs/cartpole"))) {
        cpSync(join(home, "cartpole"), join(cwd, "runs/cartpole"), { recursive: true });
      }
      const own = { ELSEWISE_HOME: join(cwd, ".elsewise") };
      const server = spawn("elsewise", ["serve", "runs", "--port", "0"], { cwd, env: { ...env, ...own } });
      const exited = once(server, "exit");
      onTestFinished(() => (server.kill(), exited));
      await once(server.stdout, "data");
      for (const [, mark, code] of blocks) {
        await expect(run([...RUNNERS[mark], code], cwd, own), code).resolves.toBeDefined();
      }
    });
  }
});

/** The anchors that GitHub gives a page's headings. */
function anchorsOf(page: string) {
  const headings = [...proseOf(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\p{L}\p{N} _-]/gu, "").replaceAll(" ", "-"));
}

test.each(PAGES)("the relative links of %s lead somewhere", (page) => {
  const links = [
    ...proseOf(page)
      .replace(/`.*?`/g, "")
      .matchAll(/(?:\]\(|src=")(?!\w+:)([^)"\s]+)/g),
  ].map(([, link]) => link);
  const broken = links.filter((link) => {
    const [path, anchor] = link.split("#");
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && target.endsWith(".md") && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

test("the README lists every page of the manual, and no page lies outside its folders", () => {
  const pages = readdirSync(join(ROOT, "docs"), { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".md"))
    .map((name) => join("docs", name));
  expect(pages.filter((page) => !PAGES.includes(page) || !textOf("README.md").includes(`(${page})`))).toEqual([]);
});
