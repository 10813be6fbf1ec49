// Fills bundle/ with the command and all that it needs on this platform, at the versions of the lock file.
// npm runs this before it packs the repository, which is also how it installs from a git URL.
//
// npm does not look inside bundle/, so it never runs onnxruntime-node's install script, which needs more than a registry.

import { execSync } from "node:child_process";
import { readdirSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";

const { INIT_CWD, npm_command: command } = process.env;
// Package managers also run `prepare` after they install a checkout's own dependencies.
if (command !== "pack" && realpathSync(INIT_CWD) === realpathSync(".")) process.exit();

// A user's `--global` or `--omit` is about their own installation, not about this build.
const env = { ...process.env };
for (const name in env) if (/^npm_config_(global|location|omit|dry_run)$/i.test(name)) env[name] = undefined;
const run = (line) => execSync(line, { env, stdio: "inherit" });
const pnpm = `npx --yes ${JSON.parse(readFileSync("package.json", "utf8")).packageManager}`;

rmSync("bundle", { recursive: true, force: true });
run("npm run setup");
// Plain folders of copies, because npm packs no symbolic links and stalls on hard ones.
const layout = ["node-linker=hoisted", "package-import-method=copy", "inject-workspace-packages=true"];
run(`${pnpm} --filter @elsewise/recorder --prod --config.${layout.join(" --config.")} deploy bundle`);

const binaries = "bundle/node_modules/onnxruntime-node/bin/napi-v6";
for (const platform of readdirSync(binaries)) {
  for (const arch of readdirSync(join(binaries, platform))) {
    if (platform !== process.platform || arch !== process.arch)
      rmSync(join(binaries, platform, arch), { recursive: true });
  }
}
