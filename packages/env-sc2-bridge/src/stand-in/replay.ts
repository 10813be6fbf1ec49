// The stand-in game's replays: a battle's seeds and commands, as JSON. The real game cannot read them.

import type { Battle } from "./battle.ts";

export const VERSION = { game_version: "stand-in", data_version: "0".repeat(32), data_build: 75689, base_build: 75689 };

const MARK = "elsewise stand-in replay\n";

export interface Replay extends Pick<Battle, "seeds" | "commands"> {
  loops: number;
}

export function writeReplay({ seeds, commands, loop }: Battle): Uint8Array {
  return Buffer.from(MARK + JSON.stringify({ seeds, commands, loops: loop } satisfies Replay));
}

export function readReplay(data: Uint8Array): Replay | undefined {
  const text = new TextDecoder().decode(data);
  try {
    return text.startsWith(MARK) ? JSON.parse(text.slice(MARK.length)) : undefined;
  } catch {
    return undefined;
  }
}
