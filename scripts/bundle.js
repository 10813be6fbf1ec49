// npm runs this before it packs the repository, which is also how it installs from a git URL. It fills bundle/.
//
// npm does not look inside bundle/, so it never runs onnxruntime-node's install script, which needs more than a registry.

import { execSync } from "node:child_process";
import { readFileSync, realpathSync } from "node:fs";

const { INIT_CWD, npm_command: command } = process.env;
// Package managers also run `prepare` after they install a checkout's own dependencies.
if (command !== "pack" && realpathSync(INIT_CWD) === realpathSync(".")) process.exit();

// A user's `--global` or `--omit` is about their own installation, not about this build.
const env = { ...process.env };
for (const name in env) if (/^npm_config_(global|location|omit|dry_run)$/i.test(name)) env[name] = undefined;
const { packageManager } = JSON.parse(readFileSync("package.json", "utf8"));
execSync(`npx --yes ${packageManager} run bundle:pnpm`, { env, stdio: "inherit" });
