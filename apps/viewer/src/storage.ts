// What the viewer keeps in the browser's storage, which belongs to this origin alone, port included.

import type * as z from "zod";
import { type Cell, cell } from "./cell.ts";
import { parsed } from "./links.ts";

/** A cell that outlasts the page. What cannot be read gives way to `initial`. */
export function storedCell<T>(name: string, schema: z.ZodType<T>, initial: T): Cell<T> {
  const key = `elsewise.${name}`;
  const read = (): T => parsed(schema, localStorage.getItem(key) ?? undefined) ?? initial;
  const held = cell(read());
  addEventListener("storage", (event) => event.key === key && held.set(read()));
  return {
    ...held,
    set(value) {
      localStorage.setItem(key, JSON.stringify(value));
      held.set(value);
    },
  };
}
