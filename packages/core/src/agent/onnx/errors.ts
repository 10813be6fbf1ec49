// How an ONNX file is refused.

import { ElsewiseError } from "@elsewise/client";

export function refusal(why: string): ElsewiseError {
  return new ElsewiseError("bad_input", `the ONNX agent ${why}`);
}

/** Any fault in reading the file's bytes becomes a refusal. */
export function loading<T>(read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof ElsewiseError ? error : refusal(`cannot be loaded: ${(error as Error).message}`);
  }
}
