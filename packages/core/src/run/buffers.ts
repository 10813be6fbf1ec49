// Memory for what is read. Fresh memory costs more than filling it does, and stays until it is collected.

/** Bytes of any content, at the start of their ArrayBuffer. */
export type Allocate = (length: number) => Uint8Array;

export const fresh: Allocate = (length) => new Uint8Array(Buffer.allocUnsafeSlow(length).buffer, 0, length);

/** Hands out so many buffers in turn, so each is overwritten that many calls later. */
export function recycling(count: number): Allocate {
  const buffers: Uint8Array[] = [];
  let calls = 0;
  return (length) => {
    const turn = calls++ % count;
    if (!(buffers[turn]?.length >= length)) buffers[turn] = fresh(length);
    return buffers[turn].subarray(0, length);
  };
}
