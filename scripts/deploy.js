// Fills bundle/ with the built command and all that it needs on this platform, at the versions of the lock file.
// It goes into npm's tarball and into the Python wheel. pnpm runs it, as `bundle:pnpm`.

import { execSync } from "node:child_process";
import { cpSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";

rmSync("bundle", { recursive: true, force: true });
// Plain folders of copies, because npm packs no symbolic links and stalls on hard ones.
const layout = ["node-linker=hoisted", "package-import-method=copy", "inject-workspace-packages=true"];
execSync(`pnpm --filter @elsewise/recorder --prod --config.${layout.join(" --config.")} deploy bundle`, {
  stdio: "inherit",
});

// The simulator's worker runs from these files, in a Python that may not have the package.
const filter = (path) => !path.endsWith("__pycache__");
cpSync("python/src/elsewise", "bundle/node_modules/@elsewise/core/python/elsewise", { recursive: true, filter });

const binaries = "bundle/node_modules/onnxruntime-node/bin/napi-v6";
for (const platform of readdirSync(binaries)) {
  for (const arch of readdirSync(join(binaries, platform))) {
    if (platform !== process.platform || arch !== process.arch)
      rmSync(join(binaries, platform, arch), { recursive: true });
  }
}
