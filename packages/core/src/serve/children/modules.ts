// Code that a child loads by path, because functions cannot be sent to it.

import { fileURLToPath } from "node:url";
import { ElsewiseError } from "@elsewise/client";
import type { Scene } from "@elsewise/gym";
import { setup } from "./parent.ts";

export async function scenes(): Promise<Scene[]> {
  return (await exported<Scene[]>("scenes")) ?? [];
}

export async function exported<T>(name: "scenes" | "terms"): Promise<T | undefined> {
  const url = setup[name];
  if (url === undefined) return undefined;
  const module = await import(url).catch(({ message }) => {
    throw new ElsewiseError("bad_input", `cannot load ${fileURLToPath(url)}: ${message}`);
  });
  if (module[name]) return module[name];
  throw new ElsewiseError("bad_input", `${fileURLToPath(url)} must export "${name}", but has [${Object.keys(module)}]`);
}
