import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { guard, trusted } from "../src/terminal/guard.ts";
import { cwd, elsewise } from "./command.ts";

const STEERING = /(?![\t\n]|\r\n)\p{Cc}/u;

function printed(chunk, isTTY = true) {
  let written;
  const stream = { isTTY, write: (given) => (written = given) };
  guard(stream);
  stream.write(chunk);
  return written;
}

test("no text steers the terminal, and JSON keeps its value", () => {
  const unit = fc.oneof(
    fc.nat(0xa0).map((code) => String.fromCharCode(code)),
    fc.constantFrom("\x1b[31m", "速", "🚀"),
  );
  const property = fc.property(fc.string({ unit }), (text) => {
    expect(printed(text) + printed(Buffer.from(text))).not.toMatch(STEERING);
    expect(JSON.parse(printed(JSON.stringify(text)))).toBe(text);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("the command's own sequences pass, and so do a program's bytes", () => {
  expect(printed(`${trusted("\x1b[1m")}\x1b[1m\n`)).toBe("\x1b[1m\\u001b[1m\n");
  expect(printed(Uint8Array.of(27, 255), false)).toEqual(Uint8Array.of(27, 255));
});

test("names of features, columns and runs are shown, in results, warnings and errors", async () => {
  const red = "\x1b[31m";
  writeFileSync(join(cwd, "a.csv"), `${red}x,info.\x9b2J,value\n0.5,1,2\n`);
  const [made, failed] = [
    await elsewise("import", "a.csv", "--out", `${red}run`),
    await elsewise("highlights", `${red}absent`),
  ];
  expect(made.stdout).toMatch(/Imported \\u001b\[31mrun\n.*\\u001b\[31mx/s);
  expect(made.stderr).toContain("info.\\u009b2J");
  expect(failed.stderr).toContain("\\u001b[31mabsent is not a run");
  expect([made, failed].map(({ stdout, stderr }) => stdout + stderr).join()).not.toMatch(STEERING);
});
