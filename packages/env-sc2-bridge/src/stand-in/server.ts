// The stand-in game: a server that speaks StarCraft II's protocol and plays a small Assault scenario.
// It is for tests and the demo, and is not the game.

import { setTimeout as sleep } from "node:timers/promises";
import { serveEndpoint } from "../endpoint.ts";
import type { Sc2Options } from "../env.ts";
import type { Game } from "../game.ts";
import { readRequest, Response } from "../protocol/api.ts";
import { BARRACKS, FACTORY, FIELD, MARAUDER, MARINE, POST, TANK } from "./roster.ts";
import type { Faults } from "./rules.ts";
import { Session } from "./session.ts";

export interface StandInOptions {
  port?: number;
  faults?: Faults;
  /** Sees each message that the stand-in game receives and sends. */
  onMessage?(direction: "request" | "response", data: Uint8Array): void;
}

export async function startStandIn({ port, faults = {}, onMessage }: StandInOptions = {}): Promise<Game> {
  const session = new Session(faults);
  let [handshakes, steps, output] = [0, 0, ""];
  let exit: string | undefined;
  if (faults.refuseFor) await sleep(faults.refuseFor);
  const endpoint = await serveEndpoint({
    port,
    ready: () => handshakes++ >= (faults.notFound ?? 0),
    connected(socket) {
      socket.on("message", (data: Buffer) => {
        if (exit) return;
        onMessage?.("request", data);
        const request = readRequest(data);
        if (request.step) steps++;
        if (steps >= (faults.hangAtStep ?? Infinity)) return;
        if (steps === faults.crashAtStep) {
          output = "The stand-in game crashed, as it was told to.\n";
          return void stop("exit code 1");
        }
        const reply = Response.encode(session.respond(request));
        if (request.quit && faults.silentQuit) return void stop("exit code 0");
        onMessage?.("response", reply);
        socket.send(reply, () => request.quit && void stop("exit code 0"));
      });
    },
  });
  const stop = (how: string): Promise<void> => {
    exit ??= how;
    return endpoint.close();
  };
  return { url: endpoint.url, owned: true, exit: () => exit, output: () => output, stop: () => stop("stopped") };
}

/** The Assault scenario on the stand-in game, with the whole field on the screen. For `Sc2Env.open`. */
export const ASSAULT: Sc2Options = {
  map: "Assault",
  game: () => startStandIn(),
  cameraWidth: FIELD,
  stepLoops: 16,
  maxSteps: 32,
  units: [MARINE, MARAUDER, TANK].map(({ name }) => name),
  targets: [POST, BARRACKS, FACTORY].map(({ name }) => name),
};
