// Lets many searches share each native call.

interface Waiting<In, Out> {
  request: In;
  resolve(result: Out): void;
  reject(error: unknown): void;
}

/** Requests that are made in the same turn of the event loop go to `run` together. */
export function batched<In, Out>(run: (requests: In[]) => Promise<Out[]>): (request: In) => Promise<Out> {
  let waiting: Waiting<In, Out>[] = [];
  const flush = async (): Promise<void> => {
    const batch = waiting;
    waiting = [];
    try {
      const results = await run(batch.map(({ request }) => request));
      batch.forEach(({ resolve }, i) => resolve(results[i]));
    } catch (error) {
      for (const { reject } of batch) reject(error);
    }
  };
  return (request) =>
    new Promise((resolve, reject) => {
      if (waiting.push({ request, resolve, reject }) === 1) setImmediate(flush);
    });
}

/** Some frames, made on demand. `frameAt` may reuse one array. */
export interface FrameList {
  count: number;
  frameAt(index: number): Float64Array;
  /** If they are edits of one frame, which is quicker to copy than each of them. */
  edited?: { origin: Float64Array; edits: readonly { at: number[]; to: number[] }[] };
}

/** The lists as one, to be read once and in order, and where each of them starts in it. */
export function joined(lists: FrameList[]): FrameList & { starts: number[] } {
  const starts = [0];
  for (const { count } of lists) starts.push(starts[starts.length - 1] + count);
  let list = 0;
  return {
    starts,
    count: starts[lists.length],
    frameAt(index) {
      while (index >= starts[list + 1]) list++;
      return lists[list].frameAt(index - starts[list]);
    },
  };
}
