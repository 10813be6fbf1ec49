import fc from "fast-check";
import { expect, it } from "vitest";
import { decodeMessage } from "../src/index.ts";
import { Backlog } from "../src/recorder/backlog.ts";

it("stays within its bytes and counts every step exactly, whatever the network does", () => {
  const event = fc.tuple(
    fc.constantFrom("add", "add", "send", "deliver", "ack", "cut"),
    fc.integer({ min: 1, max: 400 }),
  );
  fc.assert(
    fc.property(fc.array(event, { maxLength: 200, size: "max" }), (events) => {
      const backlog = new Backlog(2000);
      const disk = { seq: 0, steps: 0 };
      let [wire, added] = [[], 0];
      const send = () => {
        for (let bytes; (bytes = backlog.next());) wire.push(decodeMessage(bytes));
      };
      const deliver = ({ seq, steps }) => {
        expect(seq).toBeGreaterThan(disk.seq);
        Object.assign(disk, { seq, steps: disk.steps + steps.count });
      };
      for (const [kind, count] of events) {
        if (kind === "add") {
          backlog.add({ count, observations: [new Uint8Array(count)] });
          added += count;
        } else if (kind === "send") send();
        else if (kind === "deliver") wire.splice(0, 1).forEach(deliver);
        else if (kind === "ack") backlog.acknowledge(disk.seq);
        else {
          wire = [];
          backlog.resume(disk.seq);
        }
        expect(added - backlog.stored - backlog.dropped).toBeLessThan(2000);
      }
      while (backlog.settled < backlog.seq) {
        send();
        wire.splice(0).forEach(deliver);
        backlog.acknowledge(disk.seq);
      }
      expect([backlog.stored, backlog.dropped]).toEqual([disk.steps, added - disk.steps]);
    }),
    { seed: 1, numRuns: 200 },
  );
});
