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
  "apps/viewer": ["gym", "client", "env-*/scene"],
};

function mayImport(folder, allowed) {
  const names = allowed.map((name) => name.replace("*", "[^/]+") + "(/|$)");
  const message = `${folder} may import only: ${allowed.join(", ") || "no other workspace package"}.`;
  const patterns = [
    { regex: `^@elsewise/${names.length > 0 ? `(?!${names.join("|")})` : ""}`, message },
    { regex: "^(\\.\\./)+[^.].*/(src|dist)/", message: "Import another package by its name." },
  ];
  return { files: [`${folder}/src/**`], rules: { "no-restricted-imports": ["error", { patterns }] } };
}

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
  Object.entries(layers).map(([folder, allowed]) => mayImport(folder, allowed)),
);
