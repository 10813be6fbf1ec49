// Takes in what a bot made of a frame: `POST /outputs` to the proxy, with one JSON object.

import type { RequestListener } from "node:http";
import { ElsewiseError, OUTPUT_NAMES, parse } from "@elsewise/client";
import * as z from "zod";

export interface Note {
  outputs: Record<string, number[]>;
  policy: number;
}

const MOST_BYTES = 2 ** 20;

// JSON has no infinities, and a masked logit often is one.
const number = z.union([z.number(), z.enum(["Infinity", "-Infinity", "NaN"]).transform(Number)]);
const schema = z.strictObject({
  game_loop: z.int().min(0),
  episode: z.int().min(0).optional(),
  policy: z.uint32().default(0),
  outputs: z.partialRecord(z.enum(OUTPUT_NAMES), z.union([number.transform((one) => [one]), z.array(number).min(1)])),
});

/** The reply comes once the note is with its frame, so a bot that waits for it can never be too late. */
export function receiveOutputs(keep: (gameLoop: number, note: Note, episode?: number) => void): RequestListener {
  const widths = new Map<string, number>([
    ["value", 1],
    ["value_std", 1],
  ]);
  return async (request, response) => {
    if (request.method !== "POST" || request.url !== "/outputs") return void response.writeHead(404).end();
    try {
      const length = request.headers["content-length"];
      if (!(Number(length) <= MOST_BYTES)) {
        throw new ElsewiseError("limit", `Content-Length must be at most ${MOST_BYTES}, but is ${length}`);
      }
      const body = JSON.parse(Buffer.concat(await request.toArray()).toString());
      const { game_loop, episode, policy, outputs } = parse(schema, body, "the outputs");
      const entries = Object.entries(outputs);
      for (const [name, { length }] of entries) {
        const width = widths.get(name) ?? length;
        if (length !== width)
          throw new ElsewiseError("bad_input", `"${name}" must have ${width} numbers, but has ${length}`);
      }
      keep(game_loop, { outputs, policy }, episode);
      for (const [name, { length }] of entries) widths.set(name, length);
      response.writeHead(204).end();
    } catch (error) {
      response.writeHead(400, { "content-type": "text/plain; charset=utf-8" }).end((error as Error).message);
    }
  };
}
