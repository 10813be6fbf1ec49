// The stand-in game's replays: each battle's seeds and commands, as JSON. The real game cannot read them.

import type { Battle } from "./battle.ts";

export const VERSION = { game_version: "stand-in", data_version: "0".repeat(32), data_build: 75689, base_build: 75689 };

const MARK = "elsewise stand-in replay\n";

export interface Played extends Pick<Battle, "seeds" | "commands"> {
  loops: number;
  cameraMoves?: Battle["cameraMoves"];
}

export interface Replay extends Played {
  /** As in the real game, a restart does not begin a new replay. */
  earlier?: Played[];
}

export function playedOf({ seeds, commands, cameraMoves, loop }: Battle): Played {
  return { seeds, commands, cameraMoves, loops: loop };
}

export function writeReplay(battle: Battle, earlier: Played[]): Uint8Array {
  return Buffer.from(MARK + JSON.stringify({ ...playedOf(battle), earlier } satisfies Replay));
}

/** Its battles, in order. */
export function readReplay(data: Uint8Array): Played[] | undefined {
  const text = new TextDecoder().decode(data);
  try {
    if (!text.startsWith(MARK)) return undefined;
    const { earlier = [], ...last }: Replay = JSON.parse(text.slice(MARK.length));
    return [...earlier, last];
  } catch {
    return undefined;
  }
}

/** Gives the battle what was done at its present loop. */
export function repeat({ commands, cameraMoves = [] }: Played, battle: Battle): void {
  while (commands[0]?.[0] === battle.loop) battle.command(commands.splice(0, 1)[0][1]);
  while (cameraMoves[0]?.[0] === battle.loop) battle.moveCamera(cameraMoves.splice(0, 1)[0][1]);
}
