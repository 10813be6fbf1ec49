import { readdirSync } from "node:fs";
import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

/** The workspace packages that each folder's source may import. */
const layers = {
  "packages/gym": [],
  "packages/interestingness": [],
  "packages/engine": [],
  "packages/client": ["gym"],
  "packages/env-*": ["gym"],
  "packages/agents": ["gym", "engine", "client"],
  "packages/core": ["gym", "interestingness", "engine", "client"],
  "apps/viewer": ["gym", "client"],
};

/** Core's folders, from the bottom up. Each may import only those before it. */
const coreLayers = [
  ...["english", "run", "library", "adapters", "agent", "simulator", "kinds", "world", "model", "search", "words"],
  ...["rescue", "explain", "analysis", "audit", "study", "views", "report", "evaluate", "serve"],
];

function patternsFor(folder, allowed) {
  const names = allowed.map((name) => name.replace("*", "[^/]+") + "(/|$)");
  const message = `${folder} may import only: ${allowed.join(", ") || "no other workspace package"}.`;
  return [
    { regex: `^@elsewise/${names.length > 0 ? `(?!${names.join("|")})` : ""}`, message },
    { regex: "^(\\.\\./)+[^.].*/(src|dist)/", message: "Import another package by its name." },
  ];
}

function restricted(files, patterns) {
  return { files: [files], rules: { "no-restricted-imports": ["error", { patterns }] } };
}

function coreLayer(layer) {
  if (!coreLayers.includes(layer)) throw new Error(`packages/core/src/${layer} needs a place in coreLayers`);
  const above = coreLayers.slice(coreLayers.indexOf(layer) + 1);
  const upwards = {
    regex: `^(\\.\\./)+(${above.join("|")})/`,
    message: `${layer} may import only the layers below it.`,
  };
  return restricted(`packages/core/src/${layer}/**`, [
    ...patternsFor("packages/core", layers["packages/core"]),
    upwards,
  ]);
}

const coreFolders = readdirSync(new URL("packages/core/src", import.meta.url), { withFileTypes: true });

export default defineConfig(
  globalIgnores(["**/dist", "**/.venv", "**/.turbo", ".cache", "bundle", "runs"]),
  js.configs.recommended,
  typescript.configs.strict,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: ["error", "smart"], "@typescript-eslint/no-non-null-assertion": "off" },
  },
  {
    files: ["{apps,packages}/*/src/**", "bench/src/**"],
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-non-null-assertion": "error",
    },
  },
  Object.entries(layers).map(([folder, allowed]) => restricted(`${folder}/src/**`, patternsFor(folder, allowed))),
  coreFolders.filter((entry) => entry.isDirectory()).map(({ name }) => coreLayer(name)),
);
