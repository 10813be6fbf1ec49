import { defineConfig } from "vitest/config";

const conditions = ["elsewise-source", "node"];

export default defineConfig({
  resolve: { conditions },
  ssr: { resolve: { conditions } },
  test: {
    include: ["{apps,packages}/*/test/**/*.test.ts", "test/**/*.test.ts"],
    maxWorkers: "100%",
    // Generous on purpose: a timeout here catches a hang, it does not measure speed.
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
