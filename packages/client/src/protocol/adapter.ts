// What the server may ask of an adapter that runs in a client's process, and what it must get back.

import type { Columns, Picture } from "@elsewise/gym";
import * as z from "zod";

/** A picture goes into pages and saved files, where a colour must not name an address. */
const colour = z
  .string()
  .regex(
    /^(#[0-9a-f]{3,8}|[a-z]{1,32}|(rgb|hsl|hwb|(ok)?l(ab|ch))a?\([\w\s.,%/+-]{1,64}\))$/i,
    "expected a CSS colour",
  );
/** A recorded NaN gives a shape that is not drawn. */
const length = z.custom<number>((value) => typeof value === "number", "expected a number");
const at = { x: length, y: length };
const text = z.string().max(1024);

const shapeSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("rect"), ...at, width: length, height: length, fill: colour }),
  z.object({ type: z.literal("circle"), ...at, radius: length, fill: colour }),
  z.object({
    type: z.literal("line"),
    points: z.array(z.tuple([length, length])),
    width: length,
    stroke: colour,
    arrow: z.boolean().optional(),
  }),
  z.object({ type: z.literal("text"), ...at, size: length, text, fill: colour }),
  z.object({ type: z.literal("image"), ...at, width: length, height: length, png: z.instanceof(Uint8Array) }),
]);

const pictureSchema: z.ZodType<Picture> = z.object({
  width: z.number().positive(),
  height: z.number().positive(),
  shapes: z.array(shapeSchema),
  legend: z.array(z.object({ label: text, colour })).optional(),
});

/** What each part gives for one observation. */
export const adapterResultSchemas = {
  draw: pictureSchema,
  violations: z.array(text),
  /** Non-zero for each legal action. */
  mask: z.array(z.number()),
};

export type RemotePart = keyof typeof adapterResultSchemas;
export type AdapterResult<P extends RemotePart> = z.output<(typeof adapterResultSchemas)[P]>;
export const REMOTE_PARTS = Object.keys(adapterResultSchemas) as RemotePart[];

/** The event of the topic `adapter`. */
export interface AdapterCall {
  call: number;
  part: RemotePart;
  count: number;
  observations: Columns;
}

/** The reply to one. */
export interface AdapterReply {
  results?: unknown[];
  error?: string;
}
