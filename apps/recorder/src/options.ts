// Parsers for the values of command-line options.

import { statSync } from "node:fs";
import { dirname } from "node:path";
import { InvalidArgumentError } from "commander";

export function number(text: string): number {
  const value = Number(text);
  if (text.trim() === "" || !Number.isFinite(value)) throw new InvalidArgumentError("It must be a number.");
  return value;
}

export function positive(text: string): number {
  if (number(text) <= 0) throw new InvalidArgumentError("It must be above zero.");
  return number(text);
}

export function whole(text: string): number {
  const value = number(text);
  if (!Number.isSafeInteger(value) || value < 0) throw new InvalidArgumentError("It must be a whole number from 0.");
  return value;
}

export function count(text: string): number {
  const value = number(text);
  if (!Number.isSafeInteger(value) || value < 1) throw new InvalidArgumentError("It must be a whole number from 1.");
  return value;
}

export function share(text: string): number {
  if (number(text) < 0 || number(text) > 1) throw new InvalidArgumentError("It must be from 0 to 1.");
  return number(text);
}

export function port(text: string): number {
  if (whole(text) > 65_535) throw new InvalidArgumentError("It must be a port, from 0 to 65535.");
  return whole(text);
}

/** For an option that may be given several times. */
export function each(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** In bytes. */
export function size(text: string): number {
  const [, amount, prefix, binary] = /^(\d+\.?\d*|\.\d+) ?([kmgt])(i?)b?$/i.exec(text.trim()) ?? [];
  if (!(Number(amount) > 0)) throw new InvalidArgumentError("It must be a size with a unit, such as 800MB or 2GB.");
  return Number(amount) * (binary ? 1024 : 1000) ** ("kmgt".indexOf(prefix.toLowerCase()) + 1);
}

/** A file to write once the work is done. A fault shows now, and not then. */
export function newFile(file: string): string {
  const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
  if (!isFolder(dirname(file))) throw new InvalidArgumentError(`There is no folder ${dirname(file)}.`);
  if (file === "" || isFolder(file)) throw new InvalidArgumentError("It must name a file, not a folder.");
  return file;
}
