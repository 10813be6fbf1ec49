// Models of the three sizes, as training designs them for CartPole, Canniballs and StarCraft II's feature layers.

import type { PartDesign } from "@elsewise/core/dist/kinds/autoencoder.js";
import type { Design } from "@elsewise/core/dist/model/design.js";
import { type Frame, type Layout, layoutOf, type Random } from "@elsewise/gym";

export interface Subject {
  name: string;
  layout: Layout;
  design: Design;
  draw(random: Random): Frame;
}

function designOf<Part extends PartDesign>(part: Part, shared: number, hidden: number, actions: number): Design {
  const range = { low: -1, high: 1, deviation: 0.5 };
  const outcomes = [
    ...["value", "confidence", "riskiness"].map((name, column) => ({
      name,
      column,
      categorical: false,
      proxy: true,
      ...range,
    })),
    { name: "action", column: 3, categorical: true, classes: [...Array(actions).keys()], ...range },
  ];
  const width = 3 + actions;
  const schema = { outcomes, width, context: {}, scores: "probs" as const };
  return { parts: [part], shared, hidden, schema, centres: Array(width).fill(0), scales: Array(width).fill(1) };
}

const boxOf = (...shape: number[]): Layout => layoutOf({ type: "Box", shape, dtype: "float32" });
const classes = (count: number): number[] => Array.from({ length: count }, (_, i) => i + 1);
const FOUR = [0, 1, 2, 3];

export const SUBJECTS: Subject[] = [
  {
    name: "vector",
    layout: boxOf(4),
    design: designOf(
      { network: "vector", positions: FOUR, codings: FOUR.map((channel) => ({ channel, base: 0, scale: 1 })) },
      16,
      64,
      2,
    ),
    draw: (random) => new Float64Array(4).map(random.normal),
  },
  {
    name: "12×12",
    layout: boxOf(12, 12, 4),
    design: designOf(
      {
        network: "cells",
        leaf: 0,
        categories: FOUR.map((layer) => ({ layer, value: 1 })),
        relativeTo: "anchor",
        things: 8,
        background: new Float64Array(12 * 12 * 4),
      },
      160,
      128,
      4,
    ),
    draw(random) {
      const frame = new Float64Array(12 * 12 * 4);
      for (const layer of [0, 1, 1, 2, 2, 2, 3]) frame[4 * random.integer(12 * 12) + layer] = 1;
      return frame;
    },
  },
  {
    name: "64×64",
    layout: boxOf(64, 64, 3),
    design: designOf(
      {
        network: "patches",
        leaf: 0,
        codings: [
          { channel: 0, classes: classes(3), base: 0, scale: 1 },
          { channel: 3, classes: classes(8), base: 0, scale: 1 },
          { channel: 11, base: 0, scale: 1 },
        ],
        busy: { most: 64, background: new Float64Array(64 * 64 * 3) },
      },
      48,
      128,
      9,
    ),
    draw(random) {
      const frame = new Float64Array(64 * 64 * 3);
      for (let i = 0; i < 50; i++)
        frame.set([1 + random.integer(3), 1 + random.integer(8), random.uniform()], 3 * random.integer(64 * 64));
      return frame;
    },
  },
];
