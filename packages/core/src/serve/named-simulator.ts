// Which runs get the simulator that the server was started with. It may hold runs of other environments too.

import type { NamedSimulator } from "./children/roles.ts";

export function namedFor(named: NamedSimulator | undefined, envId: string | undefined): NamedSimulator | undefined {
  return named && (envId === undefined || canMake(named.env, envId)) ? named : undefined;
}

function canMake(env: string, envId: string): boolean {
  const stem = (id: string): string => id.replace(/^.*:/, "").toLowerCase();
  if (/-v\d+$/.test(env)) return stem(env) === stem(envId);
  // The name of a function does not say what it makes. A built-in name is left to its module.
  return env.includes(":") || stem(envId).includes(stem(env));
}
