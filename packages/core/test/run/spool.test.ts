import { expect, test } from "vitest";
import { imported, spool } from "./recordings.ts";
import { rowsOf, VECTOR } from "./steps.ts";

const { batches, bytes } = spool();

test("a spool gives its steps once, its policies and its gaps", async () => {
  const { reader, spec, steps, warnings } = await imported("a.elsewise", bytes);
  expect([spec, rowsOf(steps), warnings]).toEqual([VECTOR, batches.flatMap(rowsOf), []]);
  expect([...(await reader.readPolicy(2))]).toEqual([1, 2, 3]);
  expect((await reader.summary()).dropped).toBe(6);
});

test("a spool that is cut off or ends in zeros keeps what came before", async () => {
  const cut = await imported("a.elsewise", bytes.subarray(0, -100));
  expect([rowsOf(cut.steps), cut.warnings]).toEqual([rowsOf(batches[0]), [expect.stringContaining("cut off")]]);
  expect((await imported("a.elsewise", Buffer.concat([bytes, Buffer.alloc(500)]))).steps.count).toBe(20);
  await expect(imported("a.elsewise", bytes.subarray(0, 20))).rejects.toThrow("there are no steps");
  await expect(imported("a.elsewise", "x,value\n")).rejects.toThrow("a.elsewise: the message at byte 0");
});
