// An ONNX agent that answers over a pipe. Each message is its length in four bytes, and then MessagePack.

import type { Readable, Writable } from "node:stream";
import { decodeMessage, encodeMessage, parse, specSchema } from "@elsewise/client";
import { type AgentOptions, graphOf, type OnnxWitness, onnxWitness, readOnnx } from "@elsewise/core/agent";
import { type Columns, layoutOf } from "@elsewise/gym";

/** They come in this order, from python/src/elsewise/playback/onnx.py. */
type Request =
  | { type: "load"; source: string | Uint8Array }
  | { type: "prepare"; spec: unknown; map?: AgentOptions["map"] }
  | { type: "ask"; observation: Columns; mask?: Uint8Array; first: boolean };

export async function answerOverPipe(input: Readable, output: Writable): Promise<void> {
  let model: Uint8Array;
  let isOwnExport: boolean;
  let witness: OnnxWitness;
  let state: Float32Array | undefined;
  async function answer(request: Request): Promise<object> {
    if (request.type === "ask") {
      const { memory } = witness;
      if (!memory) return witness.ask(request.observation, 1, { masks: request.mask });
      const before = (!request.first && state) || new Float32Array(memory.size);
      const { outputs, states } = await memory.step(request.observation, 1, before, request.mask);
      state = states;
      return outputs;
    }
    if (request.type === "load") {
      const { source } = request;
      isOwnExport = typeof source !== "string";
      model = typeof source === "string" ? await readOnnx(source) : source;
      return { shape: observedShapeOf(model) };
    }
    const { observation_space, action_space } = parse(specSchema, request.spec, "the environment");
    const options = { actions: action_space, map: request.map, inOrder: isOwnExport };
    witness = await onnxWitness(model, layoutOf(observation_space), null, options);
    return { onnx: witness.toOnnx(), recurrent: witness.memory !== undefined };
  }

  for await (const message of messagesIn(input)) {
    const reply = encodeMessage(await answer(message as Request).catch(({ message }: Error) => ({ error: message })));
    const length = Buffer.alloc(4);
    length.writeUInt32LE(reply.length);
    output.write(Buffer.concat([length, reply]));
  }
}

/** That of the first input without its batch axis, if it is fixed. It tells which wrappers the environment needs. */
function observedShapeOf(model: Uint8Array): (number | null | undefined)[] | undefined {
  const shape = graphOf(model).inputs[0]?.shape?.slice(1);
  return shape?.length && shape.every(Number.isInteger) ? shape : undefined;
}

/** The other side waits for each reply, so a chunk never holds the start of a further message. */
async function* messagesIn(input: Readable): AsyncGenerator<unknown> {
  let chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of input) {
    chunks.push(chunk);
    size += chunk.length;
    if (size < 4 || size < 4 + Buffer.concat(chunks, 4).readUInt32LE()) continue;
    yield decodeMessage(Buffer.concat(chunks).subarray(4));
    [chunks, size] = [[], 0];
  }
}
