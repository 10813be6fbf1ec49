// `elsewise things`: what moves on a run's screens, and the names that sentences give it.

import { type Command, InvalidArgumentError } from "commander";
import { tableText } from "../terminal/table.ts";

interface Options {
  name?: [string, string][];
  json?: boolean;
}

export function register(program: Command): void {
  program
    .command("things")
    .description("list the things that move on a run's screens, and name them")
    .argument("<run>", "the run's folder")
    .option("--name <thing=noun>", 'a thing\'s number or description, and its name: "3=ball". Repeatable', naming)
    .option("--json", "print one JSON line for each")
    .action(list);
}

function naming(text: string, earlier: [string, string][] = []): [string, string][] {
  const at = text.indexOf("=");
  if (at < 1) throw new InvalidArgumentError('It must be like "3=ball" or "small bright thing=ball".');
  return [...earlier, [text.slice(0, at).trim(), text.slice(at + 1)]];
}

async function list(run: string, { name: pairs, json }: Options): Promise<void> {
  const { currentDigest, nameThings, thingsOf } = await import("@elsewise/core/search");
  const digest = await currentDigest(run);
  if (pairs) await nameThings(run, digest, pairs);
  const things = await thingsOf(run, digest);
  if (json) return things.forEach((thing) => console.log(JSON.stringify(thing)));
  if (things.length === 0) return console.log(`Nothing moves by itself on a screen of ${run}.`);
  const rows = things.map(({ description, name = "", part, height, width, share }, i) => {
    const where = part && ` in ${part}`;
    return [String(i + 1), description + where, name, `${height} × ${width}`, `${Math.round(100 * share)}%`];
  });
  console.log(tableText([["", "thing", "name", "pixels", "of steps"], ...rows]));
}
