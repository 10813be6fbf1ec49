// Emphasis, where the output is a terminal that has it.

import { styleText } from "node:util";
import { trusted } from "./guard.ts";

export function styled(style: "bold" | "dim", text: string): string {
  if (!process.stdout.isTTY || !process.stdout.hasColors()) return text;
  const [on, off] = styleText(style, " ").split(" ").map(trusted);
  return on + text + off;
}
