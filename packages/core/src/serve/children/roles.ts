// What the server's public types say of its children. It imports nothing, so that those types need no others.

export type Role = "trainer" | "search" | "views" | "feed" | "audit";

/** The simulator of the runs that were recorded in it, or that do not say where they were. */
export interface NamedSimulator {
  /** An id that `gymnasium.make` takes. */
  env: string;
  workers?: number;
  /** The address of a Ray cluster to run them on. */
  ray?: string;
  /** The URL of a module whose `sourceOf(env, spec)` knows further ids. */
  module?: string;
}
