// The environments that `demo` and `record` know by name. Each is loaded only when it is asked for.

import type { Demo } from "./environment.ts";

export const ENVIRONMENTS: Record<string, () => Promise<Demo>> = {
  cartpole: async () => (await import("./cartpole.ts")).cartPole,
  canniballs: async () => (await import("./canniballs.ts")).canniballs(),
  assault: async () => (await import("./assault.ts")).assault,
};
