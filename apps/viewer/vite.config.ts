import { defaultClientConditions, defineConfig } from "vite";

export default defineConfig({
  // Relative addresses keep the page working behind a proxy that adds a path.
  base: "./",
  resolve: { conditions: ["elsewise-source", ...defaultClientConditions] },
  build: { rolldownOptions: { input: ["index.html", "study.html"] }, modulePreload: { polyfill: false } },
});
