// Blizzard's full schema, read by another protobuf implementation.

import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import protobuf from "protobufjs";

const folder = dirname(createRequire(import.meta.url).resolve("s2clientprotocol/package.json"));
const root = new protobuf.Root();
root.resolvePath = (_, target) => join(folder, target);
root.loadSync("s2clientprotocol/sc2api.proto", { keepCase: true }).resolveAll();

export const blizzard = (name: string) => root.lookupType(`SC2APIProtocol.${name}`);

/** Only the fields that are present, with enums by name. */
export const parseFully = (name: string, data: Uint8Array) =>
  blizzard(name).toObject(blizzard(name).decode(data), { enums: String, longs: Number });
