// Emphasis, where the output is a terminal that has it.

import { styleText } from "node:util";

export function styled(style: "bold" | "dim", text: string): string {
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(style, text) : text;
}
