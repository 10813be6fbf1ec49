// Finds the game's executable and maps on this machine.

import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, join, resolve } from "node:path";

interface Platform {
  root: string;
  executable: string;
  /** Under the home folder: where the game leaves ExecuteInfo.txt each time that it runs. */
  notes?: string[];
}

const PLATFORMS: Partial<Record<NodeJS.Platform, Platform>> = {
  win32: {
    root: "C:/Program Files (x86)/StarCraft II",
    executable: "SC2_x64.exe",
    notes: ["Documents", "OneDrive/Documents"],
  },
  darwin: {
    root: "/Applications/StarCraft II",
    executable: "SC2.app/Contents/MacOS/SC2",
    notes: ["Library/Application Support/Blizzard"],
  },
};
const PLATFORM = PLATFORMS[process.platform] ?? { root: "~/StarCraftII", executable: "SC2_x64" };

/** The folder that the game last ran from, if it is still there. */
export function lastRoot(platform = process.platform, home = homedir()): string | undefined {
  const files = (PLATFORMS[platform]?.notes ?? []).map((folder) => join(home, folder, "StarCraft II/ExecuteInfo.txt"));
  return files
    .filter(existsSync)
    .map((file) => /^\s*executable\s*=\s*(.+)[/\\]Versions[/\\]/m.exec(readFileSync(file, "utf8"))?.[1])
    .find((root) => root !== undefined && existsSync(root));
}

/** The game's folder: SC2PATH, or else where it last ran, or else the usual place. */
export function installRoot(root = process.env.SC2PATH || lastRoot() || PLATFORM.root): string {
  return resolve(root.replace(/^~(?=$|[/\\])/, homedir()));
}

/** The executable of that build, or of the newest. */
export function findExecutable(root: string, build?: number): string {
  const versions = join(root, "Versions");
  const executable = (n: number): string => join(versions, `Base${n}`, PLATFORM.executable);
  const builds = (existsSync(versions) ? readdirSync(versions) : [])
    .map((name) => Number(/^Base(\d+)$/.exec(name)?.[1]))
    .filter((n) => existsSync(executable(n)));
  if (builds.length === 0) throw new Error(`StarCraft II is not installed in ${root}; set SC2PATH to its folder`);
  if (build !== undefined && !builds.includes(build)) {
    throw new Error(`build ${build} of StarCraft II is needed, but ${versions} has only ${builds.join(", ")}`);
  }
  return executable(build ?? Math.max(...builds));
}

/**
 * A map given as a file, or by its name under the game's Maps folder, is sent with its contents, so that the game may
 * run elsewhere. Any other is left for the game to find.
 */
export function findMap(map: string, root = installRoot()): { map_path: string; map_data?: Uint8Array } {
  const file = /\.SC2Map$/i.test(map) ? map : `${map}.SC2Map`;
  const isFile = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isFile() ?? false;
  if (isFile(file)) return { map_path: basename(file), map_data: readFileSync(file) };
  // Blizzard's download has "Maps", but the Linux game itself looks in "maps".
  for (const maps of ["Maps", "maps"].map((name) => join(root, name)).filter(existsSync)) {
    const installed = readdirSync(maps, { recursive: true, encoding: "utf8" }).sort();
    const found = installed.find(
      (path) => (path === join(file) || basename(path) === file) && isFile(join(maps, path)),
    );
    if (found) return { map_path: found, map_data: readFileSync(join(maps, found)) };
  }
  return { map_path: file };
}
