// `elsewise record sc2`: its options. They come on top of those of `record`.

import type { RolloutOptions, Sc2Options, Size } from "@elsewise/env-sc2-bridge";
import { DIFFICULTIES, RACES } from "@elsewise/env-sc2-bridge/names";
import { type Command, InvalidArgumentError, Option } from "commander";
import type { RecordOptions } from "../environments/rollout.ts";
import { count, port, positive, share, whole } from "../options.ts";

export interface Sc2RecordOptions extends RecordOptions {
  standIn?: boolean;
  game?: string;
  proxy?: number;
  replay?: string[];
  saveReplays?: string;
  trainSteps?: number;
  /** In seconds. */
  timeout: number;
  /** What the bridge takes under the same names. */
  bridge: Partial<Sc2Options> & RolloutOptions & { player?: number; askNames?: boolean };
}

const DEFAULT_PORT = "8167";

export function registerSc2(record: Command): void {
  const option = (flags: string, help: string, parser?: (text: string) => unknown, ...conflicts: string[]): Option => {
    const made = new Option(flags, help).conflicts(conflicts);
    return parser ? made.argParser(parser) : made;
  };
  const watched = ["proxy", "replay"];
  const bridge = [
    option("--map <MAP>", "a .SC2Map file, or a map's name", undefined, "proxy"),
    option("--layers <NAMES>", "screen layers (default: player_relative,unit_type,unit_hit_points_ratio)", list),
    option("--minimap-layers <NAMES>", "minimap layers (default: none)", list),
    option("--size <WxH>", "the screen's resolution (default: 64x64)", size),
    option("--minimap-size <WxH>", "the minimap's resolution (default: 64x64)", size, "proxy"),
    option("--camera-width <UNITS>", "world units across the screen (default: 24)", positive, "proxy"),
    option("--fixed-camera", "do not follow the agent's units", undefined, ...watched),
    option("--step-loops <N>", "game loops a step (default: 8)", count, "proxy"),
    option("--disable-fog", "lift the fog of war", undefined, "proxy"),
    option("--reward <KIND>", "score or outcome (default: score)", (text) => oneOf(["score", "outcome"], text)),
    option("--max-steps <N>", "truncate episodes after this many steps", count, ...watched),
    option("--race <RACE>", "the agent's race (default: Terran)", (text) => oneOf(RACES, text), ...watched),
    option("--opponent <RACE[:LEVEL]>", "a computer player, such as Zerg:Hard", opponent, ...watched),
    option("--units <NAMES>", "the unit types under command", list, ...watched),
    option("--targets <NAMES>", "the unit types that can be named as a target", list, ...watched),
    option("--recreate", "create each game anew, in place of restarting it", undefined, ...watched),
    option("--ask-names", "let the proxy ask the game for unit names, if the bot does not", undefined, "replay"),
    option("--player <ID>", "whose side of a replay (default: the first)", count, "proxy"),
    option("--discount <G>", "of the return that followed, in a proxy or replay (default: 1)", share),
  ];
  const own = [
    option("--stand-in", "use the stand-in game and its Assault scenario", undefined, "game"),
    option("--game <ADDRESS>", "attach to a running game, in place of launching the one in SC2PATH"),
    option("--proxy [PORT]", "record a bot that connects to this port", port, "replay").preset(DEFAULT_PORT),
    option("--replay <FILES...>", "record from .SC2Replay files"),
    option("--save-replays <FOLDER>", "keep a replay of each recorded episode", undefined, ...watched),
    option("--train-steps <N>", "how long to train, without --agent (default: 30000)", whole, ...watched),
    option("--timeout <SECONDS>", "how long the game may take over a reply", positive).default(120),
  ];
  const command = record
    .command("sc2")
    .description("StarCraft II: an agent's games, any bot's through a proxy, or replays");
  for (const each of [...own, ...bridge]) command.addOption(each);
  command.action(async () => {
    const options = command.optsWithGlobals();
    const given = bridge.map((each) => each.attributeName()).filter((name) => options[name] !== undefined);
    const { recordSc2 } = await import("./record.ts");
    await recordSc2({
      ...(options as Sc2RecordOptions),
      bridge: Object.fromEntries(given.map((name) => [name, options[name]])),
    });
  });
}

function list(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

function size(text: string): Size {
  const match = /^(\d+)(?:\s*[x×,]\s*(\d+))?$/i.exec(text.trim());
  if (!match) throw new InvalidArgumentError("It must be like 64 or 192x144.");
  return [Number(match[1]), Number(match[2] ?? match[1])];
}

function oneOf<const Name extends string>(names: readonly Name[], text: string): Name {
  const name = names.find((known) => known.toLowerCase() === text.trim().toLowerCase());
  if (!name) throw new InvalidArgumentError(`"${text}" is not one of ${names.join(", ")}.`);
  return name;
}

function opponent(text: string): Sc2Options["opponent"] {
  const [race, level = "Easy"] = text.split(":");
  return { race: oneOf(RACES, race), difficulty: oneOf(DIFFICULTIES, level) };
}
