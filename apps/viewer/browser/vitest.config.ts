import { defineConfig } from "vitest/config";

const test = {
  // Timeouts catch a hang; they do not measure speed.
  testTimeout: 180_000,
  hookTimeout: 180_000,
  expect: { poll: { timeout: 90_000, interval: 100 } },
};

export default defineConfig({
  cacheDir: "../node_modules/.vite",
  test: {
    globalSetup: "runs.ts",
    // Each file has a browser and a server, which keep a core busy.
    maxWorkers: 2,
    projects: ["chromium", "firefox"].map((name) => ({
      cacheDir: "../node_modules/.vite",
      test: { ...test, name, provide: { browser: name } },
    })),
  },
});
