// Joins the command's several hundred modules into a few files, because Node loads each one apart, at every start.

import { dirname, posix, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { defineConfig } from "rolldown";

const OWN = fileURLToPath(new URL("dist", import.meta.url));
const CORE = dirname(fileURLToPath(import.meta.resolve("@elsewise/core")));

/** Code for the URL that one of our modules has outside the bundle, from which it finds its files and native libraries. */
function homeOf(file) {
  const from = (folder) => JSON.stringify(relative(folder, file).replaceAll(sep, posix.sep));
  if (file.startsWith(OWN)) return `new URL("../" + ${from(OWN)}, import.meta.url).href`;
  if (file.startsWith(CORE)) return `new URL(${from(CORE)}, import.meta.resolve("@elsewise/core")).href`;
  return "import.meta.url";
}

export default defineConfig({
  input: "dist/main.js",
  platform: "node",
  // A user's adapter must share the one engine, and a native library is found by its package's place.
  external: [/^@elsewise\/engine/, "lz4-napi", "sharp"],
  plugins: [
    {
      name: "homes",
      transform: {
        filter: { code: "import.meta.url" },
        handler: (code, file) => code.replaceAll("import.meta.url", homeOf(file)),
      },
    },
  ],
  output: { dir: "dist/bundled", cleanDir: true },
});
