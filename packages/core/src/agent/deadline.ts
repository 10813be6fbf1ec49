// The one deadline for a policy that the run keeps or a producer offers.

/** One of the run's own policies is slow or gone. The query is then answered without it. */
export class AgentFailure extends Error {}

export const AGENT_DEADLINE_MS = 3000;

export async function withDeadline<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const deadline = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    const giveUp = (): void => {
      const error = new Error(`it did not answer within ${AGENT_DEADLINE_MS} ms`);
      reject(error);
      deadline.abort(error);
    };
    // If it was this process that was busy, an answer that is already waiting comes first.
    timer = setTimeout(() => setImmediate(giveUp), AGENT_DEADLINE_MS);
  });
  try {
    return await Promise.race([work(deadline.signal), late]);
  } catch (error) {
    throw new AgentFailure(error instanceof Error ? error.message : String(error));
  } finally {
    clearTimeout(timer);
  }
}
