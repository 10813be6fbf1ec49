// What the parts of CartPole are called.

import type { Feature } from "@elsewise/gym";

export const FEATURES: Feature[] = [
  {
    name: "cart position",
    words: {
      more: "the cart had been further right",
      less: "the cart had been further left",
      high: "the cart was unusually far right",
      low: "the cart was unusually far left",
    },
  },
  {
    name: "cart velocity",
    words: {
      more: "the cart had been moving more to the right",
      less: "the cart had been moving more to the left",
      lessPositive: "the cart had been moving right more slowly",
      lessNegative: "the cart had been moving left more slowly",
      high: "the cart was moving fast to the right",
      low: "the cart was moving fast to the left",
    },
  },
  {
    name: "pole angle",
    words: {
      more: "the pole had leaned further right",
      less: "the pole had leaned further left",
      lessPositive: "the pole had leaned less to the right",
      lessNegative: "the pole had leaned less to the left",
      high: "the pole leaned far right",
      low: "the pole leaned far left",
    },
  },
  {
    name: "pole angular velocity",
    words: {
      more: "the pole had been swinging more to the right",
      less: "the pole had been swinging more to the left",
      lessPositive: "the pole had been swinging right more slowly",
      lessNegative: "the pole had been swinging left more slowly",
      high: "the pole was swinging fast to the right",
      low: "the pole was swinging fast to the left",
    },
  },
];

export const ACTION: Feature = { name: "action", labels: { 0: "push left", 1: "push right" } };
