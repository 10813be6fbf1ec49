// Grids of category ids in which a wall hides what is behind it.

import { box } from "@elsewise/gym";
import { expect, test } from "vitest";
import { toy, up } from "../toys.ts";

const [UNSEEN, FLOOR, WALL, BALL] = [0, 1, 2, 3];
const SIZE = 7;

/** A room whose far walls are at a row and a column. */
function view(row, column, balls) {
  const cells = Array.from({ length: SIZE * SIZE }, (_, cell) => {
    const beyond = Math.max(Math.floor(cell / SIZE) - row, (cell % SIZE) - column);
    return beyond > 0 ? UNSEEN : beyond === 0 ? WALL : FLOOR;
  });
  for (const cell of balls) if (cells[cell] === FLOOR) cells[cell] = BALL;
  return cells;
}

const ROOMS = new Set([3, 4, 5, 6].flatMap((row) => [3, 4, 5, 6].map((column) => view(row, column, []).join())));
const isRoom = (cells) => ROOMS.has(cells.map((id) => (id === BALL ? FLOOR : id)).join());
const count = (cells, id) => cells.filter((other) => other === id).length;

function roomsWith(balls) {
  return toy({
    space: box([SIZE, SIZE, 1], { dtype: "uint8", features: [{ name: "cell", categorical: true }] }),
    sample: ({ integer }) =>
      view(
        3 + integer(4),
        3 + integer(4),
        Array.from({ length: balls }, () => integer(SIZE * SIZE)),
      ),
    agent: (frame) => ({ value: count([...frame], WALL) / 4 + 3 * Number(frame[SIZE + 1] === BALL) }),
  }).ready({ effort: 0.03 });
}

test("with few distinct frames, the answer is a recorded one", async () => {
  const run = await roomsWith(0);
  for (const step of run.stepsWhere((frame) => count([...frame], WALL) < 12)) {
    for (const method of ["auto", "gravitational"]) {
      const answer = await run.witnessed.explain({ step, goals: [up("value", 0.2)], method });
      if (answer.found || method === "auto") expect(ROOMS).toContain(answer.observation.flat(2).join());
    }
  }
});

test("a loose thing is put down by itself, but no wall is", async () => {
  const run = await roomsWith(4);
  const steps = run.stepsWhere((frame) => count([...frame], BALL) === 1 && frame[SIZE + 1] === FLOOR);
  const changed = [];
  for (const step of steps) {
    const [slight, great] = await Promise.all(
      [0.2, 2.9].map((by) => run.witnessed.explain({ step, goals: [up("value", by)] })),
    );
    expect([slight, great].map(({ observation }) => isRoom(observation.flat(2)))).toEqual([true, true]);
    changed.push(run.changed(great).join());
  }
  // A ball that is already close by may have to go, if the two have never been seen together.
  expect(changed.filter((cells) => cells === String(SIZE + 1)).length).toBeGreaterThan(steps.length / 2);
});
