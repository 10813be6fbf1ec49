// What one server accepts. Each limit is well above real use, and anything past it is refused before it costs much.

const MiB = 2 ** 20;

export const LIMITS = {
  message_bytes: 64 * MiB,
  /** Lists and maps inside one another. */
  nesting: 48,
  /** Numbers, strings, lists and maps in one message. A tensor counts as one. */
  message_values: 2 ** 21,
  observation_elements: 2 ** 20,
  /** Elements of vectors and layers of grids: everything that has a name of its own. */
  observation_features: 2 ** 16,
  batch_steps: 2 ** 16,
  custom_outcomes: 256,
  connections: 1024,
  /** For each connection. */
  pending_requests: 1024,
  subscriptions: 64,
  /** For the whole server. */
  pending_queries: 4096,
} as const;
